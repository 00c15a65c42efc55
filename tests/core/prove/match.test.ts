import { describe, expect, it } from "vitest";
import { resultsOf } from "../../../src/core/prove/match.js";
import { caseOf, FILE, PINS, testsOf } from "./support.js";

const at = (line, file = FILE) => [{ file, line }];

async function statuses(casesOf, run = {}) {
  const tests = await testsOf(PINS, PINS);
  const results = resultsOf(tests, { cases: casesOf(tests), broken: [], ...run });
  return [...results.values()].map(({ status, detail }) => [status, detail].filter(Boolean).join(": "));
}

describe("results of declarations", () => {
  it("finds the declaration of a generated title by its line, past a helper's frame", async () => {
    const sites = [...at(9, "helper.js"), ...at(3)];
    expect(await statuses(([test]) => [caseOf(test, [], { name: "row 1", sites })])).toEqual([
      "absent: its runner did not run it",
      "passed",
    ]);
  });

  it("trusts a unique name over a line that a compiler has shifted", async () => {
    expect(await statuses(([test]) => [caseOf(test, [], { sites: at(3) })])).toEqual([
      "passed",
      "absent: its runner did not run it",
    ]);
  });

  it("tells two tests on one line apart by name", async () => {
    const tests = await testsOf(`${PINS} }); it("second", () => { ${PINS}`);
    const results = resultsOf(tests, { cases: [caseOf(tests[1])], broken: [] });
    expect([...results.values()].map(({ status }) => status)).toEqual(["absent", "passed"]);
  });

  it("gives no test the result of a case from elsewhere", async () => {
    const stranger = { file: "other.test.js", sites: at(2, "other.test.js") };
    expect(await statuses(([test]) => [caseOf(test, [], stranger)], { trouble: "it crashed" })).toEqual([
      "absent: it crashed",
      "absent: it crashed",
    ]);
  });

  it("fails a test for any one instance, and does not pass a skipped one", async () => {
    const cases = ([first, second]) => [
      caseOf(first),
      caseOf(first, [], { status: "failed", detail: "no" }),
      caseOf(second, [], { status: "absent" }),
    ];
    expect(await statuses(cases)).toEqual(["failed: no", "absent: it was skipped"]);
  });

  it("blames a file that did not load only for the tests that did not run", async () => {
    expect(await statuses(([test]) => [caseOf(test)], { broken: [{ file: FILE, detail: "bad" }] })).toEqual([
      "passed",
      "broken: bad",
    ]);
  });
});
