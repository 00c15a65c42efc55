import { availableParallelism } from "node:os";
import { UsageError } from "../../core/base/errors.js";
import { isForeign, isOwnSource, isTestPath } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import type { Change, Trial } from "../../core/change/model.js";
import type { Test } from "../../core/model/facts.js";
import type { TestResult } from "../../core/prove/match.js";
import type { Change as Revisions } from "../../engine/change.js";
import type { Session } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { runTests } from "../../execute/runners/index.js";
import { BuiltOutput } from "../../execute/runners/javascript/built-output.js";
import { type Scratch, withScratch } from "../../execute/runners/scratch.js";
import { readBlobs, readIndex, readTree, type TreeEntry } from "../../repo/git/objects.js";
import { describeWorkTree } from "../../repo/snapshot/work-tree.js";
import { lackOf } from "./ci-steps.js";
import type { Diff } from "./code-view.js";

/** Red first: runs the added and changed tests on the new code, then on the old, in a copy. */

export type Overlay = [path: string, content: string | Uint8Array | undefined][];
type Results = Map<Test, TestResult>;

const STALE = "it needs files that git ignores, and no pretest or build script in package.json writes them";

/** What the new tests need in order to run at all stays new. */
const TOOLING =
  /(^|\/)(package(-lock)?\.json|[\w-]*\.lock|pnpm-[\w-]+\.yaml|go\.(mod|sum|work)|Cargo\.toml|pyproject\.toml|setup\.(cfg|py)|[\w.]+\.ini|[jt]sconfig[\w.]*\.json|[\w.-]+\.(config|setup|workspace)\.\w+|\.\w+rc(\.\w+)?)$|\.(snap|golden)$/;

/** Byte for byte, which a snapshot's text is not. Links and submodules are left as they are. */
function contentsIn(root: string, entries: Map<string, TreeEntry>, paths: string[]): Overlay {
  const plain = paths.filter((path) => entries.get(path)?.mode.startsWith("100") ?? true);
  const blobs = readBlobs(
    root,
    plain.flatMap((path) => entries.get(path)?.id ?? []),
    Number.POSITIVE_INFINITY,
  );
  return plain.map((path) => [path, blobs.get(entries.get(path)?.id ?? "") ?? undefined]);
}

export function contentsAtBase({ root }: Session, { commit }: Revisions, paths: string[]): Overlay {
  return contentsIn(root, commit ? readTree(root, commit) : new Map(), paths);
}

/** What turns a copy of the working tree into the index. */
export async function stagedState({ root, snapshot }: Session): Promise<Overlay> {
  const untracked = (await describeWorkTree(root)).paths.filter((path) => !snapshot.has(path));
  return contentsIn(root, readIndex(root).entries, [...snapshot.description.overlay.keys(), ...untracked]);
}

/** The base's version of `paths`. Rust's inline tests share a file with their code, of which only `half` goes back. */
export async function takenBack(
  session: Session,
  revisions: Revisions,
  { before, after, paths: all }: Diff,
  paths: string[],
  half: "code" | "tests",
): Promise<Overlay> {
  const overlay = new Map(contentsAtBase(session, revisions, paths));
  const isMixed = (path: string): boolean =>
    half === "code" ? paths.includes(path) : !overlay.has(path) && before.snapshot.has(path);
  for (const path of all.filter((each) => languageOf(each) === "rust" && after.snapshot.has(each) && isMixed(each))) {
    const { withCurrentTests } = await import("../../execute/runners/rust/inline-tests.js");
    const [old = "", next = ""] = [before, after].map(({ snapshot }) => snapshot.read(path));
    overlay.set(path, half === "code" ? withCurrentTests(old, next) : withCurrentTests(next, old));
  }
  return [...overlay];
}

function isProduction({ before, after }: Diff, path: string): boolean {
  const isSupport = isOwnSource(path) && (after.snapshot.has(path) ? after : before).isSupport(path);
  return !(isTestPath(path) || TOOLING.test(path) || isSupport || isForeign(path));
}

