import type { Command } from "commander";

export function define(program: Command): void {
  program
    .command("explain")
    .description("show a rule's page, or list the rules")
    .argument("[rule]", "a rule's id")
    .action(async (rule) => (await import("../../commands/explain/run.js")).runExplain(rule));
}
