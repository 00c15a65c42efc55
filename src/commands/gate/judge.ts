import { BASELINE_FILE } from "../../config/baseline-file.js";
import { CONFIG_FILE, parseConfig } from "../../config/config.js";
import { lazy } from "../../core/base/memo.js";
import { comparePlaces } from "../../core/base/order.js";
import { respeltSkips } from "../../core/change/disablings.js";
import { wasHiddenIn } from "../../core/change/laxer-project.js";
import type { Change, Retrial, Trial } from "../../core/change/model.js";
import type { Rewrite } from "../../core/change/outcomes.js";
import { excusingRevert } from "../../core/change/reverts.js";
import {
  expectationSections,
  figuresOf,
  retrialSections,
  type Summary,
  summarySection,
  trialSection,
  waiverSections,
} from "../../core/change/summary.js";
import { applyWaivers, type Message, readWaivers, type Waiver, withoutRepeats } from "../../core/change/waivers.js";
import { withLabelAdvice } from "../../core/change/wording.js";
import { type Assessment, assess, type Judged, type RuleRun, runDetectors } from "../../core/findings/assess.js";
import { recognise, recogniseFromBase } from "../../core/findings/baseline.js";
import { buildReport, gapsIn, unchangedReport } from "../../core/findings/build-report.js";
import type { Identity, Report } from "../../core/findings/report.js";
import type { Severity } from "../../core/model/detector.js";
import type { Unknown } from "../../core/model/snapshot.js";
import { CHANGE_RULES } from "../../core/rules/change/index.js";
import { isRelevant, type Change as Revisions } from "../../engine/change.js";
import type { Session } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { renamesSince } from "../../repo/git/revisions.js";
import { openDiff } from "./code-view.js";
import { habitOf } from "./habit.js";
import { readChange } from "./read-change.js";
import { revertedBy } from "./reverts.js";
import { judgeSides, underPolicyOf } from "./sides.js";

export interface JudgeOptions {
  failOn: Severity;
  /** Completes "introduced …" in the verdict: "since main". */
  scope: string;
  /** Where waivers are read from. Without any, nothing is waived. */
  messages?: Message[];
  /** With this, the changed tests are run too. */
  red?: IsolationOptions;
  /** Work on the tests around a lost check does not make it a warning. */
  withoutLeeway?: boolean;
}

export interface Judgement extends Report {
  summary?: Summary;
  waivers: Waiver[];
  expectations?: ReturnType<typeof expectationOf>[];
  oldTests?: (ReturnType<typeof listed> & { codeChanged: boolean })[];
  red?: ReturnType<typeof listed>[];
}

function expectationOf({ location: { file, line }, test, subject, was, now, beside }: Rewrite) {
  return { file, line, test: test?.name, subject, old: was, new: now, beside };
}

function listed({ test: { location, name }, outcome, detail }: Trial | Retrial) {
  return { file: location.file, line: location.line, name, outcome, detail };
}

/** The base's findings, under the paths and names that their tests have now. */
function carriedOver(
  earlier: Identity[],
  { root, snapshot }: Session,
  { commit, paths }: Revisions,
  change: Change,
): Identity[] {
  const anyRemoved = commit !== undefined && paths.some((path) => !snapshot.has(path));
  const renames = anyRemoved ? renamesSince(root, commit) : new Map<string, string>();
  const placeOf = (file: string, suite: string | undefined, name: string | undefined): string =>
    JSON.stringify([file, suite || undefined, name]);
  const heirs = new Map(
    change.tests.kept.map(([old, test]) => [placeOf(old.location.file, old.suite.join(" > "), old.name), test]),
  );
  return earlier.map((identity) => {
    const heir = heirs.get(placeOf(identity.file, identity.suite, identity.test));
    if (!heir) return { ...identity, file: renames.get(identity.file) ?? identity.file };
    return { ...identity, file: heir.location.file, suite: heir.suite.join(" > ") || undefined, test: heir.name };
  });
}

/** The findings that only look new: a skip is spelt otherwise, or a file that coverage left out has moved. */
function respelt({ open }: Assessment, { tests, before, after }: Change): Identity[] {
  const wasHidden = wasHiddenIn(before, after);
  const moved = after.facts.coverage.omits.filter(({ hidden }) =>
    hidden.every((each) => before.isAbsent(each.file) && wasHidden(each)),
  );
  const places = new Set([
    ...respeltSkips(tests).map(({ location }) => `never-run-test ${location.file}:${location.line}`),
    ...moved.map(({ location }) => `coverage-omit ${location.file}:${location.line}:${location.column}`),
  ]);
  return open
    .filter(({ finding: { rule, file, line, column, test } }) =>
      places.has(`${rule} ${file}:${test?.line ?? `${line}:${column}`}`),
    )
    .map(({ identity }) => identity);
}

