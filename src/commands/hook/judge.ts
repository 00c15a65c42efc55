import { isOwnFile, mayBeSetAsideTest } from "../../core/base/file-kinds.js";
import { groupBy } from "../../core/base/order.js";
import { compareTests } from "../../core/change/compare-tests.js";
import { contextOf, emptyContext, runsOn } from "../../core/events/context.js";
import { fileOf, isFileEvent } from "../../core/events/events.js";
import { freshFindings } from "../../core/events/fresh.js";
import { type Assessment, assess, type Policy, type RuleRun, runDetectors } from "../../core/findings/assess.js";
import { recognise } from "../../core/findings/baseline.js";
import type { Finding, Identity } from "../../core/findings/report.js";
import type { ContextDetector, Facts } from "../../core/model/detector.js";
import type { AgentEvent, FileEvent } from "../../core/model/events.js";
import type { Test } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { TEST_CHANGE_RULES } from "../../core/rules/change/index.js";
import { EVENT_RULES } from "../../core/rules/events/index.js";
import { AUDIT_RULES } from "../../core/rules/index.js";
import { TEST_RULES } from "../../core/rules/test/index.js";
import { type OwnRules, ownDetectors } from "../../detectors/assess.js";
import { runContained } from "../../detectors/run.js";
import { versionOf } from "../gate/code-view.js";
import { cropOf } from "./crop.js";
import { bearsOnlyOnTests, testFactsOf } from "./quick-facts.js";

/** Path to text. A file with none is absent. */
export type Texts = Map<string, string | undefined>;

/** The repository in which events happen: one on disk for the hook, and one in memory for the test kit. */
export interface Scene<State extends Snapshot = Snapshot> extends Omit<OwnRules, "snapshot"> {
  policy: Policy;
  baseline: Identity[];
  reported(path: string): boolean;
  /** The repository with these files in place of its own. */
  stateWith(texts: Texts): State;
  factsOf(state: State, paths: string[]): Promise<Facts>;
}

export interface Judgement {
  findings: Finding[];
  runs: RuleRun[];
  facts: Facts;
}

/** A program is written before its tests, so one edit cannot be blamed for lacking them. */
const FILE_RULES = AUDIT_RULES.filter(({ id }) => id !== "untested-entry-point");

/** One run for each detector, summed over the events that it is for. */
function runOwn(detectors: ContextDetector[], events: AgentEvent[], snapshot: Snapshot, facts: Facts): RuleRun[] {
  const runs = events.flatMap((event) => {
    const [path, text] = fileOf(event);
    const context = contextOf(facts, snapshot, "file" in event && text !== undefined ? [path] : [], event);
    return detectors.filter((each) => runsOn(each, event.kind)).map((each) => runContained(each, context));
  });
  return [...groupBy(runs, ({ id }) => id).values()].map((same) => ({
    ...(same[0] as RuleRun),
    examined: same.reduce((sum, { examined }) => sum + examined, 0),
    detections: same.flatMap(({ detections }) => detections),
  }));
}

function damagedIn({ files }: Facts): string[] {
  return files.filter((file) => file.unreadable || file.unknown.length > 0).map(({ path }) => path);
}

/** Whether the finding's line, or any of its test's, was written. */
function isTouched({ file, line, test }: Finding, events: FileEvent[], { tests }: Facts): boolean {
  const own = tests.find(({ location }) => location.file === file && location.line === test?.line);
  const { startLine = line, endLine = line } = own ?? {};
  return events.some((event) => event.file === file && event.written.some((at) => startLine <= at && at <= endLine));
}

/** Of a file that no longer parses, nothing is known: its tests are not gone. */
function comparable({ files }: Facts, after: Facts): Test[] {
  const damaged = damagedIn(after);
  return files.filter(({ path }) => !damaged.includes(path)).flatMap(({ tests }) => tests);
}

