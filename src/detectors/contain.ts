import { runInNewContext } from "node:vm";
import { UsageError } from "../core/base/errors.js";

export const TIME_LIMIT_MS = 10_000;

/**
 * Runs a team's code so that it cannot pass for a clean run: a throw, an endless loop and `process.exit` each become an
 * error that names it, and what it prints stays out of the report. It is no sandbox.
 */
export function contain<Result>(name: string, timeout: number, work: () => Result): Result {
  const { exit, stdout, stderr } = process;
  const { write } = stdout;
  process.exit = () => {
    throw new Error("it called process.exit");
  };
  stdout.write = stderr.write.bind(stderr);
  try {
    // V8 ends the script at the limit, whichever function it is then in.
    return runInNewContext("work()", { work }, { timeout });
  } catch (error) {
    if (error instanceof UsageError) throw new UsageError(`${name} ${error.message}`);
    const { code, message = String(error) } = Object(error) as Partial<NodeJS.ErrnoException>;
    const overran = code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw new UsageError(overran ? `${name} exceeded its time limit of ${timeout} ms` : `${name} threw: ${message}`);
  } finally {
    process.exit = exit;
    stdout.write = write;
  }
}
