import { isForeign } from "../../core/base/file-kinds.js";
import { pathsMatching } from "../../core/base/lookups.js";
import type { Snapshot } from "../../core/model/snapshot.js";

const GUIDES = /^([^/]+\/){0,2}(readme|contributing|develop|test)[\w-]*\.(md|rst)$/i;
const SWITCHES = /\b([A-Z]\w+)=|\s(?:-tags|-m|--features)[ =]["']?([\w,-]+)|\s(--[\w-]+)/g;

/** The variables, tags, markers, features and options that the project's guides tell people to set. */
export function documentedSwitches(snapshot: Snapshot): string[] {
  const guides = pathsMatching(snapshot, GUIDES).filter((path) => !isForeign(path));
  const found = guides.flatMap((path) => [...(snapshot.read(path) ?? "").matchAll(SWITCHES)]);
  return [...new Set(found.flatMap(([, variable, list, option]) => list?.split(",") ?? String(variable ?? option)))];
}
