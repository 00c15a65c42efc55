import { distinct, groupBy } from "../../core/base/order.js";
import { valuesIn } from "../../core/fix/failure.js";
import { edited, type Line, textOf } from "../../core/fix/lines.js";
import { unfocusing } from "../../core/fix/revive.js";
import type { Test } from "../../core/model/facts.js";
import type { Bench } from "./bench.js";
import { forAPerson, type Job, notRun, outputOf } from "./job.js";

/** Takes the focus markers out of each file whose other tests pass. */
export async function unfocus(bench: Bench, jobs: Job[]): Promise<void> {
  if (jobs.length === 0) return;
  bench.shop.show("running the tests that a focus marker left out");
  const focused = new Map(bench.originals);
  const byFile = groupBy(jobs, ({ test }) => test.location.file);
  const tests = jobs.map(({ test }) => test);
  const before = await bench.run(tests, {});
  for (const [path, own] of byFile) {
    const lines = focused.get(path) as Line[];
    const marked = [...before.keys()].filter(({ location, focus }) => focus && location.file === path);
    const edits = distinct(marked.map((test) => unfocusing(test, textOf(lines), bench.writer)));
    if (edits.every((edit) => edit !== undefined)) bench.originals.set(path, edited(lines, edits));
    else for (const job of own) job.fixing = forAPerson("its focus marker has a form that crucible does not rewrite");
  }
  const after = [...(await bench.run(tests, { verbose: true }))];
  for (const [path, own] of byFile) {
    const isNew = (test: Test): boolean => test.location.file === path && before.get(test)?.status !== "failed";
    const red = after.filter(([test, { status }]) => isNew(test) && status === "failed");
    const stuck = after.find(([test, { status, blocked }]) => isNew(test) && (blocked || status === "broken"));
    const silent = after.find(([test, { status }]) => status === "absent" && own.some((job) => job.test === test));
    const obstacle = stuck ?? silent;
    for (const job of own) {
      if (obstacle) job.fixing ??= notRun(obstacle[1]);
      job.fixing ??= red[0]
        ? {
            outcome: "hides-a-failure",
            reason: `without the focus marker, these tests fail: ${red.map(([{ name }]) => `"${name}"`).join(", ")}`,
            failure: valuesIn(outputOf(red[0][1])),
          }
        : { outcome: "repaired", revived: ["removed the focus marker"] };
    }
    if (obstacle || red.length > 0) bench.originals.set(path, focused.get(path) as Line[]);
  }
}