function trialOf(test: Test, now: TestResult, old: TestResult | undefined, hadFile: boolean): Trial {
  const blocked = [now, old].find((result) => result?.blocked);
  if (blocked) return { test, outcome: "inconclusive", detail: blocked.detail };
  if (!old) return { test, outcome: now.status === "failed" ? "failing" : "inconclusive", detail: now.detail };
  if (!hadFile) return { test, outcome: "absent", detail: "the code that holds it does not exist yet" };
  const outcomes = { failed: "red", broken: "absent", passed: "green", absent: "inconclusive" } as const;
  return { test, outcome: outcomes[old.status], detail: old.detail };
}

/**
 * Whether tests import built output shows when it is taken away. If they do, it is built again. `stale` are the tests
 * that need a file which no script wrote, and which may therefore hold the new code during both runs.
 */
export async function runOnNewCode(
  tests: Test[],
  built: BuiltOutput,
  run: (tests: Test[]) => Promise<Results>,
): Promise<{ now: Results; stale: Set<Test> }> {
  built.remove();
  const now = await run(tests);
  const waiting = (): Test[] =>
    tests.filter((test) => test.language === "javascript" && now.get(test)?.status !== "passed");
  const retry = async (): Promise<void> => {
    for (const [test, result] of await run(waiting())) now.set(test, result);
  };
  if (waiting().length > 0 && (await built.build())) await retry();
  const stale = new Set(waiting());
  if (stale.size > 0 && built.restoreRest()) await retry();
  return { now, stale };
}

export function builtOutputFor(scratch: Scratch, { snapshot }: Session, { paths }: Diff, tests: Test[]): BuiltOutput {
  const inJavaScript = tests.some(({ language }) => language === "javascript");
  const isUnversioned = (path: string): boolean => !snapshot.has(path) || (isForeign(path) && paths.includes(path));
  return new BuiltOutput(scratch, (path) => inJavaScript && isUnversioned(path));
}

export async function tryOnOldCode(
  session: Session,
  revisions: Revisions,
  diff: Diff,
  change: Change,
  isolation: IsolationOptions,
): Promise<Trial[]> {
  const { touched } = change.tests;
  if (touched.length === 0 || !change.code.altered) return [];
  const { files } = change.after.facts;
  const production = diff.paths.filter((path) => isProduction(diff, path));
  const reverted = await takenBack(session, revisions, diff, production, "code");
  const absent = new Set(reverted.filter(([, content]) => content === undefined).map(([path]) => path));
  const trials = await withScratch(session.root, isolation, async (scratch) => {
    scratch.overlay(await stagedState(session));
    const run = (tests: Test[], altered = false): Promise<Results> =>
      runTests(scratch, files, tests, { workers: availableParallelism(), altered, cache: session.cache?.directory });
    const built = builtOutputFor(scratch, session, diff, touched);
    const { now, stale } = await runOnNewCode(touched, built, run);
    const passing = touched.filter((test) => now.get(test)?.status === "passed");
    scratch.tidy();
    scratch.overlay(reverted);
    const failure = await built.rebuild();
    const old = await run(passing, true);
    return touched.map((test): Trial => {
      const trial = trialOf(test, now.get(test) as TestResult, old.get(test), !absent.has(test.location.file));
      if (trial.outcome === "failing")
        trial.lack = lackOf(diff.after.snapshot, change.after.facts.ci, test, isolation, {});
      if (trial.outcome === "green" && stale.has(test)) return { test, outcome: "inconclusive", detail: STALE };
      return trial.outcome === "absent" && failure ? { test, outcome: "inconclusive", detail: failure } : trial;
    });
  });
  const [first] = trials as [Trial];
  if (trials.every(({ outcome }) => outcome === "inconclusive")) {
    throw new UsageError(`--red could run none of the added or changed tests. ${first.test.name}: ${first.detail}`);
  }
  return trials;
}
