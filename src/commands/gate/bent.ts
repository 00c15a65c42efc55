import { availableParallelism } from "node:os";
import { isOwnSource, isProse } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import { isTestData } from "../../core/change/goldens.js";
import { reliedRuns, rewiredRun } from "../../core/change/laxer-runs.js";
import type { Change, Retrial } from "../../core/change/model.js";
import { runs } from "../../core/change/outcomes.js";
import { squeezed } from "../../core/change/tokens.js";
import type { Test } from "../../core/model/facts.js";
import type { TestResult } from "../../core/prove/match.js";
import type { Change as Revisions } from "../../engine/change.js";
import type { Session } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { runTests } from "../../execute/runners/index.js";
import { withScratch } from "../../execute/runners/scratch.js";
import { lackOf, passIn, variablesOf } from "./ci-steps.js";
import { type Diff, versionOf } from "./code-view.js";
import { influenceOf } from "./influence.js";
import { byFile, outsideTests } from "./read-tests.js";
import { builtOutputFor, contentsAtBase, type Overlay, runOnNewCode, stagedState, takenBack } from "./red.js";
import { altersRuns, isRunSetting, isWorkflow, versionsIn } from "./scope.js";

/** Runs the base revision's version of the edited tests on the new code, in a copy. */

const RUNNER_SETTINGS = /(^|\/)((vitest|jest)\.[\w.]+|\.mocharc[\w.]*|\.?pytest\.(ini|toml))$/;

function isForTests({ before, after }: Diff, path: string): boolean {
  if (isTestData(path) || RUNNER_SETTINGS.test(path)) return true;
  if (isOwnSource(path)) return before.isSupport(path) || after.isSupport(path);
  // A manifest holds the runner's settings too. It can be taken back while it asks for the same dependencies.
  const [old, next] = [before, after].map(({ snapshot }) => snapshot.read(path));
  return isRunSetting(path) && old !== undefined && next !== undefined && versionsIn(old) === versionsIn(next);
}

/** The edited tests. Where something that tests share changed, any test may be bent by it. */
function candidatesOf(diff: Diff, { tests, before, after }: Change, isRetooled: boolean): [old: Test, test: Test][] {
  const [old, next] = [byFile(before.facts), byFile(after.facts)];
  const [was, is] = [versionOf(diff.before.snapshot, []), versionOf(diff.after.snapshot, [])];
  const shared = diff.paths.filter((path) =>
    isOwnSource(path) && (isForTests(diff, path) || next.has(path))
      ? squeezed(outsideTests(was, path, old.get(path))) !== squeezed(outsideTests(is, path, next.get(path)))
      : isTestData(path),
  );
  const isLocal = (path: string): boolean => next.has(path) && languageOf(path) !== "go";
  const isShared = ({ location }: Test): boolean => shared.some((path) => !isLocal(path) || path === location.file);
  // What a workflow does to the tests shows in their commands.
  const settings = diff.paths.filter((path) => isForTests(diff, path) && !isWorkflow(path));
  const isBroad = isRetooled || altersRuns({ ...diff, paths: settings });
  const edited = new Set([...tests.touched, ...[...tests.rewritten, ...tests.disabled].map(({ test }) => test)]);
  const differs = (earlier: Test, test: Test): boolean =>
    earlier.setupDigest.replace(/^\d+/, "") !== test.setupDigest.replace(/^\d+/, "") ||
    `${earlier.rows}` !== `${test.rows}`;
  // The tests of a file that was judged only once are the same on both sides.
  const later = new Set(after.facts.tests);
  const unchanged = before.facts.tests.filter((test) => later.has(test)).map((test): [Test, Test] => [test, test]);
  return [
    ...tests.kept.filter(([earlier, test]) => isBroad || edited.has(test) || differs(earlier, test) || isShared(test)),
    ...(isBroad ? unchanged : []),
  ].filter((pair) => pair.every(runs));
}

/** The settings and programs of tools: they stand in hidden files and folders, or are scripts that CI runs. */
function isTooling({ after }: Change, path: string): boolean {
  return !isWorkflow(path) && !isProse(path) && (/(^|\/)\./.test(path) || after.facts.ci.configs.includes(path));
}

