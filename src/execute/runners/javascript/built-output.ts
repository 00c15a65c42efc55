import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { belongsToTools } from "../../../core/base/file-kinds.js";
import { ancestorsOf, joinPath, languageOf } from "../../../core/base/paths.js";
import { inShell } from "../platform.js";
import { FIRST_RUN_LIMIT, gistOf, runProcess } from "../process.js";
import type { Scratch } from "../scratch.js";
import { scriptsIn } from "./script.js";

const BUILD_SCRIPTS = ["build", "compile"];
const RUNNER = /\b(vitest|jest|mocha)\b|--test\b/;
/** With this record, tsc would not write a missing file again. */
const BUILD_RECORD = /\.tsbuildinfo$/;

/** What `npm test` runs before the runner, or else the package's build script. */
function buildCommandsIn(folder: string): string[] {
  const scripts = new Map(scriptsIn(folder));
  const steps = String(scripts.get("test") ?? "").split("&&");
  const runnerAt = steps.findIndex((step) => RUNNER.test(step));
  const leading = steps.slice(0, runnerAt < 0 ? -1 : runnerAt).join("&&");
  const named = (names: string[]): string[] =>
    names.filter((name) => scripts.has(name)).map((name) => `npm run ${name}`);
  return [[...named(["pretest"]), leading].filter(Boolean).join(" && "), ...named(BUILD_SCRIPTS)].filter(Boolean);
}

/** The JavaScript in the copy that a build may have written, and that would not follow a change to the source. */
export class BuiltOutput {
  private readonly saved: Map<string, Uint8Array>;
  /** The commands that wrote something, each with its folder. */
  private readonly recipe: [folder: string, command: string][] = [];
  private rebuilt: string[] = [];

  /** `isUnversioned`: going back to the old code leaves the file as it is. */
  constructor(
    private readonly scratch: Scratch,
    isUnversioned: (file: string) => boolean,
  ) {
    const mayBeBuilt = (file: string): boolean =>
      BUILD_RECORD.test(file) || (languageOf(file) === "javascript" && !belongsToTools(file));
    const files = scratch.files.filter((file) => mayBeBuilt(file) && isUnversioned(file) && this.has(file));
    this.saved = new Map(files.map((file) => [file, readFileSync(join(scratch.root, file))]));
  }

  remove(): void {
    this.scratch.overlay([...this.saved.keys()].map((file) => [file, undefined]));
  }

  /** Puts back the files that no build has written, and says whether there were any. */
  restoreRest(): boolean {
    const rest = [...this.saved].filter(([file]) => !this.has(file) && !BUILD_RECORD.test(file));
    this.scratch.overlay(rest);
    return rest.length > 0;
  }

  /** After `remove`: tries the packages' scripts, outermost first, until the files are back. Says whether any are. */
  async build(): Promise<boolean> {
    const missing = (): string[] => [...this.saved.keys()].filter((file) => !this.has(file));
    const folders = [...new Set(missing().flatMap((file) => ancestorsOf(file)))]
      .filter((folder) => this.has(joinPath(folder, "package.json")))
      .sort((a, b) => a.length - b.length);
    const steps = folders.flatMap((folder) =>
      buildCommandsIn(join(this.scratch.root, folder)).map((command): [string, string] => [folder, command]),
    );
    // A package may need another to be built first, so a step that fails gets a second turn.
    const queue = [...steps];
    for (const [turn, step] of queue.entries()) {
      const before = missing();
      if (!before.some((file) => ancestorsOf(file).includes(step[0]))) continue;
      const failure = await this.run(...step);
      if (missing().length < before.length) this.recipe.push(step);
      if (failure && turn < steps.length && folders.length > 1) queue.push(step);
    }
    this.rebuilt = [...this.saved.keys()].filter((file) => this.has(file));
    return this.rebuilt.length > 0;
  }

  /** Builds in the same way from the source as it stands now. Returns why, if that failed and wrote nothing. */
  async rebuild(): Promise<string | undefined> {
    this.scratch.overlay(this.rebuilt.map((file) => [file, undefined]));
    let failure: string | undefined;
    for (const step of this.recipe) failure = (await this.run(...step)) ?? failure;
    return this.rebuilt.some((file) => this.has(file)) ? undefined : failure;
  }

  private has(file: string): boolean {
    return existsSync(join(this.scratch.root, file));
  }

  /** Returns what went wrong, if anything. */
  private async run(folder: string, command: string): Promise<string | undefined> {
    const { scratch } = this;
    const tools = ancestorsOf(joinPath(folder, "file")).map((each) => join(scratch.root, each, "node_modules", ".bin"));
    const { status, stdout, stderr } = await runProcess(scratch, {
      ...inShell(command),
      cwd: join(scratch.root, folder),
      env: { PATH: [...tools, process.env.PATH].join(delimiter), npm_config_update_notifier: "false" },
      redirect: scratch.redirect(),
      purpose: "build",
      timeout: FIRST_RUN_LIMIT,
    });
    const output = `${stderr}\n${stdout}`;
    return status === 0
      ? undefined
      : scratch.sandbox.explain(`\`${command}\` failed: ${gistOf(output)}`, output).detail;
  }
}
