import { memoize } from "../core/base/memo.js";
import { ancestorsOf, baseName, joinPath } from "../core/base/paths.js";
import { isResolved } from "../core/ci/words.js";
import {
  type BlindSpot,
  type Environment,
  type Evidence,
  type ScriptCommand,
  type TestRun,
  UNRESOLVED,
} from "../core/model/ci.js";
import type { LanguageId, Location, Snapshot, Unknown } from "../core/model/snapshot.js";
import { documentOf } from "../repo/config-files.js";
import type { Document } from "../repo/formats/document.js";
import { readToml } from "../repo/formats/toml.js";
import { isFolder, ownFilesNamed } from "../repo/searches.js";
import { MAX_COMMANDS, MAX_COMMANDS_PER_JOB } from "./limits.js";
import type { Loss, Status } from "./status.js";

/** Where the checkout is taken to be, for scripts that use absolute paths. */
export const ROOT = "/repository";

/** Variables that a machine, shell, toolchain or runner may set with no word in the repository. */
const AMBIENT =
  "^(PATH|HOME|USER|USERNAME|USERPROFILE|LOGNAME|SHELL|TERM|LANG|LC_\\w+|TZ|TMP|TEMP|TMPDIR|OS|OSTYPE|HOSTNAME|E?UID|RANDOM|SECONDS|" +
  "APPDATA|LOCALAPPDATA|COMSPEC|SYSTEMROOT|WINDIR|DISPLAY|CC|CXX|GO(ROOT|PATH|OS|ARCH|BIN|CACHE|MODCACHE)|NODE_ENV|NODE_V8_COVERAGE|" +
  "INIT_CWD|VIRTUAL_ENV|OUT_DIR|MAKEFLAGS|MAKELEVEL|\\w+_HOME|VITEST\\w*|CONDA\\w*|CHROME\\w*|" +
  "(BASH|XDG|npm|JEST|TOX|COV_CORE|COVERAGE|NEXTEST|CARGO|RUSTUP|ANDROID|NODE_TEST)_\\w+|PYTEST_(CURRENT|XDIST|VERSION)\\w*|CARGO|UV)$";

/** Outside CI, only scripts that may have to do with tests or coverage are worth following. */
export const RELEVANT =
  /test|cov|e2e|integ|\b(c8|nyc|jest|mocha|ava|tape?|uvu|jasmine|karma|spec|borp|tox|tarpaulin|cypress|check|unit)\b/i;

export interface Job {
  name: string;
  origin: TestRun["origin"];
  /** Failures that were let pass, and that a later command may yet act on. */
  losses: Loss[];
  /** What its steps have left for later ones, through `GITHUB_ENV` or `BASH_ENV`. */
  exported: Environment;
  /** False until a step may have put the repository's files on the machine. */
  hasRepository: boolean;
  /** The languages whose tools its steps have set up or used. Absent when it may have any. */
  toolchains?: Set<LanguageId>;
  /** Its machine runs Windows, or may. */
  mayBeWindows?: boolean;
  /** It only starts on events that have nothing to do with the code, such as a new issue. */
  isChore?: boolean;
}

/** What a command inherits. */
export interface Context {
  survey: Survey;
  job: Job;
  directory: string;
  environment: Environment;
  trail: Evidence[];
  /** The step works in a checkout of another repository. */
  inOtherRepository?: boolean;
}

/** A command about to be followed. Its own place is the last of the trail. */
export interface Call extends Context {
  location: Location;
  /** As a person would type it. */
  command?: string;
}

/** The end of a chain of scripts and wrappers. `program` is `UNRESOLVED` where the chain cannot be followed. */
export interface Leaf {
  call: Call;
  program: string;
  args: string[];
  /** The program, if it is a file of the repository. */
  file?: string;
}

/** Works out which tests a program runs. It needs the languages' own configuration, so it comes from above. */
export interface RunReader {
  /** Gives nothing for a program that it does not know. */
  program(call: Call, name: string, args: string[]): Status | undefined;
  testFile(call: Call, language: LanguageId, file: string): Status;
}

/** Everything that is found while one snapshot's CI is followed. */
export class Survey {
  readonly configs = new Set<string>();
  readonly commands = new Map<string, ScriptCommand>();
  readonly unknown = new Map<string, Unknown>();
  readonly leaves: Leaf[] = [];
  readonly runs: TestRun[] = [];
  readonly blindSpots: BlindSpot[] = [];
  readonly unreadActions = new Map<string, Evidence>();
  /** The scripts, targets and recipes that were reached, as `file:name`. */
  readonly reached = new Set<string>();
  /** The source of each `$(go list …)`, by the word that stands for its output. */
  readonly packageLists = new Map<string, string>();
  /** The patterns in which the shell read an unquoted `**` as `*`. */
  readonly narrowedGlobs = new Set<string>();
  private readonly remembered = new Map<unknown, (key: string) => unknown>();
  private budget = MAX_COMMANDS;
  /** What is left for the job at hand, so that one vast script does not use up the whole. */
  jobBudget = MAX_COMMANDS;

