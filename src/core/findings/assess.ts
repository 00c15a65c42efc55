import { comparePlaces, compareText, groupBy } from "../base/order.js";
import type { Detection, Detector, Facts, Outcome, Severity } from "../model/detector.js";
import type { Test } from "../model/facts.js";
import type { Snapshot } from "../model/snapshot.js";
import { verdictOf } from "../verdict/judge.js";
import { digest } from "./digest.js";
import { identify, nameOf } from "./identity.js";
import type { Finding, Identity } from "./report.js";
import { standsFor } from "./rule-families.js";
import { INVALID_SUPPRESSION, UNUSED_SUPPRESSION } from "./suppression-rules.js";
import { findSuppressions, type Suppression, suppressibleLines } from "./suppressions.js";

export type Level = Severity | "off";

/** The configuration, as far as it bears on findings. */
export interface Policy {
  /** What is configured for the rule in that file or, with no file, everywhere alike. */
  levelOf(rule: string, file?: string): Level | undefined;
  /** Undefined for a rule of any command; otherwise a sentence that says it is none, and what may be meant. */
  objectTo(rule: string): string | undefined;
  /** Whether a test that is only modest gets its rule's full severity. */
  strict?: boolean;
}

/** A detector and what it found. */
export interface RuleRun extends Outcome, Omit<Detector, "detect"> {
  /** What `examined` counts. */
  examines?: string;
}

export function runDetectors<Input>(detectors: (Detector<Input> & { examines?: string })[], input: Input): RuleRun[] {
  return detectors.map((detector) => {
    const { id, severity, summary, examines } = detector;
    return { id, severity, summary, examines, ...detector.detect(input) };
  });
}

export interface Judged {
  finding: Finding;
  identity: Identity;
  test?: Test;
}

/** What was judged, and how. */
export interface Subject {
  snapshot: Snapshot;
  facts: Facts;
  policy: Policy;
  reported(path: string): boolean;
}

export interface Assessment extends Subject {
  /** Without the rules that are off everywhere. */
  runs: RuleRun[];
  /** In the report's order. */
  open: Judged[];
  suppressed: Judged[];
  /** Whether this run would have made such a finding, so that its absence means something. */
  decides(rule: string, file: string): boolean;
}

export function configsOf({ files, untouched = [], ci, coverage, product }: Facts): Set<string> {
  return new Set([...files, ...untouched, ci, coverage, product].flatMap((part) => part.configs));
}

function suppressionsOf({ snapshot, facts, reported }: Subject, runs: RuleRun[]): Suppression[] {
  const parsed = new Map(facts.files.map((file) => [file.path, file.directives]));
  const accused = runs.flatMap((run) => run.detections.map(({ location }) => location.file));
  const entries = facts.product.entryPoints.map(({ location }) => location.file);
  return [...new Set([...parsed.keys(), ...configsOf(facts), ...entries, ...accused])]
    .filter((file) => reported(file) && parsed.get(file)?.length !== 0)
    .flatMap((file) => findSuppressions(file, snapshot.read(file), parsed.get(file)));
}

function judge(run: RuleRun, found: Detection, level: Severity, strict = false): Judged {
  const detection = strict && found.modest ? { ...found, mild: false } : found;
  const { location, test, message, fix, mild, evidence = [] } = detection;
  return {
    identity: identify(run.id, detection),
    test,
    finding: {
      rule: run.id,
      severity: mild ? "warning" : level,
      file: location.file,
      line: location.line,
      column: location.column,
      test: test ? { name: test.name, line: test.location.line, suite: test.suite } : null,
      message,
      fix,
      fingerprint: "",
      evidence: evidence.map(({ location, note }) => ({ ...location, note })),
    },
  };
}

function inOrder(judged: Judged[]): Judged[] {
  const sorted = judged.toSorted(
    ({ finding: a }, { finding: b }) => comparePlaces(a, b) || compareText(a.rule, b.rule),
  );
  for (const [name, namesakes] of groupBy(sorted, ({ identity }) => nameOf(identity))) {
    for (const [index, { finding }] of namesakes.entries()) finding.fingerprint = digest(`${name}${index}`);
  }
  return sorted;
}

