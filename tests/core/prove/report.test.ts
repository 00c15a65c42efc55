import { describe, expect, it } from "vitest";
import { buildReport, unchangedReport } from "../../../src/core/findings/build-report.js";
import { assessVerdicts } from "../../../src/core/prove/assess.js";
import { describeVerdict, mergeReports, proveReport } from "../../../src/core/prove/report.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { audit } from "../../support/audit.js";
import { FILE, HOLLOW, PINS, projectOf, reach } from "./support.js";

const CHANGES = [{ function: reach("total").function, change: "returned `4` instead of `3`" }];

/** One test for each outcome; an undefined one is not selected. */
async function assessed(outcomes, edit = (text) => text) {
  const project = projectOf(...outcomes.map(() => HOLLOW));
  project[FILE] = edit(project[FILE]);
  const { facts } = await audit(project);
  const verdicts = facts.tests.flatMap((test, at) => {
    const [outcome, reason] = outcomes[at]?.split(": ") ?? [];
    return outcome
      ? [
          {
            test,
            outcome,
            reason,
            changes: ["survived", "proven"].includes(outcome) ? CHANGES : [],
            check: { line: 2 },
            trials: 1,
          },
        ]
      : [];
  });
  const policy = { levelOf: () => undefined, objectTo: () => undefined };
  return {
    verdicts,
    assessment: assessVerdicts({ snapshot: memorySnapshot(project), facts, policy, reported: () => true }, verdicts),
  };
}

async function reportOf(outcomes, { edit, functions = [], shard, remembered } = {}) {
  const { verdicts, assessment } = await assessed(outcomes, edit);
  return proveReport(
    buildReport(assessment, { failOn: "error", baseline: [] }),
    verdicts.map(describeVerdict),
    functions,
    { shard, remembered },
  );
}

const rulesOf = (report) => report.findings.map(({ rule }) => rule);

describe("findings", () => {
  it("fails on a survivor, showing the change that it missed, and on an unreached test", async () => {
    const report = await reportOf(["proven", "survived", "unreached", "inconclusive: red"]);
    expect(report.findings.map(({ rule, line, message }) => `${rule} ${line} ${message}`)).toEqual([
      "survived 3 It stayed green when `total` returned `4` instead of `3`.",
      "unreached 4 It passed without calling any production function, so no bug in one can fail it.",
    ]);
    expect(report.verdict).toBe("fail");
    expect(report.outcomes).toEqual({ proven: 1, survived: 1, unreached: 1, inconclusive: 1 });
  });

  it("does not pass when no test got a verdict", async () => {
    expect((await reportOf(["inconclusive: red"])).verdict).toBe("nothing-examined");
  });

  it.each([
    [["survived", "proven"], []],
    [["proven", "proven"], ["unused-suppression"]],
    [["inconclusive: red", "proven"], []],
    [[undefined, "proven"], []],
  ])("calls a suppression unused only when its test was judged: %j", async (outcomes, rules) => {
    const edit = (text) => text.replace('it("test 0"', "// crucible-ignore survived: a smoke test\n$&");
    expect(rulesOf(await reportOf(outcomes, { edit }))).toEqual(rules);
  });

  it("lets the baseline be pruned only of its own rules, in files judged whole", async () => {
    const whole = (await assessed(["proven"])).assessment;
    const partial = (await assessed(["proven", undefined])).assessment;
    expect([
      whole.decides("survived", FILE),
      whole.decides("tautology", FILE),
      partial.decides("survived", FILE),
    ]).toEqual([true, false, false]);
  });

  it("folds inconclusive tests by reason, and cuts a long list of functions short", async () => {
    const functions = Array.from({ length: 22 }, (_, line) => ({
      file: "a.js",
      line,
      column: 1,
      name: "f",
      status: "unnoticed",
      tests: 2,
    }));
    const { sections } = await reportOf(["inconclusive: red", "inconclusive: red", "inconclusive: flaky"], {
      functions,
    });
    expect(sections[0].lines).toEqual(["shop.test.js:2  test 0 (and 1 more): red", "shop.test.js:4  test 2: flaky"]);
    expect(sections[1].lines.slice(19)).toEqual(["a.js:19  f (run by 2)", "… and 2 more, which --format json lists"]);
  });
});

describe("merging shards", () => {
  const shard = (index) => ({ shard: { index, count: 2 } });

  it("gives the tests, findings and counts of the whole", async () => {
    const parts = [
      await reportOf([undefined, "survived"], shard(2)),
      await reportOf(["unreached", undefined], shard(1)),
    ];
    const merged = mergeReports(parts);
    const whole = await reportOf(["unreached", "survived"]);
    expect(merged).toEqual({ ...whole, languages: [] });
  });

  it("refuses to pass for want of a shard", async () => {
    const parts = [await reportOf(["proven"], shard(1)), await reportOf(["proven"])];
    expect(() => mergeReports(parts)).toThrow("--merge needs the report of each shard once, but was given 1/2, whole");
  });

  it("passes when every part does", async () => {
    expect(mergeReports([await reportOf(["proven"])]).verdict).toBe("pass");
  });

  it("says that nothing changed when no shard had a test", () => {
    const empty = proveReport(unchangedReport("error", "since main"), [], []);
    expect(mergeReports([empty, empty])).toMatchObject({ unchanged: true, sections: [] });
  });
});

it("counts the outcomes of a quick run, which proves nothing", async () => {
  expect((await reportOf(["executed", "inconclusive: red"])).outcomes).toEqual({
    executed: 1,
    unreached: 0,
    inconclusive: 1,
  });
});

it.each([
  ["expect(() => total([1])).not.toThrow()", "warning"],
  ["total([1]); expect(1).toBe(1)", "error"],
])("gives `%s` the severity that the audit gives it", async (body, severity) => {
  const { findings } = await reportOf(["survived"], { edit: (text) => text.replace(HOLLOW, body) });
  expect(findings.map((finding) => finding.severity)).toEqual([severity]);
});

it("names a runner that cannot be used before any other reason", async () => {
  const missing = "inconclusive: jest is not installed";
  const { sections } = await reportOf(["inconclusive: red", "inconclusive: red", missing]);
  expect(sections[0].lines[0]).toBe("jest is not installed: shop.test.js:4");
});

it("says how many verdicts come from the cache", async () => {
  expect((await reportOf(["proven"], { remembered: 1 })).sections.at(-1).title).toBe("Outcomes (1 from the cache)");
});

describe("where the audit judges a test differently", () => {
  const exact = (text) => text.replace(HOLLOW, PINS);

  it("lists a proven test that the audit fails, with the assertion that noticed", async () => {
    expect((await reportOf(["proven"])).sections[0].lines).toEqual([
      "shop.test.js:2  test 0: the audit says hollow-assertion, but line 2 failed when `total` returned `4` instead of `3`",
    ]);
    expect((await reportOf(["proven"], { edit: exact })).sections).toHaveLength(1);
  });

  it("says why the audit passes a survivor", async () => {
    const { findings } = await reportOf(["survived"], { edit: exact });
    expect(findings[0].message).toContain("The audit accepts the assertion on line 2");
  });
});
