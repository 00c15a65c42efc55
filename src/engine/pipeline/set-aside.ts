import {
  isInOtherProject,
  isNamedAsTest,
  isOwnSource,
  isSampleInput,
  isTestPath,
  mayBeSetAsideTest,
  type SetAside,
  saysGenerated,
  setAsideIn,
} from "../../core/base/file-kinds.js";
import { lazy } from "../../core/base/memo.js";
import { baseName, directoryOf, languageOf } from "../../core/base/paths.js";
import { Reach } from "../../core/ci/reach.js";
import type { CiFacts, TestRun } from "../../core/model/ci.js";
import type { PassedOver, Test, TestFile } from "../../core/model/facts.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { verdictOf } from "../../core/verdict/judge.js";
import type { Examiners } from "./examiner.js";

/** Tests in folders named like `vendor`, `dist` or `fixtures`: the runner decides, and the rest are counted. */

const HEADER_LENGTH = 500;

function passOver(file: string, reason: PassedOver["reason"]): PassedOver {
  return { file, folder: setAsideIn(file)?.folder ?? directoryOf(file), reason };
}

function stemOf(path: string): string {
  return baseName(path).replace(/\.\w+$/, "");
}

/** Which of the `wanted` files in such folders a runner's configuration collects, and which are passed over. */
export async function sortSetAside(
  snapshot: Snapshot,
  wanted: string[],
  examiners: Examiners,
): Promise<{ collected: string[]; passedOver: PassedOver[] }> {
  const own = lazy(() => snapshot.paths.filter(isOwnSource));
  const languages = lazy(() => new Set(own().map(languageOf)));
  const hasPythonTests = lazy(() => own().some((path) => path.endsWith(".py") && isTestPath(path)));
  const ownStems = lazy(() => new Set(own().map(stemOf)));

  function isGenerated(path: string, { kind }: SetAside): boolean {
    if (kind === "build-output" && !path.endsWith(".rs") && ownStems().has(stemOf(path))) return true;
    const text = snapshot.read(path) ?? "";
    return saysGenerated(text.slice(0, HEADER_LENGTH)) || /^\/\/# sourceMappingURL=/m.test(text);
  }

  async function fateOf(path: string): Promise<"collected" | PassedOver["reason"] | undefined> {
    const [place, language] = [setAsideIn(path) as SetAside, languageOf(path) as LanguageId];
    // These are counted by name, so that a large copy is never read.
    const unread = (reason: PassedOver["reason"]): PassedOver["reason"] | undefined =>
      isNamedAsTest(path, place) ? reason : undefined;
    if (isInOtherProject(snapshot, path, place)) return unread("other-project");
    if (!languages().has(language)) return unread("not-run");
    const { workspace, holdsTests } = await examiners(language);
    if (!holdsTests(path)) return undefined;
    if (isGenerated(path, place)) return "generated";
    const { placements, uncollected } = workspace.collection(path);
    // pytest needs no configuration, so its defaults say nothing unless the repository has other Python tests.
    const isUsed = language !== "python" || hasPythonTests();
    const isRun = placements.some(({ config }) => config !== undefined || isUsed);
    return isRun && !uncollected ? "collected" : "not-run";
  }

  const collected: string[] = [];
  const passedOver: PassedOver[] = [];
  for (const path of wanted.filter(mayBeSetAsideTest)) {
    const fate = await fateOf(path);
    if (fate === "collected") collected.push(path);
    else if (fate) passedOver.push(passOver(path, fate));
  }
  return { collected, passedOver };
}

export function testsOutOfReach(snapshot: Snapshot, reported: (path: string) => boolean): PassedOver[] {
  const testsAmong = (reason: PassedOver["reason"], paths: readonly string[] = []): PassedOver[] =>
    paths
      .filter((path) => reported(path) && isOwnSource(path) && isTestPath(path))
      .map((path) => passOver(path, reason));
  return [...testsAmong("not-fetched", snapshot.unfetched), ...testsAmong("link", snapshot.strayLinks)];
}

/** A command line can leave out what the configuration collects, and a runner would stop at a file that is broken. */
function isLeftOut(file: TestFile, ci: CiFacts): boolean {
  const reach = new Reach(ci, file);
  const isCommand = ({ origin }: TestRun): boolean => origin !== "bare";
  const runs = reach.runs.filter(isCommand);
  const hasCommand = reach.nearby(isCommand).length > 0;
  const isRun = (test: Test): boolean =>
    !test.uncollected && (!hasCommand || runs.some((run) => reach.selects(run, test) !== false));
  return !file.tests.some(isRun);
}

/** Code in a fixture folder is read as a helper, so a test of that code looks as if it called no production code. */
function withoutGuesses(file: TestFile): TestFile {
  const reason = "it may test the code in its fixture folder, which is read as test support";
  const doubted = (test: Test): Test => {
    if (!["tautology", "self-mock"].includes(verdictOf(test))) return test;
    return { ...test, unknown: [{ file: file.path, line: test.location.line, reason }] };
  };
  return isSampleInput(file.path) ? { ...file, tests: file.tests.map(doubted) } : file;
}

/** The examined files, less those of such folders that turn out not to run. */
export function confirmSetAside(examined: TestFile[], ci: CiFacts): { files: TestFile[]; passedOver: PassedOver[] } {
  const leftOut = new Set(examined.filter((file) => !isOwnSource(file.path) && isLeftOut(file, ci)));
  return {
    files: examined.filter((file) => !leftOut.has(file)).map(withoutGuesses),
    passedOver: [...leftOut].map(({ path, unreadable }) => passOver(path, unreadable ? "unreadable" : "not-run")),
  };
}
