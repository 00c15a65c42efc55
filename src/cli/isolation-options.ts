import { type Command, InvalidArgumentError, Option } from "commander";

function size(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([mg])(?:i?b)?$/i.exec(text) ?? [];
  const bytes = Number(amount) * 1024 ** (unit.toLowerCase() === "g" ? 3 : 2);
  if (!(bytes > 0)) throw new InvalidArgumentError("Give a size such as 800M or 4G.");
  return bytes;
}

/** The options of every command that runs a project's tests. */
export function addIsolationOptions(command: Command): Command {
  const paths = (path: string, earlier: string[] = []): string[] => [...earlier, path];
  return command
    .option("--allow-network", "let the tests use the network and this machine's servers, such as a database")
    .option("--allow-write <path>", "let the tests write to this file or folder too (can be repeated)", paths)
    .option("--max-memory <size>", "stop changed code at this size, such as 4G (default: set from a passing run)", size)
    .addOption(
      new Option("--no-isolation", "run the tests with no sandbox; only for a machine that you can throw away"),
    );
}
