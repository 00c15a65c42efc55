import { MAX_FILE_BYTES } from "../../../core/base/limits.js";
import { memoize } from "../../../core/base/memo.js";
import { languageOf } from "../../../core/base/paths.js";
import { textIn } from "../../runners/compiled.js";
import { findLauncher } from "../../runners/javascript/launcher.js";
import { openAgentSession } from "../agent-session.js";
import type { CreateEngine } from "../engine.js";
import { instrument, withMarks } from "./instrument.js";

/** Types, bundles, and files that configure tools. */
const NOT_RUN_BY_TESTS =
  /\.d\.[cm]?ts$|\.min\.js$|(^|\/)(vite|vitest|jest|babel|webpack|rollup|next)[\w.-]*\.(config|setup|workspace)\.\w+$/;
const COMPONENT_IMPORT = /["'][^"'\n]*\.(vue|svelte|astro|wasm|node|coffee)["']/;

export const createEngine: CreateEngine = async (context) => {
  const { scratch, isProduction, probes } = context;
  const read = (file: string): string => textIn(scratch, file);
  const watched = memoize(() => new Set<number>());
  for (const [file, marks] of probes.marks) {
    if (languageOf(file) === "javascript") scratch.overlay([[file, withMarks(file, read(file), marks)]]);
  }
  for (const file of scratch.files) {
    if (languageOf(file) !== "javascript" || NOT_RUN_BY_TESTS.test(file) || !isProduction(file)) continue;
    const text = read(file);
    const instrumented =
      text.length <= MAX_FILE_BYTES ? instrument(file, text, probes.edits.get(file), watched(file)) : undefined;
    if (instrumented) scratch.overlay([[file, instrumented]]);
  }
  function blindness(file: string): string | undefined {
    const kind = COMPONENT_IMPORT.exec(read(file))?.[1];
    return kind && `it imports a .${kind} file`;
  }
  return {
    isolated: false,
    watches: ({ file, line }) => watched(file).has(line),
    open: (suite) => openAgentSession(context, suite, { findLauncher, blindness }),
  };
};