  /** Without a reader of runs, it only lists the leaves. With `sought`, it starts only from what holds such words. */
  constructor(
    readonly snapshot: Snapshot,
    readonly reader?: RunReader,
    readonly sought?: RegExp,
  ) {}

  /** Whether to start from the file. Package scripts are always followed. */
  wanted(file: string): boolean {
    return !this.sought || baseName(file) === "package.json" || this.sought.test(this.text(file) ?? "");
  }

  readonly text = memoize((file) => (this.snapshot.has(file) ? this.snapshot.read(file) : undefined));

  private readonly lines = memoize((file) => (this.text(file) ?? "").split("\n"));

  document(file: string): Document | undefined {
    const document = this.snapshot.has(file) ? documentOf(this.snapshot, file, readToml) : undefined;
    if (document?.problem) this.note(document.problem);
    return document;
  }

  /** The repository's own files whose name matches. */
  named(pattern: RegExp): string[] {
    return ownFilesNamed(this.snapshot, pattern);
  }

  /** What `compute` gives for that key, worked out once for this snapshot. */
  remember<Result>(compute: (survey: Survey, key: string) => Result, key = ""): Result {
    const results = this.remembered.get(compute) ?? memoize((key) => compute(this, key));
    this.remembered.set(compute, results);
    return results(key) as Result;
  }

  isFolder(path: string): boolean {
    return isFolder(this.snapshot, path);
  }

  lineAt({ file, line }: Location): string {
    return this.lines(file)[line - 1] ?? "";
  }

  /** The nearest file of one of those names, in the folder or above it. */
  findUp(directory: string, ...names: string[]): string | undefined {
    if (!isResolved(directory)) return undefined;
    return ancestorsOf(joinPath(directory, "_"))
      .flatMap((folder) => names.map((name) => joinPath(folder, name)))
      .find((file) => this.snapshot.has(file));
  }

  note(unknown: Unknown): void {
    this.unknown.set(`${unknown.file}:${unknown.line}`, unknown);
  }

  /** False once so much was followed that the rest must be given up. */
  spend(): boolean {
    return this.jobBudget-- > 0 && this.budget-- > 0;
  }
}

export function startJob(survey: Survey, name: string, origin: Job["origin"], given?: Environment): Context {
  survey.jobBudget = MAX_COMMANDS_PER_JOB[origin];
  const job = { name, origin, losses: [], hasRepository: true, exported: { values: {}, unsure: [] } };
  const environment = { values: given?.values ?? {}, unsure: [AMBIENT, ...(given?.unsure ?? [])] };
  return { survey, job, directory: "", environment, trail: [] };
}

export function withVariables<Holder extends { environment: Environment }>(
  holder: Holder,
  values: Record<string, string>,
  unsure: string[] = [],
): Holder {
  const { environment } = holder;
  return {
    ...holder,
    environment: {
      values: { ...environment.values, ...values },
      unsure: unsure.length > 0 ? [...new Set([...environment.unsure, ...unsure])] : environment.unsure,
    },
  };
}

/** For `Environment.unsure`: matches every name. */
export const ANY_VARIABLE = "";

export function through(context: Context, location: Location, note: string): Call {
  return { ...context, location, trail: [...context.trail, { location, note }] };
}

export function running(context: Context, location: Location, argv: string[]): Call {
  const command = shown(argv);
  return { ...through(context, location, `runs \`${command}\``), command };
}

export function absolute(path: string): string {
  return isResolved(path) ? `/${joinPath(ROOT, path)}` : UNRESOLVED;
}

/** A path as a command means it, from the root; `UNRESOLVED` if it is not in the repository. */
export function resolvePath(directory: string, path: string): string {
  const inside = path === ROOT || path.startsWith(`${ROOT}/`);
  if (!isResolved(path) || (!inside && (!isResolved(directory) || /^[/~]/.test(path)))) return UNRESOLVED;
  const joined = inside ? joinPath(path.slice(ROOT.length)) : joinPath(directory, path.replace(/\\(?=\w)/g, "/"));
  return /^\.\.(\/|$)/.test(joined) ? UNRESOLVED : joined;
}

export function enter<Holder extends Context>(context: Holder, path: string | undefined): Holder {
  if (path === undefined) return context;
  const directory = resolvePath(context.directory, path);
  return { ...context, directory: context.survey.isFolder(directory) ? directory : UNRESOLVED };
}

/** Words as a short command line for a message. */
export function shown(argv: string[]): string {
  const line = argv.map((word) => (/\s|^$/.test(word) ? `'${word}'` : word)).join(" ");
  return brief(line.replaceAll(`${ROOT}/`, "").replaceAll(ROOT, "."));
}

export function brief(text: string): string {
  const line = text
    .replace(/\uE000(#\d+)?/g, "…")
    .replaceAll("`", "'")
    .replace(/\\\n|\s+/g, " ")
    .trim();
  return line.length > 100 ? `${line.slice(0, 99)}…` : line;
}
