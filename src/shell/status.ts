import type { Leniency } from "../core/model/ci.js";
import type { Job } from "./survey.js";

/** An exit status, as the test runs (and blind spots) whose failure would make it non-zero. */
export type Status = { leniency?: Leniency; command?: string }[];

export interface Loss {
  runs: Status;
  /** The files and variables in which the failure left a trace. */
  traces: string[];
  /** `handling` while the code that answers the failure runs; `seen` once the step has looked at a trace of it. */
  state: "unseen" | "seen" | "handling";
}

const REPORT_FILE = /[\w.-]+\.(xml|jsonl?|log|txt|out|tap)\b|(?<=\b(tee|touch) +(-a +)?|> *)[\w./-]{3,}/g;
const NO_TRACE = /^\/dev\/|^(?!.*test).*cov|requirements|package\.json|config/;

/** Notes that these failures go no further. `text` is the code around them, which may name the files they write. */
export function lose(job: Job, runs: Status, leniency: Leniency, text = "", names: string[] = []): Loss {
  const files = runs.length > 0 ? ([text, ...runs.map((run) => run.command)].join("\n").match(REPORT_FILE) ?? []) : [];
  const loss: Loss = { runs, traces: [...names, ...files.filter((file) => !NO_TRACE.test(file))], state: "unseen" };
  for (const run of runs) run.leniency = leniency;
  if (runs.length > 0) job.losses.push(loss);
  return loss;
}

/** A setting that lets a step, job or recipe line fail. */
export function forgiven(location: Leniency["location"], setting: string, what: string): Leniency {
  return {
    kind: "setting",
    location,
    how: `${setting} lets the ${what} fail unnoticed`,
    fix: `Remove ${setting}, and mark the tests that are known to fail one by one.`,
  };
}

export function mentions(text: string, { traces }: Loss): boolean {
  return traces.some((trace) => text.includes(trace));
}

export function notice(job: Job, text: string): void {
  for (const loss of job.losses) if (loss.state === "unseen" && mentions(text, loss)) loss.state = "seen";
}

/** A command that fails on purpose takes up the lost failures that it may be acting on, as its own status. */
export function recover(job: Job, chosen = (loss: Loss): boolean => loss.state !== "unseen"): Status {
  const runs = job.losses.filter(chosen).flatMap((loss) => loss.runs);
  if (runs.length === 0) return runs;
  job.losses = job.losses.filter((loss) => !chosen(loss));
  for (const run of runs) run.leniency = undefined;
  return runs;
}
