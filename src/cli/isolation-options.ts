import { type Command, InvalidArgumentError, Option } from "commander";
import { repeated } from "./options.js";

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** The longest that a timer can wait. */
const MAX_DURATION = 2 ** 31 - 1;

export function duration(text: string): number {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/i.exec(text) ?? [];
  const milliseconds = Math.ceil(Number(amount) * (MILLISECONDS[unit.toLowerCase()] as number));
  if (!(milliseconds > 0)) throw new InvalidArgumentError("Give a duration such as 60s, 5m or 1h.");
  return Math.min(milliseconds, MAX_DURATION);
}

export function workers(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above zero.");
  return Number(text);
}

function size(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([mg])(?:i?b)?$/i.exec(text) ?? [];
  const bytes = Number(amount) * 1024 ** (unit.toLowerCase() === "g" ? 3 : 2);
  if (!(bytes > 0)) throw new InvalidArgumentError("Give a size such as 800M or 4G.");
  return bytes;
}

/** The options of every command that runs a project's tests. */
export function addIsolationOptions(command: Command): Command {
  return command
    .option("--allow-network", "let the tests use the network and this machine's servers, such as a database")
    .option("--allow-sockets", "let the tests use Unix sockets of their own, as tsx and browsers do")
    .option("--allow-write <path>", "let the tests write to this file or folder too (can be repeated)", repeated)
    .option("--max-memory <size>", "stop changed code at this size, such as 4G (default: set from a passing run)", size)
    .addOption(
      new Option("--no-isolation", "run the tests with no sandbox; only for a machine that you can throw away"),
    );
}
