import { isProse } from "../../core/base/file-kinds.js";
import { isTestData } from "../../core/change/goldens.js";
import { undoes } from "../../core/change/reverts.js";
import { MAINLINE_LOG } from "../../repo/git/revisions.js";
import { tryGit } from "../../repo/git/run.js";
import { contentsOf } from "../../repo/snapshot/blobs.js";
import type { Diff } from "./code-view.js";
import { influenceOf } from "./influence.js";

const COMMITS_READ = 100;
const ENTRY = /:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0/g;

const counts = (path: string): boolean => !isProse(path) || isTestData(path);

/**
 * The recent commit of the base that the change takes back in full, with nothing added. It must have changed what the
 * code does: to take back only a test is to remove it.
 */
export function revertedBy(root: string, commit: string | undefined, diff: Diff): string | undefined {
  const { before, after } = diff;
  const paths = new Set(diff.paths.filter(counts));
  const options = [`-${COMMITS_READ}`, "--raw", "--no-abbrev", "-z", "--format=%x01%H"];
  const log = (commit && tryGit(root, [...MAINLINE_LOG, ...options, commit, "--"])) ?? "";
  const found = log.split("\x01").find((record) => {
    const entries = [...record.matchAll(ENTRY)].filter(([, , , path]) => counts(String(path)));
    if (entries.length === 0 || entries.length !== paths.size || entries.some(([, , , path]) => !paths.has(`${path}`)))
      return false;
    const [old, next] = [1, 2].map((side) =>
      contentsOf(
        root,
        entries.map((entry) => [String(entry[3]), String(entry[side])]),
      ),
    );
    return [...paths].every((path) =>
      undoes(
        [before.snapshot.read(path) ?? "", after.snapshot.read(path) ?? ""],
        [String(old?.get(path) ?? ""), String(next?.get(path) ?? "")],
      ),
    );
  });
  return found && influenceOf(diff, { tests: [], lines: () => [] }).isBehaviourAffected()
    ? found.slice(0, 9)
    : undefined;
}
