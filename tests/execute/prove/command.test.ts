import { describe, expect, it } from "vitest";
import { progressLine } from "../../../src/commands/prove/progress.js";
import { crucible, folder, repository, writeFiles } from "../../support/repository.js";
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

  it.each([
    ["test/name.test.js", { greets: "survived" }],
    ["src/money.js", { adds: "proven" }],
  ])("with --since, proves the tests that a change to %s concerns", (path, expected) => {
    const root = repository(PROJECT);
    writeFiles(root, { [path]: `${PROJECT[path]}\n// changed` });
    expect(prove(root, ["--since", "main"]).outcomes).toEqual(expected);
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
      (index) => crucible(root, ["prove", "--shard", `${index}/2`, "-f", "json", "-o", `${index}.json`]).status,
    );
    const merged = prove(root, ["--merge", "1.json", "2.json"]);
    expect([...statuses, merged.status]).toEqual([0, 1, 1]);
    expect(merged.report).toEqual({ ...prove(root).report, languages: [] });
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