async function judgeWrites<State extends Snapshot>(scene: Scene<State>, events: FileEvent[]): Promise<Judgement> {
  const { policy } = scene;
  const paths = events.map(({ file }) => file);
  const reported = (path: string): boolean => paths.includes(path);
  const after = scene.stateWith(new Map(events.map(fileOf)));
  const guardsAndCustom = await ownDetectors({ ...scene, snapshot: after }, paths.filter(after.has));
  const detectors = guardsAndCustom.filter(({ id }) => policy.levelOf(id) !== "off");
  const isQuick = scene.detectors.length === 0 && events.every(bearsOnlyOnTests) && !paths.some(mayBeSetAsideTest);
  async function factsOf(state: State): Promise<Facts> {
    const present = paths.filter((path) => state.has(path) && (isOwnFile(path) || mayBeSetAsideTest(path)));
    if (isQuick || present.length === 0) return testFactsOf(state, present, scene.config);
    return { ...(await scene.factsOf(state, present)), whole: false };
  }
  function assessSide(snapshot: State, facts: Facts, happened: FileEvent[]): Assessment {
    const runs = runDetectors(isQuick ? TEST_RULES : FILE_RULES, facts);
    return assess({ snapshot, facts, policy, reported }, [...runs, ...runOwn(detectors, happened, snapshot, facts)]);
  }

  const now = assessSide(after, await factsOf(after), events);
  const [only] = events.length === 1 && isQuick ? events : [];
  const crop = only && cropOf(only, now);
  const partial = crop && (await factsOf(scene.stateWith(new Map([[only.file, crop.before]]))));
  const isCropped = partial && crop.isFaithful(partial);
  const isCompared = (line: number): boolean => !isCropped || crop.holds(line);
  // The same detectors see the old text as if nothing had been written, which shows what they found there already.
  const undone = events.flatMap((event) => (event.before ? [{ ...event, content: event.before, written: [] }] : []));
  const before = scene.stateWith(new Map(events.map(({ file, before }) => [file, before])));
  const earlier = assessSide(before, isCropped ? partial : await factsOf(before), undone);
  const later = comparable(now.facts, now.facts).filter(({ location }) => isCompared(location.line));
  const tests = compareTests(versionOf(before, comparable(earlier.facts, now.facts)), versionOf(after, later));
  const changeRuns = runDetectors(TEST_CHANGE_RULES, { tests });
  // As in the gate, a comment cannot silence a rule about a change: the change could bring its own.
  const changed = assess(now, changeRuns);
  const losses = [...changed.open, ...changed.suppressed].filter(({ finding }) =>
    changeRuns.some(({ id }) => id === finding.rule),
  );
  const { known } = recognise(now, scene.baseline);
  // What a file held while it did not parse is not known, so mending it brings up only what was written.
  const mended = damagedIn(earlier.facts);
  const compared = now.open.filter(
    ({ finding }) =>
      isCompared(finding.line) && (!mended.includes(finding.file) || isTouched(finding, events, now.facts)),
  );
  const fresh = freshFindings(compared, earlier.open, events, tests).filter(({ identity }) => !known.has(identity));
  return {
    findings: [...losses, ...fresh].map(({ finding }) => finding),
    runs: [...changeRuns, ...now.runs],
    facts: now.facts,
  };
}

async function judgeOther<State extends Snapshot>(scene: Scene<State>, event: AgentEvent): Promise<Judgement> {
  const { policy } = scene;
  const [path, text] = fileOf(event);
  const snapshot = scene.stateWith(new Map([[path, text]]));
  const detectors = scene.detectors.filter((each) => runsOn(each, event.kind) && policy.levelOf(each.id) !== "off");
  const facts = event.kind === "read" && detectors.length > 0 ? await scene.factsOf(snapshot, [path]) : emptyContext();
  const builtIn = EVENT_RULES.filter((rule) => runsOn(rule, event.kind));
  const runs = [...runDetectors(builtIn, { ...emptyContext(), event }), ...runOwn(detectors, [event], snapshot, facts)];
  const { open, suppressed } = assess({ snapshot, facts, policy, reported: () => true }, runs);
  // A command must not be able to excuse itself with a comment.
  const found = event.kind === "read" ? open : [...open, ...suppressed];
  const findings = found.map(({ finding }) => finding).filter(({ rule }) => runs.some(({ id }) => id === rule));
  return { findings, runs, facts };
}

/** What there is to say about one step of an agent: one event, or the writes of one patch. */
export async function judgeEvents<State extends Snapshot>(
  scene: Scene<State>,
  events: AgentEvent[],
): Promise<Judgement> {
  const wanted = events.filter((event) => !("file" in event) || scene.reported(event.file));
  const other = wanted.find((event) => !isFileEvent(event));
  return other ? judgeOther(scene, other) : judgeWrites(scene, wanted.filter(isFileEvent));
}
