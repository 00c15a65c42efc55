import type { Command } from "commander";
import { addReportOptions, detectorsOption } from "../options.js";

export function define(program: Command): void {
  const command = program
    .command("audit")
    .description("judge the tests and the repository, without running any of its code")
    .argument("[paths...]", "report only on these files and folders (default: the current folder)");
  addReportOptions(command)
    .option("--staged", "judge the git index, and report what the next commit would introduce")
    .option("--since <ref>", "report only what was introduced since the merge base with this revision")
    .option("--coverage <file>", "a coverage report; may be repeated", (file, all: string[] = []) => [...all, file])
    .addOption(detectorsOption())
    .option("--no-cache", "reuse nothing from earlier runs")
    .action(async (paths, flags) => (await import("../../commands/audit/run.js")).runAudit(paths, flags));
}
