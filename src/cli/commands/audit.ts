import type { Command } from "commander";

export function define(program: Command): void {
  program
    .command("audit [paths...]")
    .option("--format <format>")
    .option("--root <dir>")
    .action(async (paths, options) => (await import("../audit.js")).runAudit(paths, options));
}
