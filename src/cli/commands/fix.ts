import { type Command, InvalidArgumentError } from "commander";
import { FIXABLE_RULES } from "../../core/fix/report.js";
import { addIsolationOptions, duration, workers } from "../isolation-options.js";
import { addOutputOptions, noCacheOption } from "../options.js";

function rules(text: string, earlier: string[] = []): string[] {
  const ids = text.split(",").map((id) => id.trim().toLowerCase());
  if (ids.every((id) => FIXABLE_RULES.includes(id))) return [...earlier, ...ids];
  throw new InvalidArgumentError(`Give one of ${FIXABLE_RULES.join(", ")}.`);
}

export function define(program: Command): void {
  const command = program
    .command("fix")
    .description("repair weak tests, and print a diff of the repairs that fail on a bug")
    .argument("[paths...]", "repair only the tests in these files and folders (default: the current folder)");
  addOutputOptions(command, ["text", "json"])
    .option("--write", "apply the diff")
    .option("--rule <id>", "take only the findings of this rule (can be repeated)", rules)
    .option("--warnings", "take the warnings too, and not only the errors")
    .addOption(noCacheOption())
    .option("--delete", "also delete the tests that are safe to delete")
    .option("--since <ref>", "take only the test files that changed since the merge base with this revision")
    .option("--budget <time>", "stop after this long, such as 60s, and keep the repairs that are proven", duration)
    .option("--workers <n>", "how many test processes run at once (default: at most one for each core)", workers)
    .option("--timeout <time>", "how long one test may take on unchanged code (default: 2m)", duration);
  addIsolationOptions(command).action(async (paths, flags) =>
    (await import("../../commands/fix/run.js")).runFix(paths, flags),
  );
}
