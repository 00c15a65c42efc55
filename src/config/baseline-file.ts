import { UsageError } from "../core/base/errors.js";
import { groupBy } from "../core/base/order.js";
import type { Identity } from "../core/findings/report.js";
import { isTable } from "../repo/formats/document.js";
import { printableJson } from "../report/escape.js";

export const BASELINE_FILE = "crucible-baseline.json";
const VERSION = 1;

function refuse(problem: string): never {
  throw new UsageError(`${BASELINE_FILE}: ${problem}`);
}

function readEntry(file: string, entry: unknown): Identity {
  const { rule, suite, test, key, body, mild } = isTable(entry) ? entry : ({} as Record<string, unknown>);
  const wellTyped = [suite, test, key, body].every((field) => field === undefined || typeof field === "string");
  if (typeof rule !== "string" || !wellTyped) refuse(`an entry under "${file}" is malformed`);
  return { file, rule, suite, test, key, body, mild: mild === true || undefined } as Identity;
}

export function parseBaseline(text: string | undefined): Identity[] {
  if (text === undefined) return [];
  if (/^<{7} /m.test(text))
    refuse("it has a merge conflict. Keep either side, then run `crucible audit --update-baseline`.");
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    refuse(`not valid JSON (${(error as Error).message}). Restore it, or delete it and use --update-baseline.`);
  }
  if (!isTable(data) || typeof data.version !== "number") refuse('it has no "version"');
  if (data.version !== VERSION) refuse(`it has version ${data.version}, and this crucible reads version ${VERSION}`);
  if (!isTable(data.files)) refuse('"files" must be an object');
  return Object.entries(data.files).flatMap(([file, entries]) =>
    Array.isArray(entries) ? entries.map((entry) => readEntry(file, entry)) : refuse(`"${file}" must be a list`),
  );
}

/** One block a file and no totals, so that branches which mend different tests touch different lines. */
export function formatBaseline(entries: Identity[]): string {
  const files = [...groupBy(entries, ({ file }) => file)].map(([path, group]) => [
    path,
    group.map(({ file: _, ...entry }) => entry),
  ]);
  return printableJson({ version: VERSION, files: Object.fromEntries(files) });
}
