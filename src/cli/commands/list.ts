import type { Command } from "commander";
import { addOutputOptions } from "../options.js";

export function define(program: Command): void {
  const command = program
    .command("list")
    .description("show every test found, with its verdict and the check that earned it")
    .argument("[paths...]", "list only the tests in these files and folders (default: the current folder)");
  addOutputOptions(command, ["text", "json"])
    .option("--no-cache", "reuse nothing from earlier runs")
    .action(async (paths, flags) => (await import("../../commands/list/run.js")).runList(paths, flags));
}
