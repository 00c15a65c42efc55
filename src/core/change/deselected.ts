import { groupBy } from "../base/order.js";
import { blindSpotsFor, Reach } from "../ci/reach.js";
import { counted } from "../coverage/wording.js";
import type { CiFacts, TestRun } from "../model/ci.js";
import type { Facts } from "../model/detector.js";
import type { Test, TestFile } from "../model/facts.js";
import type { Disabling } from "./outcomes.js";

/** Tests that some command ran before the change, and that none runs after it. */

/** CI decides, where there is one. */
function decidingRuns({ runs }: CiFacts, { language }: TestFile): Set<TestRun> {
  const own = runs.filter((run) => run.language === language);
  return new Set(own.some(({ origin }) => origin === "ci") ? own.filter(({ origin }) => origin === "ci") : own);
}

/** `earlier` gives the earlier version of each test that is to be asked about. Each cause is reported once. */
export function deselectedIn(before: Facts, after: Facts, earlier: Map<Test, Test>): Disabling[] {
  const oldFiles = new Map(before.files.map((file) => [file.path, file]));
  const found = after.files.flatMap((file) => {
    const tests = file.tests.filter((test) => earlier.has(test));
    const oldFile = oldFiles.get(file.path);
    // A new step that we cannot follow may run them.
    if (tests.length === 0 || !oldFile || blindSpotsFor(after.ci, file).length > blindSpotsFor(before.ci, file).length)
      return [];
    const [was, is] = [new Reach(before.ci, oldFile), new Reach(after.ci, file)];
    const [old, next] = [decidingRuns(before.ci, file), decidingRuns(after.ci, file)];
    return tests.flatMap((test) => {
      // A new condition of the test's own is judged apart.
      const { gates } = earlier.get(test) as Test;
      if (is.runs.some((run) => next.has(run) && is.executes(run, { ...test, gates }) !== false)) return [];
      const ran = was.runs.find((run) => old.has(run) && was.executes(run, earlier.get(test) as Test) === true);
      const heir = ran && [...next].find(({ job, origin }) => job === ran.job && origin === ran.origin);
      return heir ? [{ test, run: heir }] : [];
    });
  });
  return [...groupBy(found, ({ run }) => `${run.job} ${run.command}`).values()].map((all) => {
    const [{ test, run }, ...others] = all as [(typeof found)[number], ...typeof found];
    const more = others.length > 0 ? `, together with ${counted(others.length, "other test")}` : "";
    const cause = { location: test.location, clause: `is left out by \`${run.command}\`${more}` };
    const evidence = others.map((other) => ({ location: other.test.location, note: other.test.name }));
    return { test, cause, evidence: [{ location: run.location, note: "the command" }, ...evidence] };
  });
}
