import { keptLookUp } from "../../../core/base/lookups.js";
import { memoize } from "../../../core/base/memo.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { MAX_METHOD_HOLDERS } from "../../shared/methods.js";

const MAX_SEARCHED = 80;
const METHOD = /^[ \t]+(?:(?:async|static|public|protected|override|get) )*([\w$]+) ?(?:<[^(\n]*)?\((?:.*\{)?$/gm;

/** Finds the modules that seem to define a class with some method, among those that a file's imports lead to. */
export function methodFinder(
  snapshot: Snapshot,
  importsOf: (file: string) => string[],
): (name: string, from: string) => string[] {
  const methodsOf = keptLookUp(snapshot, "javascript methods", (file) => {
    const text = snapshot.read(file) ?? "";
    return text.includes("class ") ? [...new Set(Array.from(text.matchAll(METHOD), (match) => match[1]))] : [];
  });
  const nearest = memoize((from) => {
    const reached = new Set([from]);
    for (const file of reached)
      if (reached.size < MAX_SEARCHED) for (const imported of importsOf(file)) reached.add(imported);
    return [...reached].slice(0, MAX_SEARCHED);
  });
  return (name, from) =>
    nearest(from)
      .filter((file) => methodsOf(file).includes(name))
      .slice(0, MAX_METHOD_HOLDERS);
}
