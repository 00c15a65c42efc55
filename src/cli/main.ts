import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { MANIFEST } from "../commands/shared/manifest.js";
import { printError } from "../commands/shared/print.js";
import { UsageError } from "../core/base/errors.js";
import { visible } from "../report/escape.js";
import { define as audit } from "./commands/audit.js";
import { define as explain } from "./commands/explain.js";
import { define as fix } from "./commands/fix.js";
import { define as gate } from "./commands/gate.js";
import { define as hook } from "./commands/hook.js";
import { define as init } from "./commands/init.js";
import { define as list } from "./commands/list.js";
import { define as prove } from "./commands/prove.js";
import { define as verify } from "./commands/verify.js";

const COMMANDS = [audit, list, gate, prove, fix, hook, verify, explain, init];

function explainFailure(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  if (process.env.CRUCIBLE_DEBUG && error instanceof Error) return inspect(error);
  return `internal error: ${error instanceof Error ? error.message : error}\nSet CRUCIBLE_DEBUG=1 to see where.`;
}

function fail(error: unknown): void {
  printError(`crucible: ${explainFailure(error).split("\n").map(visible).join("\n")}\n`);
  process.exitCode = 2;
}

// A reader that has seen enough, such as `head`, closes the pipe. The verdict stands.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(new UsageError(`cannot write the report: ${error.message}`));
});
process.stderr.on("error", () => {});

const program = new Command("crucible")
  .description(MANIFEST.description)
  .version(MANIFEST.version)
  .addHelpText("after", "\nExit status: 0 passed, 1 findings, 2 could not do the job (or examined no test).")
  .configureOutput({ writeErr: printError })
  .exitOverride();
for (const define of COMMANDS) define(program);

// With the arguments given, `node -e CODE crucible hook` is read like `node crucible hook`.
program.parseAsync(process.argv).catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(error);
});
