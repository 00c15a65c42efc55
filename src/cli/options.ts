import { type Command, Option } from "commander";
import { FORMATS } from "../report/formats.js";

export function addOutputOptions(command: Command, formats: string[]): Command {
  return command
    .addOption(new Option("-f, --format <format>", "the format of the output").choices(formats).default("text"))
    .option("-o, --output <file>", "write the output to a file instead of standard output")
    .option("--root <dir>", "where the repository starts (default: the git work tree, else the folder given)");
}

export function failOnOption(): Option {
  return new Option("--fail-on <severity>", "the lowest severity that fails the run")
    .choices(["error", "warning"])
    .default("error");
}

export function noCacheOption(): Option {
  return new Option("--no-cache", "do not read or write the cache");
}

/** Reads an option that can be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function detectorsOption(): Option {
  return new Option("--detectors <dir>", "also run the custom detectors in this folder (this runs their code)");
}

/** The options of every command that reports findings. */
export function addReportOptions(command: Command): Command {
  return addOutputOptions(command, Object.keys(FORMATS))
    .addOption(failOnOption())
    .addOption(
      new Option(
        "--warnings <how>",
        "how the text report shows warnings (default: folded by rule in a terminal)",
      ).choices(["all", "folded"]),
    )
    .option("--update-baseline", "accept the current findings in crucible-baseline.json, and remove the fixed ones")
    .addOption(
      new Option("--no-baseline", "also report the findings that the baseline accepts").conflicts("updateBaseline"),
    );
}
