import { join } from "node:path";
import { BASELINE_FILE, formatBaseline, parseBaseline } from "../../config/baseline-file.js";
import type { Assessment } from "../../core/findings/assess.js";
import { updateBaseline } from "../../core/findings/baseline.js";
import type { Identity } from "../../core/findings/report.js";
import { readSettings, type Session } from "../../engine/session.js";
import { ABSENT, readContent } from "../../repo/snapshot/content.js";
import { openSnapshot } from "../../repo/snapshot/open.js";
import { describeWorkTree } from "../../repo/snapshot/work-tree.js";
import { writeFile } from "../../repo/write.js";
import { count, figure } from "../../report/wording.js";
import { printError } from "./print.js";

/** The session as it bears on the file that `--update-baseline` replaces, which is the work tree's also with `--staged`. */
export async function withUnstagedBaseline(session: Session): Promise<Session> {
  const workTree = openSnapshot(await describeWorkTree(session.root));
  return { ...session, baseline: parseBaseline(readSettings(workTree, BASELINE_FILE)) };
}

/** The baseline to judge by: the one on file or, with `--update-baseline`, a new one that is then on file. */
export function settleBaseline(
  { root, baseline, snapshot }: Session,
  assessment: Assessment,
  flags: { updateBaseline?: boolean; staged?: boolean },
  within: (file: string) => boolean = () => true,
): Identity[] {
  // A run that examined nothing would prune everything.
  if (!flags.updateBaseline || assessment.facts.tests.length === 0) return baseline;
  // An entry that the index no longer needs may be for a test that is on the disk and not staged.
  const isAsJudged = (file: string): boolean =>
    !flags.staged || readContent(root, file) === (snapshot.read(file) ?? ABSENT);
  const { entries, added, pruned } = updateBaseline(assessment, baseline, within, isAsJudged);
  writeFile(root, join(root, BASELINE_FILE), formatBaseline(entries));
  const counts = `${count(entries.length, "finding")}: ${figure(added)} added, ${figure(pruned)} removed`;
  printError(`${BASELINE_FILE} has ${counts}.${flags.staged ? " Stage it, so that the commit includes it." : ""}\n`);
  return entries;
}
