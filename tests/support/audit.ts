import { verdictOf } from "../../src/core/verdict/judge.js";
import { audit as auditEvent, detect } from "../../src/sdk/test.js";

export { source } from "../../src/sdk/test.js";

/** The test kit's audit of files given as path -> text, with what the rules detected as its findings. */
export async function audit(files, options = {}) {
  const { facts, detections, examined } = await detect(auditEvent(), { ...options, project: files });
  const findings = detections.map((found) => ({ ...found, ...found.location }));
  return {
    facts,
    findings,
    examined,
    /** Test name -> `real`, `unknown` or a rule id. */
    verdicts: Object.fromEntries(facts.tests.map((test) => [test.name, verdictOf(test)])),
    of: (rule) => findings.filter((finding) => finding.rule === rule),
  };
}
