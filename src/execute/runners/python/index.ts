import { agentRunner } from "../agent-runner.js";
import type { Runner } from "../runner.js";
import { findLauncher } from "./launcher.js";

export const runner: Runner = agentRunner(findLauncher);
