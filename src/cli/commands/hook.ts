import type { Command } from "commander";
import { detectorsOption } from "../options.js";

export function define(program: Command): void {
  program
    .command("hook")
    .description("answer a coding agent's hook event on standard input")
    .option("--json", "always exit with 0, and give objections and faults as JSON")
    .option("--edits-later", "before an edit, refuse only one that switches a check off")
    .addOption(detectorsOption())
    .addHelpText("after", "\nExit status: 0 no problem, 2 a problem that the agent must fix, 1 could not do the job.")
    // Our usual status for a bad option, 2, would block every tool call of the agent.
    .exitOverride(({ exitCode }) => process.exit(exitCode))
    .action(async (flags) => (await import("../../commands/hook/run.js")).runHook(flags));
}
