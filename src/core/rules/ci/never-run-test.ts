import { blindSpotsFor, liveTests, Reach } from "../../ci/reach.js";
import { MAX_RUNS_SHOWN } from "../../ci/run-index.js";
import type { CiFacts, Evidence, TestRun } from "../../model/ci.js";
import type { Detection, Facts, Rule } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import { switchesOf } from "../../verdict/summary.js";
import { project, workflow } from "./sample-projects.js";

/** Places whose tests are there to be read or run by hand. */
const ASIDE =
  /(^|[/_-])(examples?|samples?|demos?|docs?|documentation|bench(es|marks?)?|perf|scripts?|tools?|playground|templates?|manual|experiment(s|al)|contrib)[/_.-]/i;
/** Conditions that keep a test out of CI on purpose, or that make it a tool. */
const DELIBERATE = /^(CI|GITHUB_ACTIONS|GITLAB_CI|CIRCLECI)$|UPDATE|GENERATE|REGEN|DEBUG|MANUAL|BENCH|PROFIL|FUZZ/i;

function judge(reach: Reach, test: Test, ciRuns: TestRun[], ci: CiFacts): Detection | undefined {
  const { unreadActions, documented = [] } = ci;
  const from = (origin: TestRun["origin"]): TestRun[] => reach.runs.filter((run) => run.origin === origin);
  const tried = reach.nearby(({ origin }) => origin === "ci", test);
  const script = from("manual").find((run) => reach.executes(run, test) !== false);
  const plain = tried.length > 0 ? [] : reach.nearby(({ origin }) => origin === "bare");
  const bare = plain.find((run) => reach.executes(run, test) === false);
  const isAside = ASIDE.test(test.location.file);
  const isLeftOut =
    !isAside &&
    (script
      ? ciRuns.length > 0
      : ciRuns.some(({ language }) => language === test.language && /go|rust/.test(language)));
  if ((tried.length === 0 && !bare && !isLeftOut) || (isAside && test.checks.length === 0)) return undefined;

  // The run that comes closest: one that asks for the test, but does not meet its condition.
  const closest = from("ci").find((run) => reach.selects(run, test) !== false) ?? tried[0];
  const others = tried.length > 1 ? ", and no other command runs it either" : "";
  const cause = closest
    ? `No CI job runs this test: \`${closest.command}\` in job \`${closest.job}\` ${reach.whyNot(closest, test)}${others}`
    : bare
      ? `No CI job was found that runs this test, and a plain run ${reach.whyNot(bare, test)}`
      : "No CI job runs the tests of this package";
  const evidence: Evidence[] = [
    ...test.gates
      .filter(({ runsIf }) => runsIf.is !== "unknown")
      .map(({ location }) => ({ location, note: "the condition for this test to run" })),
    ...tried.map((run) => ({
      location: run.location,
      note: `job \`${run.job}\` runs \`${run.command}\`, which ${reach.whyNot(run, test)}`,
    })),
    ...(script ? [{ location: script.location, note: `\`${script.job}\` may run it, but no CI job calls that` }] : []),
    ...unreadActions.slice(0, MAX_RUNS_SHOWN),
  ];
  const unless = unreadActions.length > 0 ? "Unless an action that crucible cannot read runs it, " : "";
  const switches = switchesOf(test).map(({ name }) => name);
  const isDeliberate =
    switches.some((name) => DELIBERATE.test(name)) ||
    [...switches, ...test.labels].some((name) => documented.includes(name));
  return {
    location: test.location,
    test,
    message: `${cause}. ${unless}CI would miss a bug that only this test finds.`,
    fix: script
      ? `Call \`${script.job}\` from a CI job. A scheduled job is enough.`
      : "Add a CI job that runs this test (a scheduled job is enough), or delete the test.",
    mild: !closest || script !== undefined || isAside || isDeliberate || unreadActions.length > 0,
    evidence,
  };
}

function detect({ files, ci }: Facts): ReturnType<Rule["detect"]> {
  const ciRuns = ci.runs.filter(({ origin }) => origin === "ci");
  const detections: Detection[] = [];
  const counts = { examined: 0, unfollowed: 0, undecided: 0 };
  // A shared suite or a mixin runs as a part of the test files that import it.
  const imported = new Set(files.flatMap(({ path, imports }) => imports.filter((other) => other !== path)));
  for (const file of files) {
    const reach = new Reach(ci, file);
    const runs = reach.runs.filter(({ origin }) => origin === "ci");
    // A step that cannot be followed only matters to the tests that no other step runs.
    const inDoubt = blindSpotsFor(ci, file).length > 0;
    for (const test of liveTests(file)) {
      const mayRun = (run: TestRun): boolean => reach.executes(run, test) !== false;
      if (runs.some((run) => reach.selects(run, test) && mayRun(run))) counts.examined++;
      else if (runs.some(mayRun) || (/javascript|python/.test(file.language) && imported.has(file.path)))
        counts.undecided++;
      else if (inDoubt) counts.unfollowed++;
      else {
        counts.examined++;
        const detection = judge(reach, test, ciRuns, ci);
        if (detection) detections.push(detection);
      }
    }
  }
  const unexamined = [
    { count: counts.unfollowed, what: "tests", why: "may be run by a CI step that cannot be followed" },
    { count: counts.undecided, what: "tests", why: "may or may not be selected in CI" },
  ];
  return { examined: counts.examined, unexamined, detections };
}

export const neverRunTest: Rule = {
  id: "never-run-test",
  severity: "error",
  summary: "a test that no CI job runs, because no job meets its condition or every job filters it out",
  examines: "tests",
  detect,
  page: {
    why: "Some tests only run when a variable, build tag, marker or feature is set. If no CI job sets it, the test never runs, although people count it and trust it. The code that it tests can break while CI stays green.",
    firesWhen:
      "The test requires an environment variable, an option, a build tag or a Cargo feature, and no CI job provides it, directly or through a script. It also fires when every job filters the test out by marker, tag, name, path, project, package or target.\n\nThe finding is only a warning in five cases: no CI job tests that project at all; CI uses a third-party action that could run the test; a script that people run by hand does run the test, or a README or a guide for contributors shows how to switch it on; the test is an example or a benchmark; or its condition shows that it is meant to stay out of CI, such as `CI` or `UPDATE_GOLDEN`.",
    silentOn:
      "Any job meets the condition. Scheduled and manually started jobs count. The rule is also silent when the variable comes from a secret or from the repository's own setup code, when the condition is about the platform or a version, and for an example or a benchmark that has no assertion.\n\nIf a CI step that crucible cannot follow could run the test, the test is not reported, and the scorecard counts it as not examined. Examples are another CI system, a remote workflow, nox and a container. [What CI runs](../ci-model.md) has the details.",
  },
  samples: [
    {
      language: "javascript",
      shared: project("javascript", ".runIf(process.env.RUN_SLOW)"),
      bad: workflow("run: npm test"),
      good: workflow("run: RUN_SLOW=1 npm test"),
    },
    {
      language: "python",
      shared: project("python", "@pytest.mark.slow"),
      bad: workflow('run: pytest -m "not slow"'),
      good: workflow("run: pytest"),
    },
    {
      language: "go",
      shared: project("go", "//go:build slow"),
      bad: workflow("run: go test ./..."),
      good: workflow("run: go test -tags slow ./..."),
    },
    {
      language: "rust",
      shared: project("rust", '#[cfg(feature = "slow")]'),
      bad: workflow("run: cargo test"),
      good: workflow("run: cargo test --features slow"),
    },
  ],
};
