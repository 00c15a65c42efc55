import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { memoize } from "../../../core/base/memo.js";
import { groupBy } from "../../../core/base/order.js";
import { directoryOf } from "../../../core/base/paths.js";
import { pathInside } from "../../../repo/target.js";
import { type Build, type Builder, type Fault, relocated, rewrite } from "../compiled.js";
import { type Command, type Exit, FIRST_RUN_LIMIT, gistOf, inParallel, runProcess } from "../process.js";
import type { RunOptions, Suite } from "../runner.js";
import type { Scratch } from "../scratch.js";
import { goCachesOf } from "./caches.js";
import { launcherOf } from "./launches.js";

/** A folder after `=>` or `use`, or alone on a line of a `use` block. */
const LOCAL_PATH = /(=>[ \t]*|^[ \t]*(?:use[ \t]+)?)("(?:\.|\/|\w:)[^"\n]*"|(?:\.|\/(?!\/)|\w:)\S*)/gm;
const COMPILER_ERROR = /^(.+?\.go):(\d+)(?::\d+)?: .*/gm;

/** Only a binary that can start a process has this function in it. */
const STARTS_PROCESSES = "os/exec.(*Cmd).Start";
const OWN_IMPORTS = "{{if not .Standard}}{{.Imports}}{{end}}";
const MAY_START_GO = /\b(os\/exec|go\/build|go\/importer)\b/;

type Compiled = { binary?: string; error?: string; trouble?: string };

function relocateModules(scratch: Scratch): void {
  rewrite(scratch, /(^|\/)go\.(mod|work)$/, (text, file) => {
    // A vendor folder holds the replacements already, and must agree with the paths as written.
    if (existsSync(join(scratch.root, directoryOf(file), "vendor", "modules.txt"))) return text;
    return text.replace(LOCAL_PATH, (whole, before, written) => {
      const path = written.replace(/^"|"$/g, "");
      const moved = relocated(scratch, file, path);
      return moved === path ? whole : before + JSON.stringify(moved);
    });
  });
}

function faultsIn(scratch: Scratch, cwd: string, output: string): Fault[][] {
  return [...output.matchAll(COMPILER_ERROR)].flatMap(([, path = "", line]) => {
    const file = pathInside(scratch.root, resolve(cwd, path));
    return file === undefined ? [] : [[{ file, line: Number(line) }]];
  });
}

/** Compiles each package's tests once, with `go test -c`. */
export function goBuilder(scratch: Scratch, _suite: Suite, options: RunOptions, mend = options.mend): Builder {
  relocateModules(scratch);
  const { GOWORK = "" } = process.env;
  const env = isAbsolute(GOWORK) ? { GOWORK: relocated(scratch, "go.work", GOWORK) } : {};
  let mended = 0;

  async function go(cwd: string, args: string[]): Promise<Exit> {
    const { writable: caches } = await goCachesOf(scratch);
    const { signal } = options;
    return runProcess(scratch, {
      program: "go",
      args,
      cwd,
      env,
      purpose: "build",
      caches,
      timeout: FIRST_RUN_LIMIT,
      signal,
    });
  }

  async function compile(folder: string): Promise<Compiled> {
    const cwd = join(scratch.root, folder);
    if (!existsSync(cwd)) return { error: `${folder} does not exist` };
    const binary = join(scratch.folder("go"), process.platform === "win32" ? "package.test.exe" : "package.test");
    // The probe tells tests from production code by the paths in a stack trace.
    const args = ["test", "-c", "-vet=off", ...(mend ? ["-trimpath=false", "-gcflags=-e"] : []), "-o", binary, "."];
    const before = mended;
    const exit = await go(cwd, args);
    if (exit.ended !== "exited")
      return { trouble: exit.ended === "missing" ? "go is not installed" : "its build timed out" };
    if (exit.status === 0) return existsSync(binary) ? { binary } : {};
    const output = `${exit.stderr}\n${exit.stdout}`;
    if (/build constraints exclude all Go files/.test(output) && !/imports /.test(output)) return {};
    // Errors from before another build's mend may be gone already.
    if (mended === before && mend?.(faultsIn(scratch, cwd, output))) mended++;
    if (mended > before) return compile(folder);
    return { error: gistOf(output.match(COMPILER_ERROR)?.[0] ?? output.replace(/^(#|go: downloading).*/gm, "")) };
  }

  async function mayStartGo(cwd: string, binary: string): Promise<boolean> {
    if (!readFileSync(binary).includes(STARTS_PROCESSES)) return false;
    // The standard library's fuzzer has it too.
    const { status, stdout } = await go(cwd, ["list", "-test", "-deps", "-f", OWN_IMPORTS, "."]);
    return status !== 0 || MAY_START_GO.test(stdout);
  }

  const packageIn = memoize(async (folder) => {
    const { binary, ...rest } = await compile(folder);
    const cwd = join(scratch.root, folder);
    const caches = await goCachesOf(scratch);
    if (binary && (await mayStartGo(cwd, binary))) {
      // It may build another package of the module, and will have no network.
      await go(cwd, ["mod", "download"]);
      caches.warm();
    }
    const command: Command | undefined = binary
      ? { program: binary, args: [], cwd, env: { ...env, ...caches.env } }
      : undefined;
    return { ...rest, launchesOf: command && launcherOf(scratch, folder, command, options) };
  });

  return async (tests) => {
    const build: Build = { launches: [], broken: [] };
    const packages = [...groupBy(tests, (test) => directoryOf(test.location.file))];
    await inParallel(packages, options.workers, async ([folder]) => void (await packageIn(folder)));
    for (const [folder, held] of packages) {
      const { launchesOf, error, trouble } = await packageIn(folder);
      build.trouble ??= trouble;
      for (const test of held) {
        build.launches.push(...((await launchesOf?.(test)) ?? []));
        if (error !== undefined) build.broken.push({ file: test.location.file, detail: error });
      }
    }
    return build;
  };
}
