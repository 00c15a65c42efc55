import { isForeign, isOwnSource, isTestPath } from "../base/file-kinds.js";
import { baseName, directoryOf, joinPath } from "../base/paths.js";
import type { Check, Test } from "../model/facts.js";
import type { Term } from "../model/terms.js";
import { matchBy } from "./match.js";
import type { Rewrite, Weakening } from "./outcomes.js";
import { constantsIn, within } from "./terms.js";

/** Files that hold what tests expect: snapshots and golden files. */

const NAMED_AS_GOLDEN =
  /\.(snap|ambr|golden|stderr|stdout)$|(^|[/._-])(golden|snapshots?|expected|approved|want)(s?[/._-]|$)/i;
/** One snapshot of jest, vitest or node:test, and one of syrupy. */
const ENTRY = /^exports\[`(.*)`\] = `([\s\S]*?)`;$|^# name: (.*)\n([\s\S]*?)^# ---$/gm;
/** What insta writes above a snapshot. */
const HEADER = /^---\n[\s\S]*?\n---\n/;

export interface DataFile {
  path: string;
  before: string;
  /** Undefined when it is deleted. */
  after: string | undefined;
  /** The tests of the files that name it, or that it is named after. */
  near: Test[];
}

export function isTestData(path: string): boolean {
  return (
    !isOwnSource(path) && !isForeign(path) && (isTestPath(path) || /\.(snap|ambr|golden)$|(^|\/)golden\//.test(path))
  );
}

const stemOfData = (path: string): string => baseName(path).replace(/(?<=.)\..*/, "");

/** The test file that a snapshot file belongs to by its runner's convention. */
export function ownerOf(path: string, text: string): string {
  const source = /^source: "?([^"\n]+)/m.exec(HEADER.exec(text)?.[0] ?? "")?.[1];
  const name = baseName(path)
    .replace(/\.snap(shot)?$/, "")
    .replace(/\.ambr$/, ".py");
  return source ?? joinPath(directoryOf(path).replace(/(^|\/)__snapshots__$/, ""), name);
}

/** The words by which a test may name the file, the most telling first. */
export function namesOf(path: string): string[] {
  return [baseName(path), stemOfData(path), baseName(directoryOf(path))].filter(Boolean);
}

/** The fields of a JSON file that lost a plain value. */
function changedFields({ path, before, after = "" }: DataFile): Set<string> {
  const fieldsIn = (text: string): RegExpExecArray[] =>
    path.endsWith(".json") ? [...text.matchAll(/"(\w+)":\s*([^\s,{}[\]][^\n,{}]*)/g)] : [];
  const { lost } = matchBy(fieldsIn(before), fieldsIn(after), [([, key, value]) => `${key} ${String(value).trim()}`]);
  return new Set(lost.map(([, key]) => String(key)));
}

function readersOf(file: DataFile): Test[] {
  const fields = changedFields(file);
  const names = ({ value }: Term): boolean => `/${value}`.endsWith(`/${baseName(file.path)}`);
  // An imported file shows only by the field that is read from it.
  const isField = ({ is, name }: Term): boolean => /^(name|member)$/.test(is) && fields.has(name);
  return file.near.filter(({ checks }) =>
    checks.some(({ terms }) => within(terms?.expected).some((part) => names(part) || isField(part))),
  );
}

export function isGolden(file: DataFile): boolean {
  return NAMED_AS_GOLDEN.test(file.path) || readersOf(file).length > 0;
}

function entriesOf(text: string): Map<string, { content: string; line: number }> {
  let [line, at] = [1, 0];
  return new Map(
    Array.from(text.matchAll(ENTRY), (match) => {
      line += text.slice(at, match.index).split("\n").length - 1;
      at = match.index;
      return [match[1] ?? (match[3] as string), { content: match[2] ?? (match[4] as string), line }];
    }),
  );
}

/** Undefined when nothing that was expected is gone. */
function contrast(
  before: string,
  after: string,
  mayGrow: boolean,
): (Pick<Rewrite, "was" | "now"> & { line: number }) | undefined {
  const linesOf = (text: string): string[] => text.split("\n").map((line) => line.trim().replace(/,$/, ""));
  if (before.replace(/\s/g, "") === after.replace(/\s/g, "")) return undefined;
  const { lost, fresh } = matchBy(linesOf(before).filter(Boolean), linesOf(after).filter(Boolean), [(line) => line]);
  if (lost.length === 0 && (mayGrow || fresh.length === 0)) return undefined;
  return { was: lost.join("\n"), now: fresh.join("\n"), line: Math.max(0, linesOf(after).indexOf(fresh[0] as string)) };
}

/** The checks whose subject is computed from that file, if it has lost a line. Each runs on another input. */
export function changedInputsOf({ path, before, after, near }: DataFile): Weakening[] {
  const found = after !== undefined && contrast(before, after, true);
  if (!found) return [];
  const reads = ({ strength, terms }: Check): boolean =>
    strength === "real" && constantsIn(terms?.subject).some((text) => `/${text}`.endsWith(`/${baseName(path)}`));
  const location = { file: path, line: found.line + 1, column: 1 };
  return near.flatMap((test) => {
    const old = test.checks.find(reads);
    return old ? { test, old, how: "input" as const, was: found.was, now: found.now, location } : [];
  });
}

const titleOf = ({ suite, name }: Test): string => [...suite, name].join(" ");

export function goldenRewritesOf(file: DataFile): Rewrite[] {
  const { path, before, after = "", near } = file;
  const at = (line: number): Rewrite["location"] => ({ file: path, line, column: 1 });
  const takers = near.filter(({ checks }) => checks.some(({ claim, expected }) => claim === "snapshot" && !expected));
  const [old, next] = [entriesOf(before), entriesOf(after)];
  const byTitle = new Map(takers.map((test) => [titleOf(test).replaceAll(".", " "), test]));
  const values = new Set(Array.from(next.values(), ({ content }) => content));
  const entries = [...old].flatMap(([key, { content }]): Rewrite[] => {
    const test = byTitle.get(key.replace(/ \d+$|\[.*\]$/, "").replace(/ > |\./g, " "));
    const now = next.get(key);
    const isFirst = !/ ([2-9]|\d\d+)$|\]$/.test(key);
    // A runner writes a missing snapshot anew, whatever the value is. One that is renamed or renumbered is kept.
    if (!now)
      return test && isFirst && !values.has(content)
        ? [{ test, location: test.location, subject: key, was: content.trim(), now: "" }]
        : [];
    const found = contrast(content, now.content, false);
    return found ? [{ test, location: at(now.line + found.line), subject: key, was: found.was, now: found.now }] : [];
  });
  if (old.size > 0 || file.after === undefined) return entries;
  const [reader] = readersOf(file);
  const isCases = reader?.checks.some(({ terms }) =>
    constantsIn(terms?.subject).some((text) => text.endsWith(baseName(path))),
  );
  const blank = (text: string): string => text.replace(HEADER, (header) => header.replace(/.+/g, ""));
  const found = contrast(blank(before), blank(after), isCases === true);
  const stem = stemOfData(path).toLowerCase().replace(/-\d+$/, "");
  const namesake = near.find(
    ({ name }) => stem === name.toLowerCase() || stem.endsWith(`__${name.replace(/^test_/, "")}`),
  );
  if (!found) return [];
  const { was, now, line } = found;
  return [{ test: reader ?? namesake, location: at(line + 1), subject: baseName(path), was, now }];
}
