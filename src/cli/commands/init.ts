import { type Command, Option } from "commander";

export function define(program: Command): void {
  const hook = new Option("--hook <manager>", "how to run before each commit (default: what the repository uses)");
  const ci = new Option("--ci <service>", "where to run on each push (default: what the repository uses)");
  const agent = new Option(
    "--agent <names...>",
    "which coding agents run crucible in their hooks (default: those with a settings folder)",
  );
  program
    .command("init")
    .description("set a repository up: configuration, a baseline, a git hook, a CI workflow and agent hooks")
    .option("--dry-run", "show what would be done, and write nothing")
    .addOption(hook.choices(["plain", "husky", "lefthook", "pre-commit", "none"]))
    .addOption(ci.choices(["github", "gitlab", "none"]))
    .addOption(agent.choices(["claude", "codex", "copilot", "cursor", "gemini", "none"]))
    .option("--source <spec>", "the git URL or tarball that CI installs crucible from (default: as in package.json)")
    .option("--root <dir>", "where the repository starts (default: the git work tree, else the current folder)")
    .action(async (flags) => (await import("../../commands/init/run.js")).runInit(flags));
}
