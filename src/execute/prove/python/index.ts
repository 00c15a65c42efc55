import { textIn } from "../../runners/compiled.js";
import { findLauncher } from "../../runners/python/launcher.js";
import { openAgentSession } from "../agent-session.js";
import type { CreateEngine } from "../engine.js";
import { wrapped } from "../probes.js";

/** The agent instruments each module as it is imported. Only edits are written into the copy. */
export const createEngine: CreateEngine = async (context) => {
  const { scratch, probes, isProduction } = context;
  const isPython = (file: string): boolean => file.endsWith(".py");
  const production = scratch.files.filter((file) => isPython(file) && isProduction(file));
  for (const [file, edits] of [...probes.edits].filter(([path]) => isPython(path))) {
    const edited = wrapped(textIn(scratch, file), edits, ({ id, after }) => [
      `((${after}) if __crucible_at__(${id}) else (`,
      "))",
    ]);
    scratch.overlay([[file, edited]]);
  }
  const lines = [...probes.marks]
    .filter(([file]) => isPython(file))
    .map(([file, marks]) => [file, marks.map(({ line, id }) => [line, id])]);
  const sources = { production, marks: Object.fromEntries(lines) };
  return { isolated: false, open: (suite) => openAgentSession(context, suite, { findLauncher, sources }) };
};
