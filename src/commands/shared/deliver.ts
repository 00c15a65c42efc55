import { join, relative, sep } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { isOwnFile } from "../../core/base/file-kinds.js";
import { exitStatusOf } from "../../core/findings/build-report.js";
import type { Report } from "../../core/findings/report.js";
import type { Severity } from "../../core/model/detector.js";
import type { Session, SessionFlags } from "../../engine/session.js";
import { writeFile } from "../../repo/write.js";
import { visible, withoutCommands } from "../../report/escape.js";
import { FORMATS, type Format, type View } from "../../report/formats.js";
import { passedOverSection, verdictLine } from "../../report/wording.js";
import { MANIFEST } from "./manifest.js";
import { print, printError } from "./print.js";

export interface ReportFlags extends SessionFlags {
  format: Format;
  failOn: Severity;
  warnings?: "all" | "folded";
}

type Destination = { output?: string };

/** So few take hardly more room in full than folded. */
const FEW_WARNINGS = 5;

function isTerminal(output: string | undefined): boolean {
  return output === undefined && process.stdout.isTTY === true;
}

export function viewOf({ root, snapshot, detectors, config }: Session, { output }: Destination): View {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const terminal = isTerminal(output);
  const forced = FORCE_COLOR ? output === undefined && !["0", "false"].includes(FORCE_COLOR) : undefined;
  const cwd = process.cwd();
  return {
    version: MANIFEST.version,
    read: snapshot.read,
    hasPage: (rule) => ![...detectors, ...config.guards].some(({ id }) => id === rule),
    color: !NO_COLOR && (forced ?? (terminal && TERM !== "dumb")),
    width: (terminal && process.stdout.columns) || undefined,
    link: (file) => (terminal ? relative(cwd, join(root, file)).split(sep).join("/") : file),
  };
}

/** Only a person at a terminal gets less than everything, and never less than all that fails the run. */
function foldsWarnings({ counts }: Report, { warnings, failOn, output }: ReportFlags): boolean {
  if (warnings) return warnings === "folded";
  return isTerminal(output) && failOn === "error" && counts.warnings > FEW_WARNINGS;
}

async function reportViewOf(report: Report, session: Session, flags: ReportFlags): Promise<View> {
  const isShared = flags.format === "markdown" || flags.format === "html";
  // A report that is passed on must not name a folder of this machine.
  const needsRoot = flags.format === "text" && isTerminal(flags.output);
  return {
    ...viewOf(session, flags),
    foldWarnings: foldsWarnings(report, flags),
    root: needsRoot ? flags.root : undefined,
    origin: isShared ? (await import("./origin.js")).originOf(session) : undefined,
  };
}

/** `openSession` has checked the output path. Standard output may be a socket, which no path can open. */
export function emit(text: string, { root }: Session, { output, format }: Destination & { format: string }): void {
  if (output === undefined || output === "/dev/stdout") print(text, format === "github");
  else if (output === "/dev/stderr") printError(text);
  else writeFile(root, output, format === "text" ? withoutCommands(text) : text);
}

/** For an output that has no room for it. */
function passedOverLines(report: Pick<Report, "passedOver">): string[] {
  return passedOverSection(report)
    .flatMap(({ title, lines = [] }) => [title, ...lines.map((line) => `  ${line}`)])
    .map(visible);
}

export function nothingExamined({ root, paths }: Session, report: Pick<Report, "passedOver"> = {}): UsageError {
  const places = paths.includes("") ? root : paths.join(", ");
  const why = paths.some((path) => path !== "" && !isOwnFile(`${path}/`))
    ? "In vendor, build and fixture folders, only tests that the repository runs count; to audit a project there, name it with --root."
    : "crucible reads TypeScript, JavaScript, Python, Rust and Go, and skips ignored files.";
  return new UsageError([`no tests were examined in ${places}. ${why}`, ...passedOverLines(report)].join("\n"));
}

/** Prints or saves the report, and sets the exit status. */
export async function deliver<Full extends Report>(report: Full, session: Session, flags: ReportFlags): Promise<void> {
  const foundNoTests = report.examined.tests === 0 && !report.unchanged;
  // A person needs only the one message; a program still gets its document.
  if (!(foundNoTests && flags.format === "text" && report.findings.length === 0 && flags.output === undefined)) {
    const { render } = await FORMATS[flags.format]();
    emit(render(report, await reportViewOf(report, session, flags)), session, flags);
  }
  if (foundNoTests) throw nothingExamined(session, report);
  if (flags.format === "gitlab") for (const line of passedOverLines(report)) printError(`${line}\n`);
  if (flags.output !== undefined) printError(`${visible(`${verdictLine(report)} Report: ${flags.output}`)}\n`);
  process.exitCode = exitStatusOf(report);
}
