import { statSync } from "node:fs";
import { join } from "node:path";
import { isOwnSource } from "../../core/base/file-kinds.js";
import { addTo, groupBy } from "../../core/base/order.js";
import { languageOf } from "../../core/base/paths.js";
import type { ChangedFunction, SourceFunction } from "../../core/model/prove.js";
import type { Span } from "../../core/model/tree.js";
import { changedFunctions } from "../../core/prove/changes.js";
import type { Difference } from "../../core/prove/select.js";
import { digestOf } from "../../engine/cache/store.js";
import type { Codebase } from "./codebase.js";
import type { PlacedEdit } from "./probes.js";
import { editsOf, type SourceEdit } from "./source/edits.js";
import { withoutLayout } from "./source/functions.js";
import { builtFile } from "./source/source-maps.js";

/** The production code that a change touched. */
export interface Focus extends Pick<Difference, "production" | "functions" | "names"> {
  changed: ChangedFunction[];
  /** By file, outer ones first. An edit has the same id in a source file and in what was built from it. */
  edits: Map<string, PlacedEdit[]>;
  digest: string;
}

/** For a run that wants only the verdicts on tests. */
export const NO_FOCUS: Focus = {
  production: [],
  functions: new Set(),
  names: new Set(),
  changed: [],
  edits: new Map(),
  digest: "none",
};

type Found = SourceFunction & Span;

const WORD = /[\p{L}_$][\p{L}\d_$]*/gu;

function lastName({ name }: SourceFunction): string {
  return name.replace(/.*[.:]/, "");
}

