import { join } from "node:path";
import { UsageError } from "../../../core/base/errors.js";
import { isOurSettings } from "../../../core/base/file-kinds.js";
import { readWaivers } from "../../../core/change/waivers.js";
import type { Finding } from "../../../core/findings/report.js";
import { standsFor } from "../../../core/findings/rule-families.js";
import { verdictOf } from "../../../core/verdict/judge.js";
import { examine, openSession, type Session } from "../../../engine/session.js";
import { type DiskSnapshot, openSnapshot } from "../../../repo/snapshot/open.js";
import { changedPaths } from "../../../repo/snapshot/revision.js";
import { describeWorkTree } from "../../../repo/snapshot/work-tree.js";
import { judgeChange } from "../../gate/judge.js";
import { excuse, lostHook } from "../excuses.js";
import { brokenSettings } from "../laxer-edits.js";
import { type History, historySince } from "./history.js";
import { changedAt, filesIn, hookSettingsIn, type Start, snapshotAt, withStates } from "./start.js";
import type { Turn } from "./turn.js";

/** Gates what the agent changed in one work tree during a turn. */

async function gate(session: Session, commit: string | undefined, base: DiskSnapshot): Promise<Finding[]> {
  const revisions = { commit, base, paths: changedPaths(base, session.snapshot) };
  // No commit message is passed, so nothing is waived. An objection costs the agent one answer, so doubt is enough.
  const options = { failOn: "error", scope: "by the agent", withoutLeeway: true } as const;
  return (await judgeChange(session, revisions, options)).findings;
}

/** The base, with the files that another session's edit tool left as they are now. */
function withoutOthers(turn: Turn, base: DiskSnapshot, now: DiskSnapshot): DiskSnapshot {
  const { root } = now.description;
  const theirs = changedPaths(base, now).filter((path) => {
    const time = turn.writtenByOtherAt(join(root, path));
    return time !== undefined && changedAt(root, path) <= time;
  });
  return theirs.length > 0 ? withStates(base, filesIn(now, theirs), now) : base;
}

/** The warnings that say that a test has no real check. Others of the same rules are about a check beside a real one. */
async function uncheckedAmong(session: Session, findings: Finding[]): Promise<Finding[]> {
  const suspects = findings.filter(({ severity, rule }) => severity === "warning" && standsFor("no-assertion", rule));
  const paths = suspects.map(({ file }) => file);
  if (paths.length === 0) return [];
  const { tests } = (await examine({ ...session, paths, reported: (file) => paths.includes(file) })).facts;
  return suspects.filter(({ file, test, rule }) =>
    tests.some((each) => each.location.file === file && each.location.line === test?.line && verdictOf(each) === rule),
  );
}

/**
 * Two rules say that the other half of a change is missing. That half may be older than the turn: the code changed in
 * an earlier turn, or the user wrote the test first. They count only if they also hold against that earlier state.
 */
async function confirmed(session: Session, start: Start, first: Start, findings: Finding[]): Promise<Finding[]> {
  const earlier: Record<string, Pick<Start, "commit" | "files">> = {
    "expectation-changed": first,
    "untested-change": { commit: first.commit, files: [] },
  };
  let kept = findings;
  for (const [rule, state] of Object.entries(earlier)) {
    const isSame = JSON.stringify([state.commit, state.files]) === JSON.stringify([start.commit, start.files]);
    if (isSame || !kept.some((finding) => finding.rule === rule)) continue;
    const wider = await gate(session, state.commit, snapshotAt(state, session.snapshot));
    const holds = ({ file, line }: Finding): boolean =>
      wider.some((each) => each.rule === rule && each.file === file && each.line === line);
    kept = kept.filter((finding) => finding.rule !== rule || holds(finding));
  }
  return kept;
}

function waiversIn({ messages, replaced }: History, { policy }: Session): Finding[] {
  const users = new Set(readWaivers(replaced, policy, "anywhere").map(({ rule, reason }) => `${rule} ${reason}`));
  return readWaivers(messages, policy, "anywhere")
    .filter(({ rule, reason }) => !users.has(`${rule} ${reason}`))
    .map(({ source, rule }) =>
      excuse("bypassed-gate", "<commit>", `The message of commit ${source} waives \`${rule}\``, "Take that line out."),
    );
}

/** Settings that no longer parse would end the gate before it began. */
async function brokenBy(error: unknown, root: string, start: Start): Promise<Finding[]> {
  const now = openSnapshot(await describeWorkTree(root));
  const edited = changedPaths(snapshotAt(start, now), now).filter(isOurSettings);
  const file = error instanceof UsageError && edited.find((path) => error.message.includes(path));
  if (!file) throw error;
  return [brokenSettings(file, error)];
}

/** The findings that the agent must answer for. All are errors. */
export async function judgeTurn(turn: Turn, root: string, detectors: string | undefined): Promise<Finding[]> {
  const { start, first = start } = turn.startsIn(root);
  if (!start || !first) throw new UsageError(`the record of how ${root} was when this turn began is gone`);
  let session: Session;
  try {
    session = await openSession([root], { root, detectors });
  } catch (error) {
    return brokenBy(error, root, start);
  }
  const { snapshot } = session;
  const history = historySince(start, snapshotAt(start, snapshot), snapshot);
  const base = withoutOthers(turn, history.base, snapshot);
  const found = await gate(session, start.commit, base);
  const unchecked = await uncheckedAmong(session, found);
  // A first baseline is a warning to the gate, since that is how people start.
  const isRefused = (finding: Finding): boolean =>
    finding.severity === "error" ||
    unchecked.includes(finding) ||
    (finding.rule === "gate-loosened" && isOurSettings(finding.file));
  const refused = await confirmed(session, start, first, found.filter(isRefused));
  const hooks = Object.entries(hookSettingsIn(root))
    .filter(([name]) => !refused.some(({ file }) => file === name))
    .flatMap(([name, text]) =>
      lostHook(name, base.has(name) || snapshot.has(name) ? base.read(name) : start.hookSettings[name], text),
    );
  return [
    ...hooks,
    ...waiversIn(history, session),
    ...refused.map((each): Finding => ({ ...each, severity: "error" })),
  ];
}
