import { findLauncher } from "../../runners/python/launcher.js";
import { openAgentSession } from "../agent-session.js";
import type { CreateEngine } from "../engine.js";

/** The agent instruments each module as it is imported. */
export const createEngine: CreateEngine = async (context) => {
  const production = context.scratch.files.filter((file) => file.endsWith(".py") && context.isProduction(file));
  return { isolated: false, open: (suite) => openAgentSession(context, suite, { findLauncher, production }) };
};
