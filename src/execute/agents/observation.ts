import { types } from "node:util";
import type { Caller } from "../../core/model/prove.js";
import {
  CALLBACK,
  DIRECT,
  FIELDS,
  hasFields,
  type Input,
  isCallback,
  isScalar,
  MISREAD,
  type Operator,
  REPLACEMENTS,
  REWORD,
  SWALLOW,
  skipOperator,
  TAINT,
} from "./operators.js";
import { type Call, PassiveCall, type Scope } from "./probe.js";
import { type Sighting, traitsOf } from "./protocol.js";
import { defies, isObject } from "./wrong-values.js";

/** How many calls of a function are looked at to choose its mutants. */
const DIRECT_SAMPLES = 12;
const INSIDE_SAMPLES = 2;
const NEARNESS: Caller[] = ["test", "setup", "shared", "inside"];

class Seen {
  caller: Caller = "inside";
  samples = 0;
  calls = 0;
  opaque = false;
  calledInside = false;
  givesFlag = false;
  threw = false;
  skip?: Operator;
  readonly operators = new Map<string, Operator>();

  constructor(readonly traits: string) {}

  add(operator: Operator): void {
    this.operators.set(operator.operator, operator);
  }

  noteError(): void {
    this.add(SWALLOW);
    if (this.caller !== "inside") this.add(REWORD);
    this.threw = true;
  }

  /** A call that throws, or ends the process, has no result, but may have effects. */
  get skipper(): Operator | undefined {
    if (this.skip || this.traits.includes("c")) return this.skip;
    return { ...skipOperator(undefined, undefined, false), blunt: this.threw || this.traits.includes("g") };
  }

  noteResult(result: unknown, input: Input, promised: boolean): void {
    const direct = this.caller !== "inside";
    this.givesFlag ||= direct && typeof result === "boolean";
    const fluent = isObject(result) && result === input.self;
    if (this.traits.includes("c")) {
      if (hasFields(result)) this.add(FIELDS);
      this.opaque ||= direct && hasFields(result) && defies(result);
      return;
    }
    // A generator that does nothing yields nothing.
    this.skip ??= this.traits.includes("g")
      ? { ...skipOperator(undefined, undefined, false), blunt: true }
      : skipOperator(result, input.self, promised);
    if ((result === undefined || fluent) && input.args.some(isScalar)) this.add(MISREAD);
    if (result === undefined && !this.traits.includes("r")) return;
    this.opaque ||= direct && !fluent && defies(result);
    for (const [operator, { replace, blunt, inside }] of Object.entries(REPLACEMENTS)) {
      if (this.operators.has(operator) || !(direct || inside) || (fluent && operator !== "bare")) continue;
      if (!Object.is(replace(result, input), result)) this.add({ operator, blunt });
    }
    if (direct && !fluent && !Array.isArray(result) && hasFields(result)) this.add(FIELDS);
  }
}

class CountedCall extends PassiveCall {
  protected failed = false;

  constructor(
    private readonly observation: Observation,
    protected readonly seen: Seen,
  ) {
    super();
    // A suspended generator is not on the stack.
    if (!seen.traits.includes("g")) observation.depth++;
  }

  override threw(): void {
    this.failed = true;
    this.seen.noteError();
  }

  override end(_result: unknown): boolean {
    if (!this.seen.traits.includes("g")) this.observation.depth--;
    return false;
  }
}

class SampledCall extends CountedCall {
  readonly watching = true;
  private input: Input = { self: undefined, args: [] };

  override begin(self: unknown, args: unknown[]): unknown[] {
    this.input = { self, args };
    if (this.seen.caller === "inside") return args;
    if (args.some(isCallback)) this.seen.add(CALLBACK);
    if ([self, ...args].some(hasFields)) this.seen.add(TAINT);
    return args;
  }

  override yielded(value: unknown): unknown {
    this.seen.noteResult(value, this.input, false);
    return value;
  }

  override end(result: unknown): boolean {
    const { seen, input } = this;
    if (types.isPromise(result)) {
      result.then(
        (value) => seen.noteResult(value, input, true),
        () => seen.noteError(),
      );
    } else if (!this.failed && !seen.traits.includes("g")) seen.noteResult(result, input, false);
    return super.end(result);
  }
}

/** Notes which functions run, who calls them, and which mutants fit what they give. */
export class Observation implements Scope {
  depth = 0;
  touches = false;
  readonly marks = new Set<number>();
  private readonly seen = new Map<string, Seen>();

  constructor(private readonly callerNow: () => Caller) {}

  enter(id: string): Call {
    let seen = this.seen.get(id);
    if (!seen) {
      seen = new Seen(traitsOf(id));
      this.seen.set(id, seen);
    }
    const caller = this.depth > 0 ? "inside" : this.callerNow();
    if (NEARNESS.indexOf(caller) < NEARNESS.indexOf(seen.caller)) Object.assign(seen, { caller, samples: 0 });
    seen.calls++;
    seen.calledInside ||= caller === "inside";
    const sampled = caller === seen.caller && seen.samples++ < (caller === "inside" ? INSIDE_SAMPLES : DIRECT_SAMPLES);
    return new (sampled ? SampledCall : CountedCall)(this, seen);
  }

  sightings(): Sighting[] {
    return [...this.seen].map(([id, { caller, operators, skipper: skip, opaque, calls, calledInside, givesFlag }]) => {
      if (calledInside && givesFlag) operators.set(DIRECT.operator, DIRECT);
      const useful = [...operators.values()].filter(({ operator }) => operator !== "once" || calls > 1);
      // What may hang, or alter what the test was given, comes last.
      const late = ({ operator }: Operator): number =>
        Number(operator === CALLBACK.operator || operator === TAINT.operator);
      const mutants = [...useful.sort((a, b) => late(a) - late(b)), ...(skip ? [skip] : [])];
      return { id, caller, mutants, opaque: opaque || undefined };
    });
  }
}
