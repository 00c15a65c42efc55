import { parseConfig } from "../../src/config/config.js";
import { policyOf } from "../../src/config/policy.js";
import { assess, runDetectors } from "../../src/core/findings/assess.js";
import { buildReport } from "../../src/core/findings/build-report.js";
import { AUDIT_RULES } from "../../src/core/rules/index.js";
import { gatherFacts } from "../../src/engine/pipeline/gather.js";
import { memorySnapshot } from "../../src/repo/snapshot/memory.js";
import { FORMATS } from "../../src/report/formats.js";

/** The real pipeline on files given as path -> text, with their crucible.json, up to the findings. */
export async function assessed(files, { reported = () => true, ...options } = {}) {
  const snapshot = memorySnapshot(files);
  const policy = await policyOf(await parseConfig(files["crucible.json"]));
  const facts = await gatherFacts(snapshot, { reported, ...options });
  return assess({ snapshot, facts, policy, reported }, runDetectors(AUDIT_RULES, facts));
}

export async function reportOn(files, options = {}) {
  return buildReport(await assessed(files, options), { failOn: "error", baseline: [], ...options });
}

export async function rendered(format, report, files, view = {}) {
  const { render } = await FORMATS[format]();
  return render(report, {
    version: "1.2.3",
    read: memorySnapshot(files).read,
    color: false,
    link: String,
    hasPage: () => true,
    ...view,
  });
}
