import { describe, expect, it } from "vitest";
import { attribute } from "../../../src/core/prove/attribution.js";
import { audit } from "../../support/audit.js";
import { FILE, PINS, projectOf, testsOf } from "./support.js";

const at = (line, more = {}) => ({ sites: [{ file: FILE, line }], assertion: true, ...more });

/** The test starts on line 2. Gives the line of the check that failed, or else the trial's result. */
async function blamed(body, failure, helpers = "", more = {}) {
  const project = projectOf(body);
  project[FILE] += `\n${helpers}`;
  const [test] = (await audit(project)).facts.tests;
  const trial = attribute({ ...test, ...more }, { result: "failed", failures: [failure] }, []);
  return trial.check?.line ?? trial.result;
}

describe("a failure counts only in one of the test's own checks", () => {
  it("names the check on whose lines the failure is", async () => {
    const [test] = await testsOf("\nexpect(total([1, 2]))\n.toBe(3);\norder({})");
    const routes = [{ check: test.checks[0], lastLine: 4 }];
    const blamedOn = (line) =>
      attribute(test, { result: "failed", failures: [at(line, { assertion: false })] }, routes);
    expect([3, 4, 5].map((line) => blamedOn(line).check?.line)).toEqual([3, 3, undefined]);
  });

  it("takes a failed check that nothing is thrown for a crash, but not a check inside it", async () => {
    expect(await blamed("\nexpect(() => total([1])).not.toThrow()", at(3))).toBe("crashed");
    expect(await blamed(`\nexpect(() => ${PINS}).not.toThrow()`, at(3))).toBe(3);
  });

  it("takes an error in a statement that is no check for a crash", async () => {
    expect(await blamed(`\n${PINS};\norder({})`, at(4, { assertion: false }))).toBe("crashed");
    expect(await blamed(`\norder({});\n${PINS}`, at(3, { assertion: false }))).toBe("crashed");
  });

  it.each([
    ["react-dom", "crashed"],
    ["@vitest/expect", 3],
    [undefined, 3],
  ])("takes an error that %s throws on the line of a check for %s", async (library, expected) => {
    expect(await blamed(`\n${PINS}`, at(3, { assertion: false, library }))).toBe(expected);
  });

  it.each([
    ["@testing-library/dom", "callback", 4],
    ["@testing-library/dom", "exit", "crashed"],
    ["react-dom", "callback", "crashed"],
  ])("takes an error of %s just before a check behind a %s for %s", async (library, gate, expected) => {
    const project = projectOf("\nawait waitFor(() => {\nscreen.getByText(total([1]));\n})");
    project[FILE] += '\nimport { screen, waitFor } from "@testing-library/dom";';
    const [test] = (await audit(project)).facts.tests;
    const routes = [{ check: test.checks[0], lastLine: 4, steps: [{ gate, mark: 0 }] }];
    const trial = attribute(test, { result: "failed", failures: [at(3, { assertion: false, library })] }, routes);
    expect(trial.check?.line ?? trial.result).toBe(expected);
  });

  it("believes an assertion that the audit does not list, except where a failed `unwrap` looks the same", async () => {
    const body = `\nexpect.assertions(1);\n${PINS}`;
    expect(await blamed(body, at(3))).toBe(3);
    expect(await blamed(body, at(3), "", { language: "rust" })).toBe("crashed");
  });

  it("believes an assertion in code that the audit could not read", async () => {
    const [body, helpers] = ["\nverify(total([1, 2]))", 'import { verify } from "unlisted";'];
    expect(await blamed(body, at(3), helpers)).toBe(3);
    expect(await blamed(body, { sites: [], assertion: true }, helpers)).toBe(2);
  });

  it("finds the call of a helper where the runner gives only the place in the helper", async () => {
    expect(await blamed(`\n${PINS};\nis(total([1]))`, at(5), "function is(a) { expect(a).toBe(1); }")).toBe(4);
  });

  it("names the test itself where a failure has no place and several checks could be meant", async () => {
    const nowhere = { sites: [], assertion: true };
    expect(await blamed(`\n${PINS};\n${PINS}`, nowhere)).toBe(2);
    expect(await blamed(`\n${PINS}`, nowhere)).toBe(3);
    expect(await blamed("total([1])", nowhere)).toBe("crashed");
  });

  it("leaves a trial that did not fail as it is", () => {
    expect(attribute(undefined, { result: "passed" }, [])).toEqual({ result: "passed" });
  });
});

it.each([
  ["total([1])", "returned 2", "passed"],
  ["total([1])", undefined, "crashed"],
  [PINS, "returned 2", "crashed"],
])("takes it for a miss if `%s` skips itself after the change %j: %s", async (body, change, result) => {
  const [test] = await testsOf(body);
  expect(attribute(test, { result: "crashed", skipped: true, change }, []).result).toBe(result);
});
