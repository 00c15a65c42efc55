import { groupBy } from "../base/order.js";
import { baseName } from "../base/paths.js";
import { emptyContext } from "../events/context.js";
import type { Context, Outcome } from "../model/detector.js";
import type { Guard, GuardSample } from "../model/guard.js";

/** Why the guard's silence would mean nothing, as a clause. `paths` are the repository's files that it covers. */
export function flawOf(
  guard: Guard,
  detect: (context: Context) => Outcome,
  paths: string[],
  read: (path: string) => string | undefined,
): string | undefined {
  const run = (path: string, text?: string): Outcome =>
    detect({ ...emptyContext(), sources: { paths: [path], read: () => text } });
  // A sample with no path of its own is tried as each kind of file that the guard reads.
  const kinds = [...groupBy(paths, (path) => baseName(path).split(".").at(-1) as string).values()].flatMap(
    (group) => group.find((path) => run(path, read(path)).examined > 0) ?? [],
  );
  if (kinds.length === 0) return "examined no file. Fix its `files`, or remove it";
  const outcomesOf = (sample: GuardSample): Outcome[] =>
    typeof sample === "string" ? kinds.map((path) => run(path, sample)) : [run(sample.file, sample.text)];
  const fires = (outcomes: Outcome[]): boolean => outcomes.some(({ detections }) => detections.length > 0);
  const shown = (sample: GuardSample): string => JSON.stringify(sample).slice(0, 120);
  for (const sample of [guard.mustFire].flat()) {
    if (!fires(outcomesOf(sample))) return `does not fire on its mustFire sample, ${shown(sample)}`;
  }
  for (const sample of [guard.mustStaySilent].flat()) {
    const outcomes = outcomesOf(sample);
    if (fires(outcomes)) return `fires on its mustStaySilent sample, ${shown(sample)}`;
    if (!outcomes.some(({ examined }) => examined > 0))
      return `cannot read its mustStaySilent sample, ${shown(sample)}`;
  }
  return undefined;
}
