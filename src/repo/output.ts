import { statSync } from "node:fs";
import { basename } from "node:path";
import { UsageError } from "../core/base/errors.js";
import { isOurSettings, mayBeOutput } from "../core/base/file-kinds.js";
import { MAX_SETTINGS_BYTES } from "../core/base/limits.js";
import { languageOf } from "../core/base/paths.js";
import { tryGit } from "./git/run.js";
import { readContent } from "./snapshot/content.js";
import { pathInside } from "./target.js";
import { type Destination, destinationOf, isInGitFolder } from "./write.js";

/** Which files `--output` may replace. */

/** How each format starts, or how its last line does. */
const REPORT_START =
  /^(\{\s+"schemaVersion": 1,\s+"(verdict|tests)"|\{\s+"\$schema": "[^"]*sarif|\[\]\n$|\[\s+\{\s+"type": "issue"|<\?xml .*\s+<testsuites name="crucible"|## crucible\n\n\*\*|<!doctype html>[\s\S]{0,1000}<title>crucible)/;
const REPORT_END =
  /^((Passed|Failed): .* examined|Nothing (relevant|examined)|[\d,]+ tests?: |::notice title=crucible::)/;

function isReport(text: string): boolean {
  return REPORT_START.test(text) || REPORT_END.test(text.slice(text.lastIndexOf("\n", text.length - 2) + 1));
}

function isSameFile({ stats }: Destination, other: string): boolean {
  const found = statSync(other, { throwIfNoEntry: false });
  return found !== undefined && found.ino === stats?.ino && found.dev === stats.dev;
}

function objectionTo(root: string, destination: Destination, inputs: string[]): string | undefined {
  const { path, stats, isStream, isLinked } = destination;
  if (isStream) return undefined;
  if (isOurSettings(basename(path).toLowerCase())) return "crucible reads its settings from that file";
  if (stats && languageOf(path)) return "it is a source or test file";
  if (inputs.some((input) => isSameFile(destination, input))) return "this run reads it";
  const inside = pathInside(root, path);
  if (inside === undefined || !stats?.size) return undefined;
  const content = readContent(root, inside, MAX_SETTINGS_BYTES);
  if (typeof content === "string" && isReport(content)) return undefined;
  const isScript = typeof content === "string" && content.startsWith("#!");
  const isKept = isLinked || isScript || isInGitFolder(root, path) || !mayBeOutput(inside);
  return isKept || tryGit(root, ["--literal-pathspecs", "ls-files", "--", inside])
    ? `${inside} is a file of the repository, and not an earlier report`
    : undefined;
}

/** Throws unless a report can go there without loss. `inputs` are the files that the command line gave to read. */
export function checkOutput(root: string, output: string, inputs: string[]): void {
  const objection = objectionTo(root, destinationOf(root, output), inputs);
  if (objection) throw new UsageError(`cannot write ${output}: ${objection}. Give --output another path.`);
}
