import type { Snapshot } from "../../../core/model/snapshot.js";
import {
  baseName,
  directoryOf,
  isForeign,
  isWithin,
  joinPath,
  languageOf,
  relativeTo,
} from "../../../core/text/paths.js";
import { readGoModules } from "../../../languages/go/modules.js";
import type { FileReport } from "./formats.js";

/**
 * Finds each file of a report in the repository. A report's paths may be absolute on another machine, relative to a
 * package, or Go import paths. Where a path fits several files, the reading that fits most of the report wins.
 */
export function matchReport(
  snapshot: Snapshot,
  files: FileReport[],
  root: string,
  name: string,
): Map<FileReport, string> {
  const byName = new Map<string, string[]>();
  for (const path of snapshot.paths.filter(languageOf)) {
    const namesakes = byName.get(baseName(path)) ?? [];
    namesakes.push(path);
    byName.set(baseName(path), namesakes);
  }
  const modules = readGoModules(snapshot).all.toSorted((a, b) => b.path.length - a.path.length);
  const local = (written: string): string => {
    const path = joinPath(written.replace(/^file:\/\//, "").replaceAll("\\", "/"));
    const module = path.endsWith(".go") && modules.find((candidate) => isWithin(path, candidate.path));
    if (module) return joinPath(module.directory, relativeTo(path, module.path));
    return isAbsolute(written) && isWithin(path, joinPath(root)) ? relativeTo(path, joinPath(root)) : path;
  };
  const readings = files.map((file) =>
    file.paths.flatMap((written) => {
      const path = local(written).replace(/^(\.\.\/)+/, "");
      return (byName.get(baseName(path)) ?? []).flatMap((candidate) => readingOf(path, candidate));
    }),
  );
  const votes = new Map<string, number>();
  for (const { shift } of readings.flat()) votes.set(shift, (votes.get(shift) ?? 0) + 1);
  const home = directoryOf(local(name));
  const rank = ({ shift, path }: Reading): number[] => [
    Number(shift === "" && readings.length === votes.get("")),
    votes.get(shift) ?? 0,
    Number(shift.startsWith("+") && isWithin(home, shift.slice(1, -1))),
    shift.startsWith("+") ? -shift.length : path.length,
  ];
  const better = (a: Reading, b: Reading): number => {
    const other = rank(a);
    return (
      rank(b)
        .map((value, at) => value - (other[at] as number))
        .find(Boolean) ?? 0
    );
  };
  return new Map(
    files.flatMap((file, at) => {
      const best = readings[at]?.sort(better)[0];
      return best ? [[file, best.path] as const] : [];
    }),
  );
}

function isAbsolute(path: string): boolean {
  return /^([/\\]|[a-z]:|file:)/i.test(path);
}

interface Reading {
  path: string;
  /** The folders that must be added to (`+`) or taken from (`-`) the front of the report's path. */
  shift: string;
}

function readingOf(written: string, path: string): Reading[] {
  if (written === path) return [{ path, shift: "" }];
  if (path.endsWith(`/${written}`)) return [{ path, shift: `+${path.slice(0, -written.length)}` }];
  const prefix = written.slice(0, -path.length);
  const isDependency = isForeign(prefix) && !/site-packages\/$/.test(prefix);
  return written.endsWith(`/${path}`) && !isDependency ? [{ path, shift: `-${prefix}` }] : [];
}
