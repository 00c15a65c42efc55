import { readCi } from "../../../src/project/ci/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";

export { source } from "../../../src/core/base/source.js";
export { workflow } from "../../../src/core/rules/ci/sample-projects.js";

export const WORKFLOW = ".github/workflows/ci.yml";

/** A step that runs those lines. */
export function script(text, keys = "") {
  return `run: |\n  ${text.replaceAll("\n", "\n  ")}\n${keys}`;
}

export async function follow(files) {
  const ci = readCi(memorySnapshot(files));
  const runs = ci.runs.filter(({ origin }) => origin === "ci");
  return {
    ci,
    runs,
    commands: runs.map(({ command }) => command),
    /** For each run, `strict` or the way in which its status is lost. */
    statuses: runs.map(({ leniency }) => leniency?.kind ?? "strict"),
    /** For each run, where its status is lost. */
    places: runs.map(({ leniency }) => leniency && `${leniency.location.file}:${leniency.location.line}`),
    values: (name) => runs.map(({ environment }) => environment.values[name]),
  };
}
