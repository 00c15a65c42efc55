import { isStackOverflow } from "../../core/base/errors.js";
import { MAX_NESTING } from "../../core/base/limits.js";

/** Source that is past a limit. The message is a phrase that says which. */
export class Refusal extends Error {}

export const TOO_DEEP = `it is nested more than ${MAX_NESTING} levels deep`;

/** Links of a chain, such as `a + b + c`, `a.b().c()` or `else if`, count for this share of a level of nesting. */
export const CHAIN_LINK = 0.4;

/** Gives what `read` gives, or what `refused` makes of the reason why the source is past a limit. */
export function unlessRefused<Result>(read: () => Result, refused: (why: string) => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return refused(error.message);
    if (isStackOverflow(error)) return refused(TOO_DEEP);
    throw error;
  }
}
