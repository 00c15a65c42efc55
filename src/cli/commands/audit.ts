import { type Command, Option } from "commander";
import { addReportOptions, detectorsOption, noCacheOption, repeated } from "../options.js";

export function define(program: Command): void {
  const command = program
    .command("audit")
    .description("check the tests and the repository, without running any of its code")
    .argument("[paths...]", "report only on these files and folders (default: the current folder)");
  addReportOptions(command)
    .option("--staged", "check the staged files, and report only what the next commit would introduce")
    .option("--since <ref>", "report only what was introduced since the merge base with this revision")
    .option("--coverage <file>", "read this coverage report (can be repeated)", repeated)
    .addOption(
      new Option("--compare <file>", "show what got better and worse since this earlier JSON report").conflicts([
        "staged",
        "since",
      ]),
    )
    .addOption(detectorsOption())
    .addOption(noCacheOption())
    .action(async (paths, flags) => (await import("../../commands/audit/run.js")).runAudit(paths, flags));
}
