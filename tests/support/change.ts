import { openDiff } from "../../src/commands/gate/code-view.js";
import { readChange } from "../../src/commands/gate/read-change.js";
import { parseBaseline } from "../../src/config/baseline-file.js";
import { parseConfig } from "../../src/config/config.js";
import { CHANGE_RULES } from "../../src/core/rules/change/index.js";
import { gatherFacts } from "../../src/engine/pipeline/gather.js";
import { memorySnapshot } from "../../src/repo/snapshot/memory.js";

async function sideOf(files) {
  const snapshot = memorySnapshot(files);
  const baseline = files["crucible-baseline.json"] && parseBaseline(files["crucible-baseline.json"]);
  return {
    snapshot,
    facts: await gatherFacts(snapshot, { compared: true }),
    settings: await parseConfig(files["crucible.json"]),
    baseline,
  };
}

/** The real pipeline on a base and the files written over it. A file that is `null` is deleted. */
export async function changed(base, edits) {
  const head = Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([, text]) => text !== null));
  const [before, after] = [await sideOf(base), await sideOf(head)];
  const paths = Object.keys(edits).filter((path) => base[path] !== head[path]);
  const change = readChange(await openDiff(before.snapshot, after.snapshot, paths, {}), before, after, () => true);
  const outcomes = CHANGE_RULES.map((rule) => ({ rule: rule.id, ...rule.detect(change) }));
  const findings = outcomes.flatMap(({ rule, detections }) => detections.map((found) => ({ ...found, rule })));
  return {
    change,
    findings,
    examined: Object.fromEntries(outcomes.map(({ rule, examined }) => [rule, examined])),
    /** Each finding as "rule subject", with a `?` after the rule of a warning. */
    brief: findings.map(({ rule, mild, test, key }) => `${rule}${mild ? "?" : ""} ${test?.name ?? key}`),
  };
}
