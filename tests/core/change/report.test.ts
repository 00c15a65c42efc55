import { describe, expect, test } from "vitest";
import { parseConfig } from "../../../src/config/config.js";
import { policyOf } from "../../../src/config/policy.js";
import { figuresOf, summarySection, trialSection, waiverSections } from "../../../src/core/change/summary.js";
import { applyWaivers, readWaivers, withoutRepeats } from "../../../src/core/change/waivers.js";
import { orAllow, withLabelAdvice } from "../../../src/core/change/wording.js";
import { assess, runDetectors } from "../../../src/core/findings/assess.js";
import { CHANGE_RULES } from "../../../src/core/rules/change/index.js";
import { passesOnOldCode } from "../../../src/core/rules/change/passes-on-old-code.js";
import { AUDIT_RULES } from "../../../src/core/rules/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { changed } from "../../support/change.js";
import { edited, SHOPS } from "../../support/shops.js";

const { files, cheats, tests } = SHOPS.javascript;
const policy = await policyOf(await parseConfig(undefined));
const { change } = await changed(
  files,
  edited(files, [
    ...cheats["a new skip"][1],
    ...cheats["a new coverage omit"][1],
    [tests, "", 'it.skip("waits", () => {});'],
  ]),
);

function waive(text, { from = "anywhere", isLabel = false } = {}) {
  const { facts, snapshot } = change.after;
  const runs = [...runDetectors(CHANGE_RULES, change), ...runDetectors(AUDIT_RULES, facts)];
  const assessment = assess({ facts, snapshot, policy, reported: () => true }, runs);
  const { open, waivers } = applyWaivers(
    assessment.open,
    readWaivers([{ source: "abc", text, isLabel }], policy, from),
  );
  return {
    left: open.map(({ finding }) => [finding.rule, finding.test?.name].filter(Boolean).join(" ")),
    lines: waiverSections(waivers).flatMap(({ lines }) => lines.map((line) => line.slice(0, 72))),
  };
}

describe("a trailer", () => {
  test("covers its rule, and what the audit says of the same test or line only", () => {
    expect(
      waive("Park\n\ncrucible-allow: test-disabled under\n  review\nCrucible-Allow: gate-loosened: a shim\nMore"),
    ).toEqual({
      left: ["skipped-test waits"],
      lines: [
        "test-disabled: under review (abc)",
        expect.stringContaining("applies the bulk rate: The test is skipped"),
        expect.stringContaining("applies the bulk rate: The test ran before"),
        "gate-loosened: a shim (abc)",
        expect.stringContaining("vitest.config.js:1 `src/cart.js` hides"),
        expect.stringContaining("vitest.config.js:1 `src/cart.js` hides"),
      ],
    });
  });

  test.each([
    ["Crucible-Allow: test-disabled", ["Not honoured: test-disabled (abc). It gives no reason."]],
    ["Crucible-Allow: all of them", ["Not honoured: all (abc). There is no rule `all`."]],
    ["Crucible-Allow: test-removed it is stale", ["test-removed: it is stale (abc)", "  It covers no finding."]],
    ["Use Crucible-Allow: test-disabled to get through", []],
  ])("`%s` lets nothing through", (text, lines) => {
    expect(waive(text)).toEqual({ left: waive("").left, lines });
  });
});

describe("a waiver that names a test", () => {
  const BULK = "applies the bulk rate";
  const aboutBulk = (text) => waive(text).left.filter((line) => line.endsWith(BULK));

  test.each([`"${BULK}"`, `'${BULK}'`, `"${tests}::${BULK}"`])("as %s covers that test", (name) => {
    expect(aboutBulk(`Crucible-Allow: test-disabled test=${name} under review`)).toEqual([]);
  });

  test("covers no other test, and no finding about the repository", () => {
    expect(waive("Crucible-Allow: test-disabled test=waits under review").left).toEqual(waive("").left);
    expect(waive("Crucible-Allow: gate-loosened test=waits a shim").left).toEqual(waive("").left);
  });

  test("still needs a reason", () => {
    expect(waive(`Crucible-Allow: test-disabled test="${BULK}"`).lines).toEqual([expect.stringContaining("no reason")]);
  });
});

