import type { Command } from "commander";

export function define(program: Command): void {
  program
    .command("list [paths...]")
    .option("--format <format>")
    .option("--root <dir>")
    .action(async (paths, options) => (await import("../audit.js")).runList(paths, options));
}
