import { isTestPath, isTypeTest } from "../../../core/base/file-kinds.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { addTo, distinct } from "../../../core/base/order.js";
import { baseName, directoryOf, isWithin, joinPath, languageOf } from "../../../core/base/paths.js";
import type { Placement, Uncollected } from "../../../core/model/facts.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import type { FileCollection } from "../../../core/model/workspace.js";
import type { Start } from "../../../shell/starts.js";
import { findFile } from "../config/files.js";
import { packagesOf } from "../config/packages.js";
import { declaresTests, importedRunner, importsOwnRunner, SUITE_NAME } from "../scan/tests.js";
import type { Collector } from "./collector.js";
import { collectorsOf } from "./runners.js";
import { allRunners, namedRunners } from "./setups.js";

/** Programs that a test script may run, and that run no test of their own. */
const BYSTANDER =
  /^(vue-tsc|tstyche|detox|maestro|stryker|docker(-compose)?|faucet|tap-\w+|open|k6|cargo|go|python3?)$/;
/** Tests here are for whoever copies them. */
const NOT_MEANT_TO_RUN = /(^|\/)(examples?|templates?|samples?|docs?|demos?|playground|generators|starters?)\//;
/** Runners whose `describe` and `it` a file gets without importing them. */
const HAS_GLOBALS = /^(jest|vitest|mocha|jasmine|cypress|bun)$/;

