import { isResolved, optionName } from "../../../core/ci/words.js";
import { type Filter, type Selection, type TestRun, UNRESOLVED } from "../../../core/model/ci.js";
import type { LanguageId } from "../../../core/model/snapshot.js";
import type { Arguments } from "../../../shell/arguments.js";
import { below, exactly, readable } from "../../../shell/patterns.js";
import { forgiven, type Status } from "../../../shell/status.js";
import type { Call } from "../../../shell/survey.js";

export const UNKNOWN: Filter = { is: "unknown" };
export const EVERYTHING: Filter = { is: "all", of: [] };

export function anyOf(of: Filter[]): Filter {
  return { is: "any", of };
}

export function noneOf(of: Filter[]): Filter {
  return { is: "not", of: anyOf(of) };
}

export function under(path: string): Filter {
  return isResolved(path)
    ? { is: "path", pattern: below(path), text: path.replace(/\/?[^/]*[*?{[(!].*/s, "") }
    : UNKNOWN;
}

/** A regular expression from a command line. */
export function matching(is: "path" | "name" | "title", pattern: string, ignoreCase?: boolean): Filter {
  if (!isResolved(pattern) || !readable(pattern)) return UNKNOWN;
  // Without other operators, the longest piece between the dots must be there as it is.
  const pieces = /^([\w/.-]|\\\.)*$/.test(pattern) ? pattern.replaceAll("\\.", "\0").split(".") : [];
  const text = pieces.sort((a, b) => b.length - a.length)[0]?.replaceAll("\0", ".");
  return is === "path"
    ? { is, pattern, text, ignoreCase }
    : is === "title"
      ? { is, pattern, ignoreCase }
      : { is, pattern };
}

/** One selection, or none when there is nothing to select by. */
export function selectAny(filters: Filter[], otherwise: string): Selection[] {
  return filters.length > 0 ? [{ keeps: anyOf(filters), otherwise }] : [];
}

export function rejectAny(filters: Filter[], otherwise: string): Selection[] {
  return filters.length > 0 ? [{ keeps: noneOf(filters), otherwise }] : [];
}

export function optionsOf(...lists: Arguments[]): string[] {
  const given = lists.flatMap(({ options }) => options).filter(({ value }) => value !== "false");
  return [...given.map(({ name }) => optionName(name)), ...(lists.some(({ wild }) => wild) ? [UNRESOLVED] : [])];
}

interface Details
  extends Pick<TestRun, "scope">,
    Partial<Pick<TestRun, "selections" | "options" | "tags" | "features">> {
  /** An option with which the runner exits 0 over failing tests. */
  lenientOption?: string;
}

/** Records one start of a runner, and gives its status. */
export function recordRun(call: Call, language: LanguageId, { lenientOption, ...details }: Details): Status {
  const { job, location, trail, environment, command = "" } = call;
  const defaults = { selections: [], options: [], tags: [], features: {} };
  const run: TestRun = {
    language,
    command,
    origin: job.origin,
    job: job.name,
    location,
    trail,
    environment,
    ...defaults,
    ...details,
  };
  // An unknown word may undo any selection.
  if (run.options.includes(UNRESOLVED)) run.selections = [{ keeps: UNKNOWN, otherwise: "" }];
  call.survey.runs.push(run);
  if (!lenientOption) return [run];
  run.leniency = forgiven(location, `\`${lenientOption}\``, "tests");
  return [];
}

/** A test file that is run as a program. */
export function runTestFile(call: Call, language: LanguageId, file: string): Status {
  return recordRun(call, language, { scope: { is: "path", pattern: exactly(file), text: file } });
}
