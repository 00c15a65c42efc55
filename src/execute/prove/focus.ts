import { isOwnSource } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import type { ChangedFunction, SourceFunction } from "../../core/model/prove.js";
import { changedFunctions } from "../../core/prove/changes.js";
import { lastName } from "../../core/prove/claims.js";
import type { Difference } from "../../core/prove/select.js";
import { digestOf } from "../../engine/cache/store.js";
import { builtCopies } from "./built-copies.js";
import { ChangedEdits } from "./changed-edits.js";
import type { Codebase } from "./codebase.js";
import type { PlacedEdit } from "./probes.js";
import type { Outline } from "./source/functions.js";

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

const WORD = /[\p{L}_$][\p{L}\d_$]*/gu;

function functionsIn(side: Codebase, files: string[]): Outline["functions"] {
  return files.flatMap((file) => side.outline(file)?.functions ?? []);
}

function changedConstants(base: Codebase, now: Codebase, file: string): string[] {
  const before = new Set(base.outline(file)?.constants.map(String));
  return (now.outline(file)?.constants ?? []).filter((constant) => !before.has(String(constant))).map(([name]) => name);
}

/** The functions in `files` that mention one of the names. */
function usersOf(names: Set<string>, now: Codebase, files: string[]): SourceFunction[] {
  const mentions = (code: string): boolean => (code.match(WORD) ?? []).some((word) => names.has(word));
  const holders = names.size > 0 ? files.filter((file) => mentions(now.text(file))) : [];
  return functionsIn(now, holders).filter(({ file, start, end }) => mentions(now.text(file).slice(start, end)));
}

/** A file's code without comments and layout. Nothing is known of the parts of a file that does not parse. */
function gistOf(side: Codebase, file: string): string {
  const outline = side.outline(file);
  return outline ? String([outline.rest, outline.functions.map(({ gist }) => gist)]) : side.text(file);
}

/** Compares two states of the project. Both have their parsers loaded. `isBuilt`: a build may have written the file. */
export function focusOf(base: Codebase, now: Codebase, paths: string[], isBuilt: (file: string) => boolean): Focus {
  const files = paths.filter((file) => isOwnSource(file) && now.options.isProduction(file));
  const fresh = changedFunctions(functionsIn(base, files), functionsIn(now, files));
  const constants = new Set(files.flatMap((file) => changedConstants(base, now, file)));
  const written = now.sources.filter((file) => !isBuilt(file));
  const affected = [...fresh, ...usersOf(constants, now, written)];
  const scripts = affected.filter(({ file }) => languageOf(file) === "javascript");
  const { copies, stale } = builtCopies(now, now.sources.filter(isBuilt), scripts);
  const copiesOf = ({ key }: SourceFunction): SourceFunction[] => copies.get(key) ?? [];
  const keysOf = (found: SourceFunction): string[] => [found, ...copiesOf(found)].map(({ key }) => key);
  const edits = new ChangedEdits(base, now);
  const changed = fresh.map((found) => ({
    function: found,
    keys: keysOf(found),
    edits: edits.add(found, copiesOf(found)),
    staleBuilds: stale.get(found.file) ?? [],
  }));
  const searched = changed.map((each) => [each.keys, each.edits.map(({ id, before, after }) => [id, before, after])]);
  return {
    production: files.filter((file) => gistOf(base, file) !== gistOf(now, file)),
    functions: new Set(affected.flatMap(keysOf)),
    names: new Set([...constants, ...fresh.map(lastName)]),
    changed,
    edits: edits.byFile(),
    digest: digestOf(JSON.stringify(searched)),
  };
}
