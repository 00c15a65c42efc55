import { describe, expect, it } from "vitest";
import { buildReport } from "../../../src/core/findings/build-report.js";
import { assessVerdicts } from "../../../src/core/prove/assess.js";
import { changedFunctions, examineChanges } from "../../../src/core/prove/changes.js";
import { proveReport } from "../../../src/core/prove/report.js";
import { UNNOTICED_CHANGE } from "../../../src/core/rules/prove/unnoticed-change.js";
import { outlineOf } from "../../../src/execute/prove/source/functions.js";
import { parserOf } from "../../../src/execute/prove/source/parsed.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { audit } from "../../support/audit.js";
import { PINS, projectOf } from "./support.js";

async function changedIn(file, before, after) {
  const parse = await parserOf([file]);
  const [old, now] = [before, after].map((text) => outlineOf(parse(file, text)).functions);
  return changedFunctions(old, now).map(({ name }) => name);
}

describe("which functions a change touched", () => {
  it.each([
    ["a.ts", "function a() { return 1; }\nclass B { c() { return 1; } }", "B.c"],
    ["a.py", "def a():\n    return 1\nclass B:\n    def c(self):\n        return 1\n", "B.c"],
    ["a.go", "package a\nfunc A() int { return 1 }\nfunc (b *B) C() int { return 1 }", "B.C"],
    ["a.rs", "fn a() -> u8 { 1 }\nimpl B { fn c() -> u8 { 1 } }", "B::c"],
  ])("finds the edited method of %s, and not its neighbour", async (file, text, name) => {
    expect(await changedIn(file, text, text.replace(/1(?!.*1)/s, "2"))).toEqual([name]);
  });

  it("leaves out one that was moved, formatted or commented", async () => {
    const [a, b] = ["function a(x) { return [x, 1]; }", "function b() {}"];
    expect(await changedIn("a.js", `${a}\n${b}`, `${b}\nfunction a(x) {\n  // Two.\n  return [x, 1,]\n}`)).toEqual([]);
  });

  it("takes a Python statement that left its block for a change", async () => {
    const text = "def a(x):\n    if x:\n        b()\n        c()\n";
    expect(await changedIn("a.py", text, text.replace("        c", "    c"))).toEqual(["a"]);
  });

  it("does not take a Rust test, or its helper, for production code", async () => {
    expect(await changedIn("a.rs", "", "#[cfg(test)]\nmod tests { fn helper() {} #[test] fn t() {} }")).toEqual([]);
  });
});

const PLACE = { file: "shop.js", line: 1, column: 1 };
const edit = (id, after) => ({ ...PLACE, id, line: 2, before: "a > 9", after });
const FEE = { function: { ...PLACE, name: "fee" }, keys: ["shop.js fee 1"], edits: [], staleBuilds: [] };
const OUTSIDE = { functions: [], edits: [], checkedElsewhere: [] };
const IDLE = { run: "followed", ran: [], functions: [], edits: {}, outside: OUTSIDE };
const running = (status, more = {}) => ({
  ...IDLE,
  ran: FEE.keys,
  functions: [{ ...FEE.function, key: FEE.keys[0], status, tests: 1, change: "did nothing" }],
  ...more,
});

function changesOf(accounts, changed = {}) {
  return examineChanges(
    [{ ...FEE, ...changed }],
    new Map(accounts.map((each) => [{ language: "javascript", checks: [], ...each.test }, each])),
  );
}

const messagesOf = (...args) => UNNOTICED_CHANGE.detect(changesOf(...args)).detections.map(({ message }) => message);

describe("unnoticed-change", () => {
  it("names a function that no test runs", () => {
    expect(messagesOf([IDLE])).toEqual(["`fee` changed, and no test runs it."]);
  });

  it("names a function only if every test that runs it misses", () => {
    expect(messagesOf([running("unnoticed"), running("unnoticed")])).toEqual([
      "`fee` changed, and no test checks it. All 2 tests that run it pass when it did nothing.",
    ]);
    expect(messagesOf([running("unnoticed"), running("noticed")])).toEqual([]);
    expect(messagesOf([running("unnoticed"), running("unsettled")])).toEqual([]);
  });

  it("shows the smallest edit that a test evaluates, and the others as evidence", () => {
    const edits = [edit(0, "a < 9"), edit(1, "true"), edit(2, "a >= 9"), edit(3, "false"), edit(4, "b")];
    const outside = { ...OUTSIDE, edits: [4] };
    const account = running("noticed", { edits: { 1: "unnoticed", 2: "unnoticed", 3: "noticed" }, outside });
    const [{ message, evidence }] = UNNOTICED_CHANGE.detect(changesOf([account], { edits })).detections;
    expect(message).toContain("The test that runs it passes when `a > 9` becomes `a >= 9`.");
    expect(evidence.map(({ note }) => note)).toEqual([
      "`a > 9` becomes `true`",
      "`a > 9` becomes `a < 9`, which no test evaluates",
    ]);
  });

  it.each([
    ["no test of its language exists", []],
    ["no test ran", [{ ...IDLE, run: "absent" }]],
    ["it runs at import, or has no probe", [{ ...IDLE, outside: { ...OUTSIDE, functions: FEE.keys } }]],
    ["a test that runs it fails or cannot be followed", [IDLE, running("unnoticed", { run: "unfollowed" })]],
  ])("does not examine a function if %s", (_why, accounts) => {
    expect(changesOf(accounts)).toEqual([]);
  });

  it.each([
    [[IDLE, { ...IDLE, run: "unfollowed" }], "could not run or follow"],
    [[{ ...IDLE, outside: { ...OUTSIDE, checkedElsewhere: ["shop.js"] } }], "could not run or follow"],
    [[{ ...IDLE, ran: ["dist/shop.js total 1"] }], "build it again"],
  ])("says why a test may notice after all: %#", (accounts, doubt) => {
    expect(messagesOf(accounts, { staleBuilds: ["dist/shop.js"] })).toEqual([expect.stringContaining(doubt)]);
  });

  it.each([
    { skip: { form: "skip" } },
    { checks: [{ claim: "compiles" }] },
    { uncollected: { why: "it is misnamed" } },
  ])("has no doubt for the sake of a test that never runs: %j", (test) => {
    expect(messagesOf([IDLE, { ...IDLE, run: "absent", test }])).toEqual(["`fee` changed, and no test runs it."]);
  });

  it("passes with a warning when the change has no test to prove", async () => {
    const project = projectOf(PINS);
    const policy = { levelOf: () => undefined, objectTo: () => undefined };
    const subject = {
      snapshot: memorySnapshot(project),
      facts: (await audit(project)).facts,
      policy,
      reported: () => true,
    };
    const report = buildReport(assessVerdicts(subject, [], changesOf([IDLE])), { failOn: "error", baseline: [] });
    expect(proveReport(report, [], [])).toMatchObject({ verdict: "pass", counts: { warnings: 1 } });
  });
});
