import { describe, expect, it } from "vitest";
import { progressLine } from "../../../src/commands/prove/progress.js";
import { crucible, folder, repository } from "../../support/repository.js";
import { forRunner, prove } from "./support.js";

const ASSERT = 'const assert = require("node:assert");';
const PROJECT = forRunner("node:test", {
  "src/money.js": "exports.round = (amount) => Math.round(amount);",
  "src/cart.js": 'const { round } = require("./money.js"); exports.total = (a, b) => round(a + b);',
  "src/name.js": "exports.greet = (name) => `Hello ${name}`;",
  "test/cart.test.js": `${ASSERT} const { total } = require("../src/cart.js");\nit("adds", () => { assert.equal(total(1, 2), 3); });`,
  "test/name.test.js": `${ASSERT} const { greet } = require("../src/name.js");\nit("greets", () => { assert.ok(greet("Ada")); });`,
});

describe("selection", () => {
  it("proves only the tests under a path, and exits 0 when all are proven", () => {
    expect(prove(repository(PROJECT), ["test/cart.test.js"])).toMatchObject({
      status: 0,
      outcomes: { adds: "proven" },
      report: { examined: { tests: 1 } },
    });
  });

  it("with --since and nothing changed, says so and exits 0", () => {
    const { status, stdout } = crucible(repository(PROJECT), ["prove", "--since", "main"]);
    expect(stdout).toContain("Nothing relevant changed since main");
    expect(status).toBe(0);
  });

  it("spends a budget on the suspect first, and reports what it did not reach", () => {
    const slow =
      'it("is slow", async () => { await new Promise((done) => setTimeout(done, 100000)); assert.equal(greet("A"), "Hello A"); });';
    const root = folder({ ...PROJECT, "test/name.test.js": PROJECT["test/name.test.js"].replace("\n", `\n${slow}\n`) });
    const { status, outcomes } = prove(root, ["test/name.test.js", "--budget", "15s"]);
    expect(outcomes).toEqual({ greets: "survived", "is slow": "inconclusive: the time budget ran out" });
    expect(status).toBe(1);
  });

  it("merges shards into the report of a whole run", () => {
    const root = repository(PROJECT);
    const statuses = [1, 2].map(
      (index) =>
        crucible(root, ["prove", "--shard", `${index}/2`, "--no-cache", "-f", "json", "-o", `${index}.json`]).status,
    );
    const merged = prove(root, ["--merge", "1.json", "2.json"]);
    expect([...statuses, merged.status]).toEqual([0, 1, 1]);
    expect(merged.report).toEqual({ ...prove(root, ["--no-cache"]).report, languages: [] });
  });
});

describe("--quick", () => {
  it("reports an assertion that is never executed, and breaks no code", () => {
    const idle = 'it("loops", () => {\n for (const n of greet("").split(" ").slice(5)) assert.equal(n, "a");\n});';
    const root = folder({ ...PROJECT, "test/name.test.js": `${PROJECT["test/name.test.js"]}\n${idle}` });
    const { status, outcomes, report } = prove(root, ["--quick"]);
    expect(outcomes).toEqual({ adds: "executed", greets: "executed", loops: "unreached" });
    expect(report.findings).toMatchObject([{ rule: "unexecuted-check", severity: "error", line: 4 }]);
    expect(report.tests.map(({ trials }) => trials)).toEqual([0, 0, 0]);
    expect(status).toBe(1);
  });
});

describe("accepting a finding", () => {
  it("keeps it in the baseline, which an audit does not prune", () => {
    const root = repository(PROJECT);
    crucible(root, ["prove", "--update-baseline"]);
    crucible(root, ["audit", "--update-baseline"]);
    expect(prove(root)).toMatchObject({
      status: 0,
      outcomes: { greets: "survived" },
      report: { counts: { baselined: 1 } },
    });
  });
});

describe("a job that cannot be done", () => {
  it.each([
    [["--budget", "soon"], "Give a duration such as 60s"],
    [["--shard", "3/2"], "Give i/n"],
    [["--workers", "0"], "Give a whole number above zero"],
    [["--merge"], "--merge needs the JSON reports"],
    [["--merge", "package.json"], "package.json is not a report of crucible prove"],
    [["src"], "no tests were examined"],
  ])("exits 2 on %j", (args, message) => {
    expect(crucible(folder(PROJECT), ["prove", ...args])).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  it("says first that a runner is not supported, and does not say that the tests passed", () => {
    const root = folder({
      ...forRunner("jest", { "a.test.js": 'it.skip("waits", () => {});\nit("is empty", () => {});' }),
      "node_modules/jest/package.json": '{ "version": "24.9.0" }',
    });
    const { status, stdout, stderr } = crucible(root, ["prove"]);
    expect(stderr).toMatch(/no test got a verdict. did not run: its runner is not supported: jest 24.9.0 needs/);
    expect(stdout).not.toContain("Passed");
    expect(status).toBe(2);
  });

  it("says which runner is missing", () => {
    const { status, outcomes } = prove(folder(forRunner("jest", { "a.test.js": 'it("is empty", () => {});' })));
    expect({ status, outcomes }).toEqual({
      status: 2,
      outcomes: { "is empty": "inconclusive: did not run: jest is not installed" },
    });
  });
});

describe("progress", () => {
  it.each([
    [10, undefined, "Proving: 10 of 40 tests, working, about 3 min left"],
    [10, 70_000, "Proving: 10 of 40 tests, working, about 10 s left"],
    [0, undefined, "Proving: 0 of 40 tests, working"],
  ])("estimates the time left from %i settled tests and a budget of %s", (settled, budget, line) => {
    expect(progressLine({ doing: "working", settled, total: 40 }, 60_000, budget)).toBe(line);
  });
});
