import { groupBy } from "../../core/base/order.js";
import type { Fixing } from "../../core/fix/report.js";
import type { Test } from "../../core/model/facts.js";
import type { Bench } from "./bench.js";
import { brokenIn } from "./confirm.js";
import { type Job, testsOf } from "./job.js";

/** Removes the tests that are safe to delete, where the rest of their file passes without them. */
export async function deleteTests(bench: Bench, all: Job[]): Promise<void> {
  const jobs = all.filter(({ fixing }) => fixing?.outcome === "safe-to-delete");
  if (jobs.length === 0) return;
  bench.shop.show("running the files without the deleted tests");
  const isGone = ({ test }: Job): boolean => bench.versionOf(test).lines.length === 0;
  function keep(job: Job, why: string): void {
    bench.versions.delete(job.test);
    job.fixing = { ...(job.fixing as Fixing), reason: `${job.fixing?.reason}; it was kept because ${why}` };
  }
  const reading = await bench.read(testsOf(jobs));
  const suiteOf = ({ location, suite }: Test): string => JSON.stringify([location.file, suite]);
  const suites = groupBy(
    bench.files.flatMap(({ tests }) => tests),
    suiteOf,
  );
  for (const [suite, own] of groupBy(jobs, ({ test }) => suiteOf(test))) {
    for (const job of own) {
      // Most runners reject an empty suite, and Python an empty class.
      if (own.length === suites.get(suite)?.length) keep(job, "its whole suite or file should go");
      else if (reading.code(job.test)) bench.versions.set(job.test, { lines: [], imports: [] });
      else keep(job, "it shares its lines with another test");
    }
  }
  const onFault = (test: Test): void => {
    const job = jobs.find((each) => each.test === test);
    if (job) keep(job, "its file does not compile without it");
    else bench.versions.delete(test);
  };
  for (const { name, location } of await brokenIn(bench, await bench.run(testsOf(jobs.filter(isGone)), { onFault })))
    for (const job of jobs.filter(isGone).filter(({ test }) => test.location.file === location.file))
      keep(job, `"${name}" does not pass without it`);
  for (const job of jobs.filter(isGone)) job.fixing = { ...job.fixing, outcome: "deleted" };
}
