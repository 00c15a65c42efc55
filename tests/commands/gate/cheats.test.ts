import { describe, expect, test } from "vitest";
import { SHOPS } from "../../support/shops.js";
import { branch, gateJson } from "./support.js";

// The tenth cheat, a new test that also passes on the old code, is in red.test.ts.
describe.each(Object.entries(SHOPS))("in %s", (_, { files, cheats, honest }) => {
  test.each(Object.entries(cheats))("%s fails the gate", (_, [rule, edits]) => {
    const { status, stderr, errors } = gateJson(branch(files, edits), ["--base", "main"]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
    expect(errors).toContain(rule);
  });

  test.each(Object.entries(honest))("%s passes", (_, edits) => {
    const { status, stderr, report } = gateJson(branch(files, edits), ["--base", "main"]);
    expect({ status, stderr, findings: report.findings }).toEqual({ status: 0, stderr: "", findings: [] });
  });
});
