import { memoize } from "../../core/base/memo.js";
import { groupBy } from "../../core/base/order.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { Account, Attempt, Mutant, Observed, ProductionFunction, Round, Verdict } from "../../core/model/prove.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { attribute } from "../../core/prove/attribution.js";
import { isSuspect } from "../../core/prove/claims.js";
import { resultsOf, type TestResult } from "../../core/prove/match.js";
import { Schedule } from "../../core/prove/schedule.js";
import { straysAmong, wavesOf, whyNotRun } from "../../core/prove/select.js";
import { inconclusive, OUT_OF_TIME } from "../../core/prove/verdict.js";
import { editIn } from "../agents/protocol.js";
import type { IsolationOptions } from "../isolation/policy.js";
import { textIn } from "../runners/compiled.js";
import { suitesOf, testsOf } from "../runners/index.js";
import type { RunOptions, Suite } from "../runners/runner.js";
import { type Scratch, withScratch } from "../runners/scratch.js";
import type { Overlay } from "./codebase.js";
import type { CreateEngine, Engine, EngineContext, Session } from "./engine.js";
import { Probes } from "./probes.js";
import { unbrokenProduct } from "./production.js";
import { parserOf } from "./source/parsed.js";

const ENGINES: Record<LanguageId, () => Promise<{ createEngine: CreateEngine }>> = {
  javascript: () => import("./javascript/index.js"),
  python: () => import("./python/index.js"),
  go: () => import("./go/index.js"),
  rust: () => import("./rust/index.js"),
};

export interface Progress {
  verb?: string;
  doing: string;
  /** Tests that have a verdict. */
  settled: number;
  total: number;
}

export interface ProveOptions extends RunOptions, Pick<EngineContext, "isProduction"> {
  root: string;
  isolation: IsolationOptions;
  files: TestFile[];
  tests: Test[];
  /** Decides, once a test's green run is known, whether it is wanted after all. */
  keeps(test: Test, cases: Observed[]): boolean;
  /** Time is short: take the suspects first, and the rest a few files at a time. */
  hurried: boolean;
  /** Break no code: only see which checks are executed. */
  quick?: boolean;
  /** The search for what no test notices is limited to these functions, and also tries these edits. */
  focus?: { edits: Probes["edits"]; includes(found: ProductionFunction): boolean };
  /** Is written over the copy first. */
  overlay?: Overlay;
  onProgress(progress: Progress): void;
  /** For `fix`, which has a copy already and needs only the verdicts. */
  repair?: {
    scratch: Scratch;
    /** Whether the test is to meet this mutant. */
    allows(test: Test, mutant: Mutant): boolean;
    onAttempt(test: Test, attempt: Attempt): void;
  };
}

/** What ran for the tests of one suite, but in none of them. */
export interface Beyond {
  language: LanguageId;
  engine: Engine;
  functions: Set<ProductionFunction>;
  /** With those that could not be put in. */
  edits: Set<number>;
}

/** What one test ran, and what it showed of that code. */
export interface Trace extends Pick<Account, "functions" | "edits"> {
  green: TestResult<Observed>;
  beyond: Beyond;
}

export interface Proof {
  verdicts: Verdict[];
  /** Also for the tests that were not kept. One that time did not allow to run has none. */
  traces: Map<Test, Trace>;
}

/** The search for unnoticed functions may take as long as the verdicts did, or this many milliseconds. */
const SWEEP_FLOOR = 30_000;

interface Work {
  suite: Suite;
  engine: Engine;
  session: Session;
  schedule: Schedule;
  beyond: Beyond;
}

function addFindings({ engine, schedule }: Work, traces: Map<Test, Trace>, focused: boolean): void {
  for (const { test, id, verdict } of schedule.findings()) {
    const { functions, edits } = traces.get(test) as Trace;
    const edit = editIn(id);
    const mayBeNoticed = !focused && verdict.status === "unnoticed" && engine.hasOtherTests?.(verdict.file);
    if (edit === undefined) functions.push(mayBeNoticed ? { ...verdict, status: "unsettled" } : verdict);
    else edits[edit] = verdict.status;
  }
}

