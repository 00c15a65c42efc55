import { describe, expect, it } from "vitest";
import { folder } from "../../support/repository.js";
import { fingerprint, fixture, forRunner, HAS_PYTEST, installed, JS_RUNNERS, prove } from "./support.js";

/** In the fixtures, each test stands in a suite that is named after the outcome it should get. */
function expectOutcomesOfSuites(root, counts) {
  const before = fingerprint(root);
  const { status, report } = prove(root);
  const misjudged = report.tests.filter(
    ({ suite, outcome }) => suite[0].toLowerCase().replace(/^test/, "") !== outcome,
  );
  expect(misjudged).toEqual([]);
  expect(report.outcomes).toEqual(counts);
  expect(report.functions.filter(({ status }) => status === "unnoticed").map(({ name }) => name)).toEqual([
    "audit",
    "receipt",
  ]);
  expect(report.tests.flatMap(({ reason }) => reason?.split(/[:,]/)[0] ?? []).sort()).toEqual([
    "did not run",
    "fails on unchanged code",
    "flaky",
    "it may run the code in a subprocess",
    "no suitable mutation",
  ]);
  expect(report.findings.at(-1).message).toMatch(
    /^It (stayed green when `total` returned `2` instead of `1`|passed without calling)/,
  );
  expect(status).toBe(1);
  expect(fingerprint(root)).toEqual(before);
}

describe("every kind of test gets its outcome, and the user's tree is left alone", () => {
  it.each(JS_RUNNERS)("under %s", (runner) => {
    const root = installed(forRunner(runner, fixture("javascript")));
    expectOutcomesOfSuites(root, { proven: 16, survived: 6, unreached: 1, inconclusive: 5 });
  });

  it.runIf(HAS_PYTEST)("under pytest", () => {
    expectOutcomesOfSuites(folder(fixture("python")), { proven: 14, survived: 5, unreached: 1, inconclusive: 5 });
  });
});
