import { perObject } from "../base/memo.js";
import { groupBy } from "../base/order.js";
import type { Filter, TestRun } from "../model/ci.js";

/** A finding shows this many runs, so no more than that are kept of those that choose the same tests. */
export const MAX_RUNS_SHOWN = 5;

/** Texts of which a path must hold one to pass the filter. Nothing if any path may pass. */
function textsOf(filter: Filter): string[] | undefined {
  if (filter.is === "path") return filter.text ? [filter.text.toLowerCase()] : undefined;
  if (filter.is !== "all" && filter.is !== "any") return undefined;
  const parts = filter.of.map(textsOf);
  if (filter.is === "all") return parts.find(Boolean);
  return parts.includes(undefined) ? undefined : (parts.flat() as string[]);
}

/** Finds the runs that may select a file without asking each, so that the cost is not files times jobs. */
class RunIndex {
  private readonly order = new Map<TestRun, number>();
  private readonly general: TestRun[] = [];
  private readonly byText: Map<string, { run: TestRun }[]>;
  private readonly lengths: Set<number>;

  constructor(runs: TestRun[]) {
    const choiceOf = ({ command, job, location, trail, ...choice }: TestRun): string => JSON.stringify(choice);
    const kept = new Set([...groupBy(runs, choiceOf).values()].flatMap((alike) => alike.slice(0, MAX_RUNS_SHOWN)));
    const entries = runs
      .filter((run) => kept.has(run))
      .flatMap((run, at) => {
        this.order.set(run, at);
        const texts = textsOf({ is: "all", of: [...run.selections.map(({ keeps }) => keeps), run.scope] });
        if (!texts) this.general.push(run);
        return (texts ?? []).map((text) => ({ text, run }));
      });
    this.byText = groupBy(entries, ({ text }) => text);
    this.lengths = new Set(entries.map(({ text }) => text.length));
  }

  candidates(file: string): TestRun[] {
    const path = file.toLowerCase();
    const found = new Set<TestRun>();
    for (const length of this.lengths) {
      for (let at = 0; at + length <= path.length; at++) {
        for (const { run } of this.byText.get(path.slice(at, at + length)) ?? []) found.add(run);
      }
    }
    return [...this.general, ...found].sort((a, b) => Number(this.order.get(a)) - Number(this.order.get(b)));
  }
}

const indexes = perObject<TestRun[], RunIndex>();

/** The runs that may select the file, in their order. */
export function candidateRuns(runs: TestRun[], file: string): TestRun[] {
  return indexes(runs, () => new RunIndex(runs)).candidates(file);
}
