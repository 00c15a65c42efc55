import { type Command, Option } from "commander";
import { FORMATS } from "../report/formats.js";

export function addOutputOptions(command: Command, formats: string[]): Command {
  return command
    .addOption(new Option("-f, --format <format>", "how to print it").choices(formats).default("text"))
    .option("-o, --output <file>", "write it to a file, not to standard output")
    .option("--root <dir>", "where the repository starts (default: the git work tree, else the folder given)");
}

export function failOnOption(): Option {
  return new Option("--fail-on <severity>", "the lowest severity that fails")
    .choices(["error", "warning"])
    .default("error");
}

export function detectorsOption(): Option {
  return new Option("--detectors <dir>", "also run the custom detectors in this folder, which is running their code");
}

/** The options of every command that reports findings. */
export function addReportOptions(command: Command): Command {
  return addOutputOptions(command, Object.keys(FORMATS))
    .addOption(failOnOption())
    .option("--update-baseline", "accept today's findings in crucible-baseline.json, and prune the fixed ones")
    .addOption(new Option("--no-baseline", "report the accepted findings too").conflicts("updateBaseline"));
}