/** A comment cannot silence a rule about a change: the change could bring its own. */
function withChangeRules(head: Assessment, runs: RuleRun[], session: Session): Assessment {
  const ids = new Set(runs.map(({ id }) => id));
  const own = assess({ ...head, reported: session.reported }, runs);
  const found = [...own.open, ...own.suppressed].filter(({ finding }) => ids.has(finding.rule));
  return {
    ...head,
    runs: [...own.runs.filter(({ id }) => ids.has(id)), ...head.runs],
    open: [...found, ...head.open].sort((a, b) => comparePlaces(a.finding, b.finding)),
  };
}

function unknownOf({ code, trials = [] }: Change): Unknown[] {
  return [
    ...code.edits
      .filter(({ reached, gains }) => reached === "unknown" && (gains === "function" || gains === "branch"))
      .map(({ unit }) => ({ ...unit.location, reason: `cannot tell whether a changed test reaches ${unit.name}` })),
    ...trials
      .filter(({ outcome }) => outcome === "inconclusive")
      .map(({ test, detail }) => ({ ...test.location, reason: `${test.name} could not be tried: ${detail}` })),
  ].map(({ file, line, reason }) => ({ file, line, reason }));
}

/**
 * Judges the session's snapshot against `revisions.base`, by the policy of that base. It prints nothing, and neither
 * snapshot need be a commit.
 */
export async function judgeChange(given: Session, revisions: Revisions, options: JudgeOptions): Promise<Judgement> {
  const { snapshot } = given;
  const { failOn, scope, messages = [], red } = options;
  if (!isRelevant(given, revisions)) return { ...unchangedReport(failOn, scope), waivers: [] };

  const session = await underPolicyOf(revisions.base, given);
  const diff = await openDiff(revisions.base, snapshot, revisions.paths, session.config);
  const sides = await judgeSides(session, revisions, diff);
  const change = readChange(
    diff,
    {
      facts: sides.base,
      settings: session.config,
      baseline: revisions.base.has(BASELINE_FILE) ? session.baseline : undefined,
    },
    {
      facts: sides.head.facts,
      // A file that git ignores is one person's own, and no part of the change.
      settings: snapshot.has(CONFIG_FILE) ? given.config : await parseConfig(undefined),
      baseline: snapshot.has(BASELINE_FILE) ? given.baseline : undefined,
    },
    sides.judged,
  );
  if (options.withoutLeeway) change.tests.leewayOf = undefined;
  change.code.habit = lazy(() => habitOf(given.root, revisions.commit));
  if (red) change.trials = await (await import("./red.js")).tryOnOldCode(session, revisions, diff, change, red);
  if (red) change.retrials = await (await import("./bent.js")).retryOldTests(session, revisions, diff, change, red);

  const reverted = lazy(() => revertedBy(given.root, revisions.commit, diff));
  const assessment = withChangeRules(sides.head, excusingRevert(runDetectors(CHANGE_RULES, change), reverted), session);
  const preexisting = [...carriedOver(sides.earlier, session, revisions, change), ...respelt(sides.head, change)];
  const accepted = [recognise(sides.head, session.baseline).known, recogniseFromBase(sides.head, preexisting).known];
  const isOld = ({ identity }: Judged): boolean => accepted.some((known) => known.has(identity));
  const { open, waivers } = applyWaivers(
    withoutRepeats(assessment.open.filter((each) => !isOld(each))),
    readWaivers(messages, session.policy, session.config.waivers),
  );
  const summary = { whole: sides.head.facts.whole, before: figuresOf(sides.base), after: figuresOf(sides.head.facts) };
  const sections = [
    ...waiverSections(waivers),
    ...expectationSections(change.tests.rewritten),
    ...retrialSections(change.retrials),
    summarySection(summary),
    ...(change.trials ? [trialSection(change.trials)] : []),
  ];
  // A change that deletes every test has been examined all the same.
  const facts = assessment.facts.tests.length > 0 ? assessment.facts : sides.base;
  const report = buildReport(
    { ...assessment, facts, open: [...assessment.open.filter(isOld), ...open] },
    { failOn, baseline: session.baseline, preexisting, scope, sections },
  );
  const gaps = gapsIn(report, revisions.paths);
  return {
    ...report,
    scorecard: undefined,
    counts: {
      ...report.counts,
      waivers: waivers.filter(({ refused }) => !refused).length,
      waived: new Set(waivers.flatMap(({ findings }) => findings)).size,
    },
    findings: report.findings.map((finding) =>
      session.config.waivers === "labels" ? { ...finding, fix: withLabelAdvice(finding.fix, finding.rule) } : finding,
    ),
    // Where only some files were judged, a language with no test among them is no cause for a remark.
    languages: report.languages.filter(({ tests }) => summary.whole || tests > 0),
    passedOver: gaps.passedOver,
    unknown: [...gaps.unknown, ...unknownOf(change)],
    summary,
    waivers,
    expectations: change.tests.rewritten.map(expectationOf),
    oldTests: change.retrials?.map((each) => ({ ...listed(each), codeChanged: each.affected })),
    red: change.trials?.map(listed),
  };
}
