/** How the user widened the sandbox. It comes from the command line, never from the project's own files. */
export interface IsolationOptions {
  /** False: run with no sandbox. */
  isolation?: boolean;
  allowNetwork?: boolean;
  allowSockets?: boolean;
  allowWrite?: string[];
  /** In bytes. Replaces the limit that is set from the run on unchanged code. */
  maxMemory?: number;
}

/** Makes paths into the user's tree lead to the copy. */
export interface Redirect {
  origin: string;
  /** Stands in for `origin`: links into the copy, and an empty folder for each of `kept`. */
  standIn: string;
  /** Folders in `origin` that the copy only links to. */
  kept: string[];
}

/** What one process and its children may do. All paths are real and absolute. */
export interface Policy {
  writable: string[];
  network: boolean;
  /** It may make Unix sockets although it has no network. */
  sockets?: boolean;
  /** Shared folders of the machine, such as /tmp, each with the private folder that replaces it. */
  replaced: Map<string, string>;
  /** What stays readable inside those. */
  revealed: string[];
  redirect?: Redirect;
}

export interface Invocation {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  /** What the program reads from its descriptor 3. */
  attachment?: Uint32Array;
}

/** An operating system's way to enforce a policy. */
export interface Mechanism {
  /** The shared folders that it can replace. */
  replaces: string[];
  /** The id that a confined process sees as its parent's. */
  parentId: number;
  confine(invocation: Invocation, policy: Policy): Invocation;
  /** A confined `sh` that reads its standard input and is the first process of its namespace, where there are those. */
  shell?(policy: Policy): Invocation;
  /** Whether this error output is the mechanism's own, so that the program never started. */
  failedToStart(stderr: string): boolean;
  /** What to do when it does not work on this machine. */
  advice: string;
}

/** Takes out the dynamic loader's variables, which are meant for the confined program and not for the mechanism. */
export function withoutLoaderVariables(env: Invocation["env"]): [Invocation["env"], [string, string][]] {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const isLoaders = ([name]: [string, string]): boolean => /^(DY)?LD_/.test(name);
  return [Object.fromEntries(entries.filter((entry) => !isLoaders(entry))), entries.filter(isLoaders)];
}
