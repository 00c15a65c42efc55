import { memoize } from "../../core/base/memo.js";
import { groupBy } from "../../core/base/order.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { Attempt, FunctionVerdict, Mutant, Observed, Round, Verdict } from "../../core/model/prove.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { attribute } from "../../core/prove/attribution.js";
import { isSuspect } from "../../core/prove/candidates.js";
import { resultsOf, type TestResult } from "../../core/prove/match.js";
import { Schedule } from "../../core/prove/schedule.js";
import { wavesOf } from "../../core/prove/select.js";
import { mergeFunctions } from "../../core/prove/sweep.js";
import { inconclusive, OUT_OF_TIME } from "../../core/prove/verdict.js";
import type { IsolationOptions } from "../isolation/policy.js";
import { textIn } from "../runners/compiled.js";
import { suitesOf, testsOf } from "../runners/index.js";
import type { RunOptions, Suite } from "../runners/runner.js";
import { type Scratch, withScratch } from "../runners/scratch.js";
import type { CreateEngine, Engine, EngineContext, Session } from "./engine.js";
import { ENGINES } from "./engines.js";
import { Probes } from "./probes.js";
import { parserOf } from "./source/parsed.js";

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
  quick: boolean;
  onProgress(progress: Progress): void;
  /** For `fix`, which has a copy already and needs only the verdicts. */
  repair?: {
    scratch: Scratch;
    /** Whether the test is to meet this mutant. */
    allows(test: Test, mutant: Mutant): boolean;
    onAttempt(test: Test, attempt: Attempt): void;
  };
}

export interface Proof {
  verdicts: Verdict[];
  functions: FunctionVerdict[];
}

/** The search for unnoticed functions may take as long as the verdicts did, or this many milliseconds. */
const SWEEP_FLOOR = 30_000;

interface Work {
  suite: Suite;
  engine: Engine;
  session: Session;
  schedule: Schedule;
}

/** Some tests need no runner to be found inconclusive. */
function whyNotRun(test: Test): string | undefined {
  if (test.skip && test.skip.form !== "xfail") return "did not run: it is skipped";
  if (test.checks.length > 0 && test.checks.every(({ claim }) => claim === "compiles")) {
    return "no suitable mutation: only the compiler checks it";
  }
  return test.uncollected && `did not run: ${test.uncollected.why}`;
}

function functionsOf({ engine, schedule }: Work): FunctionVerdict[] {
  const mayBeNoticed = ({ status, file }: FunctionVerdict): boolean =>
    status === "unnoticed" && (engine.hasOtherTests?.(file) ?? false);
  return schedule.functions().map((found) => (mayBeNoticed(found) ? { ...found, status: "unsettled" } : found));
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
  const probes = new Probes();
  const byFile = groupBy(runnable, (test) => test.location.file);
  const parse = await parserOf(byFile.keys());
  const lines = new Map<string, string[]>();
  for (const [file, tests] of byFile) {
    const text = textIn(scratch, file);
    const parsed = parse(file, text);
    lines.set(file, text.split("\n"));
    if (parsed) probes.addTests(parsed, tests);
  }
  const context: EngineContext = { ...options, scratch, signal, probes };
  const engineOf = memoize(async (language) => {
    const load = ENGINES[language as LanguageId] as () => Promise<{ createEngine: CreateEngine }>;
    return (await load()).createEngine(context);
  });
  const linesOf = (file: string): string[] => lines.get(file) as string[];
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
      schedule: new Schedule(engine.isolated),
    };
    works.set(suite, work);
    return work;
  }

  async function observe({ suite, session, schedule }: Work, tests: Test[]): Promise<void> {
    let results = resultsOf(testsOf(suite), await session.observe(tests));
    // A test that fails alone may only need the tests before it.
    const red = suite.files.filter((file) => file.tests.some((test) => results.get(test)?.status === "failed"));
    const partial = red.some((file) => file.tests.some((test) => !tests.includes(test) && !whyNotRun(test)));
    if (partial) {
      const whole = red.flatMap((file) => file.tests);
      results = new Map([...results, ...resultsOf(whole, await session.observe(whole))]);
    }
    for (const test of tests) {
      const green = results.get(test) as TestResult<Observed>;
      if (signal.aborted) continue;
      for (const reach of repair ? green.cases.flatMap(({ reaches }) => reaches) : [])
        reach.mutants = reach.mutants.filter((mutant) => repair?.allows(test, mutant));
      if (options.keeps(test, green.cases))
        schedule.add(test, green, { lines: linesOf(test.location.file), routes: probes.routesOf(test) });
      else dropped.add(test);
    }
  }

  async function runRounds({ session, schedule }: Work, doing: string, next: () => Round | undefined): Promise<void> {
    for (let round = next(); round && !signal.aborted; round = next()) {
      const attempts: Attempt[] = [];
      show(doing);
      await session.attempt(round, (attempt) => {
        const test = schedule.testOf(attempt);
        const trials = attempt.trials.map((trial) => attribute(test, trial, linesOf(test.location.file)));
        attempts.push({ ...attempt, trials });
        if (!attempt.red && trials.some(({ result }) => result === "failed")) settled.add(test);
        show(doing);
      });
      for (const attempt of attempts) repair?.onAttempt(schedule.testOf(attempt), attempt);
      schedule.record(round, attempts, !signal.aborted);
    }
  }

  const wanted = new Set(runnable);
  const waves = suitesOf(options.files, runnable).flatMap((suite) => {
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
  const schedules = [...works.values()].map(({ schedule }) => schedule);
  return {
    verdicts: schedules.flatMap((schedule) => schedule.verdicts(options.quick)),
    functions: options.quick ? [] : mergeFunctions([...works.values()].flatMap(functionsOf)),
    dropped,
  };
}

/** Breaks the code in a copy of the project, and gives each of the tests a verdict. */
export async function prove(options: ProveOptions): Promise<Proof> {
  const reasonFor = (test: Test): string | undefined =>
    whyNotRun(test) ?? (ENGINES[test.language] ? undefined : `did not run: ${test.language} is not supported`);
  const runnable = options.tests.filter((test) => !reasonFor(test));
  const work = (scratch: Scratch): ReturnType<typeof proveIn> => proveIn(scratch, options, runnable);
  const { verdicts, functions, dropped } =
    runnable.length > 0
      ? await (options.repair ? work(options.repair.scratch) : withScratch(options.root, options.isolation, work))
      : { verdicts: [], functions: [], dropped: new Set() };
  const byTest = new Map(verdicts.map((verdict) => [verdict.test, verdict]));
  const kept = options.tests.filter((test) => !dropped.has(test) && (!reasonFor(test) || options.keeps(test, [])));
  // A test that was the time budget ran out might have noticed.
  const whole = runnable.every((test) => byTest.has(test) || dropped.has(test));
  return {
    verdicts: kept.map((test) => byTest.get(test) ?? inconclusive(test, reasonFor(test) ?? OUT_OF_TIME)),
    functions: functions.map((found) =>
      whole || found.status === "noticed" ? found : { ...found, status: "unsettled" },
    ),
  };
}
