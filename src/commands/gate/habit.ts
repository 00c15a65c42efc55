import { isOwnSource, isTestPath } from "../../core/base/file-kinds.js";
import { memoize } from "../../core/base/memo.js";
import { languageOf } from "../../core/base/paths.js";
import type { Edit } from "../../core/change/edits.js";
import type { Standing } from "../../core/change/model.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { MAINLINE_LOG } from "../../repo/git/revisions.js";
import { tryGit } from "../../repo/git/run.js";
import type { Diff } from "./code-view.js";
import { TestPassages } from "./test-passages.js";

/** The evidence that a project expects a test with new code. */

const COMMITS_COUNTED = 20;
const FEWEST_COMMITS = 5;
const COMMITS_READ = 200;

/** Of the last commits up to `commit` that changed production code, how many changed tests too. */
export function habitOf(root: string, commit: string | undefined): { tested: number; total: number } | undefined {
  const log =
    commit && tryGit(root, [...MAINLINE_LOG, `-${COMMITS_READ}`, "--name-only", "--format=%x00%H", commit, "--"]);
  const commits = (log ?? "")
    .split("\0")
    .map((record) => record.split("\n"))
    .filter((paths) => paths.some((path) => isOwnSource(path) && !isTestPath(path)))
    .slice(0, COMMITS_COUNTED);
  if (commits.length < FEWEST_COMMITS) return undefined;
  const others = commits.filter((paths) => !paths.some(isTestPath));
  // Rust keeps tests in the files of its production code.
  const inRust = others.filter((paths) => paths.some((path) => path.endsWith(".rs"))).map(([id]) => id as string);
  const search = [
    ...MAINLINE_LOG,
    "--no-walk",
    "--no-patch",
    "--format=%H",
    "-G#\\[.*test\\]|assert",
    ...inRust,
    "--",
    "*.rs",
  ];
  const inline = inRust.length > 0 ? (tryGit(root, search) ?? "") : "";
  return {
    tested: commits.length - others.filter(([id]) => !inline.includes(id as string)).length,
    total: commits.length,
  };
}

/** Whether any test uses the function that gained a branch, or the file that gained a function. A new file counts. */
export function standingIn({ before, after }: Diff): (edit: Edit) => Standing {
  const inLanguage = memoize((id) => ({
    passages: new TestPassages(after.snapshot, id as LanguageId),
    callers: after.callers(id as LanguageId, new Set()),
  }));
  return ({ unit, gains }) => {
    const { file } = unit.location;
    const { passages, callers } = inLanguage(languageOf(file) as string);
    const isReached = passages.reaching(unit, callers).length > 0;
    if (gains !== "function") return isReached ? "tested" : "untested";
    if (isReached) return "helper";
    const neighbours = before.shippedUnits(file).filter(({ kind }) => kind !== "alias");
    return !before.snapshot.has(file) || passages.namesAny(neighbours) ? "tested" : "untested";
  };
}
