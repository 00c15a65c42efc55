import { UsageError } from "../core/base/errors.js";
import { memoize } from "../core/base/memo.js";
import type { RuleRun } from "../core/findings/assess.js";
import type { Context, ContextDetector, Detection, Outcome } from "../core/model/detector.js";
import type { Location } from "../core/model/snapshot.js";
import { contain, TIME_LIMIT_MS } from "./contain.js";

function refuse(problem: string): never {
  throw new UsageError(problem);
}

function isText(value: unknown): boolean {
  return typeof value === "string" && value !== "";
}

/** Holds what a detector returned to the interface, since nothing else has. */
function checked(outcome: Outcome, { sources }: Context): Outcome {
  if (outcome instanceof Promise) {
    outcome.catch(() => {});
    refuse("returned a promise, but `detect` must not be async");
  }
  if (!Number.isInteger(outcome?.examined) || outcome.examined < 0 || !Array.isArray(outcome.detections)) {
    refuse("must return `{ examined, detections }`: a count and a list");
  }
  const linesIn = memoize((file) => sources.read(file)?.replace(/\n$/, "").split("\n").length);
  function placed(location: Location): Location {
    const { file, line, column = 1 } = location ?? refuse("reported a detection with no `location`");
    const lines =
      (isText(file) && linesIn(file)) ||
      refuse(`reported ${JSON.stringify(file)}, which is not a file of this repository`);
    if (!Number.isInteger(line) || line < 1 || line > lines) {
      refuse(`reported line ${line} of ${file}, whose lines are 1 to ${lines}`);
    }
    if (!Number.isInteger(column) || column < 1) refuse(`reported column ${column}, but columns start at 1`);
    return { file, line, column };
  }
  const detections = outcome.detections.map((found): Detection => {
    const { location, test, message, fix, mild, key, evidence } = found ?? {};
    if (!isText(message) || !isText(fix)) refuse("reported a detection with no `message` or no `fix`");
    if (test !== undefined && !(Array.isArray(test?.suite) && test.location)) {
      refuse("reported a `test` that is not one of the facts");
    }
    return {
      location: placed(location),
      test,
      message,
      fix,
      mild,
      key: key === undefined ? key : String(key),
      evidence: evidence?.map(({ location, note }) => ({ location: placed(location), note: String(note) })),
    };
  });
  return { examined: outcome.examined, detections };
}

/** Runs a guard or a custom detector. Any fault of its own is a `UsageError` that names it. */
export function runContained(detector: ContextDetector, context: Context): RuleRun {
  const { id, severity, summary, examines, timeLimitMs = TIME_LIMIT_MS } = detector;
  const outcome = contain(`the detector "${id}"`, timeLimitMs, () => checked(detector.detect(context), context));
  return { id, severity, summary, examines, ...outcome };
}
