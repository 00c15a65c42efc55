import { addTo } from "../../../core/base/order.js";
import { isWithin, joinPath, relativeTo } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { readGoModules } from "../../../languages/go/project.js";
import type { FileReport } from "./formats.js";

/** One way to take a report's path: the folders `dropped` from its front, and those `added`. */
interface Reading {
  path: string;
  dropped: string;
  added: string;
}

const DEPENDENCY = /(^|\/)(node_modules|vendor|\.cargo|pkg\/mod)\//;

const shiftOf = ({ dropped, added }: Reading): string => `${dropped}\0${added}`;

/** `a/b/c`, `b/c` and `c`. */
function endingsOf(path: string): string[] {
  return path.split("/").map((_, at, segments) => segments.slice(at).join("/"));
}

/**
 * Finds each file of a report in the repository. A report's paths may be absolute on another machine, relative to a
 * package, or Go import paths. Where a path fits several files, the reading that fits most of the report wins, and
 * then the package that holds the report.
 */
export function matchReport(
  snapshot: Snapshot,
  files: FileReport[],
  root: string,
  name: string,
): Map<FileReport, string> {
  const byEnding = new Map<string, string[]>();
  for (const path of snapshot.paths) {
    for (const ending of endingsOf(path)) addTo(byEnding, ending, path);
  }
  const modules = readGoModules(snapshot).all.toSorted((a, b) => b.path.length - a.path.length);
  const local = (written: string): string => {
    const path = joinPath(written.replace(/^file:\/\//, "").replaceAll("\\", "/")).replace(/^(\.\.\/)+/, "");
    const module = path.endsWith(".go") && modules.find((candidate) => isWithin(path, candidate.path));
    if (module) return joinPath(module.directory, relativeTo(path, module.path));
    return isAbsolute(written) && isWithin(path, joinPath(root)) ? relativeTo(path, joinPath(root)) : path;
  };
  const readingsOf = (written: string): Reading[] => {
    const whole = local(written);
    const ending = endingsOf(whole).find((candidate) => byEnding.has(candidate)) ?? "";
    const dropped = whole.slice(0, whole.length - ending.length);
    // A package may have been measured under another name, as in a container.
    const mayBeMoved = isAbsolute(written) && ending.includes("/");
    return (byEnding.get(ending) ?? [])
      .map((path) => ({ path, dropped, added: path.slice(0, -ending.length) }))
      .filter(({ added }) => !DEPENDENCY.test(dropped) && (dropped === "" || added === "" || mayBeMoved));
  };
  const readings = files.map((file) => file.paths.map(readingsOf).find((found) => found.length > 0) ?? []);
  const votes = new Map<string, number>();
  for (const reading of readings.flat()) votes.set(shiftOf(reading), (votes.get(shiftOf(reading)) ?? 0) + 1);
  const votesFor = (reading: Reading): number => votes.get(shiftOf(reading)) as number;
  const holdsReport = ({ added }: Reading): number => (local(name).startsWith(added) ? added.length : -added.length);
  const hasMajority = [...votes.values()].some((count) => count > 1);
  const matched = new Map<FileReport, string>();
  for (const [at, file] of files.entries()) {
    const best = readings[at]?.sort((a, b) => votesFor(b) - votesFor(a) || holdsReport(b) - holdsReport(a))[0];
    // A file that is gone may share its name with another.
    const isStray = best && best.dropped !== "" && votesFor(best) === 1 && hasMajority && !best.path.includes("/");
    if (best && !isStray) matched.set(file, best.path);
  }
  return matched;
}

function isAbsolute(path: string): boolean {
  return /^([/\\]|[a-z]:|file:)/i.test(path);
}
