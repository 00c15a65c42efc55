import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { pathInside } from "../../repo/target.js";
import { agentPath } from "../runners/agent-path.js";
import { cleanUp } from "../runners/cleanup.js";
import { type Child, type OnOutput, Resident, startChild, type Watcher } from "./child.js";
import { refusalIn } from "./evidence.js";
import { furnishHome, homeVariables } from "./home.js";
import { findOnPath, isSocket } from "./host.js";
import { Limits } from "./limits.js";
import { mechanismFor, noSandbox } from "./mechanism.js";
import type { Invocation, IsolationOptions, Mechanism, Policy, Redirect } from "./policy.js";

const ABSOLUTE_PATH = /(?<![\w.])\/[^\s'":;,=]+/g;

/** What a process needs beyond the usual policy. */
export interface Needs {
  /**
   * For a toolchain's step that runs none of the project's code: the user's caches, which it may fill. It also has the
   * network and reads the real home folder, as it does in an ordinary test run.
   */
  caches?: string[];
  redirect?: Redirect;
}

function allowedPath(path: string): string {
  if (!existsSync(path))
    throw new UsageError(`--allow-write ${path}: there is no such file or folder. Create it first.`);
  return realpathSync(path);
}

/** Confines the processes that run in one copy of a project. */
export class Sandbox {
  /** Holds everything that those processes may write to. */
  readonly work: string;
  readonly limits: Limits;
  /** Variables that every test process gets, whatever its command says. */
  overrides: Record<string, string> = {};
  private readonly mechanism?: Mechanism;
  private readonly policy: Policy;
  private readonly home: string;
  private readonly temporary: string;
  /** Reading `process.env` is slow, and thousands of processes may be started. */
  private readonly inherited = { ...process.env };
  private readonly programs = new Set<string>();
  private readonly residents: Resident[] = [];
  /** How those were started. */
  private residence = "";

  /** `base` is an empty folder. Throws a `UsageError` if this machine cannot confine a process. */
  constructor(
    private readonly base: string,
    private readonly options: IsolationOptions,
    private readonly watch: Watcher,
  ) {
    this.work = join(base, "w");
    this.home = join(this.work, "home");
    this.temporary = join(this.work, "tmp");
    this.limits = new Limits(base, options.maxMemory);
    this.mechanism = options.isolation === false ? undefined : mechanismFor(process.platform);
    const shared = this.mechanism?.replaces ?? [];
    this.policy = {
      writable: [this.work, ...(options.allowWrite ?? []).map(allowedPath)],
      network: options.allowNetwork ?? false,
      sockets: options.allowSockets,
      replaced: new Map(shared.map((folder, index) => [folder, join(base, `shared-${index}`)])),
      revealed: [],
    };
    this.reset();
    this.check();
    for (const path of [process.execPath, agentPath("")]) this.reveal(path);
    const variables = Object.values({ ...this.inherited, ...this.variables(), OLDPWD: "" });
    this.revealNamedIn(`${variables.join("\n")}\n${process.env.HOME}`);
  }

  /** The id that a process which we start sees as its parent's. */
  get parentId(): number {
    return this.mechanism?.parentId ?? process.pid;
  }

  /** The folders that hold what `--allow-write` names. */
  get allowedFolders(): string[] {
    return this.policy.writable.slice(1).map((path) => (statSync(path).isDirectory() ? path : dirname(path)));
  }

  /** Keeps a path readable although it lies in a shared folder, such as /tmp, that the sandbox replaces. */
  reveal(path: string): void {
    if (!existsSync(path) || isSocket(path) || pathInside(this.base, path) !== undefined) return;
    const { replaced, revealed } = this.policy;
    for (const each of [resolve(path), realpathSync.native(path)]) {
      for (const folder of replaced.keys()) {
        // All of its top folder, since a tool needs the files around it.
        const [top] = pathInside(folder, each)?.split("/") ?? [];
        if (top && !revealed.includes(join(folder, top))) revealed.push(join(folder, top));
      }
    }
  }

  revealNamedIn(text: string): void {
    for (const path of new Set(text.match(ABSOLUTE_PATH))) this.reveal(path);
  }

  /** Empties the private home and temporary folders. */
  reset(): void {
    this.dismissResidents();
    for (const folder of [this.home, this.temporary, ...this.policy.replaced.values()]) {
      cleanUp(folder, []);
      mkdirSync(folder, { recursive: true });
    }
    const allowed = (this.options.allowWrite ?? []).map((path) => resolve(path));
    for (const link of this.mechanism ? furnishHome(this.home, allowed) : []) this.reveal(realpathSync(link));
  }

  /** The only way to start a process in the copy. Its `env` is added to ours. `wasKilled`: by the caller. */
  start(command: Invocation & Needs, onOutput: OnOutput, wasKilled: () => boolean): Child {
    // An earlier test may have removed them.
    for (const folder of [this.home, this.temporary]) mkdirSync(folder, { recursive: true });
    const { program, args, cwd, caches, redirect } = command;
    const env = {
      ...this.inherited,
      PWD: cwd,
      INIT_CWD: cwd,
      ...this.variables(!caches),
      ...command.env,
      ...this.overrides,
    };
    const invocation = { program, args, cwd, env };
    if (!this.mechanism) return startChild(invocation, this.watch, onOutput);
    // `env`, which a resident may start it with, would take a path with "=" for a variable.
    const isTestBinary = program.startsWith(this.work + sep) && !program.includes("=") && !caches && !redirect;
    const resident = isTestBinary && [program, cwd].every(existsSync) && this.idleResident(this.mechanism);
    if (resident) return resident.run(invocation, onOutput, wasKilled);
    if (!this.programs.has(program)) this.reveal(findOnPath(program) ?? "");
    this.programs.add(program);
    const policy = caches
      ? { ...this.policy, network: true, writable: [...this.policy.writable, ...caches] }
      : { ...this.policy, redirect };
    return startChild(this.mechanism.confine(invocation, policy), this.watch, onOutput);
  }

  close(): void {
    this.dismissResidents();
    this.limits.close();
  }

  failedToStart(stderr: string): boolean {
    return this.mechanism?.failedToStart(stderr) ?? false;
  }

  /** Adds to a failure's `detail` that the sandbox caused it, if its whole `output` shows so. */
  explain(detail = "it failed", output = ""): { detail: string; blocked?: boolean } {
    const refusal = this.mechanism && refusalIn(`${detail}\n${output}`, this.policy, this.home);
    return refusal ? { detail: `${detail} (${refusal})`, blocked: true } : { detail };
  }

  private idleResident(mechanism: Mechanism): Resident | undefined {
    const shell = mechanism.shell?.(this.policy);
    if (!shell) return undefined;
    // A newly revealed folder or a socket to cover needs a new sandbox.
    if (String(shell.args) !== this.residence) this.dismissResidents();
    this.residence = String(shell.args);
    const idle = this.residents.find((resident) => resident.idle);
    if (!idle) this.residents.push(new Resident(shell, this.watch));
    return idle ?? this.residents.at(-1);
  }

  /** One that is busy finishes its program first. */
  private dismissResidents(): void {
    for (const resident of this.residents.splice(0)) resident.close();
  }

  private variables(privateHome = true): Invocation["env"] {
    return {
      ...(this.mechanism && privateHome ? homeVariables(this.home) : {}),
      TMPDIR: this.temporary,
      TEMP: this.temporary,
      TMP: this.temporary,
      // In a git hook these name the user's repository, which a test that runs git would then use.
      GIT_DIR: undefined,
      GIT_WORK_TREE: undefined,
      GIT_INDEX_FILE: undefined,
    };
  }

  private check(): void {
    if (!this.mechanism) return;
    const probe = { program: "/bin/sh", args: ["-c", ":"], cwd: this.work, env: {} };
    const { program, args, attachment, ...rest } = this.mechanism.confine(probe, this.policy);
    // A call that waits can fill only the standard input, so that stands in for the attachment's descriptor.
    const words = attachment ? args.with(args.indexOf("3"), "0") : args;
    const { status, stderr, error } = spawnSync(program, words, { ...rest, input: attachment, encoding: "utf8" });
    if (status === 0) return;
    throw noSandbox(`${program} does not work here (${stderr?.trim() || error?.message}).\n${this.mechanism.advice}`);
  }
}
