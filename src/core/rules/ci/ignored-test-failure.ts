import { blindSpotsFor, liveTests, Reach } from "../../ci/reach.js";
import type { Leniency, TestRun } from "../../model/ci.js";
import type { Detection, Facts, Rule } from "../../model/detector.js";
import { firstAtEachLine } from "../places.js";

import { project, workflow } from "./sample-projects.js";

/** A run that is allowed to fail by a setting is only a warning if it alone holds fewer than one in this many tests. */
const OPTIONAL_SHARE = 10;

type LenientRun = TestRun & { leniency: Leniency };

function isLenient(run: TestRun): run is LenientRun {
  return run.origin === "ci" && run.leniency !== undefined;
}

function isStrict(run: TestRun): boolean {
  return run.origin === "ci" && !run.leniency;
}

/** For each lenient run, how many tests it runs that no strict run may be running too. */
function countUnprotected({ files, ci }: Facts, suspects: LenientRun[]): Map<TestRun, number> {
  const counts = new Map<TestRun, number>();
  const languages = new Set(suspects.map(({ language }) => language));
  for (const file of files.filter(({ language }) => languages.has(language))) {
    if (blindSpotsFor(ci, file).some(({ leniency }) => !leniency)) continue;
    const reach = new Reach(ci, file);
    const strict = reach.runs.filter(isStrict);
    for (const test of liveTests(file)) {
      if (strict.some((run) => reach.executes(run, test) !== false)) continue;
      // Beside a strict run, a lenient one whose choice of tests is not known may well be running the same ones.
      const chooses = (run: TestRun): boolean =>
        reach.selects(run, test) ?? (reach.inScope(run, test) === true && reach.nearby(isStrict).length === 0);
      for (const run of reach.runs.filter(
        (each) => isLenient(each) && chooses(each) && reach.executes(each, test) !== false,
      )) {
        counts.set(run, (counts.get(run) ?? 0) + 1);
      }
    }
  }
  return counts;
}

function accuse({ command, job, trail, leniency }: LenientRun, count: number | undefined, mild: boolean): Detection {
  const tests = count === undefined ? "its tests" : `${count} of its tests`;
  return {
    location: leniency.location,
    message: `\`${command}\` cannot fail job \`${job}\`: ${leniency.how}. No other CI step would catch a failure in ${tests}, so CI stays green.`,
    fix: leniency.fix,
    mild,
    key: `${job} ${leniency.kind}`,
    evidence: [...trail, { location: leniency.location, note: leniency.how }],
  };
}

function detect(facts: Facts): ReturnType<Rule["detect"]> {
  const { ci, whole } = facts;

  const suspects = ci.runs.filter(isLenient);
  const counts = countUnprotected(facts, suspects);
  const guarded = new Set(ci.runs.filter(isStrict).map(({ language }) => language));
  // When only some files were judged, a run's tests may not be among them.
  const standsAlone = (run: TestRun): boolean => !whole && ci.blindSpots.length === 0 && !guarded.has(run.language);
  // A job that is declared optional, beside one that guards most tests, hides nothing from whoever reads the results.
  const isOptional = (run: LenientRun): boolean =>
    run.leniency.kind === "setting" &&
    guarded.has(run.language) &&
    (counts.get(run) as number) * OPTIONAL_SHARE < facts.tests.length;
  const unguarded = suspects.filter((run) => counts.has(run) || standsAlone(run));
  const accused = firstAtEachLine(unguarded, (run) => run.leniency.location).map((run) =>
    accuse(run, whole ? counts.get(run) : undefined, isOptional(run)),
  );
  const mains = ci.testMains.flatMap(({ leniency }) =>
    leniency
      ? {
          location: leniency.location,
          message: `${leniency.how}, so \`go test\` prints ok over every failing test of the package.`,
          fix: leniency.fix,
          key: "TestMain",
        }
      : [],
  );
  const steps = new Set(
    [...ci.runs.filter(isStrict), ...suspects].map(({ job, location }) => `${job} ${location.file}:${location.line}`),
  );
  const unexamined = [{ count: ci.unknown.length, what: "CI steps", why: "cannot be followed" }];
  return {
    examined: steps.size + ci.testMains.length,
    unexamined,
    detections: [...accused, ...mains],
  };
}

export const ignoredTestFailure: Rule = {
  id: "ignored-test-failure",
  severity: "error",
  summary: "a CI test step that cannot fail",
  examines: "CI test steps",
  detect,
  page: {
    why: "The tests run and fail, but the job passes. People who trust the green check mark then merge the bug.",
    firesWhen:
      "The exit status of a test command does not reach the job, and no other step runs the same tests in a way that can fail. The usual causes are `|| true`, `continue-on-error`, `allow_failure`, a pipe without `pipefail`, a later command in a shell without `-e`, and a `-` prefix in Make, just or tox.\n\nIt also fires on a Go `TestMain` that never calls `m.Run()`, or that exits with a value other than its result.\n\nIt is a warning when a setting such as `continue-on-error` marks the run as optional, another run of that language can fail, and fewer than one in ten tests run only there.",
    silentOn:
      "Another job or matrix entry runs the same tests and can fail. A later command checks the status, the step's outcome or the test report. The command that may fail runs no tests.\n\nThe rule is also silent when a step that crucible cannot follow could run the same tests and fail the job.",
  },
  samples: [
    {
      language: "javascript",
      shared: project("javascript"),
      bad: workflow("run: npm test || true"),
      good: workflow("run: npm test"),
    },
    {
      language: "python",
      shared: project("python"),
      bad: workflow("run: pytest | tee pytest.log"),
      good: workflow("run: pytest | tee pytest.log\nshell: bash"),
    },
    {
      language: "go",
      shared: { ...project("go"), ...workflow("run: make test") },
      bad: { Makefile: "test:\n\t-go test ./...\n" },
      good: { Makefile: "test:\n\tgo test ./...\n" },
    },
    {
      language: "rust",
      shared: project("rust"),
      bad: workflow("run: cargo test\ncontinue-on-error: true"),
      good: workflow("run: cargo test"),
    },
  ],
};
