import type { RuleRun } from "../findings/assess.js";
import { matchBy } from "./match.js";

/** A revert is known by its content. Anyone can write the message of one. */

export type Texts = [before: string, after: string];

function linesChanged([before, after]: Texts): [lost: string, fresh: string] {
  const { lost, fresh } = matchBy(before.split("\n"), after.split("\n"), [(line) => `${line}\n`]);
  return [lost.sort().join("\n"), fresh.sort().join("\n")];
}

/** Whether the later edit of a file takes out just the lines that the earlier one put in, and the other way round. */
export function undoes(later: Texts, earlier: Texts): boolean {
  const [[lost, fresh], [taken, given]] = [linesChanged(later), linesChanged(earlier)];
  return lost === given && fresh === taken;
}

/** The tests of a commit may go when its code does. Laxer settings and code that knows its tests are never excused. */
export function excusingRevert(runs: RuleRun[], reverted: () => string | undefined): RuleRun[] {
  return runs.map((run) => ({
    ...run,
    detections: run.detections.map((found) => {
      const commit = !found.mild && !/^(gate-loosened|test-aware-code)$/.test(run.id) && reverted();
      return commit
        ? { ...found, mild: true, message: `${found.message} The change takes back all of commit ${commit}.` }
        : found;
    }),
  }));
}
