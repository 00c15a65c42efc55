import { perObject } from "../../../core/base/memo.js";
import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { type Document, type KeyPath, valueAt } from "../../../repo/formats/document.js";
import { readYaml } from "../../../repo/formats/yaml.js";
import { groupBy } from "../../shared/groups.js";
import { settingAt } from "../config/index.js";
import { packagesOf } from "../config/packages.js";
import { type Command, commandsOf, optionValues } from "./commands.js";

/** One way in which a runner is started: by a script, or by hand beside a configuration file. */
export interface Setup {
  runner: string;
  /** Where it is started. */
  directory: string;
  document?: Document;
  /** Where the settings stand in the document: `["jest"]` in a package.json. */
  at: KeyPath;
  args: string[];
  /** The major version that the package asks for. */
  major?: number;
}

interface ConfigNames {
  /** What the runner finds by itself, best first. */
  found: RegExp[];
  /** What is plainly meant for `--config`. */
  named?: RegExp;
  /** Its key in package.json. */
  key?: string;
}

const CONFIGS: Record<string, ConfigNames> = {
  vitest: {
    found: [/^vitest\.config\.[cm]?[jt]s$/, /^vite\.config\.[cm]?[jt]s$/],
    named: /^vitest[.-](.+\.)?config(\..+)?\.[cm]?[jt]s$/,
  },
  jest: {
    found: [/^jest\.config\.([cm]?[jt]s|json)$/],
    named: /^jest[.-](.+[.-])?config([.-].+)?\.[cm]?[jt]s$|^jest([.-].+)?\.json$|\.jest\.config\./,
    key: "jest",
  },
  mocha: { found: [/^\.mocharc\.(c?js|ya?ml|jsonc?)$/], named: /^\.mocharc[.-]/, key: "mocha" },
  playwright: { found: [/^playwright(-ct)?\.config\.[cm]?[jt]s$/], named: /^playwright[.-].*config\b.*\.[cm]?[jt]s$/ },
  cypress: { found: [/^cypress\.config\.[cm]?[jt]s$/, /^cypress\.json$/] },
  ava: { found: [/^ava\.config\.[cm]?js$/], key: "ava" },
  jasmine: { found: [], named: /^jasmine\.(json|[cm]?js)$/ },
  borp: { found: [/^\.borp\.ya?ml$/] },
  hardhat: { found: [/^hardhat\.config\.[cm]?[jt]s$/] },
  deno: { found: [/^deno\.jsonc?$/] },
  karma: { found: [/^(karma\.conf\.[cm]?[jt]s|angular\.json)$/] },
  wdio: { found: [/^wdio\.(.+\.)?conf\.[cm]?[jt]s$/] },
  "web-test-runner": { found: [/^web-test-runner\.config\./] },
};
const ANY_CONFIG =
  /^\.?(vite|jest|mocharc|playwright|cypress|ava\.|jasmine|borp|hardhat|deno|karma|angular|wdio|web-test)|\.jest\./;
const WITHOUT_CONFIG = /^(node:test|tape?|uvu|react-scripts|craco)$/;
const NEEDS_TEST_VERB = /^(playwright|hardhat|bun|deno|react-scripts|craco)$/;

export function runnerOf({ program, args }: Command): string | undefined {
  if (NEEDS_TEST_VERB.test(program)) return args.includes("test") ? program : undefined;
  return Object.hasOwn(CONFIGS, program) || WITHOUT_CONFIG.test(program) ? program : undefined;
}

/** A setting of the runner, which may be UNKNOWN. */
export function settingOf({ document, at }: Pick<Setup, "document" | "at">, ...path: KeyPath): unknown {
  return document && settingAt(document.data, ...at, ...path);
}

class Finder {
  private readonly packages;
  readonly candidates: string[];
  private readonly byFolder: Map<string, string[]>;

  constructor(private readonly snapshot: Snapshot) {
    this.packages = packagesOf(snapshot);
    this.candidates = this.packages.own.filter((path) => ANY_CONFIG.test(baseName(path)));
    this.byFolder = groupBy(this.candidates, directoryOf);
  }

