import type { Command } from "commander";

/** A column may follow, so that a place can be pasted from a report. */
const PLACE = /^(.+?):(\d+)(?::\d+)?$/;

export function define(program: Command): void {
  program
    .command("explain")
    .description("show why a test got its verdict, show a rule's page, or list the rules")
    .argument("[what]", "FILE:LINE of a test, or a rule's id")
    .option("--root <dir>", "where the repository starts (default: the git work tree)")
    .action(async (what: string | undefined, flags) => {
      const [, path, line] = PLACE.exec(what ?? "") ?? [];
      if (path) await (await import("../../commands/explain/test.js")).explainTest(path, Number(line), flags);
      else (await import("../../commands/explain/run.js")).runExplain(what);
    });
}
