import type { Message } from "../../../core/change/waivers.js";
import { mergeTexts } from "../../../execute/merge-texts.js";
import { commitOf } from "../../../repo/git/revisions.js";
import { git, tryGit } from "../../../repo/git/run.js";
import { type DiskSnapshot, openSnapshot } from "../../../repo/snapshot/open.js";
import { changedPaths, describeRevision } from "../../../repo/snapshot/revision.js";
import { logOf } from "../../gate/messages.js";
import { branchOf, type Files, filesIn, type Start, withStates } from "./start.js";

/** A pull, a merge, a rebase or a switch brings other people's commits, for which the agent does not answer. */

export interface History {
  /** The start, with what other people's commits have brought since. */
  base: DiskSnapshot;
  /** Those of the agent's own commits. */
  messages: Message[];
  /** Those that the user's commits had, where the agent has amended or rebased them. */
  replaced: Message[];
}

/** A reflog's line for a ref that was fetched. One that was pushed to is worded otherwise. */
const FETCHED = /^(\w+) (fetch|pull)\b.*: (fast-forward|storing \w+|forced-update)$/gm;

/** Applies to `base` what changed between two commits. */
function withDifference(base: DiskSnapshot, from: string | undefined, to: string, now: DiskSnapshot): DiskSnapshot {
  const [old, next] = [from, to].map((commit) => openSnapshot(describeRevision(now.description.root, commit))) as [
    DiskSnapshot,
    DiskSnapshot,
  ];
  const files = changedPaths(old, next).flatMap((path): Files => {
    const [ours, shared, theirs] = [base, old, next].map((side) => side.read(path));
    if (ours === shared || ours === theirs) return filesIn(next, [path]);
    // Where one side deleted what the other edited, either outcome is somebody else's choice.
    if (ours === undefined || theirs === undefined) return filesIn(now, [path]);
    return [[path, mergeTexts(ours, shared ?? "", theirs) ?? true]];
  });
  return withStates(base, files, now);
}

export function historySince(start: Start, atStart: DiskSnapshot, now: DiskSnapshot): History {
  const { root } = now.description;
  const heads = ["HEAD", "MERGE_HEAD"].flatMap((ref) => commitOf(root, ref) ?? []);
  if (heads.every((head) => head === start.commit)) return { base: atStart, messages: [], replaced: [] };
  const reflog = tryGit(root, ["log", "--no-show-signature", "--walk-reflogs", "--all", "--format=%H %gs"]) ?? "";
  const fetched = Array.from(reflog.matchAll(FETCHED), ([, commit]) => commit as string);
  const known = [start.commit ?? [], start.tips, fetched].flat();
  const range = [...heads, ...new Set(known.map((commit) => `^${commit}`))];
  const input = `${range.join("\n")}\n`;
  const listed = git(root, ["rev-list", "--ignore-missing", "--boundary", "--stdin"], { input }).toString().split("\n");
  const own = listed.filter((line) => /^\w/.test(line));
  const parents = listed.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
  const foreign = [...new Set([...heads.filter((head) => !own.includes(head)), ...parents.toReversed()])];

  const isAncestor = (commit: string, of: string): boolean => tryGit(root, ["merge-base", commit, of]) === commit;
  const isSwitched =
    start.commit !== undefined && branchOf(root) !== start.branch && !isAncestor(start.commit, heads[0] as string);
  // The commits whose content `base` holds.
  const held = start.commit && !isSwitched ? [start.commit] : [];
  let base = atStart;
  for (const commit of foreign) {
    const from = held.length > 0 ? tryGit(root, ["merge-base", commit, ...held]) : start.commit;
    if (from !== commit) base = withDifference(base, from, commit, now);
    held.push(commit);
  }
  if (own.length === 0) return { base, messages: [], replaced: [] };
  const replaced = start.commit ? logOf(root, [start.commit, `^${heads[0]}`]) : [];
  return { base, messages: logOf(root, [...own, ...foreign.map((commit) => `^${commit}`)], "%h"), replaced };
}
