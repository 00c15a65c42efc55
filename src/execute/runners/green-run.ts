import type { Test } from "../../core/model/facts.js";
import type { Run } from "../../core/model/prove.js";
import type { FileOrders, Orders, SeenCase } from "../agents/protocol.js";
import { batchesOf, type Launcher, launch } from "./harness.js";
import { inParallel, overLimit } from "./process.js";
import type { RunOptions, Suite } from "./runner.js";
import type { Scratch } from "./scratch.js";

/** How long one test may take on unbroken code, unless the user says otherwise. */
export const DEFAULT_TIMEOUT = 120_000;

/** Says how to start a suite's runner, or why it cannot be started. */
export type FindLauncher = (scratch: Scratch, suite: Suite, options: RunOptions) => Launcher | string;

export interface GreenJob extends Pick<Orders, "production" | "marks"> {
  mode: "plain" | "observe";
  files: Record<string, FileOrders>;
}

/** The files that hold `tests`. With `narrow`, the other tests in them are passed over. */
export function ordersFor(suite: Suite, tests: Test[], narrow: boolean): Record<string, FileOrders> {
  const wanted = new Set(tests);
  return Object.fromEntries(
    suite.files.flatMap((file) => {
      const chosen = file.tests.filter((test) => wanted.has(test));
      const partial = narrow && chosen.length < file.tests.length;
      const ranges = partial ? chosen.map((test): [number, number] => [test.startLine, test.endLine]) : undefined;
      return chosen.length > 0 ? [[file.path, { ranges, plans: {} }]] : [];
    }),
  );
}

/** Runs each case once on unbroken code. One that hangs or kills the runner fails, and the rest are run without it. */
export async function runGreen(
  scratch: Scratch,
  launcher: Launcher | string,
  job: GreenJob,
  options: RunOptions,
): Promise<Run<SeenCase>> {
  if (typeof launcher === "string") return { cases: [], broken: [], trouble: launcher };
  const timeout = options.timeout ?? DEFAULT_TIMEOUT;
  const cases = new Map<string, SeenCase>();
  const run: Run<SeenCase> = { cases: [], broken: [] };
  const { sandbox } = scratch;
  const noteBroken = (file: string, detail: string, output?: string): void =>
    void run.broken.push({ file, ...sandbox.explain(detail, output) });

  const runBatch = async (paths: string[], avoid: string[]): Promise<void> => {
    let heard = false;
    const { lost, hung, exit, gist } = await launch(
      scratch,
      launcher,
      {
        ...job,
        files: Object.fromEntries(paths.map((path) => [path, job.files[path] as FileOrders])),
        avoid,
        limitOf: () => timeout,
        patience: Math.max(timeout, DEFAULT_TIMEOUT),
        onEntry(entry) {
          heard = true;
          if (entry.is === "broken") noteBroken(entry.file, entry.detail, entry.errors);
          if (entry.is !== "case") return;
          const { status, detail } = entry.case;
          const why = status === "failed" && sandbox.explain(detail, entry.errors);
          cases.set(entry.id, { ...entry.case, ...why, ...(options.verbose && { output: entry.errors }) });
        },
      },
      options,
    );
    const output = `${exit.stderr}\n${exit.stdout}`;
    const exhausted = exit.exhausted && overLimit(scratch, exit);
    for (const { id, case: item } of lost) {
      const detail = hung ? `timed out after ${timeout / 1000} s` : "the process died during the test";
      const why = exhausted ?? sandbox.explain(detail, output);
      if (item) cases.set(id, { ...item, status: "failed", ...why, milliseconds: 0 });
    }
    if (lost.length > 0) return runBatch(paths, [...avoid, ...lost.map(({ id }) => id)]);
    if (hung) run.trouble = "its runner timed out";
    else if (exhausted) run.trouble = exhausted.detail;
    else if (heard || exit.status === 0 || exit.ended === "stopped") return;
    // With one process for each file, a silent failure is that file's own.
    else if (launcher.takes === "single") noteBroken(paths[0] as string, gist, output);
    else run.trouble = sandbox.explain(`its runner failed: ${gist}`, output).detail;
  };

  const { batches, workers } = batchesOf(launcher, Object.keys(job.files), options);
  await inParallel(batches, workers, (paths) => runBatch(paths, []));
  return { ...run, cases: [...cases.values()] };
}
