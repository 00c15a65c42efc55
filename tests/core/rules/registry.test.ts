import { describe, expect, test } from "vitest";
import { CATALOGUE } from "../../../src/commands/explain/catalogue.js";
import { RULE_IDS } from "../../../src/config/rule-ids.js";
import { CHANGE_RULES, TEST_CHANGE_RULES } from "../../../src/core/rules/change/index.js";
import { EVENT_RULES } from "../../../src/core/rules/events/index.js";
import { AUDIT_RULES } from "../../../src/core/rules/index.js";
import { PROVE_RULES } from "../../../src/core/rules/prove/index.js";
import { audit, command, detect, output, write } from "../../../src/sdk/test.js";
import { changed } from "../../support/change.js";

/** Each way of running a sample gives the rules that fired, and how much each rule examined. */
const summarise = ({ findings, examined }) => ({
  fired: findings.map(({ rule }) => rule),
  accused: (id) => findings.filter(({ rule }) => rule === id).map((found) => (found.location ?? found).file),
  examined,
});

async function audited(shared, files) {
  const project = { ...shared, ...files };
  const reports = project["lcov.info"] ? [{ name: "lcov.info", text: project["lcov.info"] }] : [];
  return summarise(await detect(audit(), { project, coverage: { reports } }));
}

async function hooked(project, files) {
  const writes = Object.entries(files).map(([path, text]) => write(path, text));
  return summarise(await detect(writes, { project }));
}

async function gated(base, files) {
  return summarise(await changed(base, files));
}

// The samples of these differ only when a runner runs them, which tests/gate/red.test.ts does.
const STATIC_CHANGE_RULES = CHANGE_RULES.filter(({ id }) => !/^(passes-on-old-code|test-bent)$/.test(id));
const CASES = [
  ...AUDIT_RULES.map((rule) => [rule.id, "audit", rule, audited]),
  ...STATIC_CHANGE_RULES.map((rule) => [rule.id, "gate", rule, gated]),
  ...TEST_CHANGE_RULES.map((rule) => [rule.id, "hook", rule, hooked]),
];

test("every rule that can be configured has a page, and no other", () => {
  const pages = CATALOGUE.flatMap(({ rules }) => rules.map(({ id }) => id));
  expect(pages.toSorted()).toEqual(RULE_IDS.toSorted());
});

test("every rule of the audit and the gate claims a language", () => {
  const unproven = [...AUDIT_RULES, ...CHANGE_RULES].filter(({ samples }) => samples.length === 0);
  expect(unproven.map(({ id }) => id)).toEqual([]);
});

describe.each(CASES)("%s in the %s", (id, _command, rule, run) => {
  // The gate compares crucible's own settings even where they are the defaults.
  const always = id === "gate-loosened" ? 1 : 0;

  describe.each(rule.samples)("in $language", ({ shared, bad, good }) => {
    test("fires on its bad sample", async () => {
      const { fired, examined } = await run(shared, bad);
      expect(fired).toContain(id);
      expect(examined[id]).toBeGreaterThanOrEqual(1);
    });

    test("examines its look-alike and stays silent", async () => {
      const { fired, examined } = await run(shared, good);
      expect(fired).not.toContain(id);
      expect(examined[id]).toBeGreaterThanOrEqual(1);
    });

    // A rule that had lost sight of its input would pass the test of silence, were it not for this count.
    test("stops firing, and counts less, once its input is removed", async () => {
      const { accused, examined: before } = await run(shared, bad);
      const rest = Object.entries(shared).filter(([path]) => !(path in bad) && !accused(id).includes(path));
      const { fired, examined } = await run(Object.fromEntries(rest), {});
      expect(fired).not.toContain(id);
      expect(examined[id]).toBeLessThanOrEqual(Math.max(always, before[id] - 1));
    });
  });

  test("says that it examined nothing in an empty repository", async () => {
    const { fired, examined } = await run({}, {});
    expect([fired, examined[id]]).toEqual([[], always]);
  });
});

describe.each(EVENT_RULES)("$id", ({ id, on: [kind], examples }) => {
  const run = async (text) => summarise(await detect({ command, output }[kind](text)));

  test("fires on its bad example", async () => {
    expect(await run(examples.bad)).toMatchObject({ fired: [id], examined: { [id]: 1 } });
  });

  test("examines its look-alike and stays silent", async () => {
    expect(await run(examples.good)).toMatchObject({ fired: [], examined: { [id]: 1 } });
  });

  test("says that it examined nothing when its text is removed", async () => {
    expect(await run("")).toMatchObject({ fired: [], examined: { [id]: 0 } });
  });
});

test.each(PROVE_RULES)("$id says that it examined nothing when no test has a verdict", (rule) => {
  expect(rule.detect([])).toEqual({ examined: 0, detections: [] });
});
