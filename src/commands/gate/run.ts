import type { Message } from "../../core/change/waivers.js";
import { changeSince } from "../../engine/change.js";
import { openSession } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { requireWorkTree } from "../../repo/git/revisions.js";
import { readGivenFile } from "../../repo/snapshot/content.js";
import { deliver, type ReportFlags } from "../shared/deliver.js";
import { findBase, messagesSince } from "./base.js";
import { judgeChange } from "./judge.js";

interface GateFlags extends ReportFlags, IsolationOptions {
  base?: string;
  red?: boolean;
}

const MAX_MESSAGE_BYTES = 1 << 20;

function pendingMessage(file: string | undefined): Message[] {
  return file === undefined ? [] : [{ source: "this commit", text: readGivenFile(file, MAX_MESSAGE_BYTES) }];
}

export async function runGate(flags: GateFlags): Promise<void> {
  const opened = await openSession([], flags);
  requireWorkTree(opened.root, "crucible gate");
  // A change is judged whole, from whichever folder the command is given.
  const session = { ...opened, paths: [""] };
  const base = findBase(session, flags);
  const judgement = await judgeChange(session, changeSince(session, base.commit), {
    failOn: flags.failOn,
    scope: `since ${base.ref}`,
    messages: [...messagesSince(session.root, base), ...pendingMessage(flags.message)],
    red: flags.red ? flags : undefined,
  });
  const report = { ...judgement, base };
  await deliver(report, session, flags);
}
