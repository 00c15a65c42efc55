import { describe, expect, test } from "vitest";
import { RULE_IDS } from "../../../src/config/rule-ids.js";
import { CHANGE_RULES } from "../../../src/core/rules/change/index.js";
import { changed } from "../../support/change.js";

test("the configuration knows every rule about a change", () => {
  expect(RULE_IDS).toEqual(expect.arrayContaining(CHANGE_RULES.map(({ id }) => id)));
});

// The samples of these need a runner: see tests/commands/gate/red.test.ts.
describe.each(CHANGE_RULES.filter(({ id }) => !/^(passes-on-old-code|test-bent)$/.test(id)))("$id", (rule) => {
  describe.each(rule.samples)("in $language", ({ shared, bad, good }) => {
    test("alone fires on its bad sample, as an error", async () => {
      const { brief } = await changed(shared, bad);
      expect(brief.map((line) => line.split(" ")[0])).toEqual([rule.id]);
    });

    test("examines its look-alike, on which no rule fires", async () => {
      const { brief, examined } = await changed(shared, good);
      expect(brief).toEqual([]);
      expect(examined[rule.id]).toBeGreaterThanOrEqual(1);
    });
  });
});
