import { availableParallelism } from "node:os";
import { isOwnSource } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import { isTestData } from "../../core/change/goldens.js";
import type { Change, Retrial } from "../../core/change/model.js";
import { type Rewrite, runs } from "../../core/change/outcomes.js";
import { squeezed } from "../../core/change/tokens.js";
import type { Test } from "../../core/model/facts.js";
import type { TestResult } from "../../core/prove/match.js";
import type { Change as Revisions } from "../../engine/change.js";
import type { Session } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { runTests } from "../../execute/runners/index.js";
import { withScratch } from "../../execute/runners/scratch.js";
import { type Diff, versionOf } from "./code-view.js";
import { influenceOf } from "./influence.js";
import { byFile, outsideTests } from "./read-tests.js";
import { builtOutputFor, contentsAtBase, type Overlay, runOnNewCode, stagedState } from "./red.js";

/** Runs the base revision's version of the edited tests on the new code, in a copy. */

const RUNNER_SETTINGS = /(^|\/)((vitest|jest)\.[\w.]+|\.mocharc[\w.]*|\.?pytest\.(ini|toml))$/;

function isForTests({ before, after }: Diff, path: string): boolean {
  return (
    isTestData(path) ||
    RUNNER_SETTINGS.test(path) ||
    (isOwnSource(path) && (before.isSupport(path) || after.isSupport(path)))
  );
}

/** The edited tests. Where something that tests share changed, any test that was compared may be bent by it. */
function candidatesOf(diff: Diff, { tests, before, after }: Change): [old: Test, test: Test][] {
  const [old, next] = [byFile(before.facts), byFile(after.facts)];
  const [was, is] = [versionOf(diff.before.snapshot, []), versionOf(diff.after.snapshot, [])];
  const shared = diff.paths.filter((path) =>
    isOwnSource(path) && (isForTests(diff, path) || next.has(path))
      ? squeezed(outsideTests(was, path, old.get(path))) !== squeezed(outsideTests(is, path, next.get(path)))
      : isForTests(diff, path),
  );
  const isLocal = (path: string): boolean => next.has(path) && languageOf(path) !== "go";
  const isShared = ({ location }: Test): boolean => shared.some((path) => !isLocal(path) || path === location.file);
  const edited = new Set([...tests.touched, ...tests.rewritten.map(({ test }) => test)]);
  const differs = (earlier: Test, test: Test): boolean =>
    earlier.setupDigest.replace(/^\d+/, "") !== test.setupDigest.replace(/^\d+/, "") ||
    `${earlier.rows}` !== `${test.rows}`;
  const mayBeBent = (earlier: Test, test: Test): boolean =>
    edited.has(test) ||
    differs(earlier, test) ||
    (isShared(test) && (shared.includes(test.location.file) || !tests.isAffected(test)));
  return tests.kept.filter(([earlier, test]) => runs(earlier) && runs(test) && mayBeBent(earlier, test));
}

/** A failure's message without the line numbers and addresses that differ between two runs. */
const gistOf = (result?: TestResult): string | undefined => result?.detail?.replace(/(:\d+)+|0x[\da-f]+/gi, "");

async function oldTests(session: Session, revisions: Revisions, diff: Diff): Promise<Overlay> {
  const { before, after, paths } = diff;
  const reverted = paths.filter((path) => isForTests(diff, path));
  const overlay = new Map(contentsAtBase(session, revisions, reverted));
  // Rust's inline tests share a file with the code that they test.
  for (const path of paths.filter(
    (each) =>
      languageOf(each) === "rust" && !overlay.has(each) && after.snapshot.has(each) && before.snapshot.has(each),
  )) {
    const { withCurrentTests } = await import("../../execute/runners/rust/inline-tests.js");
    overlay.set(path, withCurrentTests(after.snapshot.read(path) ?? "", before.snapshot.read(path) ?? ""));
  }
  return [...overlay];
}

export async function retryOldTests(
  session: Session,
  revisions: Revisions,
  diff: Diff,
  change: Change,
  isolation: IsolationOptions,
): Promise<Retrial[]> {
  const pairs = candidatesOf(diff, change);
  // A removal that is only a warning may hide a failure too.
  const removed = change.tests.removed.flatMap(({ test, rows, excuse }) => (excuse && !rows && runs(test) ? test : []));
  if (pairs.length + removed.length === 0) return [];
  const influence = influenceOf(diff, versionOf(diff.after.snapshot, []));
  const heirs = new Map([...pairs, ...removed.map((test): [Test, Test] => [test, test])]);
  const isAffected = (old: Test): boolean =>
    heirs.get(old) === old ? influence.isAnyAffected() : change.tests.isAffected(heirs.get(old) as Test);
  const reverted = await oldTests(session, revisions, diff);
  return withScratch(session.root, isolation, async (scratch) => {
    scratch.overlay(await stagedState(session));
    const workers = availableParallelism();
    const tests = pairs.map(([, test]) => test);
    const built = builtOutputFor(scratch, session, diff, [...heirs.values()]);
    const { now } = await runOnNewCode(tests, built, (some) =>
      runTests(scratch, change.after.facts.files, some, { workers }),
    );
    scratch.tidy();
    scratch.overlay(reverted);
    await built.rebuild();
    const run = (some: Test[]): Promise<Map<Test, TestResult>> =>
      runTests(scratch, change.before.facts.files, some, { workers, altered: true });
    const isRed = (result?: TestResult): boolean => result?.status === "failed" && !result.blocked;
    const isWorthTrying = (old: Test): boolean =>
      !/^(failed|broken)$/.test(`${now.get(heirs.get(old) as Test)?.status}`);
    const first = await run([...heirs.keys()].filter(isWorthTrying));
    const second = await run([...first.keys()].filter((old) => isRed(first.get(old))));
    // The installed dependencies are the new ones, so only a change to source code can be taken back.
    const doubted = [...second.keys()].filter(
      (old) => isRed(second.get(old)) && isAffected(old) && !influence.isDataChanged(),
    );
    if (doubted.length > 0) {
      scratch.tidy();
      scratch.overlay(contentsAtBase(session, revisions, diff.paths.filter(isOwnSource)));
      await built.rebuild();
    }
    const atBase = await run(doubted);
    return Array.from(heirs, ([old, test]): Retrial => {
      const result = second.get(old) ?? first.get(old);
      const outcome = isRed(result) ? "red" : first.get(old)?.status === "passed" ? "green" : "inconclusive";
      const detail = !result
        ? `the new version does not pass: ${now.get(test)?.detail}`
        : result.status === "passed" && outcome !== "green"
          ? "it fails only now and then"
          : result.detail;
      // A message need not show the result. A new expected value is the old code's result only if it does.
      const isOldResult = ({ now: value }: Rewrite): boolean =>
        String(gistOf(result)).includes(value.replace(/^"|"$/g, ""));
      const failedBefore =
        isRed(atBase.get(old)) &&
        gistOf(atBase.get(old)) === gistOf(result) &&
        change.tests.rewritten.every((rewrite) => rewrite.test !== test || isOldResult(rewrite));
      return { test, outcome, affected: isAffected(old), failedBefore, detail };
    });
  });
}
