import { AUDIT_RULES } from "../../src/core/rules/index.js";
import { verdictOf } from "../../src/core/rules/verdict.js";
import { gatherFacts } from "../../src/pipeline/gather.js";
import { memorySnapshot } from "../../src/snapshot/memory.js";

export { source } from "../../src/core/text/source.js";

/** Runs the real pipeline on files given as path -> text. */
export async function audit(files, options = {}) {
  const facts = await gatherFacts(memorySnapshot(files), options);
  const outcomes = AUDIT_RULES.map((rule) => ({ rule, ...rule.detect(facts) }));
  const findings = outcomes.flatMap(({ rule, detections }) =>
    detections.map((found) => ({
      ...found,
      ...found.location,
      rule: rule.id,
      severity: found.mild ? "warning" : rule.severity,
    })),
  );
  return {
    facts,
    findings,
    examined: Object.fromEntries(outcomes.map(({ rule, examined }) => [rule.id, examined])),
    /** Test name -> `real`, `unknown` or a rule id. */
    verdicts: Object.fromEntries(facts.tests.map((test) => [test.name, verdictOf(test)])),
    of: (rule) => findings.filter((finding) => finding.rule === rule),
  };
}