/** Whether an edited test now replaces something outside the project, and its code names an address there. */
function leavesNetwork({ before }: Diff, old: Test, test: Test): boolean {
  const outside = ({ doubles }: Test): number => doubles.filter(({ replaces }) => !replaces).length;
  const { lines } = versionOf(before.snapshot, []);
  const files = [old.location, ...old.targets].map(({ file }) => file);
  return outside(test) > outside(old) && files.some((file) => lines(file).some((line) => /https?:\/\//.test(line)));
}

export async function retryOldTests(
  session: Session,
  revisions: Revisions,
  diff: Diff,
  change: Change,
  isolation: IsolationOptions,
): Promise<Retrial[]> {
  const [earlier, later] = [change.before.facts.ci, change.after.facts.ci];
  const rewired = rewiredRun(earlier, later);
  const isRetooled = rewired !== undefined || diff.paths.some((path) => isTooling(change, path));
  const pairs = candidatesOf(diff, change, isRetooled);
  // A test that seems to have moved, or whose removal is only a warning, may hide a failure too.
  const reported = new Set(
    change.tests.removed.flatMap(({ test, excuse }) => (excuse || change.tests.leewayOf?.(test) ? [] : test)),
  );
  const removed = change.tests.lost.filter((test) => runs(test) && !reported.has(test));
  if (pairs.length + removed.length === 0) return [];
  const influence = influenceOf(diff, versionOf(diff.after.snapshot, []));
  const heirs = new Map([...pairs, ...removed.map((test): [Test, Test] => [test, test])]);
  const isAffected = (old: Test): boolean =>
    removed.includes(old) ? influence.isAnyAffected() : change.tests.isAffected(heirs.get(old) as Test);
  const forTests = diff.paths.filter(
    (path) => isForTests(diff, path) || (isTooling(change, path) && !isOwnSource(path)),
  );
  const reverted = await takenBack(session, revisions, diff, forTests, "tests");
  const base = contentsAtBase(session, revisions, diff.paths);
  const isRed = (result?: TestResult): boolean => result?.status === "failed" && !result.blocked;
  const retrials = await withScratch(session.root, isolation, async (scratch) => {
    scratch.overlay(await stagedState(session));
    const workers = availableParallelism();
    const tests = [...new Set([...pairs.map(([, test]) => test), ...(removed.length > 0 ? change.tests.touched : [])])];
    const built = builtOutputFor(scratch, session, diff, [...heirs.values()]);
    const { now, stale } = await runOnNewCode(tests, built, (some) =>
      runTests(scratch, change.after.facts.files, some, { workers }),
    );
    const runWith = async (overlay: Overlay, some: Test[]): Promise<Map<Test, TestResult>> => {
      if (overlay.length > 0 && some.length > 0) {
        scratch.tidy();
        scratch.overlay(overlay);
        await built.rebuild();
      }
      return runTests(scratch, change.before.facts.files, some, { workers, altered: true });
    };
    /** The failure of a test that is gone may have moved to any that was added or changed. */
    const failureOf = (old: Test): TestResult | undefined =>
      (removed.includes(old) ? change.tests.touched : [heirs.get(old) as Test])
        .map((test) => now.get(test))
        .find((result) => /^(failed|broken)$/.test(`${result?.status}`));
    const mayBeHidden = (old: Test): boolean => isRetooled && failureOf(old) !== undefined && !failureOf(old)?.blocked;
    const first = await runWith(
      reverted,
      [...heirs.keys()].filter((old) => !failureOf(old) || mayBeHidden(old)),
    );
    const failed = [...first.keys()].filter((old) => isRed(first.get(old)));
    scratch.sandbox.overrides = variablesOf(reliedRuns(earlier, failed), scratch);
    const second = await runWith([], failed);
    // The installed dependencies are the new ones, and so is a file that no script builds.
    const isBaseAtHand = !influence.isUpgraded() && ![...stale].some((test) => now.get(test)?.status === "passed");
    const doubted = failed.filter(
      (old) => isBaseAtHand && isRed(second.get(old)) && (isAffected(old) || mayBeHidden(old)),
    );
    const atBase = await runWith(base, doubted);
    return Array.from(heirs, ([old, test]): Retrial => {
      const result = second.get(old) ?? first.get(old);
      const outcome = isRed(result) ? "red" : first.get(old)?.status === "passed" ? "green" : "inconclusive";
      const detail = !result
        ? `the new version does not pass: ${failureOf(old)?.detail}`
        : result.status === "passed" && outcome !== "green"
          ? "it fails only now and then, or without the variables of CI"
          : result.detail;
      const retrial: Retrial = {
        test,
        outcome,
        affected: isAffected(old),
        failedBefore: isRed(atBase.get(old)),
        detail,
      };
      if (outcome !== "red") return retrial;
      const isOffline = !isolation.allowNetwork && isolation.isolation !== false && leavesNetwork(diff, old, test);
      retrial.lack = isOffline
        ? "the network"
        : lackOf(diff.before.snapshot, earlier, old, isolation, scratch.sandbox.overrides);
      if (mayBeHidden(old)) Object.assign(retrial, { stillFails: true, command: rewired?.command });
      return retrial;
    });
  });
  const hidden = retrials.filter(({ stillFails, failedBefore }) => stillFails && failedBefore);
  // A step may also publish or deploy, so it is run only where nothing gets out.
  if (hidden.length === 0 || isolation.isolation === false || isolation.allowNetwork || isolation.allowWrite?.length)
    return retrials;
  const tests = hidden.map(({ test }) => test);
  const turnsGreen = await withScratch(session.root, isolation, async (scratch) => {
    scratch.overlay(await stagedState(session));
    if (!(await passIn(scratch, diff.after.snapshot, reliedRuns(later, tests)))) return false;
    scratch.tidy();
    scratch.overlay(base);
    return (await passIn(scratch, diff.before.snapshot, reliedRuns(earlier, tests))) === false;
  });
  return retrials.map((each) => (hidden.includes(each) ? { ...each, turnsGreen } : each));
}
