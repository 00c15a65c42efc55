import { switchesOf } from "../../ci/conditions.js";
import { blindSpotsFor, liveTests, Reach } from "../../ci/reach.js";
import type { Evidence, TestRun } from "../../model/ci.js";
import type { Detection, Facts, Rule } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import { project, workflow } from "./sample-projects.js";

/** Places whose tests are there to be read or run by hand. */
const ASIDE =
  /(^|[/_-])(examples?|samples?|demos?|docs?|documentation|bench(es|marks?)?|perf|scripts?|tools?|playground|templates?|manual|experiment(s|al)|contrib)[/_.-]/i;
/** Gates that keep a test out of CI on purpose, or that make it a tool. */
const DELIBERATE = /^(CI|GITHUB_ACTIONS|GITLAB_CI|CIRCLECI)$|UPDATE|GENERATE|REGEN|DEBUG|MANUAL|BENCH|PROFIL|FUZZ/i;

function judge(reach: Reach, test: Test, ciRuns: TestRun[]): Detection | undefined {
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
  if (tried.length === 0 && !bare && !isLeftOut) return undefined;

  // The run that comes closest: one that asks for the test, and finds its gate shut.
  const closest = from("ci").find((run) => reach.selects(run, test) !== false) ?? tried[0];
  const others = tried.length > 1 ? ", and no other run reaches it" : "";
  const cause = closest
    ? `No CI job runs this test: \`${closest.command}\` in job \`${closest.job}\` ${reach.whyNot(closest, test)}${others}`
    : bare
      ? `No CI job was found that runs this test, and a plain run ${reach.whyNot(bare, test)}`
      : "No CI job runs the tests of this package";
  const evidence: Evidence[] = [
    ...test.gates
      .filter(({ runsIf }) => runsIf.is !== "unknown")
      .map(({ location }) => ({ location, note: "the gate" })),
    ...tried.map((run) => ({
      location: run.location,
      note: `job \`${run.job}\` runs \`${run.command}\`, which ${reach.whyNot(run, test)}`,
    })),
    ...(script ? [{ location: script.location, note: `\`${script.job}\` may run it, but no CI job calls that` }] : []),
  ];
  const isDeliberate = switchesOf(test).some(({ name }) => DELIBERATE.test(name));
  return {
    location: test.location,
    test,
    message: `${cause}. A bug that only it catches would get through.`,
    fix: script
      ? `Call \`${script.job}\` from a CI job, even a scheduled one.`
      : "Add a CI job that runs it, even a scheduled one, or delete the test.",
    mild: !closest || script !== undefined || isAside || isDeliberate,
    evidence,
  };
}

function detect({ files, ci }: Facts): ReturnType<Rule["detect"]> {
  const ciRuns = ci.runs.filter(({ origin }) => origin === "ci");
  const detections: Detection[] = [];
  const counts = { examined: 0, unfollowed: 0, undecided: 0 };
  for (const file of files) {
    const reach = new Reach(ci, file);
    const runs = reach.runs.filter(({ origin }) => origin === "ci");
    // A step that cannot be followed only matters to the tests that no other step runs.
    const inDoubt = blindSpotsFor(ci, file).length > 0;
    for (const test of liveTests(file)) {
      const mayRun = (run: TestRun): boolean => reach.executes(run, test) !== false;
      if (runs.some((run) => reach.selects(run, test) && mayRun(run))) counts.examined++;
      else if (runs.some(mayRun)) counts.undecided++;
      else if (inDoubt) counts.unfollowed++;
      else {
        counts.examined++;
        const detection = judge(reach, test, ciRuns);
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
  summary: "a test that no CI job runs, because of its gate or because every job filters it out",
  examines: "tests",
  detect,
  page: {
    why: "A test that waits for a variable, tag, marker or feature that nobody sets is counted, reviewed and trusted, and never runs. The code under it can break while every job stays green.",
    firesWhen:
      "A test is gated on an environment variable, option, build tag or Cargo feature that no CI job enables, directly or through a script; or every job filters it out by marker, name, path, project, package or target. It is a warning when no CI job tests that project at all, when a script that only a person runs does run the test, when the test is an example or benchmark, and when its gate is `CI` itself or turns it into a tool (`UPDATE_GOLDEN`).",
    silentOn:
      "A gate that any job opens, scheduled and manually started jobs included; a variable that comes from a secret, or that the repository's own setup code sets; platform and version conditions. Where CI runs something that cannot be followed and may run tests (another CI system, a remote workflow, nox, a container), no test of that language is judged.",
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