/** A program that searches or spawns may run anything. */
function mayStartTests(text: string): boolean {
  return !declaresTests(text) && /\b(spawn|exec|fork|readdir|glob|mocha|jest|vitest|jasmine|run\()/i.test(text);
}

/** The repository's files that a file imports, and whether it loads others whose names it computes. */
export interface Loaded {
  named: string[];
  unnamed: boolean;
}

/** How the test files of one snapshot get to run. */
export class Collection {
  private readonly collectors = lazy(() => {
    const { setups, others } = this.runnersOf(this.snapshot);
    const configured = setups.flatMap((setup) => collectorsOf(this.snapshot, setup));
    return [...configured, ...others.flatMap((start) => this.otherCollectors(start))];
  });

  /** The collectors that may find something in a folder. */
  private readonly near = memoize((folder) =>
    this.collectors().filter(({ base }) => base === undefined || isWithin(folder, base)),
  );

  private readonly direct = memoize((file) => {
    const near = this.near(directoryOf(file));
    const answers = near.map((collector) => collector.collects(file));
    return { sure: near.filter((_, at) => answers[at]), maybe: near.filter((_, at) => answers[at] === undefined) };
  });

  /** Who imports each file, among test code. Read only when some file is not collected by name. */
  private readonly importers = lazy(() => {
    const importers = new Map<string, string[]>();
    const loaders: string[] = [];
    for (const file of packagesOf(this.snapshot).own()) {
      if (!languageOf(file) || !(isTestPath(file) || SUITE_NAME.test(file))) continue;
      const { named, unnamed } = this.loadedBy(file);
      if (unnamed) loaders.push(file);
      for (const imported of named) addTo(importers, imported, file);
    }
    return { importers, loaders };
  });

  /** A runner that finds nothing fails loudly, unless told not to, so it is likelier that we misread its settings. */
  private readonly findsAnything = memoize((key) => {
    const packages = packagesOf(this.snapshot);
    return this.collectors().some(({ placement: { runner, config, directory }, collects }) => {
      if (JSON.stringify([runner, config]) !== key) return false;
      const settings = [config ?? "", joinPath(directory, "package.json")].map((file) => this.snapshot.read(file));
      return (
        settings.some((text) => text?.includes("passWithNoTests")) ||
        packages.own().some((file) => languageOf(file) && collects(file))
      );
    });
  });

  constructor(
    private readonly snapshot: Snapshot,
    private readonly loadedBy: (file: string) => Loaded,
    private readonly runnersOf = namedRunners,
  ) {}

  /** The same with all of CI followed, which is only worth its time before a file is reported. */
  private readonly thorough = lazy(() => new Collection(this.snapshot, this.loadedBy, allRunners));

  /** `node test/x.js` runs that file. A test script that starts something we do not know may run any. */
  private otherCollectors({ program, args, file: own, script, sources, ...start }: Start): Collector[] {
    const manifest = sources.findLast((source) => baseName(source) === "package.json");
    const directory = manifest === undefined ? (start.directory ?? "") : directoryOf(manifest);
    if (own !== undefined && languageOf(own) !== "javascript" && languageOf(own) !== undefined) return [];
    const hosted =
      program === "deno" ? args.flatMap((arg) => findFile(this.snapshot, joinPath(directory, arg)) ?? []) : [];
    const files = own === undefined ? hosted : [own];
    const isSelfContained = files.length > 0 && files.every((file) => !mayStartTests(this.snapshot.read(file) ?? ""));
    const isMystery = /^(test|e2e|spec|unit)/.test(script ?? "") && !BYSTANDER.test(program) && !isSelfContained;
    if (!isMystery && files.length === 0) return [];
    const collects: Collector["collects"] = (file) =>
      files.includes(file) || (isMystery && isWithin(file, directory) ? undefined : false);
    const base = files.every((file) => isWithin(file, directory)) ? directory : undefined;
    return [{ placement: { runner: "node", directory }, collects, base, setting: "the test script" }];
  }

  /** Whether a runner's own search finds the file. */
  isFound(file: string): boolean {
    return this.near(directoryOf(file)).some((collector) => collector.collects(file));
  }

  /** The file, and all the test code that leads to it by imports. */
  private reachedFrom(file: string): string[] {
    const { importers, loaders } = this.importers();
    const reached = new Set([file]);
    for (const current of reached) {
      for (const importer of importers.get(current) ?? []) reached.add(importer);
      const nearby = loaders.filter((loader) => !importers.has(current) && isWithin(current, directoryOf(loader)));
      for (const loader of nearby) reached.add(loader);
    }
    return [...reached];
  }

  private accusation(
    file: string,
    imported: string | undefined,
  ): { by: Collector; uncollected: Uncollected } | undefined {
    const packages = packagesOf(this.snapshot);
    const home = packages.directoryFor(file);
    const fitting = this.collectors().filter(
      ({ placement: { runner, directory } }) =>
        isWithin(file, directory) && (imported === undefined ? HAS_GLOBALS.test(runner) : runner === imported),
    );
    const by = fitting.toSorted((a, b) => b.placement.directory.length - a.placement.directory.length)[0];
    // A package of its own, with no runner that we know, may be tested in any way.
    if (!by || !isWithin(by.placement.directory, home)) return undefined;
    if (NOT_MEANT_TO_RUN.test(file) || isTypeTest(file)) return undefined;
    const { runner, config } = by.placement;
    if (!this.findsAnything(JSON.stringify([runner, config]))) return undefined;
    return {
      by,
      uncollected: {
        why: `${runner} does not look for this file${config ? ` (${config})` : ""}, and no collected file imports it`,
        fix: `Rename or move the file so that ${runner} finds it, or change ${by.setting}.`,
      },
    };
  }

  /** Whether a test that does run names the file, or its folder, in a string. */
  private isReadByTest(file: string): boolean {
    const folder = directoryOf(file);
    const isAround = (test: string): boolean => folder !== directoryOf(test) && isWithin(folder, directoryOf(test));
    const names = [`/${baseName(file)}`, `${baseName(folder)}/`].flatMap((name) => [`${name}"`, `${name}'`]);
    return packagesOf(this.snapshot)
      .own()
      .filter((test) => isAround(test) && SUITE_NAME.test(test) && this.isFound(test))
      .some((test) => names.some((name) => this.snapshot.read(test)?.includes(name)));
  }

  of(file: string): FileCollection {
    const text = this.snapshot.read(file) ?? "";
    const imported = importedRunner(text);
    const sources = this.direct(file).sure.length > 0 ? [file] : this.reachedFrom(file);
    const found = sources.flatMap((source) => this.direct(source).sure);
    const possible = sources.flatMap((source) => this.direct(source).maybe);
    const fitting = found.filter(({ placement }) => placement.runner === imported);
    const collectors = fitting.length > 0 ? fitting : found;
    // A runner that may find the file too is one more way for it to run.
    const others =
      found.length > 0
        ? possible.filter(({ placement }) => found.some((sure) => sure.placement.runner === placement.runner))
        : [];
    const placements: Placement[] = distinct([...collectors, ...others].map(({ placement }) => placement));
    const unfound = found.length + possible.length === 0 && (imported !== undefined || !importsOwnRunner(text));
    const accusation = unfound ? this.accusation(file, imported) : undefined;
    if (accusation && this.runnersOf !== allRunners) return this.thorough().of(file);
    const consulted = accusation ? [accusation.by] : [...collectors, ...possible];
    return {
      runner: imported ?? consulted.map(({ placement }) => placement.runner).find((runner) => runner !== "node"),
      placements,
      uncollected: accusation?.uncollected,
      input: accusation && this.isReadByTest(file),
      configs: [
        ...new Set(consulted.flatMap(({ placement, configs = [] }) => [placement.config ?? [], configs].flat())),
      ],
    };
  }
}
