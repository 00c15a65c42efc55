import { relative } from "node:path";
import { counted } from "../../../core/coverage/wording.js";
import type { Finding } from "../../../core/findings/report.js";
import type { Payload } from "../agents/payload.js";
import { answerTo, noticeOf, type Reply } from "../answer.js";
import { workTreeOf } from "../places.js";
import { judgeTurn } from "./judge-turn.js";
import { unseenChanges } from "./start.js";
import type { Turn } from "./turn.js";

const OBJECTION =
  "your work is not finished. Fix what is listed below. If the user asked for one of these changes, or you did not make it, leave it and say so in your answer.";
const NO_START =
  "crucible: the agent's changes were not checked, because the start of this session was not recorded. `crucible init` registers the hooks that record it.";
const NO_GIT = "crucible: the agent's changes were not checked as a whole, because that needs a git work tree.";

function noticeOfUnseen(turn: Turn): Reply | undefined {
  const { length } = turn.roots.flatMap((root) => {
    const { start } = turn.startsIn(root);
    return start ? unseenChanges(root, start) : [];
  });
  const text = `crucible: the changes to ${counted(length, "file")} were not checked, because too much was uncommitted when the turn began. Commit or ignore large files.`;
  return length > 0 ? { kind: "tell", text } : undefined;
}

/** Sends the agent back once in a turn. After that, the user is told what is left. */
export async function replyToStop(
  turn: Turn,
  { cwd, fields }: Payload,
  detectors: string | undefined,
  complain: (error: unknown) => void,
): Promise<Reply | undefined> {
  // Cursor also reports a turn that the user broke off.
  if (fields.status === "aborted" || fields.status === "error") return undefined;
  if (turn.roots.length === 0) return { kind: "tell", text: workTreeOf(cwd) ? NO_START : NO_GIT };
  const findings: Finding[] = [];
  for (const root of turn.roots) {
    const prefix = root === workTreeOf(cwd) ? "" : `${relative(cwd, root)}/`;
    const found = await judgeTurn(turn, root, detectors).catch((error) => {
      complain(error);
      // A broken detector must not switch the built-in rules off.
      return detectors === undefined ? [] : judgeTurn(turn, root, undefined).catch(() => []);
    });
    findings.push(...found.map((each) => (each.file.startsWith("<") ? each : { ...each, file: prefix + each.file })));
  }
  const { phase, raised } = turn.progress;
  const isRetry = fields.stop_hook_active === true || phase === "objected" || phase === "answering";
  turn.rest();
  turn.update({ raised: [...new Set([...raised, ...findings.map(({ fingerprint }) => fingerprint)])] });
  if (!isRetry && findings.some(({ fingerprint }) => !raised.includes(fingerprint))) {
    turn.update({ phase: "objected" });
    return { kind: "sendBack", text: answerTo(findings, OBJECTION) };
  }
  // An agent that reads two settings files asks twice about one stop.
  if (phase !== "objected" || fields.stop_hook_active !== false) turn.update({ phase: "ended" });
  if (findings.length === 0) return noticeOfUnseen(turn);
  return {
    kind: "tell",
    text: noticeOf(findings, "the agent has finished, and its changes still have these problems."),
  };
}
