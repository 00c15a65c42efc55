import type { Command } from "commander";
import { addOutputOptions, noCacheOption } from "../options.js";

export function define(program: Command): void {
  const command = program
    .command("list")
    .description("list every test with its verdict and its strongest check")
    .argument("[paths...]", "list only the tests in these files and folders (default: the current folder)");
  addOutputOptions(command, ["text", "json"])
    .addOption(noCacheOption())
    .action(async (paths, flags) => (await import("../../commands/list/run.js")).runList(paths, flags));
}
