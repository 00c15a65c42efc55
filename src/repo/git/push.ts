import { existsSync } from "node:fs";
import { UsageError } from "../../core/base/errors.js";
import { stringsOf, valueAt } from "../formats/document.js";
import { readGivenFile } from "../snapshot/content.js";
import { commitOf } from "./revisions.js";

/** What GitHub Actions and GitLab CI say about the run that we are part of. */

/** GitHub caps a payload at 25 MB. */
const MAX_EVENT_BYTES = 32 * 1024 * 1024;

function inGithubEvent(...keys: string[]): unknown {
  const { GITHUB_EVENT_PATH: path } = process.env;
  if (!path) return undefined;
  try {
    return valueAt(JSON.parse(readGivenFile(path, MAX_EVENT_BYTES)), ...keys);
  } catch (error) {
    throw new UsageError(`GITHUB_EVENT_PATH: ${(error as Error).message}. Name the commit to compare with.`);
  }
}

function fromGithubEvent(...keys: string[]): string | undefined {
  const value = inGithubEvent(...keys);
  return typeof value === "string" ? value : undefined;
}

/** The labels that the pull request or merge request had when the run started. */
export function labelsInCi(): string[] {
  const { CI_MERGE_REQUEST_LABELS = "", GITHUB_EVENT_PATH = "", GITHUB_BASE_REF } = process.env;
  const onGithub = GITHUB_BASE_REF && existsSync(GITHUB_EVENT_PATH) ? inGithubEvent("pull_request", "labels") : [];
  return [
    ...[onGithub].flat().flatMap((label) => stringsOf(valueAt(label, "name"))),
    ...CI_MERGE_REQUEST_LABELS.split(",").filter(Boolean),
  ];
}

export function defaultBranchInCi(): string | undefined {
  const { CI_DEFAULT_BRANCH, GITHUB_EVENT_PATH = "" } = process.env;
  // A container may be given the variables and not the file. Git can tell the default branch too.
  return (
    CI_DEFAULT_BRANCH || (existsSync(GITHUB_EVENT_PATH) ? fromGithubEvent("repository", "default_branch") : undefined)
  );
}

/** Whether one of the two services started this job for the commit `head`, and not for a pull request. */
export function isBranchJobFor(head: string): boolean {
  const { env } = process;
  const isRequest =
    env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_DIFF_BASE_SHA || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  const isKnown = env.GITHUB_EVENT_NAME || env.GITLAB_CI;
  return Boolean(isKnown) && !isRequest && (env.GITHUB_SHA || env.CI_COMMIT_SHA || head) === head;
}

/** Where the branch stood before `head` was pushed. After a force push, that is no ancestor of `head`. */
export function commitBeforePush(root: string, head: string): string | undefined {
  if (!isBranchJobFor(head)) return undefined;
  const { GITHUB_EVENT_NAME: event, CI_COMMIT_BEFORE_SHA: onGitlab } = process.env;
  const before = event === "push" ? fromGithubEvent("before") : onGitlab;
  // All zeros stand for a new branch or tag and, on GitLab, for a pipeline that no push started.
  if (!before || /^0+$/.test(before) || before === head) return undefined;
  const commit = commitOf(root, before);
  if (commit) return commit;
  throw new UsageError(
    [
      `this clone lacks ${before}, the commit before the push. It is shallow, or the push was forced. Fetch it with`,
      `  git fetch origin ${before}`,
      "For a shallow clone, also set `fetch-depth: 0` on GitHub's actions/checkout, or `GIT_DEPTH: 0` in GitLab CI.",
    ].join("\n"),
  );
}
