import { types } from "node:util";
import type { Mutant, TrialResult } from "../../core/model/prove.js";
import { DIRECT, type Input, isCallback, isScalar, REPLACEMENTS, type StandIn, standInOf } from "./operators.js";
import { type Call, PassiveCall, type Scope } from "./probe.js";
import { editId, traitsOf } from "./protocol.js";
import { preview, spoil, vary } from "./wrong-values.js";

/** A loop that a mutant has made endless is cut off after this many calls, plus this many times those of the control. */
const SPARE_CALLS = 100_000;
const CALLS_FACTOR = 50;
/** How much of an error's message is left when an assertion quotes it. */
const QUOTED_LENGTH = 20;
/** vitest and jest report a snapshot that differs, and a wrong number of assertions, with a plain `Error`. */
const PLAIN_ASSERTION =
  /^(Snapshot .*mismatched|expected (any )?number of assertion|expect\.(assertions|hasAssertions)\()/;

/** As much of an error as every runner hands over. */
export interface Failure {
  name?: string;
  message?: string;
  stack?: string;
}

function isTimeout(failure: Failure): boolean {
  return (
    !isAssertion(failure) &&
    /^(Test|Hook) timed out|^Timeout of|Exceeded timeout|test timed out/.test(messageOf(failure))
  );
}

export function isAssertion(failure: Failure): boolean {
  const isPlain = PLAIN_ASSERTION.test(messageOf(failure));
  return /Assert|Expectation/.test(failure.name ?? "") || "matcherResult" in failure || isPlain;
}

function messageOf(error: unknown): string {
  return typeof error === "string" ? error : String((error as Failure | undefined)?.message ?? "");
}

/** A run of a test, which notes the errors that leave production code. */
export class Watch implements Scope {
  calls = 0;
  readonly thrown = new Set<string>();
  /** The first result of each function, for a mutant that skips it to hand back. */
  readonly results = new Map<string, unknown>();
  protected readonly passive: Call = Object.assign(new PassiveCall(), {
    threw: (error: unknown) => this.noteError(error),
  });

  constructor(private readonly replayed: Set<string> = new Set()) {}

  noteError(error: unknown): void {
    if (messageOf(error) !== "" && !isAssertion({ ...(error as object), name: (error as Failure).name })) {
      this.thrown.add(messageOf(error));
    }
  }

  enter(id: string): Call | undefined {
    this.calls++;
    if (!this.replayed.has(id) || this.results.has(id)) return this.passive;
    const end = (result: unknown): boolean => {
      this.results.set(id, result);
      return false;
    };
    return Object.assign(Object.create(this.passive), { end });
  }
}

class MutatedCall extends PassiveCall {
  readonly watching = true;
  skips = false;
  value: unknown;
  private input: Input = { self: undefined, args: [] };
  private failure?: { error: unknown };

  constructor(private readonly mutation: Mutation) {
    super();
  }

  override begin(self: unknown, args: unknown[]): unknown[] {
    const { mutation } = this;
    const { standIn, control, mutant } = mutation;
    this.input = { self, args };
    if (standIn && (standIn.is !== "replay" || control?.results.has(mutant.function))) {
      const value =
        standIn.is === "value" ? standIn.value : standIn.is === "self" ? self : control?.results.get(mutant.function);
      this.skips = true;
      this.value = standIn.promised ? Promise.resolve(value) : value;
      mutation.change ??= value === undefined ? "did nothing" : "gave its usual result, but did nothing else";
      return args;
    }
    mutation.depth++;
    if (mutant.operator === "misread" && args.some(isScalar)) {
      mutation.change ??= "worked on wrong arguments";
      return args.map((arg) => (isScalar(arg) ? vary("wrong", arg) : arg));
    }
    return mutant.operator === "callback" ? args.map((arg) => (isCallback(arg) ? this.misinform(arg) : arg)) : args;
  }

  private misinform(callback: (...args: unknown[]) => unknown): unknown {
    const apply = (target: typeof callback, self: unknown, args: unknown[]): unknown => {
      // An absent first argument means success, and stays so.
      const wrong = args.map((arg) => (arg === null || arg === undefined ? arg : vary("wrong", arg)));
      const at = wrong.findIndex((arg, index) => !Object.is(arg, args[index]));
      if (at >= 0) this.mutation.change ??= `called back with ${preview(wrong[at])} instead of ${preview(args[at])}`;
      return Reflect.apply(target, self, wrong);
    };
    return new Proxy(callback, { apply });
  }

  override yielded(value: unknown): unknown {
    return this.replace(value, "yielded");
  }

  override threw(error: unknown): void {
    this.failure = { error };
  }

  override end(result: unknown): boolean {
    const { mutation, failure } = this;
    mutation.depth--;
    if (failure) {
      if (!mutation.altersErrors) mutation.noteError(failure.error);
      else this.value = this.recover(failure.error);
      return mutation.altersErrors;
    }
    if (mutation.traits.includes("g") || mutation.standIn || mutation.mutant.operator === "callback") return false;
    const recover = mutation.altersErrors ? (error: unknown): unknown => this.recover(error) : undefined;
    this.value = types.isPromise(result)
      ? result.then((value) => this.replace(value, "returned"), recover)
      : this.replace(result, "returned");
    return !Object.is(this.value, result);
  }

  private recover(error: unknown): undefined {
    const real = preview(messageOf(error));
    const swallows = this.mutation.mutant.operator === "swallow";
    this.mutation.change ??= `${swallows ? "returned nothing instead of throwing" : "threw another error instead of"} ${real}`;
    if (!swallows) throw new Error("crucible");
  }

  private replace(result: unknown, verb: string): unknown {
    const { mutation, input } = this;
    const { operator } = mutation.mutant;
    if (operator === "fields") mutation.spoil([result], `${verb} an object with a wrong value in every field`);
    if (operator === "taint") mutation.spoil([input.self, ...input.args], "overwrote the objects that it was given");
    if ((operator === "once" && mutation.change) || (result === undefined && !mutation.traits.includes("r")))
      return result;
    const replacement = REPLACEMENTS[operator === DIRECT.operator ? "wrong" : operator];
    const wrong = replacement ? replacement.replace(result, input) : result;
    if (!Object.is(wrong, result)) mutation.change ??= describe(verb, wrong, result);
    return wrong;
  }
}

function describe(verb: string, wrong: unknown, real: unknown): string {
  if (typeof real === "function") return `${verb} a function that gives wrong results`;
  const [shown, instead] = [preview(wrong), preview(real)];
  return shown === instead ? `${verb} a wrong value inside ${shown}` : `${verb} ${shown} instead of ${instead}`;
}

/** A run of a test under one mutant. */
export class Mutation extends Watch {
  /** Set once the mutant has made a difference. */
  change?: string;
  /** Calls of the function that are under way. Only the outermost is broken, so that two wrongs do not make a right. */
  depth = 0;
  readonly traits: string;
  readonly standIn: StandIn | undefined;
  readonly altersErrors: boolean;
  private readonly maxCalls: number;
  private readonly repairs: (() => void)[] = [];

  constructor(
    readonly mutant: Mutant,
    readonly control?: Watch,
  ) {
    super();
    this.traits = traitsOf(mutant.function);
    this.standIn = standInOf(mutant.operator);
    this.altersErrors = mutant.operator === "swallow" || mutant.operator === "reword";
    this.maxCalls = control ? SPARE_CALLS + CALLS_FACTOR * control.calls : Infinity;
  }

  override enter(id: string): Call | undefined {
    if (++this.calls > this.maxCalls) throw new Error("crucible: the mutant made a loop endless");
    if (id === this.mutant.function && this.depth === 0) return new MutatedCall(this);
    // A suspended generator is not on the stack.
    if (this.mutant.operator !== DIRECT.operator || traitsOf(id).includes("g")) return this.passive;
    this.depth++;
    const end = (): boolean => {
      this.depth--;
      return false;
    };
    return Object.assign(Object.create(this.passive), { end });
  }

  picks(edit: number): boolean {
    if (editId(edit) !== this.mutant.function) return false;
    if (++this.calls > this.maxCalls) throw new Error("crucible: the mutant made a loop endless");
    this.change = "was edited";
    return true;
  }

  spoil(targets: unknown[], change: string): void {
    const repairs = targets.filter((target) => target !== globalThis).flatMap((target) => spoil(target) ?? []);
    this.repairs.push(...repairs);
    if (repairs.length > 0) this.change ??= change;
  }

  /** Puts back what was changed in place, for the next run. */
  repair(): void {
    for (const repair of this.repairs.splice(0).reverse()) repair();
  }

  private isCrash(failure: Failure): boolean {
    const message = messageOf(failure);
    if (!isAssertion(failure)) {
      return /^(Type|Range|Reference|Syntax|URI)Error$/.test(failure.name ?? "") || this.thrown.has(message);
    }
    // As `not.toThrow()` reports a crash.
    return [...this.thrown].some(
      (thrown) => !this.control?.thrown.has(thrown) && message.includes(thrown.slice(0, QUOTED_LENGTH)),
    );
  }

  notCrashes(failures: Failure[]): Failure[] {
    return failures.filter((failure) => !this.isCrash(failure) && !isTimeout(failure));
  }

  judge(failures: Failure[]): TrialResult {
    if (this.change === undefined) return "unapplied";
    // After an error in a callback, a test that waits for that callback times out as well.
    if (this.calls > this.maxCalls || failures.slice(0, 1).some(isTimeout)) return "timed-out";
    if (failures.length === 0) return "passed";
    return this.notCrashes(failures).length === 0 ? "crashed" : "failed";
  }
}
