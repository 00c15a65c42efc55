import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Message } from "../../core/change/waivers.js";
import { labelsInCi } from "../../repo/git/push.js";
import { commitOf, mergeHead } from "../../repo/git/revisions.js";
import { git, records, tryGit } from "../../repo/git/run.js";
import { readGivenFile } from "../../repo/snapshot/content.js";
import type { Base } from "../shared/base.js";

/** The texts in which a waiver may stand. */

const MAX_MESSAGE_BYTES = 1 << 20;

/** Oldest first. `source` is a format of `git log` for where each is from. */
export function logOf(root: string, revisions: string[], source = "%h by %an"): Message[] {
  const args = ["log", "--no-show-signature", "--reverse", "-z", `--format=${source}%n%B`, "--stdin"];
  return records(git(root, args, { input: `${revisions.join("\n")}\n` })).map((record) => {
    const end = record.indexOf("\n");
    return { source: record.slice(0, end), text: record.slice(end + 1) };
  });
}

/** Where the branch stood before the rebase that is in progress. */
function rebasedHead(root: string): string | undefined {
  const paths = tryGit(root, ["rev-parse", "--git-path", "rebase-merge", "--git-path", "rebase-apply"]) ?? "";
  const file = paths
    .split("\n")
    .map((folder) => resolve(root, folder, "orig-head"))
    .find(existsSync);
  return file && commitOf(root, readFileSync(file, "utf8").trim());
}

/** With those that a merge, rebase or cherry-pick in progress has yet to add. */
function ofCommits(root: string, commit: string): Message[] {
  const picked = commitOf(root, "CHERRY_PICK_HEAD");
  const done = logOf(root, [`^${commit}`, "HEAD", mergeHead(root) ?? "HEAD"]);
  const rebased = rebasedHead(root);
  const coming = [
    ...(rebased ? logOf(root, [`^${commit}`, rebased]) : []),
    ...(picked && !rebased ? logOf(root, [`${picked}^!`]) : []),
  ];
  const known = new Set(done.map(({ text }) => text));
  return [...done, ...coming.filter(({ text }) => !known.has(text))];
}

/** The commits of the change, oldest first, then the message in `pending`, then the pull request's labels. */
export function messagesOf(root: string, { commit }: Base, pending: string | undefined): Message[] {
  return [
    ...(commit ? ofCommits(root, commit) : []),
    ...(pending === undefined ? [] : [{ source: "this commit", text: readGivenFile(pending, MAX_MESSAGE_BYTES) }]),
    ...labelsInCi().map((text) => ({ source: "a label of the pull request", text, isLabel: true })),
  ];
}
