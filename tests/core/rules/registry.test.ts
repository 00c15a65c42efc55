import { describe, expect, test } from "vitest";
import { AUDIT_RULES } from "../../../src/core/rules/index.js";
import { audit } from "../../support/audit.js";

function run(files) {
  const floors = JSON.parse(files["crucible.json"] ?? "{}").coverageFloors ?? {};
  const reports = files["lcov.info"] ? [{ name: "lcov.info", text: files["lcov.info"] }] : [];
  return audit(files, { coverage: { reports, floors, root: "" } });
}

describe.each(AUDIT_RULES)("$id", (rule) => {
  describe.each(rule.samples)("in $language", ({ shared, bad, good }) => {
    test("fires on its bad sample", async () => {
      const { findings } = await run({ ...shared, ...bad });
      expect(findings.map((finding) => finding.rule)).toContain(rule.id);
    });

    test("examines its look-alike and stays silent", async () => {
      const { of, examined } = await run({ ...shared, ...good });
      expect(of(rule.id)).toEqual([]);
      expect(examined[rule.id]).toBeGreaterThanOrEqual(1);
    });
  });
});