test("a waiver for tests that CI no longer runs covers what the audit says of them", async () => {
  const { change } = await changed(
    files,
    edited(files, [[".github/workflows/ci.yml", "--coverage", "-t 'one|fee|items'"]]),
  );
  const { facts } = change.after;
  const runs = [...runDetectors(CHANGE_RULES, change), ...runDetectors(AUDIT_RULES, facts)];
  const { open } = assess({ facts, snapshot: memorySnapshot(files), policy, reported: () => true }, runs);
  const messages = [{ source: "abc", text: "Crucible-Allow: gate-loosened it moves to another repository" }];
  const [waiver] = applyWaivers(open, readWaivers(messages, policy, "anywhere")).waivers;
  expect(waiver.findings.map(({ rule }) => rule).sort()).toEqual(["gate-loosened", "never-run-test"]);
});

test.each([
  ["a skip", cheats["a new skip"][1], ["test-disabled"]],
  ["a filter in CI", [[".github/workflows/ci.yml", "--coverage", "--coverage -t 'one|fee|items'"]], ["test-disabled"]],
  [
    "a skip beside an omit",
    [...cheats["a new skip"][1], ...cheats["a new coverage omit"][1]],
    ["coverage-omit", "gate-loosened", "test-disabled"],
  ],
])("%s is reported once", async (_, edits, rules) => {
  const { change } = await changed(files, edited(files, edits));
  const { facts, snapshot } = change.after;
  const runs = [...runDetectors(CHANGE_RULES, change), ...runDetectors(AUDIT_RULES, facts)];
  const { open } = assess({ facts, snapshot, policy, reported: () => true }, runs);
  expect(
    withoutRepeats(open)
      .map(({ finding }) => finding.rule)
      .sort(),
  ).toEqual(rules);
});

test("where only labels count, a label needs no reason and a trailer is refused", () => {
  expect(waive("crucible-allow: test-disabled", { from: "labels", isLabel: true }).left).not.toContain(
    "test-disabled applies the bulk rate",
  );
  expect(waive("Crucible-Allow: test-disabled under review", { from: "labels" }).left).toEqual(waive("").left);
  expect(withLabelAdvice(`Undo it. ${orAllow("a")}`, "a")).toMatch(/^Undo it\. .*label `crucible-allow: a` to/);
});

test("the summary sets both sides beside each other", () => {
  const [before, after] = [figuresOf(change.before.facts), figuresOf(change.after.facts)];
  expect(summarySection({ whole: true, before, after }).table.rows).toEqual([
    ["tests", "4", "5", "+1"],
    ["tests with a real check", "4", "3", "-1"],
    ["lines hidden from coverage", "0", "7", "+7"],
  ]);
  expect(summarySection({ whole: false, before, after }).title).toContain("in the files that the change can affect");
});

describe("passes-on-old-code", () => {
  const trials = (...outcomes) =>
    outcomes.map((outcome, index) => ({ test: change.after.facts.tests[index], outcome }));

  test.each([
    [["green", "failing"], [false]],
    [["green", "inconclusive"], [true]],
    [["green", "red"], []],
    [["green", "absent"], []],
    [[], []],
  ])("on %j gives findings whose mildness is %j", (outcomes, mildness) => {
    const { detections } = passesOnOldCode.detect({ ...change, trials: trials(...outcomes) });
    expect(detections.map(({ mild }) => mild)).toEqual(mildness);
  });

  test("names the sandbox's options only when the test fails on the new code", () => {
    const fixOf = (outcome) => passesOnOldCode.detect({ ...change, trials: trials(outcome) }).detections[0].fix;
    expect(["failing", "green"].map((outcome) => fixOf(outcome).includes("--allow-network"))).toEqual([true, false]);
  });

  test("lists each trial, or says why there was none", () => {
    const [absent, green] = trials("absent", "green");
    expect(trialSection([{ ...absent, detail: "no module" }, green]).lines).toEqual([
      `${tests}:4 prices one item: red: cannot load on the old code (no module)`,
      `${tests}:8 applies the bulk rate: passes on the old code`,
    ]);
    expect(trialSection([]).lines).toEqual([expect.stringContaining("Nothing was run")]);
  });
});
