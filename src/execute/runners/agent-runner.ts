import { type FindLauncher, ordersFor, runGreen } from "./green-run.js";
import type { Runner } from "./runner.js";

/** The `Runner` of a language whose runners take an agent. Whole files are run, since a test may need those before it. */
export function agentRunner(findLauncher: FindLauncher): Runner {
  return {
    run: (scratch, suite, tests, options) =>
      runGreen(
        scratch,
        findLauncher(scratch, suite, options),
        { mode: "plain", files: ordersFor(suite, tests, options.narrow ?? false) },
        options,
      ),
  };
}
