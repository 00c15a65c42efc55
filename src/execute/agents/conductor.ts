import {
  type Case,
  isRed,
  type Mutant,
  type Failure as PlacedFailure,
  type TrialResult,
} from "../../core/model/prove.js";
import { detailOf, messagesOf, note, orders, sitesOf, throwerOf } from "./journal.js";
import { type Failure, isAssertion, Mutation, Watch } from "./mutation.js";
import { Observation } from "./observation.js";
import { standInOf } from "./operators.js";
import { atLoad, IDLE, type Scope, switchTo } from "./probe.js";
import type { FileOrders, Order, SeenCase, Sighting } from "./protocol.js";
import { childrenOf, followSpawns } from "./spawns.js";

/** How one run of a case ended: the errors that failed it, if any. */
export type Ending = Failure[] | "skipped";

/** Yields the scope of each run that a case needs, and is told how it ended. */
type Script = Generator<Scope, void, Ending>;

// Taken now, before a test can fake it.
const nanoseconds = process.hrtime.bigint;
const proven = new Set<number>();
const noticed = new Set<string>();
/** What has been reported as run outside the tests. */
const reported = new Set<string | number>();

let mutating: Mutation | undefined;

// Code that is given a wrong value often exits, which would cost a new process.
process.exit = new Proxy(process.exit, {
  apply(exit, self, args) {
    if (!mutating) return Reflect.apply(exit, self, args);
    const error = new Error("crucible: the mutant made the process exit");
    mutating.noteError(error);
    throw error;
  },
});

if (orders.mode !== "plain") followSpawns();

/** What failed one test is likely to fail its neighbours, and what hung is likely to hang again. */
const MERIT: Record<string, number> = { failed: 1, passed: -0.25, "timed-out": -4 };
const merits = new Map<string, number>();

function keyOf(mutant: Mutant): string {
  return mutant.operator + mutant.function;
}

function meritOf(mutant: Mutant): number {
  return merits.get(keyOf(mutant)) ?? 0;
}

function placeOf(failure: Failure): PlacedFailure {
  const stack = String(failure.stack);
  // A check that reads a file also checks that the file is there.
  const library = failure.message?.startsWith("ENOENT") ? undefined : throwerOf(stack);
  return { sites: sitesOf(stack), assertion: isAssertion(failure), library };
}

type Seen = Required<Pick<SeenCase, "sightings" | "marks" | "spawns" | "touches">>;

/** What ran in a scope, and in the processes that were started in it. */
function seenIn(observation: Observation): Seen {
  const { reports, unseen } = childrenOf(observation);
  const all = [...observation.sightings(), ...reports.flatMap(({ sightings = [] }) => sightings)];
  const direct = new Set(all.filter(({ caller }) => caller !== "inside").map(({ id }) => id));
  const nearest = all.filter(({ id, caller }) => caller !== "inside" || !direct.has(id));
  return {
    sightings: [...new Map(nearest.map((sighting) => [sighting.id, sighting])).values()],
    marks: [...new Set([...observation.marks, ...reports.flatMap(({ marks = [] }) => marks)])],
    spawns: unseen,
    touches: observation.touches || reports.some(({ touches }) => touches),
  };
}

function isGreen(ending: Ending): boolean {
  return ending !== "skipped" && ending.length === 0;
}

/** One case, and the runs that the orders ask of it. A runner's agent repeats it while `start` says so. */
export class Slot {
  /** Whether the test's own body is running, as opposed to a hook. */
  inBody: () => boolean = () => true;
  private readonly script: Script;
  private next?: IteratorResult<Scope, void>;
  private identity?: Omit<Case, "status" | "milliseconds">;
  private readonly order: Order | undefined;

  constructor(
    private readonly file: FileRun,
    private readonly id: string,
    private readonly name: string,
    private readonly sites: () => Case["sites"],
  ) {
    this.order = file.orders?.plans[id];
    this.script = this.write();
  }

  /** The most runs that it can need. */
  get maxRuns(): number {
    return this.order && orders.mode === "warm" ? 2 * this.order.mutants.length + this.order.extras.length + 2 : 1;
  }

