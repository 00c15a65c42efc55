import { liveTests, Reach } from "../../core/ci/reach.js";
import type { CiFacts, TestRun } from "../../core/model/ci.js";
import type { TestFile } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { ProjectContext } from "../context.js";
import { asksForIgnored } from "./doubt.js";
import { addBareRuns, readManualScripts } from "./manual.js";
import { findOwnVariables } from "./own-variables.js";
import { readCircleCi } from "./providers/circleci.js";
import { readGitHub, readGitHubUntil } from "./providers/github.js";
import { readGitLab } from "./providers/gitlab.js";
import { Survey } from "./survey.js";
import { findTestMains } from "./test-main.js";

const OTHER_CI =
  /(^|\/)(Jenkinsfile[^/]*|\.?azure-pipelines[^/]*\.ya?ml)$|^(\.(travis|drone|cirrus|woodpecker|appveyor|build|zuul|evergreen|taskcluster)\.(ya?ml|star|jsonnet)|(appveyor|bitbucket-pipelines|cloudbuild|buildspec|codemagic|zuul)\.ya?ml)$|^\.(buildkite|azure-pipelines|azure|woodpecker|semaphore|teamcity|builds|evergreen|kokoro|tekton|pipelines|prow)\/|^OWNERS$/;

type Judged = Pick<ProjectContext, "files" | "workspace">;

/** What CI and the scripts do, and how to add to that what depends on the tests that were judged. */
export interface CiReading {
  alone: CiFacts;
  withTests(tests: Judged): Promise<CiFacts>;
}

/** Follows CI, and the repository's other scripts, down to the test runners. */
export function readCi(snapshot: Snapshot): CiReading {
  const survey = new Survey(snapshot);
  for (const read of [readOtherCi, readGitHub, readGitLab, readCircleCi, readManualScripts, addBareRuns]) {
    try {
      read(survey);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      survey.note({
        file: [...survey.configs].at(-1) ?? "",
        line: 1,
        reason: "its scripts are too deeply nested to follow",
      });
      survey.blindSpots.push({ within: "", asksForIgnored: false });
    }
  }
  return readingOf(survey);
}

/**
 * For a run that reports on test files alone, where all that CI can add is that a test never runs. If the first jobs
 * that are named for tests run them all, the rest is left unread.
 */
export function readCiFor(snapshot: Snapshot, files: TestFile[]): CiReading {
  const survey = new Survey(snapshot);
  const isRun = (file: TestFile): boolean => {
    const reach = new Reach(readingOf(survey).alone, file);
    return liveTests(file).every((test) => reach.runs.some((run) => reach.executes(run, test) !== false));
  };
  // Whether an ignored test is alive is for any job to say.
  const hasIgnored = files.some(({ tests }) => tests.some(({ skip }) => skip?.form === "ignored"));
  try {
    if (!hasIgnored && readGitHubUntil(survey, () => files.every(isRun))) return readingOf(survey);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return readCi(snapshot);
}

function readingOf(survey: Survey): CiReading {
  const { snapshot } = survey;
  const alone: CiFacts = {
    configs: [...survey.configs].sort(),
    commands: [...survey.commands.values()],
    unknown: [...survey.unknown.values()],
    runs: distinct(survey.runs),
    blindSpots: [...new Map(survey.blindSpots.map((spot) => [JSON.stringify(spot), spot])).values()],
    testMains: [],
    ownVariables: [],
  };
  const withTests = async (tests: Judged): Promise<CiFacts> => ({
    ...alone,
    testMains: await findTestMains({ snapshot, ...tests }),
    ownVariables: findOwnVariables(survey, tests.files),
  });
  return { alone, withTests };
}

function readOtherCi(survey: Survey): void {
  const files = survey.snapshot.paths.filter((path) => OTHER_CI.test(path));
  if (files[0] === undefined) return;
  survey.note({ file: files[0], line: 1, reason: "CI may run tests through a CI system that is not read" });
  survey.blindSpots.push({
    within: "",
    asksForIgnored: files.some((file) => asksForIgnored(survey, file)),
  });
}

/** Matrix legs often start the very same run. */
function distinct(runs: TestRun[]): TestRun[] {
  const keyOf = ({ trail, ...run }: TestRun): string => JSON.stringify([run, trail[0]?.location]);
  return [...new Map(runs.map((run) => [keyOf(run), run])).values()];
}
