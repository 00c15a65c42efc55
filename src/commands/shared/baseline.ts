import { BASELINE_FILE, writeBaseline } from "../../config/baseline-file.js";
import type { Assessment } from "../../core/findings/assess.js";
import { updateBaseline } from "../../core/findings/baseline.js";
import type { Identity } from "../../core/findings/report.js";
import type { Session } from "../../engine/session.js";
import { count, figure } from "../../report/wording.js";

/** The baseline to judge by: the one on file or, with `--update-baseline`, a new one that is then on file. */
export function settleBaseline(
  { root, baseline }: Session,
  assessment: Assessment,
  flags: { updateBaseline?: boolean },
  within: (file: string) => boolean = () => true,
): Identity[] {
  // A run that examined nothing would prune everything.
  if (!flags.updateBaseline || assessment.facts.tests.length === 0) return baseline;
  const { entries, added, pruned } = updateBaseline(assessment, baseline, within);
  writeBaseline(root, entries);
  process.stderr.write(
    `${BASELINE_FILE} holds ${count(entries.length, "finding")}: ${figure(added)} added, ${figure(pruned)} pruned.\n`,
  );
  return entries;
}
