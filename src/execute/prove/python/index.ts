import type { SourceFunction } from "../../../core/model/prove.js";
import { textIn } from "../../runners/compiled.js";
import { findLauncher } from "../../runners/python/launcher.js";
import { openAgentSession } from "../agent-session.js";
import type { CreateEngine } from "../engine.js";
import { wrapped } from "../probes.js";

/** The functions that `crucible_instrument.py` leaves alone, by their name or by what they use. */
const UNTOUCHED = /(^|\.)__(del|getattribute|hash|new|init_subclass|class_getitem)__$/;
const LOCALS = /\blocals\b/;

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
    .map(([file, marks]) => [file, marks.map(({ line, id, form }) => [line, id, form])]);
  const sources = { production, marks: Object.fromEntries(lines) };
  // Now, while the copy is there.
  const inspecting = new Map(
    production.map((file) => [file, textIn(scratch, file)] as const).filter(([, text]) => LOCALS.test(text)),
  );
  const watches = ({ file, name, line, lastLine }: SourceFunction): boolean =>
    !UNTOUCHED.test(name) &&
    !LOCALS.test(
      String(
        inspecting
          .get(file)
          ?.split("\n")
          .slice(line - 1, lastLine),
      ),
    );
  return { isolated: false, watches, open: (suite) => openAgentSession(context, suite, { findLauncher, sources }) };
};
