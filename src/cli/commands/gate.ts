import type { Command } from "commander";
import { FORMATS } from "../../report/formats.js";
import { addIsolationOptions } from "../isolation-options.js";
import { addOutputOptions, failOnOption, noCacheOption } from "../options.js";

export function define(program: Command): void {
  const command = program
    .command("gate")
    .description("check a change for removed, disabled or weakened tests, looser settings and untested code")
    .option("--base <ref>", "compare with the merge base of this revision (default: the pull request's base branch)")
    .option("--staged", "check the staged files instead of the working tree")
    .option("--red", "run the added and changed tests on the old production code, in a copy; one must fail")
    .option("--message <file>", "also read Crucible-Allow trailers from this commit message, as in a commit-msg hook");
  addOutputOptions(addIsolationOptions(command), Object.keys(FORMATS))
    .addOption(failOnOption())
    .addOption(noCacheOption())
    .action(async (flags) => (await import("../../commands/gate/run.js")).runGate(flags));
}