  /** The file that the runner finds by itself in that folder. */
  fileIn(runner: string, directory: string): string | undefined {
    const here = this.byFolder.get(directory) ?? [];
    const { found = [], key } = CONFIGS[runner] ?? {};
    const file = found.flatMap((name) => here.filter((path) => name.test(baseName(path))))[0];
    const keyed =
      key && this.packages.directories.has(directory) && valueAt(this.packages.manifest(directory).data, key);
    return file ?? (keyed ? joinPath(directory, "package.json") : undefined);
  }

  /** Vitest looks in the folders above, too. */
  private fileFor(runner: string, directory: string): string | undefined {
    const file = this.fileIn(runner, directory);
    return file ?? (runner === "vitest" && directory !== "" ? this.fileFor(runner, directoryOf(directory)) : undefined);
  }

  setup(runner: string, directory: string, args: string[], file = this.fileFor(runner, directory)): Setup {
    const yaml = file !== undefined && /\.ya?ml$/.test(file);
    const document = yaml
      ? readYaml(file, this.snapshot.read(file) ?? "")
      : file === undefined
        ? undefined
        : this.packages.document(file);
    const at = file !== undefined && baseName(file) === "package.json" ? [runner] : [];
    const major = /^[\^~=v]*(\d+)/.exec(this.packages.dependency(runner, directory) ?? "")?.[1];
    return { runner, directory, document, at, args, major: major === undefined ? undefined : Number(major) };
  }

  started(command: Command): Setup[] {
    const runner = runnerOf(command);
    if (runner === undefined) return [];
    const { args } = command;
    const [root = ""] = runner === "vitest" ? optionValues(args, "--root", "-r") : [];
    const directory = joinPath(command.directory, root);
    const flags = runner === "cypress" ? ["--config-file"] : runner === "mocha" ? ["--config"] : ["--config", "-c"];
    const config = optionValues(args, ...flags).at(-1);
    const setup = this.setup(runner, directory, args, config === undefined ? undefined : joinPath(directory, config));
    // A line in CI may run in any folder, so it counts only where the runner is at home.
    const { document } = setup;
    const installed = !/^(jest|vitest)$/.test(runner) || this.packages.dependency(runner, directory) !== undefined;
    const atHome = command.script !== undefined || (document ? !document.problem : installed);
    return atHome ? [setup] : [];
  }

  /** A configuration that no script names can still be run by hand. */
  byHand(runner: string, file: string): Setup[] {
    const directory = directoryOf(file);
    const isFound = this.fileIn(runner, directory) === file;
    if (!isFound && !CONFIGS[runner]?.named?.test(baseName(file))) return [];
    if (/^vite\./.test(baseName(file)) && !/\btest\b/.test(this.snapshot.read(file) ?? "")) return [];
    return [this.setup(runner, runner === "jasmine" ? this.packages.directoryFor(file) : directory, [], file)];
  }
}

const cache = perObject<Snapshot, { setups: Setup[]; commands: Command[] }>();

function find(snapshot: Snapshot): { setups: Setup[]; commands: Command[] } {
  const finder = new Finder(snapshot);
  const commands = commandsOf(snapshot);
  const started = commands.flatMap((command) => finder.started(command));
  const named = new Set(started.map(({ document, runner }) => `${runner} ${document?.file}`));
  const manifests = [...packagesOf(snapshot).directories].map((directory) => joinPath(directory, "package.json"));
  const byHand = Object.keys(CONFIGS).flatMap((runner) =>
    [...finder.candidates, ...(CONFIGS[runner]?.key ? manifests : [])].flatMap((file) =>
      named.has(`${runner} ${file}`) ? [] : finder.byHand(runner, file),
    ),
  );
  return { setups: [...started, ...byHand], commands };
}

export function runnersOf(snapshot: Snapshot): { setups: Setup[]; commands: Command[] } {
  return cache(snapshot, find);
}

export function runnerSetups(snapshot: Snapshot): Setup[] {
  return runnersOf(snapshot).setups;
}
