import { type Assessment, assess, runDetectors, type Subject } from "../findings/assess.js";
import { UNUSED_SUPPRESSION } from "../findings/suppression-rules.js";
import type { Verdict } from "../model/prove.js";
import { PROVE_RULES } from "../rules/prove/index.js";

/** Turns verdicts into findings. A suppression or baseline entry is stale only where every test of its file got a verdict. */
export function assessVerdicts(subject: Subject, verdicts: Verdict[]): Assessment {
  const outcomes = new Map(verdicts.map(({ test, outcome }) => [test, outcome]));
  const settled = new Set(
    subject.facts.files
      .filter(({ tests }) => tests.every((test) => (outcomes.get(test) ?? "inconclusive") !== "inconclusive"))
      .map(({ path }) => path),
  );
  const files = subject.facts.files
    .map((file) => ({ ...file, tests: file.tests.filter((test) => outcomes.has(test)) }))
    .filter(({ tests }) => tests.length > 0);
  const facts = { ...subject.facts, files, tests: [...outcomes.keys()], whole: false };
  const assessment = assess({ ...subject, facts }, runDetectors(PROVE_RULES, verdicts));
  return {
    ...assessment,
    open: assessment.open.filter(({ finding }) => finding.rule !== UNUSED_SUPPRESSION.id || settled.has(finding.file)),
    decides: (rule, file) =>
      settled.has(file) && PROVE_RULES.some(({ id }) => id === rule) && assessment.decides(rule, file),
  };
}
