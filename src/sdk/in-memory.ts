import { type Judgement, judgeEvents, type Texts } from "../commands/hook/judge.js";
import { BASELINE_FILE, parseBaseline } from "../config/baseline-file.js";
import { CONFIG_FILE, parseConfig } from "../config/config.js";
import { matcherOf, policyOf } from "../config/policy.js";
import { fileEvent, isFileEvent } from "../core/events/events.js";
import { assess } from "../core/findings/assess.js";
import { recognise } from "../core/findings/baseline.js";
import type { Facts } from "../core/model/detector.js";
import type { AgentEvent } from "../core/model/events.js";
import type { Snapshot } from "../core/model/snapshot.js";
import { auditRuns } from "../detectors/assess.js";
import { gatherFacts } from "../engine/pipeline/gather.js";
import { memorySnapshot } from "../repo/snapshot/memory.js";
import type { DetectOptions } from "./test.js";

type Files = Record<string, string>;

function present(entries: Iterable<[string, string | undefined]>): Files {
  return Object.fromEntries([...new Map(entries)].filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export async function filesIn(folder: string): Promise<Files> {
  const { resolveTarget } = await import("../repo/target.js");
  const { openSnapshot } = await import("../repo/snapshot/open.js");
  const { describeWorkTree } = await import("../repo/snapshot/work-tree.js");
  const { paths, read } = openSnapshot(await describeWorkTree(resolveTarget([], folder).root));
  return present(paths.map((path) => [path, read(path)]));
}

/** The hook's judgement of the events or, without any, the audit's. */
export async function judgeInMemory(
  files: Files,
  events: AgentEvent[] | undefined,
  options: DetectOptions,
): Promise<Judgement> {
  const snapshot = memorySnapshot(files);
  const { detectors = [] } = options;
  const ids = options.detectors?.map(({ id }) => id);
  const config = await parseConfig(snapshot.read(CONFIG_FILE), ids);
  const policy = await policyOf(config, ids);
  const baseline = parseBaseline(snapshot.read(BASELINE_FILE));
  const isIgnored = await matcherOf(config.ignore);
  const reported = (path: string): boolean => !isIgnored(path) && (options.reported?.(path) ?? true);
  const { parser = config.parser, assertionFunctions = config.assertionFunctions } = options;
  const coverage = { reports: [], floors: config.coverageFloors, root: "", ...options.coverage };
  const factsOf = (state: Snapshot, paths?: string[]): Promise<Facts> =>
    gatherFacts(state, {
      parser,
      assertionFunctions,
      coverage,
      reported: (path) => paths?.includes(path) ?? reported(path),
    });

  if (!events) {
    const subject = { snapshot, facts: await factsOf(snapshot), policy, reported };
    const runs = await auditRuns({ snapshot, config, detectors }, subject);
    const assessment = assess(subject, runs);
    const { known } = recognise(assessment, baseline);
    const findings = assessment.open.filter(({ identity }) => !known.has(identity)).map(({ finding }) => finding);
    return { findings, runs, facts: subject.facts };
  }
  const stateWith = (texts: Texts): Snapshot => memorySnapshot(present([...Object.entries(files), ...texts]));
  const completed = events.map((event) =>
    isFileEvent(event)
      ? fileEvent(event.kind, event.file, event.before ?? snapshot.read(event.file), event.content)
      : event,
  );
  return judgeEvents({ config, policy, baseline, detectors, reported, stateWith, factsOf }, completed);
}
