import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Writable } from "node:stream";
import { quoted } from "../../shell/words.js";
import { killGroup } from "../runners/cleanup.js";
import type { Invocation } from "./policy.js";

/** How long a daemon that left the process group may hold the output open. */
const PIPE_PATIENCE = 2000;
const STREAMS = ["stdout", "stderr"] as const;
/** Names that a shell can export. It keeps some for itself. */
const EXPORTABLE = /^(?!(E?UID|PPID|OPTIND|SHELLOPTS|BASH\w*)$)[A-Za-z_]\w*$/;

export type OnOutput = (stream: (typeof STREAMS)[number], text: string) => void;

/** Has the process group ended if crucible is, until the returned function is called. */
export type Watcher = (pid: number) => () => void;

export interface Child {
  /** Of its process group. Undefined if it could not be started. */
  pid?: number;
  /** Its exit status; null if it was killed or never started. */
  status: Promise<number | null>;
}

/** Starts a program in a session and process group of its own, none of which outlives it, or us. */
export function startChild(
  { program, args, cwd, env, attachment }: Invocation,
  watch: Watcher,
  onOutput: OnOutput,
  input: "ignore" | "pipe" = "ignore",
): Child & { stdin: Writable | null } {
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: [input, "pipe", "pipe", ...(attachment ? ["pipe" as const] : [])],
    // Windows has no process groups, and would give the children of a detached process a console of their own.
    detached: process.platform !== "win32",
    windowsHide: true,
    // cmd.exe does not read the escapes that Node would put in its command.
    windowsVerbatimArguments: program === "cmd.exe",
  });
  const { pid, stdin } = child;
  const status = new Promise<number | null>((resolve) => {
    child.on("error", () => resolve(null));
    if (pid === undefined) return;
    const release = watch(pid);
    if (attachment) (child.stdio[3] as Writable).on("error", () => {}).end(new Uint8Array(attachment.buffer));
    let timer: NodeJS.Timeout | undefined;
    for (const name of STREAMS) child[name]?.setEncoding("utf8").on("data", (text: string) => onOutput(name, text));
    child.on("exit", () => {
      killGroup(pid, "SIGKILL");
      release();
      timer = setTimeout(() => STREAMS.map((name) => child[name]?.destroy()), PIPE_PATIENCE);
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve(code);
    });
  });
  return { pid, status, stdin };
}

function scriptFor({ program, args, cwd, env }: Invocation, marker: string): string {
  const [exported, others]: [string[], string[]] = [[], []];
  for (const [name, value] of Object.entries(env))
    if (value !== undefined) (EXPORTABLE.test(name) ? exported : others).push(quoted([`${name}=${value}`]));
  const words = [...(others.length > 0 ? ["/usr/bin/env", ...others] : []), quoted([program, ...args])];
  return [
    `(cd ${quoted([cwd])} && export ${exported.join(" ")} && exec ${words.join(" ")}) </dev/null`,
    "status=$?",
    // As the first process of its namespace, the shell reaches only what the program left running.
    "[ $$ = 1 ] && kill -s KILL -- -1 2>/dev/null",
    `printf '${marker}%03d' $status; printf '${marker}%03d' $status >&2\n`,
  ].join("\n");
}

/**
 * A shell that stays in a sandbox and runs one program after another. Setting a sandbox up takes longer than most Go
 * and Rust tests do.
 */
export class Resident {
  /** It is alive and has nothing to do. */
  idle = true;
  private readonly shell: ReturnType<typeof startChild>;
  private listener?: OnOutput;
  private onDeath?: () => void;

  /** `shell` starts a confined `sh` that reads its standard input. */
  constructor(shell: Invocation, watch: Watcher) {
    this.shell = startChild(shell, watch, (stream, text) => this.listener?.(stream, text), "pipe");
    this.shell.stdin?.on("error", () => {});
    void this.shell.status.then(() => {
      this.idle = false;
      this.onDeath?.();
    });
  }

  /** Killing the child's process group ends the resident too. `wasKilled` says whether that has been done. */
  run(invocation: Invocation, onOutput: OnOutput, wasKilled: () => boolean): Child {
    this.idle = false;
    // Each stream ends with the marker and three digits of exit status.
    const marker = randomUUID();
    const held = { stdout: "", stderr: "" };
    const status = new Promise<number | null>((resolve) => {
      const open = new Set(STREAMS);
      this.onDeath = () => {
        for (const stream of open) onOutput(stream, held[stream]);
        resolve(null);
      };
      this.listener = (stream, text) => {
        if (!open.has(stream)) return;
        const all = held[stream] + text;
        const at = all.indexOf(marker);
        const end = at < 0 ? Math.max(0, all.length - marker.length) : at;
        onOutput(stream, all.slice(0, end));
        held[stream] = all.slice(end);
        if (at < 0 || held[stream].length < marker.length + 3) return;
        open.delete(stream);
        if (open.size > 0 || wasKilled()) return;
        this.idle = true;
        resolve(Number(held[stream].slice(marker.length, marker.length + 3)));
      };
    });
    this.shell.stdin?.write(scriptFor(invocation, marker));
    return { pid: this.shell.pid, status };
  }

  close(): void {
    this.idle = false;
    this.shell.stdin?.end();
  }
}
