import { BASELINE_FILE, parseBaseline } from "../../config/baseline-file.js";
import { CONFIG_FILE, parseConfig } from "../../config/config.js";
import { matcherOf, policyOf } from "../../config/policy.js";
import { UsageError } from "../../core/base/errors.js";
import { isOwnSource, mayBeOwnSource } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import type { Assessment, Subject } from "../../core/findings/assess.js";
import { recognise } from "../../core/findings/baseline.js";
import type { Identity } from "../../core/findings/report.js";
import type { Facts } from "../../core/model/detector.js";
import { assessAll, ownDetectors } from "../../detectors/assess.js";
import { type Change as Revisions, SUITE_RULES } from "../../engine/change.js";
import { examine, type Session, trackedSettings } from "../../engine/session.js";
import type { DiskSnapshot } from "../../repo/snapshot/open.js";
import type { Diff } from "./code-view.js";
import { affectedBy, altersRuns, mayBeNew, witnessesOf } from "./scope.js";

/** Judges both sides of a change by the base revision's policy, and no more of either than is needed. */

/** Up to this many source files, the whole suite is judged, so that the summary counts it all. */
const SMALL_REPOSITORY = 500;
const SETTINGS_IN_CODE = /(config|conf|rc)\.[\w.]+$/;

/** A change must be able to mend a broken file of ours, so one in the base counts as absent. */
async function orDefault<Value>(parse: (text?: string) => Value | Promise<Value>, text?: string): Promise<Value> {
  try {
    return await parse(text);
  } catch (error) {
    if (error instanceof UsageError) return parse(undefined);
    throw error;
  }
}

export async function underPolicyOf(base: DiskSnapshot, session: Session): Promise<Session> {
  const config = await orDefault(
    async (text) => {
      const parsed = await parseConfig(text);
      await ownDetectors({ snapshot: base, config: parsed, detectors: [] });
      return parsed;
    },
    trackedSettings(base, CONFIG_FILE),
  );
  const isIgnored = await matcherOf(config.ignore);
  return {
    ...session,
    config,
    policy: await policyOf(config),
    baseline: await orDefault(parseBaseline, trackedSettings(base, BASELINE_FILE)),
    reported: (file) => file === CONFIG_FILE || file === BASELINE_FILE || !isIgnored(file),
  };
}

async function examineOnly(session: Session, snapshot: DiskSnapshot, files?: ReadonlySet<string>): Promise<Subject> {
  if (!files) return examine({ ...session, snapshot }, true);
  const wanted = (file: string): boolean => files.has(file) || !languageOf(file) || SETTINGS_IN_CODE.test(file);
  return examine({ ...session, snapshot, paths: [], reported: (file) => wanted(file) && session.reported(file) }, true);
}

/** The base's facts, with the later side's for the files that did not need judging twice. */
function completed(base: Subject, head: Facts): Facts {
  const files = [...base.facts.files, ...head.files.filter(({ path }) => !base.reported(path))];
  const { coverage, product, whole } = base.facts;
  const pragmas = head.coverage.omits.filter(
    ({ kind, location }) => kind === "pragma" && !base.reported(location.file),
  );
  return {
    ...base.facts,
    files,
    tests: files.flatMap(({ tests }) => tests),
    coverage: { ...coverage, omits: [...coverage.omits, ...pragmas] },
    product: {
      ...product,
      entryPoints: whole
        ? product.entryPoints
        : head.product.entryPoints.filter(({ location }) => base.snapshot.has(location.file)),
    },
  };
}

export interface Sides {
  head: Assessment;
  base: Facts;
  /** What the audit finds in the base, as far as the later side's findings need it. */
  earlier: Identity[];
  /** Whether the file was judged on the base side too. */
  judged(path: string): boolean;
}

export async function judgeSides(session: Session, { base }: Revisions, diff: Diff): Promise<Sides> {
  const { snapshot } = session;
  const affected = affectedBy(diff);
  const isSmall = snapshot.paths.filter(isOwnSource).length <= SMALL_REPOSITORY;
  const holdsTests = diff.paths.some((path) => isOwnSource(path) && diff.after.declaresTests(path));
  const scope =
    holdsTests || affected.size > diff.paths.length ? affected : new Set([...affected, ...witnessesOf(diff)]);
  let subject = await examineOnly(session, snapshot, isSmall || altersRuns(diff) ? undefined : scope);
  // Which scripts CI runs is known only now.
  const isBroad = altersRuns(diff, subject.facts.ci.configs);
  if ((isBroad || subject.facts.tests.length === 0) && !subject.facts.whole)
    subject = await examineOnly(session, snapshot);
  // The guards are the base revision's, and so must hold there.
  const own = { ...session, snapshot: base };
  const head = await assessAll(own, subject);

  const { known } = recognise(head, session.baseline);
  // Production code can change what a check is worth. That is looked for in the same files, whatever the repository's size.
  const unsettled = head.open
    .map(({ identity }) => identity)
    .filter(
      (identity) => !known.has(identity) && (SUITE_RULES.has(identity.rule) ? isSmall : scope.has(identity.file)),
    );
  const helpers = new Set(diff.paths.filter((path) => mayBeOwnSource(base, path) && diff.before.isSupport(path)));
  const exposed = head.facts.files.filter(
    ({ imports, tests }) =>
      imports.some((path) => helpers.has(path)) ||
      (isBroad &&
        tests.some(
          ({ gates, uncollected, skip }) => uncollected || skip || gates.some((gate) => mayBeNew(diff, gate)),
        )),
  );
  // A test that is passed over now may have run before.
  const silenced = isBroad ? (head.facts.passedOver ?? []) : [];
  const files = new Set([
    ...affected,
    ...exposed.map(({ path }) => path),
    ...[...unsettled, ...silenced].map(({ file }) => file),
  ]);
  const needsWhole = unsettled.some(({ rule }) => SUITE_RULES.has(rule));
  const earlier = await examineOnly(session, base, needsWhole ? undefined : files);
  // Whether a CI step guards anything depends on all the tests that the later side was judged with.
  const facts = { ...completed(earlier, head.facts), whole: head.facts.whole };
  const { open } = await assessAll(own, { ...earlier, facts, reported: head.reported });
  return {
    head,
    base: facts,
    earlier: open.map(({ identity }) => identity),
    judged: (path) => earlier.reported(path) && head.reported(path),
  };
}