async function proveIn(
  scratch: Scratch,
  options: ProveOptions,
  runnable: Test[],
): Promise<Proof & { dropped: Set<Test> }> {
  const { onProgress, repair } = options;
  const began = performance.now();
  const sweepLimit = new AbortController();
  const signal = AbortSignal.any([sweepLimit.signal, ...(options.signal ? [options.signal] : [])]);
  const { focus, overlay = new Map() } = options;
  scratch.overlay(overlay);
  const present = new Set(scratch.files);
  scratch.files.push(...[...overlay.keys()].filter((file) => !present.has(file)));
  const probes = new Probes(focus?.edits);
  const traces = new Map<Test, Trace>();
  const byFile = groupBy(runnable, (test) => test.location.file);
  const parse = await parserOf(byFile.keys());
  for (const [file, tests] of byFile) {
    const parsed = parse(file, textIn(scratch, file));
    if (parsed) probes.addTests(parsed, tests);
  }
  const context: EngineContext = { ...options, scratch, signal, probes };
  const engineOf = memoize(async (language) => {
    return (await ENGINES[language as LanguageId]()).createEngine(context);
  });
  const mayTouch = unbrokenProduct(scratch, options.isProduction);
  const works = new Map<Suite, Work>();
  const dropped = new Set<Test>();
  const settled = new Set<Test>();
  const show = (doing: string): void =>
    onProgress({ doing, settled: settled.size, total: runnable.length - dropped.size });

  async function open(suite: Suite): Promise<Work> {
    const engine = await engineOf(suite.language);
    const work = works.get(suite) ?? {
      suite,
      engine,
      session: engine.open(suite),
      schedule: new Schedule(engine.isolated, focus?.includes),
      beyond: { language: suite.language, engine, functions: new Set(), edits: new Set() },
    };
    works.set(suite, work);
    return work;
  }

  async function observe({ suite, session, schedule, beyond }: Work, tests: Test[]): Promise<void> {
    async function run(some: Test[], among: Test[]): Promise<Map<Test, TestResult<Observed>>> {
      const observed = await session.observe(some);
      for (const item of observed.cases) {
        item.edits = probes.editsReachedBy(item);
        for (const found of item.outside?.functions ?? []) beyond.functions.add(found);
        for (const edit of probes.editsAmong([...(item.outside?.marks ?? []), ...probes.lost])) beyond.edits.add(edit);
      }
      return resultsOf(among, observed);
    }
    let results = await run(tests, testsOf(suite));
    // A test that fails alone may only need the tests before it.
    const red = suite.files.filter((file) => file.tests.some((test) => results.get(test)?.status === "failed"));
    const partial = red.some((file) => file.tests.some((test) => !tests.includes(test) && !whyNotRun(test)));
    if (partial) {
      const whole = red.flatMap((file) => file.tests);
      results = new Map([...results, ...(await run(whole, whole))]);
    }
    for (const test of tests) {
      const green = results.get(test) as TestResult<Observed>;
      if (signal.aborted) continue;
      for (const item of green.cases.filter(({ reaches }) => reaches.length === 0))
        item.touches ||= mayTouch(test, suite.files.find(({ path }) => path === test.location.file) as TestFile);
      traces.set(test, { green, beyond, functions: [], edits: {} });
      for (const reach of repair ? green.cases.flatMap(({ reaches }) => reaches) : [])
        reach.mutants = reach.mutants.filter((mutant) => repair?.allows(test, mutant));
      if (options.keeps(test, green.cases)) schedule.add(test, green, probes.routesOf(test));
      else dropped.add(test);
    }
  }

  async function runRounds({ session, schedule }: Work, doing: string, next: () => Round | undefined): Promise<void> {
    for (let round = next(); round && !signal.aborted; round = next()) {
      const attempts: Attempt[] = [];
      show(doing);
      await session.attempt(round, (attempt) => {
        const test = schedule.testOf(attempt);
        const trials = attempt.trials.map((trial) => attribute(test, trial, probes.routesOf(test)));
        attempts.push({ ...attempt, trials });
        if (!attempt.red && trials.some(({ result }) => result === "failed")) settled.add(test);
        show(doing);
      });
      for (const attempt of attempts) repair?.onAttempt(schedule.testOf(attempt), attempt);
      schedule.record(round, attempts, !signal.aborted);
    }
  }

  const wanted = new Set(runnable);
  const waves = suitesOf(scratch, options.files, runnable).flatMap((suite) => {
    const tests = testsOf(suite).filter((test) => wanted.has(test));
    return (options.hurried ? wavesOf(tests, 4 * options.workers) : [tests]).map((wave) => ({ suite, tests: wave }));
  });
  const urgency = ({ tests }: { tests: Test[] }): number => Number(tests.every(isSuspect));
  for (const { suite, tests } of waves.sort((a, b) => urgency(b) - urgency(a))) {
    if (signal.aborted) break;
    show(`running ${suite.runner || "the tests"} on unchanged code`);
    const work = await open(suite);
    await observe(work, tests);
    if (!options.quick) await runRounds(work, "breaking the code", () => work.schedule.next());
    for (const test of tests) if (!dropped.has(test)) settled.add(test);
  }
  setTimeout(() => sweepLimit.abort(), Math.max(SWEEP_FLOOR, performance.now() - began)).unref();
  for (const work of options.quick || repair ? [] : works.values()) {
    await runRounds(work, "looking for functions that no test checks", () => work.schedule.nextSweep());
  }
  for (const work of options.quick ? [] : works.values()) addFindings(work, traces, focus !== undefined);
  return { verdicts: [...works.values()].flatMap(({ schedule }) => schedule.verdicts(options.quick)), traces, dropped };
}

/** Breaks the code in a copy of the project, and gives each of the tests a verdict. */
export async function prove(options: ProveOptions): Promise<Proof> {
  const strays = straysAmong(options.files);
  const reasonFor = (test: Test): string | undefined =>
    whyNotRun(test) ??
    (strays.has(test.location.file) ? "did not run: the project's runner does not load its file" : undefined);
  const runnable = options.tests.filter((test) => !reasonFor(test));
  const work = (scratch: Scratch): ReturnType<typeof proveIn> => proveIn(scratch, options, runnable);
  const { verdicts, traces, dropped } =
    runnable.length > 0
      ? await (options.repair ? work(options.repair.scratch) : withScratch(options.root, options.isolation, work))
      : { verdicts: [], traces: new Map(), dropped: new Set() };
  const byTest = new Map(verdicts.map((verdict) => [verdict.test, verdict]));
  const kept = options.tests.filter((test) => !dropped.has(test) && (!reasonFor(test) || options.keeps(test, [])));
  return {
    verdicts: kept.map((test) => byTest.get(test) ?? inconclusive(test, reasonFor(test) ?? OUT_OF_TIME)),
    traces,
  };
}
