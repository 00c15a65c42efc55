import type { Api, CheckEffect, Effect, Mark, Meaning } from "../../../core/model/library.js";
import { each as all, altered, does } from "../../shared/meanings.js";

export {
  check,
  compares,
  does,
  each as all,
  giving,
  givingIfBuiltIn,
  HARMLESS,
  inspects,
  LOG,
  NOT,
  operates as pure,
  TEXT_MATCH,
} from "../../shared/meanings.js";

/** Shorthand for writing tables. */

/** A member that is only read, and leads to another API. */
export function leadsTo(gives: string, effect?: Effect): Meaning {
  return { read: true, gives, does: effect };
}

/** The same members, each of which gives that API unless it names another. */
export function chained(api: Api, gives: string): Api {
  return altered(api, (meaning) => ({ ...meaning, gives: meaning.gives ?? gives }));
}

/** The same members, with these details added to every check. */
export function withDetails(api: Api, details: Partial<CheckEffect>): Api {
  return altered(api, (meaning) =>
    meaning.does?.is === "check" ? { ...meaning, does: { ...meaning.does, ...details } } : meaning,
  );
}

export function hooks(before: string, after: string, context?: string): Api {
  return {
    ...all(before, does({ is: "declare", what: "before", context })),
    ...all(after, does({ is: "declare", what: "after", context })),
  };
}

/** `it` or `describe`, named `self`, with the modifiers that most runners share. */
export function declarer(self: string, what: "test" | "suite", context?: string, runner?: string): Api {
  const mark = (name: Mark): Meaning => leadsTo(self, { is: "mark", mark: name });
  return {
    "()": does({ is: "declare", what, context, runner }),
    skip: mark("skip"),
    only: mark("only"),
    todo: mark("todo"),
    ...all("fails failing", mark("must-fail")),
    ...all("serial sequential", mark("serial")),
    ...all("concurrent shuffle parallel", leadsTo(self)),
    ...all("each for", does({ is: "mark", mark: "each", table: 0 }, self)),
    ...all("skipIf todoIf", does({ is: "mark", mark: "skip-if" }, self)),
    ...all("runIf if", does({ is: "mark", mark: "run-if" }, self)),
  };
}

/** `xit`, `fit` and their kin. */
export function prefixed(test: string, suite: string): Api {
  return {
    ...all("xit xtest xspecify", leadsTo(test, { is: "mark", mark: "skip" })),
    ...all("xdescribe xcontext", leadsTo(suite, { is: "mark", mark: "skip" })),
    fit: leadsTo(test, { is: "mark", mark: "only" }),
    fdescribe: leadsTo(suite, { is: "mark", mark: "only" }),
  };
}

export const PROMISE_METHODS: Api = {
  ...all("then", does({ is: "then", handler: 1 })),
  catch: does({ is: "then", handler: 0 }),
  finally: does({ is: "then" }),
};

/** Calls a function until it does not throw, whatever it returns. */
export const WAIT_FOR: Meaning = { does: { is: "run", ignoresAnswer: true }, task: { carrier: "promise" } };
