import { UsageError } from "../../core/base/errors.js";
import { git, records, tryGit } from "./run.js";

const workTrees = new Set<string>();

/** The top of the work tree around a folder, as git spells it. Undefined outside one. */
export function topOf(folder: string): string | undefined {
  const top = tryGit(folder, ["rev-parse", "--show-toplevel"]);
  if (top) workTrees.add(folder).add(top);
  return top;
}

export function requireWorkTree(root: string, option: string): void {
  if (workTrees.has(root)) return;
  try {
    git(root, ["rev-parse", "--show-toplevel"]);
    workTrees.add(root);
  } catch (error) {
    throw new UsageError(`${option} needs a git work tree. ${(error as Error).message}`);
  }
}

/** The commit's full id; undefined if there is none, as for HEAD before the first commit. */
export function commitOf(root: string, ref: string): string | undefined {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

function howToFetch(root: string, ref: string): string | undefined {
  if (tryGit(root, ["rev-parse", "--is-shallow-repository"]) !== "true") return undefined;
  const branch = /^origin\/([\w./-]+)$/.exec(ref)?.[1];
  const refspec = branch ? ` origin ${branch}:refs/remotes/origin/${branch}` : "";
  return [
    "This is a shallow clone. Fetch the history with",
    `  git fetch --unshallow${refspec || ' origin "+refs/heads/*:refs/remotes/origin/*"'}`,
    "or set `fetch-depth: 0` on GitHub's actions/checkout, or `GIT_DEPTH: 0` in GitLab CI.",
  ].join("\n");
}

/** The commit that a merge in progress brings in. */
export function mergeHead(root: string): string | undefined {
  return commitOf(root, "MERGE_HEAD");
}

/** The commit at which HEAD left `ref`. During a merge, the one at which the merged result will have left it. */
export function mergeBase(root: string, ref: string): string {
  const commit = commitOf(root, ref);
  if (commit && ref === "HEAD") return commit;
  const base = commit && tryGit(root, ["merge-base", commit, "HEAD", mergeHead(root) ?? "HEAD"]);
  if (base) return base;
  const problem = commit ? `HEAD shares no history with "${ref}".` : `git knows no revision "${ref}".`;
  const remote = !commit && commitOf(root, `origin/${ref}`) && `Did you mean "origin/${ref}"?`;
  const advice = remote || howToFetch(root, ref) || (commit ? "" : "Check the name, or run `git fetch`.");
  throw new UsageError(`${problem} ${advice}`.trim());
}

/** Old path to new path, for the files that git finds renamed between a commit and the index. */
export function renamesSince(root: string, commit: string): Map<string, string> {
  const options = ["--cached", "--relative", "-M", "--diff-filter=R", "--name-status", "-z"];
  const fields = records(git(root, ["diff-index", ...options, commit, "--"]));
  const renames = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) renames.set(fields[at + 1] as string, fields[at + 2] as string);
  return renames;
}

/** `git log` along first parents, where a merge counts as one change, whatever the user has configured. */
export const MAINLINE_LOG = [
  "log",
  "--no-show-signature",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--first-parent",
  "-m",
];