  /** Its runner's mocks must forget each run, or the calls of one would satisfy the checks of the next. */
  get repeats(): boolean {
    return this.maxRuns > 1;
  }

  /** Whether it has a run to come. Ask only when its turn has come, since the answer depends on the cases before it. */
  get pending(): boolean {
    this.next ??= this.script.next();
    return !this.next.done;
  }

  /** For the run that has started: a time limit in place of the test's own. */
  get timeout(): number | undefined {
    return this.next?.value instanceof Mutation ? this.order?.timeout : undefined;
  }

  start(): boolean {
    if (!this.pending) return false;
    const scope = this.next?.value as Scope;
    mutating = this.order && scope instanceof Mutation ? scope : undefined;
    note({
      is: "start",
      id: this.id,
      case: this.identity,
      mutant: mutating?.mutant,
    });
    switchTo(scope);
    return true;
  }

  finish(ending: Ending): void {
    mutating = undefined;
    this.file.rest();
    note({ is: "stop", id: this.id });
    this.next = this.script.next(ending);
  }

  /** For a case that the runner itself will not run. */
  skip(): void {
    if (this.start()) this.finish("skipped");
  }

  private *write(): Script {
    const { order, file } = this;
    if (!file.orders || orders.avoid.includes(this.id)) return;
    if (orders.mode === "plain" || orders.mode === "observe") yield* this.runGreen(file.orders);
    else if (!order) {
      if (file.dependents > 0 && !file.disturbed) yield file.early ?? IDLE;
    } else if (orders.mode === "warm") yield* this.runWarm(order);
    else yield* this.runFresh(order);
  }

  private *runGreen({ ranges }: FileOrders): Script {
    const { id, name, file } = this;
    const sites = this.sites();
    const own = sites.filter((site) => site.file === file.path);
    const chosen = own.some(({ line }) => ranges?.some(([first, last]) => first <= line && line <= last));
    if (ranges && own.length > 0 && !chosen) return;
    const identity = { id, name, sites, file: file.path };
    this.identity = identity;
    const observation =
      orders.mode === "observe" ? new Observation(() => (this.inBody() ? "test" : "setup")) : undefined;
    const started = nanoseconds();
    const ending = yield observation ?? IDLE;
    const milliseconds = Number(nanoseconds() - started) / 1e6;
    const status = ending === "skipped" ? "absent" : isGreen(ending) ? "passed" : "failed";
    const detail = status === "failed" ? detailOf(ending[0]) : undefined;
    note({
      is: "case",
      id,
      case: { ...identity, status, detail, milliseconds, ...(observation && file.summaryOf(observation)) },
      errors: status === "failed" ? messagesOf({ message: "", errors: ending }) : undefined,
    });
  }

  private *runWarm(order: Order): Script {
    const { id } = this;
    const mutants = proven.has(order.group) ? [] : order.mutants.toSorted((a, b) => meritOf(b) - meritOf(a));
    if (mutants.length === 0 && order.extras.every((mutant) => noticed.has(mutant.function))) return;
    const all = [...mutants, ...order.extras];
    const control = new Watch(
      new Set(all.filter(({ operator }) => standInOf(operator)).map((mutant) => mutant.function)),
    );
    if (!isGreen(yield control)) return note({ is: "end", id, red: "before" });
    const tried = new Set<string>();
    const red = new Set<string>();
    let wanted = order.wanted;
    for (const [index, mutant] of all.entries()) {
      const key = keyOf(mutant);
      const needless = index < mutants.length ? wanted === 0 : noticed.has(mutant.function) || red.has(mutant.function);
      if (needless || tried.has(key)) continue;
      tried.add(key);
      let result = yield* this.runMutant(new Mutation(mutant, control));
      if (result === "failed" && index < mutants.length) result = yield* this.runMutant(new Mutation(mutant, control));
      if (isRed(result)) red.add(mutant.function);
      merits.set(key, meritOf(mutant) + (MERIT[result] ?? 0));
      if (result === "failed" && index < mutants.length) wanted--;
    }
    if (!isGreen(yield IDLE)) return note({ is: "end", id, red: "after" });
    for (const name of red) noticed.add(name);
    if (wanted === 0) proven.add(order.group);
    note({ is: "end", id });
  }

