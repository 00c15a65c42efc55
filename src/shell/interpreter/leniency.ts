import type { Leniency } from "../../core/model/ci.js";
import { type Loss, lose, type Status } from "../status.js";
import { brief } from "../survey.js";
import type { Shell } from "./state.js";

type Span = { pos: number; end: number };

/** The ways in which a shell drops a status, each with what to say about the code that does it. */
const WAYS = {
  or: (code: string) => ({
    kind: "handler",
    how: `\`|| ${code}\` discards its status`,
    fix: "Remove the `||` part, or end it with `exit 1`.",
  }),
  condition: () => ({
    kind: "handler",
    how: "it is only the condition of a branch, and no branch fails",
    fix: "Run it as a plain command, or `exit 1` in the branch that handles the failure.",
  }),
  pipe: (code: string) => ({
    kind: "pipe",
    how: `it is piped into \`${code}\` in a shell without \`pipefail\``,
    fix: "Run the pipe in bash after `set -o pipefail`, or write the output to a file instead.",
  }),
  sequence: (code: string) => ({
    kind: "sequence",
    how: `the shell goes on to \`${code}\`, whose status replaces it`,
    fix: "Add `|| exit 1` to the test command, or save its status and exit with that.",
  }),
  loop: () => ({
    kind: "sequence",
    how: "only the last turn of its loop decides the status",
    fix: "Add `|| exit 1` to the test command.",
  }),
  background: () => ({
    kind: "background",
    how: "it runs in the background, and nothing waits for its status",
    fix: "Run it in the foreground, or `wait` for its process id.",
  }),
  substitution: (code: string) => ({
    kind: "substitution",
    how: `it runs inside \`${code}\`, which has a status of its own`,
    fix: "Assign the output to a variable in a command of its own.",
  }),
} satisfies Record<string, (code: string) => Omit<Leniency, "location">>;

/** Code that keeps a record of which way it went. */
const REMEMBERS = /\w\+?=|\+\+|\b(break|continue|exit|return|touch|let)\b|>>? *[^&\s]/;

export function textOf(shell: Shell, { pos, end }: Span): string {
  return shell.script.text.slice(pos, end);
}

/** The status of `whole` is dropped, and `culprit` is the code that takes its place. */
export function drop(shell: Shell, status: Status, way: keyof typeof WAYS, whole: Span, culprit = whole): Loss {
  if (status.length === 0) return { runs: status, traces: [], state: "unseen" };
  const code = textOf(shell, culprit);
  const location = shell.script.at(way === "or" || way === "pipe" ? culprit.pos : whole.pos);
  const names = /GITHUB_(ENV|OUTPUT)|BASH_ENV/.test(code) ? (code.match(/[\w-]+(?==)/g) ?? []) : [];
  const leniency = { ...WAYS[way](brief(code.replace(/\\\n/g, "").replace(/\n.*/s, " …"))), location } as Leniency;
  return lose(shell.context.job, status, leniency, `${textOf(shell, whole)}\n${code}`, names);
}

/** Runs the code that answers a dropped failure. If that code fails on purpose, the failure counts again. */
export function handling(loss: Loss, code: string, handler: () => Status): Status {
  loss.state = "handling";
  const status = handler();
  loss.state = REMEMBERS.test(code) ? "seen" : "unseen";
  return status;
}
