import { delimiter, join } from "node:path";
import { distinct } from "../../core/base/order.js";
import { reliedRuns } from "../../core/change/laxer-runs.js";
import { isResolved } from "../../core/ci/words.js";
import type { CiFacts, TestRun } from "../../core/model/ci.js";
import type { Test } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { IsolationOptions } from "../../execute/isolation/policy.js";
import { FIRST_RUN_LIMIT, runProcess } from "../../execute/runners/process.js";
import type { Scratch } from "../../execute/runners/scratch.js";
import { documentOf } from "../../repo/config-files.js";
import { listOf, tableOf, valueAt } from "../../repo/formats/document.js";
import { ROOT } from "../../shell/survey.js";

/** How CI runs the tests, as far as a run on this machine can do the same. */

const MAX_STEPS = 4;
/** The service's own, and those that steer a compiler, which has more rights in the sandbox than a test. */
const NOT_FOR_TESTS = /^(GITHUB_|GO[A-Z0-9]*$|CGO_|CARGO|RUST|CC$|CXX$|TE?MP)/;
const PROVIDES = /^(docker(-compose)?|podman|systemctl|service|apt(-get)?|brew)$/;

function jobOf(snapshot: Snapshot, { origin, trail, job }: TestRun) {
  const document = origin === "ci" && trail[0] ? documentOf(snapshot, trail[0].location.file) : undefined;
  return { document, job: tableOf(valueAt(document?.data, "jobs", job) ?? valueAt(document?.data, job)) };
}

const unsetHere = (runs: TestRun[]): [string, string][] =>
  runs
    .flatMap(({ environment }) => Object.entries(environment.values))
    .filter(([name]) => !(name in process.env || NOT_FOR_TESTS.test(name)));

/** The variables that CI gives the tests, and that we can. */
export function variablesOf(runs: TestRun[], { root }: Scratch): Record<string, string> {
  const known = unsetHere(runs).filter(([, value]) => isResolved(value));
  return Object.fromEntries(known.map(([name, value]) => [name, value.replaceAll(ROOT, root)]));
}

/** What CI gives the test, and a run here with the `given` variables does not. It may fail for lack of that. */
export function lackOf(
  snapshot: Snapshot,
  ci: CiFacts,
  test: Test,
  { allowNetwork }: IsolationOptions,
  given: object,
): string | undefined {
  const runs = reliedRuns(ci, [test]);
  const [name] = unsetHere(runs).find(([each]) => each !== "CI" && !(each in given)) ?? [];
  if (name) return `CI's variable \`${name}\``;
  const served = runs.find((run) => {
    const { document, job } = jobOf(snapshot, run);
    const provides = ({ argv, location }: CiFacts["commands"][number]): boolean =>
      run.trail.some((each) => each.location.file === location.file) && PROVIDES.test(String(argv[0]));
    return document && (job.services ?? job.container ?? ci.commands.some(provides));
  });
  return served && !allowNetwork ? `the services or programs that job \`${served.job}\` may set up` : undefined;
}

/** The GitHub step or the script that starts a run, if it can be run as it is written. */
function stepOf(snapshot: Snapshot, run: TestRun): { script: string; folder: string; run: TestRun } | undefined {
  const { document, job } = jobOf(snapshot, run);
  if (!document) return { script: run.job, folder: join(run.trail[0]?.location.file ?? "", ".."), run };
  const isAbove = (_: unknown, at: number): boolean =>
    document.locate(["jobs", run.job, "steps", at]).line <= Number(run.trail[1]?.location.line);
  const usual = [document.data, job].map((each) => tableOf(valueAt(each, "defaults", "run")));
  const step = Object.assign({}, ...usual, listOf(job.steps).findLast(isAbove));
  const isPlain = typeof step.run === "string" && !step.run.includes("${{") && /^(bash|undefined)$/.test(step.shell);
  const script = `${step.shell ? "set -o pipefail\n" : ""}${step.run}`;
  return isPlain ? { script, folder: String(step["working-directory"] ?? ""), run } : undefined;
}

/** Whether all the steps pass in the copy; undefined if that cannot be tried. */
export async function passIn(scratch: Scratch, snapshot: Snapshot, runs: TestRun[]): Promise<boolean | undefined> {
  const steps = distinct(
    runs.map((run) => stepOf(snapshot, run)),
    (step) => `${step?.folder} ${step?.script}`,
  );
  for (const step of steps) {
    if (!step || steps.length > MAX_STEPS) return undefined;
    const values = Object.entries(step.run.environment.values).filter(([, value]) => isResolved(value));
    const { ended, status } = await runProcess(scratch, {
      program: "bash",
      args: ["-e", "-c", step.script],
      cwd: join(scratch.root, step.folder),
      env: {
        ...Object.fromEntries(values.map(([name, value]) => [name, value.replaceAll(ROOT, scratch.root)])),
        PATH: [join(scratch.root, "node_modules", ".bin"), process.env.PATH].join(delimiter),
      },
      redirect: scratch.redirect(),
      timeout: FIRST_RUN_LIMIT,
    });
    if (ended !== "exited" || status !== 0) return ended === "exited" ? false : undefined;
  }
  return steps.length > 0 || undefined;
}
