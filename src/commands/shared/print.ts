import { withoutCommands } from "../../report/escape.js";

/** All that crucible prints goes through here, so that no name or message becomes a command to a CI runner. */

/** `isCommands` is for the one format that consists of such commands, and escapes what it puts in them. */
export function print(text: string, isCommands = false): void {
  process.stdout.write(isCommands ? text : withoutCommands(text));
}

export function printError(text: string): void {
  process.stderr.write(withoutCommands(text));
}
