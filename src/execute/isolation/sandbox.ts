import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { agentPath } from "../runners/agent-path.js";
import { cleanUp } from "../runners/cleanup.js";
import { pathWithin } from "../runners/copy-tree.js";
import { refusalIn } from "./evidence.js";
import { furnishHome, homeVariables } from "./home.js";
import { findOnPath, isSocket } from "./host.js";
import { mechanismFor, noSandbox } from "./mechanism.js";
import { MemoryWatch } from "./memory.js";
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
  readonly memory: MemoryWatch;
  private readonly mechanism?: Mechanism;
  private readonly policy: Policy;
  private readonly home: string;
  private readonly temporary: string;
  private readonly programs = new Set<string>();

  /** `base` is an empty folder. Throws a `UsageError` if this machine cannot confine a process. */
  constructor(
    private readonly base: string,
    private readonly options: IsolationOptions,
  ) {
    this.work = join(base, "w");
    this.home = join(this.work, "home");
    this.temporary = join(this.work, "tmp");
    this.memory = new MemoryWatch(options.maxMemory);
    this.mechanism = options.isolation === false ? undefined : mechanismFor(process.platform);
    const shared = this.mechanism?.replaces ?? [];
    this.policy = {
      writable: [this.work, ...(options.allowWrite ?? []).map(allowedPath)],
      network: options.allowNetwork ?? false,
      replaced: new Map(shared.map((folder, index) => [folder, join(base, `shared-${index}`)])),
      revealed: [],
    };
    this.reset();
    this.check();
    for (const path of [process.execPath, agentPath("")]) this.reveal(path);
    const variables = Object.values({ ...process.env, ...this.variables(), OLDPWD: "" });
    this.revealNamedIn(`${variables.join("\n")}\n${process.env.HOME}`);
  }

  /** The id that a process which we start sees as its parent's. */
  get parentId(): number {
    return this.mechanism?.parentId ?? process.pid;
  }

  /** Keeps a path readable although it lies in a shared folder, such as /tmp, that the sandbox replaces. */
  reveal(path: string): void {
    if (!existsSync(path) || isSocket(path) || pathWithin(this.base, path) !== undefined) return;
    const { replaced, revealed } = this.policy;
    for (const each of [resolve(path), realpathSync.native(path)]) {
      for (const folder of replaced.keys()) {
        // All of its top folder, since a tool needs the files around it.
        const [top] = pathWithin(folder, each)?.split("/") ?? [];
        if (top && !revealed.includes(join(folder, top))) revealed.push(join(folder, top));
      }
    }
  }

  revealNamedIn(text: string): void {
    for (const path of new Set(text.match(ABSOLUTE_PATH))) this.reveal(path);
  }

  /** Empties the private home and temporary folders. */
  reset(): void {
    for (const folder of [this.home, this.temporary, ...this.policy.replaced.values()]) {
      cleanUp(folder, []);
      mkdirSync(folder, { recursive: true });
    }
    const allowed = (this.options.allowWrite ?? []).map((path) => resolve(path));
    for (const link of this.mechanism ? furnishHome(this.home, allowed) : []) this.reveal(realpathSync(link));
  }

  /** How to start a program so that it is confined. `env` is added to ours. */
  confine(invocation: Invocation, { caches, redirect }: Needs = {}): Invocation {
    // An earlier test may have removed them.
    for (const folder of [this.home, this.temporary]) mkdirSync(folder, { recursive: true });
    const { program, cwd } = invocation;
    const env = { ...process.env, PWD: cwd, INIT_CWD: cwd, ...this.variables(!caches), ...invocation.env };
    if (!this.mechanism) return { ...invocation, env };
    if (!this.programs.has(program)) this.reveal(findOnPath(program) ?? "");
    this.programs.add(program);
    const policy = caches
      ? { ...this.policy, network: true, writable: [...this.policy.writable, ...caches] }
      : { ...this.policy, redirect };
    return this.mechanism.confine({ ...invocation, env }, policy);
  }

  failedToStart(stderr: string): boolean {
    return this.mechanism?.failedToStart(stderr) ?? false;
  }

  /** Adds to a failure's `detail` that the sandbox caused it, if its whole `output` shows so. */
  explain(detail = "it failed", output = ""): { detail: string; blocked?: boolean } {
    const refusal = this.mechanism && refusalIn(`${detail}\n${output}`, this.policy, this.home);
    return refusal ? { detail: `${detail} (${refusal})`, blocked: true } : { detail };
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
    const { program, args, ...rest } = this.confine({ program: "/bin/sh", args: ["-c", ":"], cwd: this.work, env: {} });
    const { status, stderr, error } = spawnSync(program, args, { ...rest, encoding: "utf8" });
    if (status === 0) return;
    throw noSandbox(`${program} does not work here (${error?.message ?? stderr.trim()}).\n${this.mechanism.advice}`);
  }
}
