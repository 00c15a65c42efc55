import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crucible } from "../../support/repository.js";

/** Runs `crucible fix`. `tests` maps each test's name to its entry, and `outcomes` to its outcome and reason. */
export function fix(root, args = [], options = {}) {
  const { status, stdout, stderr } = crucible(root, ["fix", "--format", "json", ...args], options);
  const report = JSON.parse(stdout);
  const byName = (valueFor) => Object.fromEntries(report.tests.map((test) => [test.name, valueFor(test)]));
  const outcomes = byName(({ outcome, reason }) => (reason ? `${outcome}: ${reason}` : outcome));
  return { status, stderr, report, tests: byName((test) => test), outcomes };
}

export function textAt(root, file) {
  return readFileSync(join(root, file), "utf8");
}
