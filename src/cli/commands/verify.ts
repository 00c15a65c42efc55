import type { Command } from "commander";
import { addOutputOptions } from "../options.js";

export function define(program: Command): void {
  const command = program
    .command("verify")
    .description("run the custom detectors of a folder and their tests, and accept or refuse each")
    .argument("<dir>", "the folder that contains the detectors");
  addOutputOptions(command, ["text", "json"]).action(async (folder, flags) =>
    (await import("../../commands/verify/run.js")).runVerify(folder, flags),
  );
}
