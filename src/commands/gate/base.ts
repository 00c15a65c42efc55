import { UsageError } from "../../core/base/errors.js";
import { isOwnSource } from "../../core/base/file-kinds.js";
import { changeSince, type Change as Revisions } from "../../engine/change.js";
import type { Session } from "../../engine/session.js";
import { readTree } from "../../repo/git/objects.js";
import { defaultBranchInCi, isBranchJobFor } from "../../repo/git/push.js";
import { commitOf, mergeBase, mergeHead } from "../../repo/git/revisions.js";
import { tryGit } from "../../repo/git/run.js";
import { contentsOf, filesOf } from "../../repo/snapshot/blobs.js";
import { openSnapshot, withFiles } from "../../repo/snapshot/open.js";
import { changedPaths } from "../../repo/snapshot/revision.js";
import { type Base, baseOfPush } from "../shared/base.js";

/** A branch that CI names may have been fetched under either name. If under neither, the error says how to fetch it. */
function branchRef(root: string, branch: string): string {
  return [`origin/${branch}`, branch].find((ref) => commitOf(root, ref)) ?? `origin/${branch}`;
}

function defaultRef(root: string): string | undefined {
  const { env } = process;
  if (env.GITHUB_BASE_REF) return branchRef(root, env.GITHUB_BASE_REF);
  if (env.CI_MERGE_REQUEST_DIFF_BASE_SHA)
    return env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  const branch = env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || defaultBranchInCi();
  if (branch) return branchRef(root, branch);
  const remoteHead = tryGit(root, ["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
  const usual = ["origin/", ""].flatMap((remote) => ["main", "master", "trunk"].map((name) => remote + name));
  return [remoteHead, ...usual].find((ref) => ref && commitOf(root, ref));
}

/** What a merge of the default branch brings in is no part of the commit that is being made. */
function branchBeingMerged(root: string): string | undefined {
  const merged = mergeHead(root);
  const ref = merged && defaultRef(root);
  return ref && tryGit(root, ["merge-base", "--is-ancestor", merged, ref]) !== undefined ? ref : undefined;
}

function isInCi(): boolean {
  const { CI, GITHUB_ACTIONS, GITLAB_CI, JENKINS_URL, TF_BUILD, TEAMCITY_VERSION } = process.env;
  return [CI, GITHUB_ACTIONS, GITLAB_CI, JENKINS_URL, TF_BUILD, TEAMCITY_VERSION].some(
    (value) => value && !/^(0|false)$/i.test(value),
  );
}

/** The logs and reports that a job leaves behind are no edits. It does not stage them. */
function isEdited(session: Session, head: string): boolean {
  const { base, paths } = changeSince(session, head);
  const hasStaged = (): boolean => Boolean(tryGit(session.root, ["diff", "--cached", "--name-only"]));
  return paths.some((path) => base.has(path) || isOwnSource(path)) || hasStaged();
}

/** In CI, where the base turned out to be HEAD and no push says what came before. */
function baseBefore(root: string, head: string, ref: string): Base {
  if (!isBranchJobFor(head))
    throw new UsageError(
      `"${ref}" holds HEAD already, so there is no change to judge. Name the commit before the change with --base.`,
    );
  const isFirstCommit = !/^parent /m.test(tryGit(root, ["cat-file", "commit", head])?.split("\n\n")[0] ?? "");
  return isFirstCommit ? { ref: "the start" } : { ref: "HEAD~1", commit: mergeBase(root, "HEAD~1") };
}

export function findBase(session: Session, flags: { base?: string; staged?: boolean; message?: string }): Base {
  const { root } = session;
  if (flags.base === undefined && !commitOf(root, "HEAD")) return { ref: "the start" };
  const named = flags.base === "HEAD" ? (branchBeingMerged(root) ?? flags.base) : flags.base;
  const ref = named ?? defaultRef(root) ?? (flags.staged ? "HEAD" : undefined);
  if (ref === undefined) throw new UsageError("cannot tell which branch this change is for. Name it with --base.");
  const commit = mergeBase(root, ref);
  // A commit that is being made may be empty.
  if (!isInCi() || flags.message !== undefined || commit !== commitOf(root, "HEAD")) return { ref, commit };
  const pushed = baseOfPush(root, { ref, commit }, flags);
  return pushed ?? (isEdited(session, commit) ? { ref, commit } : baseBefore(root, commit, ref));
}

/**
 * The change, without the files that the base branch has in the very same form. A cherry-pick or a squashed merge
 * brings those in and leaves the merge base behind.
 */
export function changeFrom(session: Session, { ref, commit }: Base): Revisions {
  const { root, snapshot } = session;
  const change = changeSince(session, commit);
  const tip = commit && change.paths.length > 0 && ref !== "HEAD" && commitOf(root, ref);
  if (!tip || tip === commit) return change;
  const entries = readTree(root, tip);
  const theirs = contentsOf(root, [...filesOf(root, entries, change.paths)]);
  const shared = change.paths.filter((path) =>
    snapshot.has(path) ? theirs.has(path) && theirs.get(path) === snapshot.read(path) : !entries.has(path),
  );
  const gone = new Set(shared.filter((path) => !snapshot.has(path)));
  const kept = shared.filter((path) => !gone.has(path));
  const description = withFiles(
    change.base.description,
    kept.map((path) => [path, snapshot.read(path) as string]),
  );
  const base = openSnapshot({ ...description, paths: description.paths.filter((path) => !gone.has(path)) });
  return { commit, base, paths: changedPaths(base, snapshot) };
}
