import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memoize } from "../../../core/base/memo.js";
import { languageOf } from "../../../core/base/paths.js";
import type { Test } from "../../../core/model/facts.js";
import type { Caller, Case, Failure, Mutant, Observed, ProductionFunction, Reach } from "../../../core/model/prove.js";
import type { LanguageId } from "../../../core/model/snapshot.js";
import { isSuspect, lastName, shortName } from "../../../core/prove/claims.js";
import { keyOf } from "../../../core/prove/ledger.js";
import { withoutComments } from "../../../languages/scan.js";
import { pathInside } from "../../../repo/target.js";
import { editId } from "../../agents/protocol.js";
import { refusedWrite } from "../../isolation/evidence.js";
import { type Builder, type Launch, runAlone, runEach, textIn, timedOut } from "../../runners/compiled.js";
import { type Command, type Exit, runProcess, timeLimit } from "../../runners/process.js";
import type { EngineContext, Session } from "../engine.js";
import { attemptOneByOne, type RunOnce } from "../one-by-one.js";
import type { Instrumentation, Site } from "./instrumentation.js";
import { mutantsOf, type Traits, UNSEEN_TRAITS } from "./operators.js";
import { namesCalledIn } from "./spawns.js";

/** What differs between the compiled languages, once the copy is instrumented. */
export interface Toolchain {
  instrumentation: Instrumentation;
  build: Builder;
  /** Whether a test's code starts a process. */
  spawns(code: string, test: Test): boolean;
  /** The failed assertions of a red run. A crash has none. */
  failuresOf(exit: Exit, launch: Launch): Failure[];
}

/** `init`: while the program loads, for every test alike. */
const CALLERS = ["test", "setup", "inside", "init"];
/** A test binary starts in milliseconds, so a hang shows sooner than in other runners. */
const TIME_LIMIT_SHARE = 1 / 3;
const REPEATED_HANG_LIMIT = 400;
/** In the orders and the journal, the ids of marks and edits follow those of functions. */
const FIRST_MARK = 1_000_000_000;

