import { openSession } from "../../engine/session.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { requireWorkTree } from "../../repo/git/revisions.js";
import { deliver, type ReportFlags } from "../shared/deliver.js";
import { changeFrom, findBase } from "./base.js";
import { judgeChange } from "./judge.js";
import { messagesOf } from "./messages.js";

interface GateFlags extends ReportFlags, IsolationOptions {
  base?: string;
  red?: boolean;
}

export async function runGate(flags: GateFlags): Promise<void> {
  const opened = await openSession([], flags);
  requireWorkTree(opened.root, "crucible gate");
  // A change is judged whole, from whichever folder the command is given.
  const session = { ...opened, paths: [""] };
  const base = findBase(session, flags);
  const judgement = await judgeChange(session, changeFrom(session, base), {
    failOn: flags.failOn,
    scope: `since ${base.ref}`,
    messages: messagesOf(session.root, base, flags.message),
    red: flags.red ? flags : undefined,
  });
  const report = { ...judgement, base };
  await deliver(report, session, flags);
}
