import { distinct } from "../../core/base/order.js";
import { liveTests, Reach } from "../../core/ci/reach.js";
import type { CiFacts, TestRun } from "../../core/model/ci.js";
import type { FileSummary, TestFile } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { followAll } from "../../shell/follow.js";
import { readGitHubUntil } from "../../shell/providers/github.js";
import { Survey } from "../../shell/survey.js";
import type { ProjectContext } from "../context.js";
import { documentedSwitches } from "./documented.js";
import { findOwnVariables } from "./own-variables.js";
import { addBareRuns, RUN_READER } from "./runners/index.js";
import { findTestMains } from "./test-main.js";

/** Follows CI, and the repository's other scripts, down to the test runners. */
export function readCi(snapshot: Snapshot): CiFacts {
  const survey = new Survey(snapshot, RUN_READER);
  followAll(survey);
  addBareRuns(survey);
  return { ...factsOf(survey), documented: documentedSwitches(snapshot) };
}

/**
 * For a run that reports on test files alone, where all that CI can add is that a test never runs. If the first jobs
 * that are named for tests run them all, the rest is left unread.
 */
export function readCiFor(snapshot: Snapshot, files: TestFile[]): CiFacts {
  const survey = new Survey(snapshot, RUN_READER);
  const isRun = (file: TestFile): boolean => {
    const reach = new Reach(factsOf(survey), file);
    return liveTests(file).every((test) => reach.runs.some((run) => reach.executes(run, test) !== false));
  };
  // Whether an ignored test is alive is for any job to say.
  const hasIgnored = files.some(({ tests }) => tests.some(({ skip }) => skip?.form === "ignored"));
  try {
    if (!hasIgnored && readGitHubUntil(survey, () => files.every(isRun))) return factsOf(survey);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return readCi(snapshot);
}

function factsOf(survey: Survey): CiFacts {
  return {
    configs: [...survey.configs].sort(),
    commands: [...survey.commands.values()],
    unknown: [...survey.unknown.values()],
    unreadActions: [...survey.unreadActions.values()],
    runs: distinctRuns(survey.runs),
    blindSpots: distinct(survey.blindSpots),
    testMains: [],
    ownVariables: [],
  };
}

/** Adds what depends on the tests. `judged` are those of `context.files` whose tests are judged one by one. */
export async function withTests(context: ProjectContext, judged: FileSummary[]): Promise<CiFacts> {
  return {
    ...context.ci,
    testMains: await findTestMains(context, judged),
    ownVariables: findOwnVariables(context, judged),
  };
}

/** Matrix legs often start the very same run. */
function distinctRuns(runs: TestRun[]): TestRun[] {
  const keyOf = ({ trail, ...run }: TestRun): string => JSON.stringify([run, trail[0]?.location]);
  return distinct(runs, keyOf);
}
