import { UsageError } from "../../core/base/errors.js";
import type { Message } from "../../core/change/waivers.js";
import { commitOf, mergeBase } from "../../repo/git/revisions.js";
import { git, records, tryGit } from "../../repo/git/run.js";

/** The revision that a change is measured from. */
export interface Base {
  ref: string;
  /** Undefined before the first commit. */
  commit?: string;
}

/** A branch that CI names may have been fetched under either name. If under neither, the error says how to fetch it. */
function branchRef(root: string, branch: string): string {
  return [`origin/${branch}`, branch].find((ref) => commitOf(root, ref)) ?? `origin/${branch}`;
}

function defaultRef(root: string): string | undefined {
  const { env } = process;
  if (env.GITHUB_BASE_REF) return branchRef(root, env.GITHUB_BASE_REF);
  if (env.CI_MERGE_REQUEST_DIFF_BASE_SHA)
    return env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  const branch = env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || env.CI_DEFAULT_BRANCH;
  if (branch) return branchRef(root, branch);
  const remoteHead = tryGit(root, ["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
  const usual = ["origin/", ""].flatMap((remote) => ["main", "master", "trunk"].map((name) => remote + name));
  return [remoteHead, ...usual].find((ref) => ref && commitOf(root, ref));
}

export function findBase(root: string, flags: { base?: string; staged?: boolean }): Base {
  if (flags.base === undefined && !commitOf(root, "HEAD")) return { ref: "the start" };
  const ref = flags.base ?? defaultRef(root) ?? (flags.staged ? "HEAD" : undefined);
  if (ref === undefined) throw new UsageError("cannot tell which branch this change is for. Name it with --base.");
  return { ref, commit: mergeBase(root, ref) };
}

/** The messages of the commits that make up the change, oldest first. */
export function messagesSince(root: string, { commit }: Base): Message[] {
  if (!commit) return [];
  const log = git(root, [
    "log",
    "--no-show-signature",
    "--reverse",
    "-z",
    "--format=%h by %an%n%B",
    `${commit}..HEAD`,
    "--",
  ]);
  return records(log).map((record) => {
    const end = record.indexOf("\n");
    return { source: record.slice(0, end), text: record.slice(end + 1) };
  });
}
