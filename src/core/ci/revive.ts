import type { CiFacts } from "../model/ci.js";
import type { Test, TestFile } from "../model/facts.js";
import { REVIVED } from "./filters.js";
import { blindSpotsFor, Reach } from "./reach.js";

/** An ignored test is alive when CI asks for ignored tests: returns the files with those skips removed. */
export function reviveIgnored(files: TestFile[], ci: CiFacts): TestFile[] {
  const isIgnored = (test: Test): boolean => test.skip?.form === "ignored";
  return files.map((file) => {
    if (!file.tests.some(isIgnored)) return file;
    const reach = new Reach(ci, file);
    const unseen = blindSpotsFor(ci, file).some(({ asksForIgnored }) => asksForIgnored);
    const isRun = (test: Test): boolean =>
      unseen || reach.runs.some((run) => run.origin === "ci" && reach.executes(run, test) !== false);
    const tests = file.tests.map((test) =>
      isIgnored(test) && isRun(test) ? { ...test, skip: undefined, labels: [...test.labels, REVIVED] } : test,
    );
    return { ...file, tests };
  });
}
