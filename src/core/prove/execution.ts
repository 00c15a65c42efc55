import { distinct } from "../base/order.js";
import type { Check, Test } from "../model/facts.js";
import type { Observed, Route, Unexecuted } from "../model/prove.js";
import { claimsAbsence, dependsOnResult, namesMessage, shortName } from "./claims.js";

/** What the green run showed of a test's checks. */
export interface Execution {
  unexecuted: Unexecuted[];
  /** It passed, and no bug could have failed one of its checks. */
  vacuous: boolean;
  /** Every check of it is for another platform or setting. */
  elsewhere: boolean;
  /** It is known of at least one check whether it was executed. */
  watched: boolean;
}

/** `unknown` counts as executed. `idle` holds as long as it is not executed. `elsewhere` was passed over on purpose. */
type State = "executed" | "idle" | "elsewhere" | Unexecuted;

/** In a handler, a check that there is no error only says that the place must not be reached. */
function forbids(check: Check): boolean {
  return check.claim === "succeeds" ? !check.negated : check.expected !== "0" && claimsAbsence(check);
}

function stateOf({ check, steps, marker }: Route, passed: Set<number>): State {
  const missed = steps.findIndex(({ mark }) => !passed.has(mark));
  // Without its first mark, the test ran somewhere that we do not see.
  if (missed <= 0 || check.claim === "compiles") return "executed";
  const { gate } = steps[missed] as Route["steps"][number];
  if (marker || (forbids(check) && (gate === "callback" || gate === "handler"))) return "idle";
  const { line, column } = check.location;
  if (gate === "exit" || gate === "branch")
    return dependsOnResult(check) ? { line, column, why: "branch" } : "elsewhere";
  return { line, column, why: gate };
}

/** `uncalled`: a call of these would have been seen, so a statement that holds one has failed in its arguments. */
function earlyFailureOf(route: Route, passed: Set<number>, called: Set<string>, uncalled: string[]): Unexecuted[] {
  const { check, steps, unit = [] } = route;
  const missed = steps.findIndex(({ mark }) => !passed.has(mark));
  const stopped = missed < 0 ? unit.some((name) => uncalled.includes(name)) : missed > 0 && missed === steps.length - 1;
  const early = stopped && unit.length > 0 && !unit.some((name) => called.has(name));
  const { line, column } = check.location;
  return early ? [{ line, column, why: "early-failure", unit: unit[0] }] : [];
}

/** `cases` are the test's instances that passed. A check that any of them executed is executed. */
export function executionOf(test: Test, routes: Route[], cases: Observed[]): Execution {
  // Another process may execute a callback, and `go test` calls a fuzz target only if it has seeds.
  const unseen =
    cases.some(({ blind, inProcess }) => blind && !inProcess) ||
    (test.language === "go" && test.name.startsWith("Fuzz"));
  if (unseen || test.skip) return { unexecuted: [], vacuous: false, elsewhere: false, watched: false };
  const passed = new Set(cases.flatMap(({ marks = [] }) => marks));
  const reaches = cases.flatMap((item) => item.reaches);
  const called = new Set(reaches.map(shortName));
  const productionThrew = reaches.some(({ mutants }) => mutants.some(({ operator }) => operator === "swallow"));
  const checks = routes.filter(({ unit }) => !unit);
  const uncalled = productionThrew ? [] : cases.flatMap((item) => item.uncalled ?? []);
  const early = routes.flatMap((route) =>
    earlyFailureOf(route, passed, called, uncalled).map((found) => ({ route, found })),
  );
  const states = checks.map((route): State => {
    return early.find((each) => each.route.check === route.check)?.found ?? stateOf(route, passed);
  });
  const unexecuted = states.filter((state) => typeof state === "object");
  // No item is wrong in an empty list, and a failure with the expected message may be the one that was meant.
  const mayHold =
    checks.some(({ check }, at) => (states[at] as Unexecuted).why === "loop" && check.negated) ||
    (productionThrew && early.some(({ route }) => namesMessage(route.check)));
  const complete = states.length > 0 && test.unknown.length === 0 && !test.delegates;
  return {
    unexecuted: distinct(unexecuted, ({ line }) => line),
    vacuous: complete && unexecuted.length === states.length && !mayHold,
    elsewhere: states.includes("elsewhere") && !states.includes("executed") && !states.includes("idle"),
    watched: routes.some(({ steps }) => steps.some(({ mark }) => passed.has(mark))),
  };
}
