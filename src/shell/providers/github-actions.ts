import type { Location } from "../../core/model/snapshot.js";
import { blind, equip, noteUnreadAction } from "../doubt.js";
import { runScript } from "../interpreter/interpreter.js";
import { inlineScript, yamlScript } from "../interpreter/scripts.js";
import { runImages, SPEAKS_OF_TESTS, testsStartedBy } from "../programs/opaque.js";
import { forgiven, lose, recover, type Status } from "../status.js";
import { ANY_VARIABLE, type Call, withVariables } from "../survey.js";

type Inputs = Record<string, string | undefined>;

/** Actions that amount to one command. */
const COMMANDS: [RegExp, (inputs: Inputs) => string][] = [
  [/^(actions-rs(-plus)?|clechasseur)\/(rs-)?cargo$/, ({ command, args = "" }) => `cargo ${command} ${args}`],
  [
    /^houseabsolute\/actions-rust-cross$/,
    ({ command = "build", args = "" }) => `cargo ${command.replace("both", "test")} ${args}`,
  ],
  [
    /\/crucible$/,
    ({ "fail-on": level = "error", paths = "", gate }) =>
      `crucible audit --fail-on ${level} ${paths}${gate === "false" ? "" : ` && crucible gate --fail-on ${level}`}`,
  ],
  [/^actions-rs\/tarpaulin$/, ({ args = "" }) => `cargo tarpaulin ${args}`],
  [/^borales\/actions-yarn$/, ({ cmd = "" }) => `yarn ${cmd}`],
  [
    /^cypress-io\/github-action$/,
    ({ command, runTests }) => (runTests === "false" ? "true" : (command ?? "cypress run")),
  ],
  [/^artiomtr\/jest-coverage-report-action$/, (inputs) => inputs["test-script"] ?? "npx jest"],
  [
    /^robherley\/go-test-action$/,
    ({ testArguments = "./...", moduleDirectory = "." }) => `go test -C ${moduleDirectory} ${testArguments}`,
  ],
];

/** The inputs in which actions such as retry, xvfb, CodSpeed and the virtual machines take a script. */
const SCRIPT_INPUT = /^(run|command|cmd|script|coverageCommand|test-?command|test-?script)$/i;
const TAKES_SCRIPT =
  /retry|xvfb|headless|codspeed|codeclimate|vmactions|cross-platform-actions|run-on-arch|emulator-runner|alpine/;
const REPORTS_TESTS = /test-reporter|junit|test-results?|test-summary|ctrf/;
const KNOWN_MAKERS = /^(actions|github|docker|codecov|coverallsapp|sonarsource)\//;
/** An action that has one of these in its name may run tests, whatever else it is named for. */
const MAY_ALSO_TEST = /\/.*(test|cover|build|verify|\bci\b)/;
const HAS_OTHER_PURPOSE =
  /setup|install|cache|toolchain|lint|artifact|comment|report|coverage|badge|release|publish|deploy|upload|pull-request|filter|changed|label|notify|slack|claude/;
const SETS_VARIABLES = /env|secret|vault|credential|auth|doppler|variable|1password|infisical|direnv|mise|nix/;

export function runRemoteAction(call: Call, uses: string, inputs: Inputs, locate: (input: string) => Location): Status {
  const name = uses.replace(/@.*/, "").toLowerCase();
  const { job, survey } = call;
  const text = Object.values(inputs).join("\n");
  const what = `the action \`${name}\``;
  noteVariables(call, name, text);
  equip(job, name, "action");
  const command = COMMANDS.find(([pattern]) => pattern.test(name))?.[1](inputs);
  if (command) return runScript(call, inlineScript(command.replaceAll("\n", " "), call.location), { errexit: true });
  if (TAKES_SCRIPT.test(name) && inputs.action === undefined) {
    const scripts = Object.keys(inputs).filter((input) => SCRIPT_INPUT.test(input));
    const inner = withVariables(call, {}, inputs.env || inputs.envs ? [ANY_VARIABLE] : []);
    const status = scripts.flatMap((input) =>
      runScript(inner, yamlScript(survey, inputs[input] as string, locate(input)), { errexit: true, pipefail: true }),
    );
    if (inputs.continue_on_error !== "true") return status;
    lose(job, status, forgiven(locate("continue_on_error"), "`continue_on_error`", "step"), "", [".outputs.exit_"]);
    return [];
  }
  if (REPORTS_TESTS.test(name)) return failsOnReport(name, inputs) ? recover(job, () => true) : [];
  if (name === "actions/github-script") return /setFailed|throw |process\.exit/.test(text) ? recover(job) : [];
  if (/^docker\/(build-push|bake)-action$/.test(name)) return runImages(call, what);
  if (KNOWN_MAKERS.test(name)) return [];
  const hasOtherPurpose = HAS_OTHER_PURPOSE.test(name);
  if (!hasOtherPurpose || MAY_ALSO_TEST.test(name) || testsStartedBy(text)?.length !== 0) noteUnreadAction(call, name);
  if (hasOtherPurpose && !/go-test|pytest-action|jest|vitest-action/.test(name.replace(/.*comment.*/, ""))) return [];
  const verdicts = /fail|check|assert|green/.test(name) ? recover(job) : [];
  const started = testsStartedBy(text);
  if (started?.length !== 0)
    return [...verdicts, ...blind(call, what, { languages: started, seen: text, selfContained: true })];
  const scripted = Object.keys(inputs).some(
    (input) => SCRIPT_INPUT.test(input) && SPEAKS_OF_TESTS.test(inputs[input] as string),
  );
  return scripted ||
    /test(?<!latest|attest)|\b[tn]ox\b|cibuildwheel|playwright|devcontainers\/ci|dagger|earthly|\bci$/.test(name)
    ? [...verdicts, ...blind(call, what, { seen: text, selfContained: true })]
    : verdicts;
}

/** Whether this is an action that reads test reports and fails the build, or a check of it, on a failing test. */
export function failsOnReport(name: string, inputs: Record<string, unknown>): boolean {
  if (!REPORTS_TESTS.test(name)) return false;
  if (name.startsWith("dorny/")) return String(inputs["fail-on-error"]) !== "false";
  if (name.startsWith("enricomi/")) return inputs.fail_on !== "nothing";
  return Object.entries(inputs).some(([input, value]) => /^fail[_-]on/i.test(input) && String(value) !== "false");
}

/** An action may export variables. Those of a tool or service are taken to be named after it. */
function noteVariables({ job }: Call, name: string, text: string): void {
  if (SETS_VARIABLES.test(name.replace(/.*?\//, "")) || /exportVariable/.test(text))
    job.exported.unsure.push(ANY_VARIABLE);
  const words = name
    .toUpperCase()
    .split(/[^A-Z]+/)
    .slice(1)
    .filter(
      (word) =>
        word.length > 2 && !/^(SETUP|ACTIONS?|GITHUB|INSTALL|RUN|TESTS?|CACHE|CHECKOUT|NODE|PYTHON|RUST)$/.test(word),
    );
  job.exported.unsure.push(...words.map((word) => `^${word.slice(0, 5)}`));
}
