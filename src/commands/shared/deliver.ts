import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { isSampleInput } from "../../core/base/file-kinds.js";
import { exitStatusOf } from "../../core/findings/build-report.js";
import type { Report } from "../../core/findings/report.js";
import type { Severity } from "../../core/model/detector.js";
import type { Session, SessionFlags } from "../../engine/session.js";
import { visible } from "../../report/escape.js";
import { FORMATS, type Format, type View } from "../../report/formats.js";
import { verdictLine } from "../../report/wording.js";
import { MANIFEST } from "./manifest.js";

export interface ReportFlags extends SessionFlags {
  format: Format;
  output?: string;
  failOn: Severity;
  updateBaseline?: boolean;
}

type Destination = { output?: string };

export function viewOf({ root, snapshot }: Session, { output }: Destination): View {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const terminal = output === undefined && process.stdout.isTTY === true;
  const forced = FORCE_COLOR ? output === undefined && !["0", "false"].includes(FORCE_COLOR) : undefined;
  const cwd = process.cwd();
  return {
    version: MANIFEST.version,
    read: snapshot.read,
    color: !NO_COLOR && (forced ?? (terminal && TERM !== "dumb")),
    width: (terminal && process.stdout.columns) || undefined,
    link: (file) => (terminal ? relative(cwd, join(root, file)).split(sep).join("/") : file),
  };
}

export function emit(text: string, { output }: Destination): void {
  if (output === undefined) {
    process.stdout.write(text);
    return;
  }
  try {
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, text);
  } catch (error) {
    throw new UsageError(`cannot write ${output}: ${(error as Error).message}`);
  }
}

export function nothingExamined({ root, paths }: Session): UsageError {
  const places = paths.includes("") ? root : paths.join(", ");
  const why = paths.some((path) => isSampleInput(`${path}/`))
    ? "Fixture and testdata folders are passed over; to audit one, name it with --root."
    : "crucible reads TypeScript, JavaScript, Python, Rust and Go, and passes over ignored files.";
  return new UsageError(`no tests were examined in ${places}. ${why}`);
}

/** Prints or saves the report, and sets the exit status. */
export async function deliver<Full extends Report>(report: Full, session: Session, flags: ReportFlags): Promise<void> {
  const foundNoTests = report.examined.tests === 0 && !report.unchanged;
  // A person needs only the one message; a program still gets its document.
  if (!(foundNoTests && flags.format === "text" && report.findings.length === 0 && flags.output === undefined)) {
    const { render } = await FORMATS[flags.format]();
    emit(render(report, viewOf(session, flags)), flags);
  }
  if (foundNoTests) throw nothingExamined(session);
  if (flags.output !== undefined)
    process.stderr.write(`${visible(`${verdictLine(report)} Report: ${flags.output}`)}\n`);
  process.exitCode = exitStatusOf(report);
}
