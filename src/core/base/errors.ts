import { MAX_NESTING } from "./limits.js";

/** The job cannot be done as asked. Its message is shown as it is, and the exit status is 2. */
export class UsageError extends Error {}

/** The input is past one of our limits. The message is a phrase that says which. */
export class PastLimit extends Error {}

/** A fault of crucible itself, met while it read this file. The run ends with exit status 2. */
export class InternalError extends Error {
  constructor(file: string, cause: unknown) {
    super(`${cause} (while examining ${file})`, { cause });
  }
}

export const TOO_DEEP = `it is nested more than ${MAX_NESTING} levels deep`;

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}

/** What `work` gives, or what `instead` makes of the limit that it reached. Any other error is a fault, and goes on. */
export function withinLimits<Result>(work: () => Result, instead: (limit: string) => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof PastLimit) return instead(error.message);
    if (isStackOverflow(error)) return instead(TOO_DEEP);
    throw error;
  }
}