  private *runFresh({ mutants: [mutant], dependent }: Order): Script {
    const { id, file } = this;
    if (dependent) file.dependents--;
    // What a noticed mutant left behind could fail the next test, which would then look stronger than it is.
    if (file.disturbed) return;
    if (mutant) {
      const result = yield* this.runMutant(file.early ?? new Mutation(mutant));
      file.disturbed = !file.early && isRed(result);
      return note({ is: "end", id });
    }
    const green = isGreen(yield IDLE);
    note({ is: "end", id, red: green ? undefined : "before" });
  }

  private *runMutant(mutation: Mutation): Generator<Scope, TrialResult, Ending> {
    const { id } = this;
    const { mutant } = mutation;
    const ending = yield mutation;
    if (mutation !== this.file.early) mutation.repair();
    const { reports } = childrenOf(mutation);
    mutation.change ??= reports.find(({ change }) => change)?.change;
    const own = ending === "skipped" ? "crashed" : mutation.judge(ending);
    // Unless the mutant is about errors, a test that sees its program die has seen a crash.
    const died = !mutation.altersErrors && reports.some(({ crashed }) => crashed);
    const judged = own === "failed" && died ? "crashed" : own;
    // Outside the sandbox the write would have worked, and the test might have passed.
    const result = judged === "failed" && /^EROFS /m.test(messagesOf({ errors: ending })) ? "crashed" : judged;
    const failures = result === "failed" ? mutation.notCrashes(ending as Failure[]).map(placeOf) : undefined;
    const skipped = ending === "skipped" || undefined;
    note({ is: "trial", id, trial: { mutant, result, change: mutation.change, failures, skipped } });
    return result;
  }
}

/** One test file, from before it loads. */
export class FileRun {
  readonly orders: FileOrders | undefined;
  /** The mutant that is on throughout. */
  readonly early?: Mutation;
  /** Planned cases still to come that need the tests before them. */
  dependents: number;
  disturbed = false;
  private readonly shared = orders.mode === "observe" ? new Observation(() => "shared") : undefined;
  private count = 0;

  /** `label` tells apart the runs of one file by several projects. */
  constructor(
    readonly path: string,
    private readonly label = "",
  ) {
    this.orders = Object.hasOwn(orders.files, path) ? orders.files[path] : undefined;
    const plans = Object.values(this.orders?.plans ?? {});
    this.dependents = plans.filter((plan) => plan.dependent).length;
    if (orders.mode === "early" && plans[0]) this.early = new Mutation(plans[0].mutants[0] as Mutant);
    this.rest();
  }

  /** What runs from now on belongs to the file, and to none of its tests. */
  rest(): void {
    if (this.shared) this.shared.depth = 0;
    switchTo(this.early ?? this.shared ?? IDLE);
  }

  /** Cases are numbered as they are declared, since a title may hold a date or a random number. */
  declare(name: string, sites: () => Case["sites"]): Slot {
    return new Slot(this, `${this.path}#${this.label}${this.count++}`, name, sites);
  }

  /** What one case ran, with what its file has run so far. */
  summaryOf(observation: Observation): Partial<SeenCase> {
    const [own, shared] = [observation, this.shared as Observation].map(seenIn) as [Seen, Seen];
    const outside = [...atLoad, ...shared.sightings.map(({ id }) => id), ...shared.marks].filter(
      (id) => !reported.has(id),
    );
    for (const id of outside) reported.add(id);
    const direct = shared.sightings.filter(({ caller }) => caller !== "inside");
    const sightings = this.withShared(
      own.sightings,
      direct.map((sighting) => ({ ...sighting, caller: "shared" })),
    );
    return { ...own, sightings, spawns: own.spawns || shared.spawns, outside };
  }

  private withShared(own: Sighting[], shared: Sighting[]): Sighting[] {
    const direct = new Set(own.filter(({ caller }) => caller !== "inside").map(({ id }) => id));
    const added = shared.filter(({ id }) => !direct.has(id));
    return [...own.filter(({ id }) => !added.some((sighting) => sighting.id === id)), ...added];
  }
}
