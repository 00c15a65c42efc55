import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { joinPath } from "../../../core/base/paths.js";
import { agentPath } from "../agent-path.js";
import type { FindLauncher } from "../green-run.js";
import type { Launcher } from "../harness.js";
import type { RunOptions, Suite } from "../runner.js";
import type { Scratch } from "../scratch.js";
import { invocationOf, optionsAmong, packageFolder } from "./script.js";

interface Place {
  scratch: Scratch;
  suite: Suite;
  options: RunOptions;
  cwd: string;
}

const NODE_VALUED = /^(-r|-C|--(require|import|loader|experimental-loader|conditions|env-file(-if-exists)?))$/;
const NODE_BARE =
  /^--(experimental-(?!test-coverage|test-isolation).*|expose[-_]gc|no-warnings|enable-source-maps|no-experimental-.*)$/;
/** Instrumented code is not meant to be type-checked. */
const TRANSPILE_ONLY = { TS_NODE_TRANSPILE_ONLY: "true", NO_COLOR: "1" };

function manifestOf(folder: string): { version: string; bin: string | Record<string, string> } {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

function binOf(folder: string, name: string): string {
  const { bin } = manifestOf(folder);
  return join(folder, typeof bin === "string" ? bin : String(bin[name]));
}

/** A runner finds its usual configuration file by itself, and may refuse to be handed a package.json. */
function configOption({ scratch, suite }: Place, named: RegExp): string[] {
  return suite.config && named.test(basename(suite.config)) ? ["--config", join(scratch.root, suite.config)] : [];
}

/** An expression that loads an agent as it is, where an import would have vite transform it. */
function pastVite(agent: string): string {
  const path = JSON.stringify(agentPath(agent));
  return `process.getBuiltinModule("module").createRequire(${path})(${path})`;
}

function vitest(place: Place, folder: string): Launcher | string {
  const { version } = manifestOf(folder);
  if (version.startsWith("0.")) return `its runner is not supported: vitest ${version} is older than 1.0`;
  const { scratch, suite, cwd } = place;
  const { env, words } = invocationOf(cwd, /^vitest$/);
  const setup = joinPath(suite.directory, ".crucible-setup.mjs");
  const reporter = joinPath(suite.directory, ".crucible-reporter.mjs");
  const finishesOnce = Number.parseInt(version, 10) < 2;
  // In the project, so that `vitest` is the project's own.
  const hooks = `import { beforeAll, beforeEach, vi } from "vitest";`;
  scratch.overlay([
    [
      setup,
      `${hooks} ${pastVite("vitest.cjs")}.install({ beforeAll, beforeEach, vi, finishesOnce: ${finishesOnce} }, globalThis);`,
    ],
    [reporter, `export default ${pastVite("vitest-reporter.cjs")}.default;`],
  ]);
  const args = [
    binOf(folder, "vitest"),
    "run",
    ...optionsAmong(
      words,
      /^--(environment|pool|mode|testTimeout|test-timeout)$/,
      /^--(globals|dom|no-file-parallelism)$/,
    ),
    ...configOption(place, /^(?!package\.json|vitest\.(workspace|projects))/),
    `--reporter=${join(scratch.root, reporter)}`,
    "--coverage.enabled=false",
    "--typecheck.enabled=false",
    "--allowOnly",
    "--silent=true",
  ];
  const variables = { ...env, ...TRANSPILE_ONLY, CRUCIBLE_SETUP: join(scratch.root, setup) };
  return {
    takes: "pool",
    command: (files) => ({ program: process.execPath, args: [...args, ...files], cwd, env: variables }),
  };
}

function jest(place: Place, folder: string): Launcher | string {
  const { scratch, options, cwd } = place;
  const chain = ["@jest/core", "jest-config", "jest-circus"];
  const circus = chain.reduce<string | undefined>((from, name) => from && packageFolder(from, name), folder);
  if (!circus) return `its runner is not supported: jest ${manifestOf(folder).version} needs the package jest-circus`;
  const { env, words } = invocationOf(cwd, /(^|\/)jest(\.js)?$|^react-scripts$/);
  const scripts = words.includes("react-scripts") ? packageFolder(cwd, "react-scripts") : undefined;
  const inBand = words.includes("--runInBand") || words.includes("-i");
  const args = [
    ...optionsAmong(words, /^$/, NODE_BARE),
    ...(scripts ? [binOf(scripts, "react-scripts"), "test", "--watchAll=false"] : [binOf(folder, "jest")]),
    ...optionsAmong(words, /^--(env|testEnvironment|testTimeout|preset)$/, /^$/),
    ...configOption(place, /^(?!package\.json)/),
    `--testRunner=${agentPath("jest.cjs")}`,
    `--cacheDirectory=${scratch.folder("jest")}`,
    `--maxWorkers=${inBand ? 1 : options.workers}`,
    ...["--coverage=false", "--watchman=false", "--bail=0", "--forceExit", "--silent", "--runTestsByPath"],
  ];
  const variables = {
    ...env,
    ...TRANSPILE_ONLY,
    CRUCIBLE_CIRCUS: createRequire(join(circus, "index.js")).resolve("jest-circus/runner"),
  };
  return {
    takes: "pool",
    command: (files) => ({ program: process.execPath, args: [...args, ...files], cwd, env: variables }),
  };
}

function mocha(place: Place, folder: string): Launcher {
  const { cwd } = place;
  const { env, words } = invocationOf(cwd, /(^|\/)(_|ts-)?mocha(\.js)?$/);
  const own = words.slice(words.findIndex((word) => /mocha(\.js)?$/.test(word)));
  const args = [
    binOf(folder, "mocha"),
    ...(words.includes("ts-mocha") ? ["--require", "ts-mocha"] : []),
    ...optionsAmong(own, /^(-[rtun]|--(require|import|loader|timeout|ui|file|node-option|extension))$/, NODE_BARE),
    ...configOption(place, /^(?!package\.json|mocha\.opts)/),
    ...["--require", agentPath("mocha.cjs"), "--no-parallel", "--no-bail", "--no-watch", "--exit"],
  ];
  const variables = { ...env, ...TRANSPILE_ONLY, CRUCIBLE_MOCHA: folder };
  return {
    takes: "serial",
    command: (files) => ({ program: process.execPath, args: [...args, ...files], cwd, env: variables }),
  };
}

/** `node --test` starts a process for each file, and so do we. */
function nodeTest({ cwd }: Place): Launcher {
  const { env, words } = invocationOf(cwd, /^--test$/);
  const args = [
    ...(words.includes("tsx") ? ["--import", "tsx"] : []),
    ...optionsAmong(words, NODE_VALUED, NODE_BARE),
    ...["--import", pathToFileURL(agentPath("node-test.cjs")).href],
  ];
  const variables = { ...env, ...TRANSPILE_ONLY, NODE_TEST_CONTEXT: undefined };
  return {
    takes: "single",
    command: (files) => ({ program: process.execPath, args: [...args, ...files], cwd, env: variables }),
  };
}

const INSTALLED: Record<string, (place: Place, folder: string) => Launcher | string> = { vitest, jest, mocha };

const launcherOf: FindLauncher = (scratch, suite, options) => {
  const place = { scratch, suite, options, cwd: join(scratch.root, suite.directory) };
  if (suite.runner === "node:test") return nodeTest(place);
  const names = suite.runner === "" ? Object.keys(INSTALLED) : [suite.runner];
  for (const name of names) {
    if (!Object.hasOwn(INSTALLED, name)) return `its runner is not supported: ${name}`;
    const folder = packageFolder(place.cwd, name);
    if (folder) return INSTALLED[name]?.(place, folder) as Launcher | string;
  }
  return `${suite.runner || "its runner"} is not installed`;
};

export const findLauncher: FindLauncher = (scratch, suite, options) => {
  const launcher = launcherOf(scratch, suite, options);
  if (typeof launcher === "string") return launcher;
  const redirect = scratch.redirect();
  return { ...launcher, command: (files) => ({ ...launcher.command(files), redirect }) };
};
