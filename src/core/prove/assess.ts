import { type Assessment, assess, runDetectors, type Subject } from "../findings/assess.js";
import { UNUSED_SUPPRESSION } from "../findings/suppression-rules.js";
import type { UnnoticedChange, Verdict } from "../model/prove.js";
import { VERDICT_RULES } from "../rules/prove/index.js";
import { UNNOTICED_CHANGE } from "../rules/prove/unnoticed-change.js";

/** Turns verdicts into findings. A suppression or baseline entry is stale only where every test of its file got a verdict. */
export function assessVerdicts(subject: Subject, verdicts: Verdict[], changes: UnnoticedChange[] = []): Assessment {
  const outcomes = new Map(verdicts.map(({ test, outcome }) => [test, outcome]));
  const settled = new Set(
    subject.facts.files
      .filter(({ tests }) => tests.every((test) => (outcomes.get(test) ?? "inconclusive") !== "inconclusive"))
      .map(({ path }) => path),
  );
  const files = subject.facts.files
    .map((file) => ({ ...file, tests: file.tests.filter((test) => outcomes.has(test)) }))
    .filter(({ tests }) => tests.length > 0);
  // With no test to prove, those that were run to find that out are what was examined.
  const proven = verdicts.length === 0 && changes.length > 0 ? {} : { files, tests: [...outcomes.keys()] };
  const facts = { ...subject.facts, ...proven, whole: false };
  const runs = [...runDetectors(VERDICT_RULES, verdicts), ...runDetectors([UNNOTICED_CHANGE], changes)];
  const assessment = assess({ ...subject, facts }, runs);
  return {
    ...assessment,
    open: assessment.open.filter(({ finding }) => finding.rule !== UNUSED_SUPPRESSION.id || settled.has(finding.file)),
    decides: (rule, file) =>
      settled.has(file) && VERDICT_RULES.some(({ id }) => id === rule) && assessment.decides(rule, file),
  };
}
