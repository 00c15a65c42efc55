import { perObject } from "../../../core/base/memo.js";
import { groupBy } from "../../../core/base/order.js";
import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { type Document, type KeyPath, valueAt } from "../../../repo/formats/document.js";
import { Arguments } from "../../../shell/arguments.js";
import { argumentsOf, RUNNERS, runnerNamed } from "../../../shell/runners.js";
import { readStarts, type Start } from "../../../shell/starts.js";
import { settingAt } from "../config/index.js";
import { packagesOf } from "../config/packages.js";

/** One way in which a runner is started: by a script, or by hand beside a configuration file. */
export interface Setup {
  runner: string;
  /** Where it is started. */
  directory: string;
  document?: Document;
  /** Where the settings stand in the document: `["jest"]` in a package.json. */
  at: KeyPath;
  args: Arguments;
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
    this.candidates = this.packages.named(ANY_CONFIG);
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

  setup(runner: string, directory: string, args: Arguments, file = this.fileFor(runner, directory)): Setup {
    const document = file === undefined ? undefined : this.packages.document(file);
    const at = file !== undefined && baseName(file) === "package.json" ? [runner] : [];
    const major = /^[\^~=v]*(\d+)/.exec(this.packages.dependency(runner, directory) ?? "")?.[1];
    return { runner, directory, document, at, args, major: major === undefined ? undefined : Number(major) };
  }

  started(start: Start): Setup[] {
    const { program, script, sources } = start;
    const known = runnerNamed(program);
    const runner = known ?? program;
    if (known ? RUNNERS[known].language !== "javascript" : !Object.hasOwn(CONFIGS, program)) return [];
    const args = known ? argumentsOf(known, start.args) : new Arguments(start.args, { valued: "-c --config" });
    if (!args) return [];
    const source = sources.at(-1) ?? "";
    const from = start.directory ?? (source.startsWith(".") ? "" : this.packages.directoryFor(source));
    const directory = joinPath(from, (runner === "vitest" && args.last("--root -r")) || "");
    const config = args.last(runner === "cypress" ? "--config-file" : runner === "mocha" ? "--config" : "--config -c");
    const setup = this.setup(runner, directory, args, config === undefined ? undefined : joinPath(directory, config));
    // A line in CI may run in any folder, so it counts only where the runner is at home.
    const { document } = setup;
    const installed = !/^(jest|vitest)$/.test(runner) || this.packages.dependency(runner, directory) !== undefined;
    const atHome =
      (script !== undefined && start.directory !== undefined) || (document ? !document.problem : installed);
    return atHome ? [setup] : [];
  }

  /** A configuration that no script names can still be run by hand. */
  byHand(runner: string, file: string): Setup[] {
    const directory = directoryOf(file);
    const isFound = this.fileIn(runner, directory) === file;
    if (!isFound && !CONFIGS[runner]?.named?.test(baseName(file))) return [];
    if (/^vite\./.test(baseName(file)) && !/\btest\b/.test(this.snapshot.read(file) ?? "")) return [];
    return [
      this.setup(runner, runner === "jasmine" ? this.packages.directoryFor(file) : directory, new Arguments([]), file),
    ];
  }
}

export interface Runners {
  setups: Setup[];
  /** The programs that are started and are no runner. */
  others: Start[];
}

/** Starts that differ only in the files that they are given count as one, so that a thousand jobs cost little. */
function merged(setups: Setup[]): Setup[] {
  const keyOf = ({ runner, directory, document, args: { options, operands, rest, wild } }: Setup): string =>
    JSON.stringify([runner, directory, document?.file, options, operands.length > 0, rest, wild]);
  return [...groupBy(setups, keyOf).values()].map((alike) => {
    const [first] = alike as [Setup];
    first.args.operands = [...new Set(alike.flatMap(({ args }) => args.operands))];
    return first;
  });
}

function find(snapshot: Snapshot, starts: Start[]): Runners {
  const finder = new Finder(snapshot);
  const started = starts.flatMap((start) => finder.started(start));
  const named = new Set(started.map(({ document, runner }) => `${runner} ${document?.file}`));
  const manifests = [...packagesOf(snapshot).directories].map((directory) => joinPath(directory, "package.json"));
  const byHand = Object.keys(CONFIGS).flatMap((runner) =>
    [...finder.candidates, ...(CONFIGS[runner]?.key ? manifests : [])].flatMap((file) =>
      named.has(`${runner} ${file}`) ? [] : finder.byHand(runner, file),
    ),
  );
  return {
    setups: [...merged(started), ...byHand],
    others: starts.filter(({ program, args }) =>
      program === "deno" ? !args.includes("test") : !runnerNamed(program) && !Object.hasOwn(CONFIGS, program),
    ),
  };
}

const cache = perObject<Snapshot, Runners>();

/** What the package scripts and the files that name a runner say. That is enough to find a file, not to miss one. */
export function namedRunners(snapshot: Snapshot): Runners {
  return cache(snapshot, () => find(snapshot, readStarts(snapshot, "javascript")));
}

export function allRunners(snapshot: Snapshot): Runners {
  return find(snapshot, readStarts(snapshot));
}

export function runnerSetups(snapshot: Snapshot): Setup[] {
  return namedRunners(snapshot).setups;
}