/** One rule that a valid suppression names. */
interface Claim extends Pick<Suppression, "location" | "reach"> {
  rule: string;
  used: boolean;
}

/** Turns what the rules detected into findings: configured severity, paths, suppressions, order and fingerprints. */
export function assess(subject: Subject, ruleRuns: RuleRun[]): Assessment {
  const { facts, policy, reported } = subject;
  const unjudged = new Set(
    [...facts.files.filter((file) => file.unreadable), ...(facts.untouched ?? [])].map((file) => file.path),
  );
  // A rule that examined nothing may have lacked its input: a coverage report, or the rest of the suite.
  const hadInput = ({ id, examined }: RuleRun): boolean =>
    examined > 0 || (id === "coverage-floor" ? Boolean(facts.coverage.figures) : facts.whole);
  const decisive = new Set([...ruleRuns.filter(hadInput), INVALID_SUPPRESSION, UNUSED_SUPPRESSION].map(({ id }) => id));
  const decides = (rule: string, file: string): boolean => decisive.has(rule) && reported(file) && !unjudged.has(file);

  const suppressions = suppressionsOf(subject, ruleRuns);
  const objection = ({ rules, reason }: Suppression): string | undefined => {
    if (rules.length === 0) return "It names no rule.";
    return /[\p{L}\p{N}]/u.test(reason) ? rules.map(policy.objectTo).find(Boolean) : "It gives no reason.";
  };
  const claims = suppressions
    .filter((suppression) => !objection(suppression))
    .flatMap(({ rules, location, reach }) => rules.map((rule) => ({ rule, location, reach, used: false })));
  const claimsAt = groupBy(
    claims.flatMap((claim) => claim.reach.map((line) => ({ claim, line }))),
    ({ claim, line }) => `${claim.rule} ${line} ${claim.location.file}`,
  );

  const naming = (rule: string, detection: Detection): Claim[] =>
    suppressibleLines(detection)
      .flatMap((line) => claimsAt.get(`${rule} ${line} ${detection.location.file}`) ?? [])
      .map(({ claim }) => claim);
  const named = new Set(ruleRuns.flatMap(({ id, detections }) => detections.flatMap((each) => naming(id, each))));
  const spare = groupBy(
    claims.filter((claim) => !named.has(claim)),
    ({ location }) => location.file,
  );
  /** The comments in or above a test that find nothing under their own rule, and may have been written for `rule`. */
  const inherited = (rule: string, test: Test | undefined): Claim[] =>
    (test &&
      spare
        .get(test.location.file)
        ?.filter(
          (claim) =>
            standsFor(claim.rule, rule) && claim.reach.some((line) => test.startLine <= line && line <= test.endLine),
        )) ??
    [];
  // Of a test that cannot be judged, we cannot say that it has nothing to suppress.
  for (const test of facts.tests.filter((each) => spare.has(each.location.file) && verdictOf(each) === "unknown"))
    for (const claim of inherited("no-assertion", test)) claim.used = true;

  const open: Judged[] = [];
  const suppressed: Judged[] = [];
  function admit(run: RuleRun): void {
    for (const detection of run.detections) {
      const { file } = detection.location;
      const own = naming(run.id, detection);
      const reaching = own.length > 0 ? own : inherited(run.id, detection.test);
      for (const claim of reaching) claim.used = true;
      const level = policy.levelOf(run.id, file) ?? run.severity;
      if (level !== "off" && reported(file))
        (reaching.length > 0 ? suppressed : open).push(judge(run, detection, level, policy.strict));
    }
  }
  ruleRuns.forEach(admit);
  const objections = suppressions.map((found) => ({ location: found.location, objection: objection(found) }));
  const decided = claims.filter(({ rule, location }) => decides(rule, location.file));
  const ownRuns = [...runDetectors([INVALID_SUPPRESSION], objections), ...runDetectors([UNUSED_SUPPRESSION], decided)];
  ownRuns.forEach(admit);

  const runs = [...ruleRuns, ...ownRuns].filter(({ id }) => policy.levelOf(id) !== "off");
  return { ...subject, runs, open: inOrder(open), suppressed: inOrder(suppressed), decides };
}
