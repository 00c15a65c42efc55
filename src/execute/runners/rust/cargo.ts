import { existsSync, lstatSync, realpathSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { ancestorsOf } from "../../../core/base/paths.js";
import type { CargoTarget } from "../../../languages/rust/project.js";
import { pathInside } from "../../../repo/target.js";
import type { Fault } from "../compiled.js";
import { type Command, type Exit, FIRST_RUN_LIMIT, gistOf, runProcess } from "../process.js";
import type { Scratch } from "../scratch.js";
import { fetchCrates, rustHomes } from "./fetch.js";
import { type Artifact, targetFolderOf } from "./target-folder.js";

/** Cargo starts this in place of each test binary, which shows the folder and variables that it gives one. */
const DESCRIBE = `console.log(JSON.stringify({ reason: 'launch', program: process.argv[1], cwd: process.cwd(), env: process.env }))`;

interface DiagnosticSpan {
  file_name: string;
  line_start: number;
  is_primary: boolean;
  expansion?: { span: DiagnosticSpan };
}

interface Diagnostic {
  level: string;
  message: string;
  spans: DiagnosticSpan[];
  children: Diagnostic[];
}

type Message =
  | { reason: "compiler-message"; message: Diagnostic }
  | ({ reason: "compiler-artifact"; executable?: string; profile: { test: boolean } } & Artifact)
  | ({ reason: "launch" } & Omit<Command, "args">);

export interface CargoJob {
  /** The package's folder. */
  directory: string;
  targets: CargoTarget[];
  /** Further options and variables for Cargo. */
  extra?: Pick<Command, "args" | "env">;
  signal?: AbortSignal;
  cache?: string;
}

export interface CargoResult {
  /** By the root file of the target. */
  binaries: Map<string, Command>;
  errors: Fault[][];
  error?: string;
  trouble?: string;
}

function messagesIn(output: string): Message[] {
  return output.split("\n").flatMap((line) => {
    try {
      return line.startsWith('{"reason"') ? [JSON.parse(line)] : [];
    } catch {
      // A macro or a build script printed it.
      return [];
    }
  });
}

/** The places that an error speaks of, its own first. */
function faultsOf(scratch: Scratch, directory: string, { spans, children }: Diagnostic): Fault[] {
  const outwards = (span: DiagnosticSpan): DiagnosticSpan[] => [
    span,
    ...(span.expansion ? outwards(span.expansion.span) : []),
  ];
  const own = spans.toSorted((a, b) => Number(b.is_primary) - Number(a.is_primary));
  return [...own, ...children.flatMap((child) => child.spans)].flatMap(outwards).flatMap((span) => {
    // Paths are relative to the workspace's root, which is the package's folder or one above it.
    const paths = ancestorsOf(`${directory}/Cargo.toml`).map((folder) =>
      resolve(join(scratch.root, folder), span.file_name),
    );
    const path = paths.find(existsSync);
    const file = path && pathInside(scratch.root, path);
    return file ? [{ file, line: span.line_start }] : [];
  });
}

/** With a lock file the crates are usually there already. Without one, Cargo has to choose versions online first. */
async function fetchAndBuild(scratch: Scratch, directory: string, command: Command): Promise<Exit> {
  const neverCompiled = ({ ended, status, stdout }: Exit): boolean => ended === "exited" && status !== 0 && !stdout;
  const folders = ancestorsOf(`${directory}/Cargo.toml`);
  if (folders.some((folder) => existsSync(join(scratch.root, folder, "Cargo.lock")))) {
    const exit = await runProcess(scratch, command);
    if (!neverCompiled(exit)) return exit;
  }
  const fetched = await fetchCrates(scratch, command.cwd, command.signal);
  const exit = await runProcess(scratch, command);
  return neverCompiled(exit) && neverCompiled(fetched) ? fetched : exit;
}

/** A test may start `target/debug/NAME` by that path. */
function linkAsTarget({ root }: Scratch, directory: string, output: string): void {
  const folders = ancestorsOf(`${directory}/Cargo.toml`).map((folder) => join(root, folder));
  const workspace = folders.find((folder) => existsSync(join(folder, "Cargo.lock")));
  // A build script may have put a link in the folder's place.
  if (!workspace || pathInside(root, realpathSync(workspace)) === undefined) return;
  const link = join(workspace, "target");
  if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(output, link, "junction");
}

/** Compiles the test binaries of some targets of one package, outside the project's own `target` folder. */
export async function compileTests(
  scratch: Scratch,
  { directory, targets, extra, signal, cache }: CargoJob,
): Promise<CargoResult> {
  const { folder: output, keep } = targetFolderOf(scratch, cache, extra !== undefined);
  const command: Command = {
    program: "cargo",
    args: [
      ...["test", "--message-format=json", ...(extra?.args ?? [])],
      ...["--config", `target.'cfg(all())'.runner=${JSON.stringify([process.execPath, "-e", DESCRIBE])}`],
      ...targets.flatMap(({ kind, name }) => (kind === "lib" ? ["--lib"] : [`--${kind}`, name])),
      ...["--", "--list"],
    ],
    cwd: join(scratch.root, directory),
    env: {
      ...rustHomes(),
      CARGO_NET_OFFLINE: "true",
      CARGO_TARGET_DIR: output,
      CARGO_BUILD_BUILD_DIR: output,
      // It slows a first build, which pays only if there is a next one.
      ...(cache ? {} : { CARGO_INCREMENTAL: "0" }),
      CARGO_PROFILE_DEV_DEBUG: "false",
      CARGO_PROFILE_TEST_DEBUG: "false",
      ...extra?.env,
    },
    purpose: "build",
    timeout: FIRST_RUN_LIMIT,
    signal,
  };
  const exit = await fetchAndBuild(scratch, directory, command);
  const result: CargoResult = { binaries: new Map(), errors: [] };
  if (exit.ended !== "exited") {
    return { ...result, trouble: exit.ended === "missing" ? "cargo is not installed" : "its build timed out" };
  }
  linkAsTarget(scratch, directory, output);
  const roots = new Map<string, string | undefined>();
  const messages = messagesIn(exit.stdout);
  if (exit.status === 0) keep(messages.filter((found) => found.reason === "compiler-artifact"));
  for (const found of messages) {
    if (found.reason === "compiler-artifact" && found.executable && found.profile.test) {
      roots.set(found.executable, pathInside(scratch.root, found.target.src_path));
    } else if (found.reason === "launch") {
      const { program, cwd, env } = found;
      result.binaries.set(roots.get(program) ?? "", { program, args: [], cwd, env });
    } else if (found.reason === "compiler-message" && found.message.level === "error") {
      result.errors.push(faultsOf(scratch, directory, found.message));
      result.error ??= gistOf(found.message.message);
    }
  }
  if (exit.status === 0) {
    return result.binaries.size > 0 ? result : { ...result, trouble: "its Cargo configuration sets a `runner`" };
  }
  const error = result.error ?? gistOf(exit.stderr);
  // A build script or a macro may have been refused something.
  const { blocked, detail } = scratch.sandbox.explain(error, result.error ? "" : exit.stderr);
  if (blocked) return { ...result, trouble: `its build failed: ${detail}` };
  return /requires the features/.test(error) ? { ...result, trouble: error } : { ...result, error };
}