/** `Session` for a language whose tests are binaries with a probe compiled in. Each run is one test in one process. */
export function openCompiledSession(context: EngineContext, toolchain: Toolchain): Session {
  const { scratch, signal } = context;
  const { instrumentation } = toolchain;
  const siteIds = new Map(instrumentation.sites.map((site) => [site.function?.id, site.id]));
  for (const { id } of [...context.probes.edits.values()].flat()) siteIds.set(editId(id), FIRST_MARK + id);
  const watched = new Set(instrumentation.sites.flatMap((site) => (site.function ? lastName(site.function) : [])));
  const launches = new Map<string, Launch>();
  const hanging = new Set<string>();
  const linesOf = memoize((file) => withoutComments(textIn(scratch, file), languageOf(file) as LanguageId).split("\n"));
  const journals = scratch.folder("journals");
  let runs = 0;

  /** Gives `run` the variables that switch the probe on, and returns the fields of each line that the probe wrote. */
  async function probed<Result>(
    orders: string,
    run: (env: Command["env"]) => Promise<Result>,
  ): Promise<[Result, string[][]]> {
    const journal = join(journals, String(runs++));
    // A mutant may remove any folder that it can write to.
    mkdirSync(journals, { recursive: true });
    writeFileSync(journal, "");
    const result = await run({ CRUCIBLE_JOURNAL: journal, CRUCIBLE_ORDERS: orders });
    const lines = existsSync(journal) ? readFileSync(journal, "utf8").split("\n").slice(0, -1) : [];
    rmSync(journal, { force: true });
    return [result, lines.map((line) => line.split("\t"))];
  }

  function reachesOf(test: Test, lines: string[][]): Reach[] {
    const seen = new Map<Site, { rank: number; traits: Traits }>();
    const calledInside = new Set<Site>();
    for (const [, id, phase = "", traits = "", from] of lines) {
      const site = instrumentation.sites[Number(id)];
      if (!site?.function) continue;
      const byProduction =
        site.edit.signature?.implicit || (from && instrumentation.has(pathInside(scratch.root, from) ?? ""));
      const rank = Math.max(CALLERS.indexOf(phase), byProduction ? CALLERS.indexOf("inside") : 0);
      const known = seen.get(site) ?? { rank, traits: new Set() };
      if (CALLERS[rank] === "inside") calledInside.add(site);
      seen.set(site, { rank: Math.min(rank, known.rank), traits: new Set([...known.traits, ...traits.split(" ")]) });
    }
    const own = [...seen].filter(([, { rank }]) => CALLERS[rank] !== "init");
    const atLoad = test.targets.length > 0 ? [...seen].filter(([, { rank }]) => CALLERS[rank] === "init") : [];
    return [...own, ...atLoad].map(([site, { rank, traits }]) => {
      const found = site.function as ProductionFunction;
      const caller = (CALLERS[rank] === "init" ? "inside" : CALLERS[rank]) as Caller;
      if (traits.has("flag") && calledInside.has(site)) traits.add("asked");
      const mutants = mutantsOf(found.id, traits, caller === "inside");
      return {
        function: found,
        caller,
        mutants,
        opaque: traits.has("opaque"),
        constructs: site.edit.signature?.constructs,
      };
    });
  }

  function bodyOf({ location, startLine, endLine }: Test): string {
    return linesOf(location.file)
      .slice(startLine - 1, endLine)
      .join("\n");
  }

  function blindnessOf(
    test: Test,
    reaches: Reach[],
    followedChild: boolean,
  ): Pick<Observed, "blind" | "inProcess" | "uncalled"> {
    const body = bodyOf(test);
    const idle = !reaches.some(({ caller }) => caller === "test");
    // A child that was built from the copy has the probe too, and reports for itself.
    if (!followedChild && toolchain.spawns(body, test)) return { blind: "it starts a subprocess" };
    if (!idle && isSuspect(test)) return {};
    const reached = new Set(reaches.map(shortName));
    const missing = namesCalledIn(body).filter((name) => !reached.has(name));
    const unseen = missing.find((name) => instrumentation.unbreakable.has(name));
    if (unseen) return { blind: `it calls \`${unseen}\``, inProcess: true };
    return { uncalled: missing.filter((name) => watched.has(name)) };
  }

  async function watch(launch: Launch): Promise<[Case | undefined, string[][]]> {
    const run = (orders: string): ReturnType<typeof watch> =>
      probed(orders, (env) => runAlone(scratch, launch, context, env));
    const fails = ([item]: [Case | undefined, unknown]): boolean => item?.status === "failed" && !timedOut(item);
    const first = await run("observe");
    if (!fails(first) || !fails(await run("observe"))) return first;
    // Looking at results can disturb a test, such as one that counts clones.
    const [item, lines] = await run("trace");
    return item?.status === "passed" ? [item, lines.map((fields) => fields.toSpliced(3, 1, UNSEEN_TRAITS))] : first;
  }

  async function observe(launch: Launch): Promise<Observed | undefined> {
    launches.set(launch.id, launch);
    const [item, lines] = await watch(launch);
    if (!item) return undefined;
    const reaches = reachesOf(launch.test, lines);
    // Each line starts with the id of the parent of the process that wrote it.
    const followedChild = lines.some(([parent]) => Number(parent) !== scratch.sandbox.parentId);
    // Generated code has no probe. A test may run some if it names a type, or if the audit could not read it.
    const words = bodyOf(launch.test).split(/\W+/);
    const touches = launch.test.unknown.length > 0 || words.some((word) => instrumentation.data.has(word));
    const marks = lines.map(([, id]) => Number(id) - FIRST_MARK).filter((mark) => mark >= 0);
    const functions = lines.flatMap(
      ([, id, phase]) => (phase === "init" && instrumentation.sites[Number(id)]?.function) || [],
    );
    return {
      ...item,
      reaches,
      touches,
      marks,
      outside: { functions, marks: [] },
      ...blindnessOf(launch.test, reaches, followedChild),
    };
  }

  function limitOf(item: Observed, mutant: Mutant): number {
    const floor = hanging.has(keyOf(mutant)) ? REPEATED_HANG_LIMIT : timeLimit(0) * TIME_LIMIT_SHARE;
    return Math.max(floor, 5 * item.milliseconds);
  }

  const runOnce: RunOnce = async (item, mutant) => {
    const launch = launches.get(item.id) as Launch;
    if (!mutant) {
      const control = await runAlone(scratch, launch, context);
      return control && { result: control.status === "passed" ? "passed" : "failed" };
    }
    const { command } = launch;
    const [exit, lines] = await probed(`${siteIds.get(mutant.function)} ${mutant.operator}`, (env) =>
      runProcess(scratch, { ...command, env: { ...command.env, ...env }, timeout: limitOf(item, mutant), signal }),
    );
    if (exit.ended === "stopped" || exit.ended === "missing") return undefined;
    const change = lines[0]?.[1]?.concat(mutant.effect && mutant.blunt ? ", and returned an empty result" : "");
    if (exit.exhausted) return { result: "timed-out", change, exhausted: exit.exhausted };
    if (exit.ended === "timed-out") {
      hanging.add(keyOf(mutant));
      return { result: "timed-out", change };
    }
    const { status } = launch.read(exit);
    if (change === undefined) return { result: "unapplied" };
    if (status === "absent") return { result: "unapplied", change, skipped: true };
    if (status === "passed") return { result: "passed", change };
    // Outside the sandbox the write would have worked, and the test might have passed.
    const failures = refusedWrite(exit.stdout + exit.stderr) ? [] : toolchain.failuresOf(exit, launch);
    return { result: failures.length === 0 ? "crashed" : "failed", change, failures };
  };

  return {
    observe: async (tests) => runEach(await toolchain.build(tests), context, observe),
    attempt: (round, report) => attemptOneByOne(round, context, runOnce, report),
  };
}
