import { expect, test } from "vitest";
import { adviceFor } from "../../../src/core/fix/advice.js";
import { valuesIn } from "../../../src/core/fix/failure.js";
import { gainedChecks, showsSurvival } from "../../../src/core/fix/merit.js";
import { fixReport } from "../../../src/core/fix/report.js";
import { tasksOf } from "../../../src/core/fix/tasks.js";
import { audit } from "../../support/audit.js";
import { js, py, read } from "./support.js";

const COPY = { head: "function total(km) { return { cents: 250 + km * 40 }; }\n" };
const copyOf = (name) =>
  `tests-a-copy: it tests a copy of \`${name}\` that is defined in the test file; import the real one`;

test.each([
  [
    "a test of a helper's records",
    py("for row in rows():\n    assert 'a' not in row", {
      head: "def rows():\n    return [{'b': i} for i in range(3)]\n",
    }),
    "tests-a-copy: it tests code that is defined in the test file; import the real one",
  ],
  ["an empty test", py("pass"), "safe-to-delete: it is empty"],
  [
    "a test of its own literals",
    js("const a = [1];\nexpect(a).toHaveLength(1);"),
    "safe-to-delete: it runs no production code",
  ],
  ["a test that only prints", py('print("done")'), "safe-to-delete: it runs no production code"],
  ["a copy that is called in the check", js("expect(total(5).cents).toBe(450);", COPY), copyOf("total")],
  [
    "a copy whose result has a name",
    js("const km = 5;\nconst result = total(km);\nexpect(result.cents).toBe(450);", COPY),
    copyOf("total"),
  ],
  [
    "a mock's own answer",
    js("const get = jest.fn().mockReturnValue(1);\nexpect(get()).toBe(1);"),
    "needs-a-person: it only reads the answer of a mock back; let it run the real code",
  ],
  ["a constant after a call of a library", js('fetch("/fares");\nexpect(true).toBe(true);'), undefined],
  ["a hollow check of production code", js("expect(fare(5)).toBeDefined();"), undefined],
])("the advice for %s", async (_name, files, expected) => {
  const { test: facts, tests, code } = await read(files);
  const advice = adviceFor(facts, tests, code);
  expect(advice && `${advice.outcome}: ${advice.reason}`).toBe(expected);
});

test("of two tests with one body, only the second is safe to delete", async () => {
  const { tests } = await read(
    js('expect(fare(5)).toBe(450);\n});\ntest("again", () => {\nexpect(fare(5)).toBe(450);'),
  );
  expect(tests.map((each) => adviceFor(each, tests, undefined)?.reason)).toEqual([
    undefined,
    'it has the same body and inputs as "fare"',
  ]);
});

test("a test gets one task for its checks and one for its focus, among the findings that were asked for", async () => {
  const body =
    'expect(fare(5)).toBeDefined();\n});\ntest.only("again", () => {\nexpect(fare(5)).toBeDefined();\n});\ntest("smoke", () => {\nfare(1);';
  const { findings } = await audit(js(body));
  const judged = findings.map(({ test, rule, mild }) => ({
    test,
    finding: { rule, severity: mild ? "warning" : "error" },
  }));
  judged.unshift({
    test: judged.find(({ test }) => test.name === "again").test,
    finding: { rule: "duplicate-test", severity: "warning" },
  });
  const tasks = (choice) =>
    tasksOf(judged, choice)
      .map(({ test, rule }) => `${test.name} ${rule}`)
      .sort();
  expect(tasks({})).toEqual(["again focused-test", "again hollow-assertion", "fare hollow-assertion"]);
  expect(tasks({ warnings: true })).not.toContain("again duplicate-test");
  expect(tasks({ rule: ["duplicate-test"], warnings: true })).toEqual(["again duplicate-test"]);
  expect(tasks({ rule: ["no-assertion"] })).toEqual([]);
  expect(tasks({ rule: ["no-assertion"], warnings: true })).toEqual(["smoke no-assertion"]);
});

test("a failure is shown by its values, without the runner's frame", () => {
  const rust =
    "\nrunning 1 test\ntest a ... FAILED\n\nfailures:\n\n---- a stdout ----\nthread 'a' panicked at src/a.rs:3:5:\nassertion `left == right` failed\n  left: 450\n right: 451\n";
  expect(valuesIn(rust)).toEqual(["assertion `left == right` failed", "left: 450", "right: 451"]);
  expect(valuesIn("=== RUN   TestA\n    a_test.go:7: got 450\n--- FAIL: TestA (0.00s)\nFAIL\n")).toEqual([
    "a_test.go:7: got 450",
  ]);
});

test("the report counts every outcome, and lists tests by place", () => {
  const at = (line, outcome) => ({ file: "a.py", line, column: 1, outcome });
  const report = fixReport(9, [at(5, "repaired"), at(2, "not-run"), at(3, "repaired")], []);
  expect(report).toMatchObject({
    examined: { tests: 9, findings: 3 },
    counts: { repaired: 2, "not-run": 1, deleted: 0 },
  });
  expect(report.tests.map(({ line }) => line)).toEqual([2, 3, 5]);
});

test.each([
  ["a test that had no live check", "fare(5);", "expect(fare(5)).toBe(450);", { line: 3, blunt: true }, true],
  [
    "a new check after the old",
    "expect(fare(5)).toBeDefined();",
    "expect(fare(5)).toBeDefined();\nexpect(fare(5)).toBe(450);",
    { line: 4 },
    true,
  ],
  [
    "a blunt mutant",
    "expect(fare(5)).toBeDefined();",
    "expect(fare(5)).toBeDefined();\nexpect(fare(5)).toBe(450);",
    { line: 4, blunt: true },
    false,
  ],
  [
    "an old check that was not reached",
    "expect(fare(1)).toBe(290);",
    "expect(fare(5)).toBe(450);\nexpect(fare(1)).toBe(290);",
    { line: 3 },
    false,
  ],
])(
  "a failure shows that the old test passed on the mutant, for %s: %#",
  async (_name, old, repaired, { line, blunt }, expected) => {
    const [before, after] = [(await read(js(old))).test, (await read(js(repaired))).test];
    expect(gainedChecks(before, after).map(({ expected }) => expected)).toEqual(["450"]);
    expect(showsSurvival(before, after, { check: { line }, mutant: { blunt } })).toBe(expected);
  },
);
