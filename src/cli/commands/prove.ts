import { type Command, InvalidArgumentError, Option } from "commander";
import type { Shard } from "../../core/prove/select.js";
import { addIsolationOptions, duration, workers } from "../isolation-options.js";
import { addReportOptions, noCacheOption } from "../options.js";

function shard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError("Give i/n, with i from 1 to n, such as 2/4.");
  return { index, count };
}

export function define(program: Command): void {
  const command = program
    .command("prove")
    .description("break the code in a copy, run the tests, and name those that stay green")
    .argument("[paths...]", "prove only the tests in these files and folders (default: the current folder)");
  const merge = new Option("--merge", "merge the JSON reports that the paths name, and run no tests");
  addReportOptions(command)
    .option(
      "--since <ref>",
      "prove only what changed since the merge base with this revision: new tests, changed functions and their tests",
    )
    .option("--quick", "break no code: run each test once, and report the assertions that are never executed")
    .option("--budget <time>", "stop after this long, such as 60s; tests that the audit finds weak run first", duration)
    .option("--shard <i/n>", "prove the i-th of n equal parts of the tests", shard)
    .option(
      "--workers <n>",
      "how many test processes run at once (default: as the runner does, at most one for each core)",
      workers,
    )
    .addOption(noCacheOption())
    .option("--timeout <time>", "how long one test may take on unchanged code (default: 2m)", duration);
  addIsolationOptions(command)
    .addOption(merge.conflicts(["since", "quick", "budget", "shard", "workers", "timeout", "updateBaseline"]))
    .action(async (paths, flags) => (await import("../../commands/prove/run.js")).runProve(paths, flags));
}
