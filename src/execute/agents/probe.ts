/** What instrumented code calls. See `src/execute/prove/javascript/instrument.ts` for the other side. */
export interface Call {
  /** `begin` wants the arguments. */
  watching?: boolean;
  /** After `begin`: the body is not to run. */
  skips?: boolean;
  /** What to return instead. */
  value?: unknown;
  begin(self: unknown, args: unknown[]): unknown[];
  yielded(value: unknown): unknown;
  threw(error: unknown): void;
  /** True to return `value`, whatever the body returned or threw. */
  end(result: unknown): boolean;
}

/** One stretch of a run: a test with its hooks, or the time between tests. */
export interface Scope {
  /** A production module was loaded in it. */
  touches?: boolean;
  /** Where it collects the marks that are passed. */
  marks?: Set<number>;
  /** Whether this edit is to be made. */
  picks?(edit: number): boolean;
  enter(id: string): Call | undefined;
}

export const IDLE: Scope = { enter: () => undefined };

/** A call that changes nothing. */
export class PassiveCall implements Call {
  begin(_self: unknown, args: unknown[]): unknown[] {
    return args;
  }
  yielded(value: unknown): unknown {
    return value;
  }
  threw(_error: unknown): void {}
  end(_result: unknown): boolean {
    return false;
  }
}

let scope = IDLE;
/** How many production modules are running their top level. What they call then is no test's doing. */
let loading = 0;

export function switchTo(next: Scope): void {
  scope = next;
  loading = 0;
}

export function currentScope(): Scope {
  return scope;
}

/** The functions and marks that ran while a production module loaded. */
export const atLoad = new Set<string | number>();

/** In a `program`, the top level is what the test has started, and counts like any other code. */
export function installProbe(global: object, program = false): void {
  const probe = (id: string): Call | undefined => (loading > 0 ? void atLoad.add(id) : scope.enter(id));
  probe.loading = (step: number): void => {
    scope.touches = true;
    if (!program) loading = Math.max(0, loading + step);
  };
  probe.at = (id: number): boolean => {
    scope.marks?.add(id);
    if (loading > 0) atLoad.add(id);
    return loading === 0 && (scope.picks?.(id) ?? false);
  };
  // Not enumerable, so that a check for leaked globals does not see it.
  Object.defineProperty(global, "__crucible", { value: probe, configurable: true, writable: true });
}