function gistOf({ before, after }: SourceEdit): string {
  return withoutLayout(`${before}\0${after}`).replace(/["'`]/g, "'");
}

/** The edits that are possible in a file, by the key of the innermost function around each. */
function editsByFunction(
  codebase: Codebase,
  file: string,
): Map<string, (SourceEdit & { line: number; column: number })[]> {
  const parsed = codebase.parse(file);
  const placed = (parsed ? editsOf(parsed) : []).map((edit) => ({
    ...edit,
    ...(parsed as NonNullable<typeof parsed>).locate(edit.start),
  }));
  return groupBy(placed, (edit) => codebase.functionAt(edit)?.key ?? "");
}

/** Takes out of `items` one for each of `others` that has the same gist. */
function without<Item extends SourceEdit>(items: Item[], others: SourceEdit[]): Item[] {
  const left = groupBy(others, gistOf);
  return items.filter((item) => !left.get(gistOf(item))?.pop());
}

/** The copies of source functions in built files, by the key of the source function, and each file's older builds. */
function builtCopies(
  now: Codebase,
  built: string[],
  wanted: Found[],
): { copies: Map<string, Found[]>; stale: Map<string, string[]> } {
  const { root } = now.options;
  const [copies, stale] = [new Map<string, Found[]>(), new Map<string, string[]>()];
  const byFile = groupBy(wanted, ({ file }) => file);
  const byName = groupBy(wanted, ({ name }) => name);
  const timeOf = (file: string): number => statSync(join(root, file)).mtimeMs;
  for (const file of wanted.some((found) => languageOf(found.file) === "javascript") ? built : []) {
    const map = builtFile(root, file);
    const sources = new Set(map?.sources.filter((source) => byFile.has(source)));
    for (const copy of !map || sources.size > 0 ? (now.outline(file)?.functions ?? []) : []) {
      const origin = map?.originOf(copy);
      const holdsOrigin = ({ line, lastLine }: Found): boolean =>
        !!origin && line <= origin.line && origin.line <= lastLine;
      const mapped = origin && now.outline(origin.file)?.functions.findLast(holdsOrigin);
      for (const source of map ? (mapped ? [mapped] : []) : (byName.get(copy.name) ?? [])) {
        addTo(copies, source.key, copy);
        if (!map) sources.add(source.file);
      }
    }
    for (const source of sources) if (timeOf(file) < timeOf(source)) addTo(stale, source, file);
  }
  return { copies, stale };
}

/** Compares two states of the project. Both have their parsers loaded. `isBuilt`: a build may have written the file. */
export function focusOf(base: Codebase, now: Codebase, paths: string[], isBuilt: (file: string) => boolean): Focus {
  const files = paths.filter((file) => isOwnSource(file) && now.options.isProduction(file));
  const functionsIn = (side: Codebase, some: string[]): Found[] =>
    some.flatMap((file) => side.outline(file)?.functions ?? []);
  const fresh = changedFunctions(functionsIn(base, files), functionsIn(now, files));
  const constants = files.flatMap((file) => {
    const before = new Set(base.outline(file)?.constants.map(String));
    return (now.outline(file)?.constants ?? [])
      .filter((constant) => !before.has(String(constant)))
      .map(([name]) => name);
  });
  const mentions = (code: string): boolean => (code.match(WORD) ?? []).some((word) => constants.includes(word));
  const holders = constants.length > 0 ? now.sources.filter((file) => !isBuilt(file) && mentions(now.text(file))) : [];
  const users = functionsIn(now, holders).filter(({ file, start, end }) => mentions(now.text(file).slice(start, end)));
  // Nothing is known of the parts of a file that does not parse.
  const differs = (file: string): boolean =>
    !now.outline(file) ||
    now.outline(file)?.rest !== base.outline(file)?.rest ||
    String(functionsIn(now, [file]).map(({ gist }) => gist)) !==
      String(functionsIn(base, [file]).map(({ gist }) => gist));
  const { copies, stale } = builtCopies(now, now.sources.filter(isBuilt), [...fresh, ...users]);
  const keysOf = ({ key }: Found): string[] => [key, ...(copies.get(key) ?? []).map((copy) => copy.key)];

  const possible = new Map<string, ReturnType<typeof editsByFunction>>();
  function editsIn(
    side: Codebase,
    { file, key }: Found,
  ): NonNullable<ReturnType<ReturnType<typeof editsByFunction>["get"]>> {
    const name = `${side === now} ${file}`;
    if (!possible.has(name)) possible.set(name, editsByFunction(side, file));
    return possible.get(name)?.get(key) ?? [];
  }

  const edits = new Map<string, PlacedEdit[]>();
  let count = 0;
  const changed = fresh.map((found): ChangedFunction => {
    const own = editsIn(now, found);
    const kept = without(own, editsIn(base, found)).flatMap((edit) => {
      const same = (some: SourceEdit[]): SourceEdit[] => some.filter((other) => gistOf(other) === gistOf(edit));
      const twins = (copies.get(found.key) ?? []).map((copy) => ({
        file: copy.file,
        twin: same(editsIn(now, copy))[same(own).indexOf(edit)],
      }));
      // A build that rewrote the expression would run it with no switch in it.
      if (twins.some(({ twin }) => !twin)) return [];
      const id = count++;
      for (const { file, twin } of [{ file: found.file, twin: edit }, ...twins])
        addTo(edits, file, { ...(twin as SourceEdit), id });
      return [{ id, file: found.file, line: edit.line, column: edit.column, before: edit.before, after: edit.after }];
    });
    return { function: found, keys: keysOf(found), edits: kept, staleBuilds: stale.get(found.file) ?? [] };
  });
  for (const inFile of edits.values()) inFile.sort((a, b) => a.start - b.start || b.end - a.end);
  return {
    production: files.filter(differs),
    functions: new Set([...fresh, ...users].flatMap(keysOf)),
    names: new Set([...constants, ...fresh.map(lastName)]),
    changed,
    edits,
    digest: digestOf(
      JSON.stringify(
        changed.map(({ keys, edits: own }) => [keys, own.map(({ id, before, after }) => [id, before, after])]),
      ),
    ),
  };
}
