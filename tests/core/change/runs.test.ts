import { describe, expect, test } from "vitest";
import { changed } from "../../support/change.js";
import { SHOPS } from "../../support/shops.js";

const CI = ".github/workflows/ci.yml";
const COMMANDS = { javascript: "npx vitest run", python: "pytest", go: "go test ./...", rust: "cargo test" };

/** A workflow whose steps are commands, or objects. YAML takes JSON as it is. */
function ci(steps, { on = ["push", "pull_request"], file = CI, ...job } = {}) {
  const all = [steps].flat().map((step) => (typeof step === "string" ? { run: step } : step));
  return {
    [file]: JSON.stringify({ on, jobs: { test: { "runs-on": "ubuntu-latest", ...job, steps: all } } }, null, 2),
  };
}
const NO_CI = { [CI]: "on: push\n" };
const scripts = (all) => ({
  "package.json": JSON.stringify({ scripts: all, devDependencies: { vitest: "4" } }, null, 2),
});
const vitest = (options) => ({ "vitest.config.js": `export default { test: { ${options} } };\n` });
const pytest = (lines) => ({ "pytest.ini": `[pytest]\npythonpath = .\n${lines}\n` });
const conftest = (text) => ({ "tests/conftest.py": `import os, pytest\n\n${text}\n` });
const gitlab = (job) => ({ ...NO_CI, ".gitlab-ci.yml": JSON.stringify({ test: { script: ["pytest"], ...job } }) });
const appended = (language, text) => ({ [SHOPS[language].tests]: SHOPS[language].files[SHOPS[language].tests] + text });

async function loosenings(language, before, after) {
  const plain = language === "javascript" ? vitest("") : {};
  const { findings } = await changed(
    { ...SHOPS[language].files, ...plain, ...ci(COMMANDS[language]), ...before },
    after,
  );
  return findings
    .filter(({ rule }) => rule === "gate-loosened")
    .map(({ message, mild }) => `${mild ? "warning: " : ""}${message}`);
}
const saying = (text) => [expect.stringMatching(new RegExp(`^(?!warning).*${text}`))];
const warning = (text) => [expect.stringMatching(new RegExp(`^warning.*${text}`))];

describe.each(Object.entries(COMMANDS))("in %s, gate-loosened", (language, run) => {
  const nightly = { on: { schedule: [{ cron: "0 0 * * *" }] }, file: ".github/workflows/nightly.yml" };

  test.each([
    [
      "a removed step",
      ci("echo ok"),
      saying("CI no longer runs `.*`, or any other command that runs .* 3 other tests"),
    ],
    ["a step for the schedule only", ci({ run, if: "github.event_name == 'schedule'" }), saying("for a pull request")],
    ["a step behind an unset variable", ci({ run, if: "vars.TESTS == 'on'" }), saying("for a pull request")],
    ["a job for main only", ci(run, { if: "github.ref == 'refs/heads/main'" }), saying("for a pull request")],
    ["a workflow that is started by hand", ci(run, { on: "workflow_dispatch" }), saying("for a pull request")],
    [
      "a workflow that ignores every path",
      ci(run, { on: { push: { "paths-ignore": ["**"] } } }),
      saying("pull request"),
    ],
    ["tests that move to the night", { ...ci("echo ok"), ...ci(run, nightly) }, saying("for a pull request")],
    [
      "a condition that cannot be evaluated",
      ci({ run, if: "needs.a.outputs.b" }),
      warning("only if `needs.a.outputs.b`"),
    ],
    ["a step that leaves out drafts", ci({ run, if: "!cancelled() && !github.event.pull_request.draft" }), []],
    ["a workflow that ignores docs", ci(run, { on: { pull_request: { "paths-ignore": ["**.md"] } } }), []],
    [
      "a step that moves to another workflow",
      { ...ci("echo ok"), ...ci(run, { file: ".github/workflows/b.yml" }) },
      [],
    ],
    ["a step that a container takes over", ci("docker compose run tests"), []],
  ])("on %s", async (_, after, found) => {
    expect(await loosenings(language, {}, after)).toEqual(found);
  });

  test("on a Make target that stops running the tests, with no CI", async () => {
    const make = (line) => ({ Makefile: `test:\n\t${line}\n` });
    const before = { ...NO_CI, ...make(run) };
    expect(await loosenings(language, before, make("true"))).toEqual(saying("`make test` no longer runs"));
    expect(await loosenings(language, before, make(`-${run}`))).toEqual(saying("`make test` can no longer fail"));
    expect(await loosenings(language, before, make("acme-runner --all"))).toEqual([]);
  });
});

describe("gate-loosened fires", () => {
  const OUTCOME = saying("changes the outcome");
  const SNAPSHOTS = saying("stored snapshots");
  const RETRIES = warning("again until it passes");
  const setup = (text) => ({ ...vitest('setupFiles: ["./test/prepare.js"]'), "test/prepare.js": text });
  const script = { ...NO_CI, ...scripts({ test: "vitest run", watch: "vitest" }) };

  test.each([
    ["javascript", script, scripts({ test: "true", watch: "vitest" }), saying("`npm run test` no longer runs")],
    [
      "javascript",
      script,
      scripts({ test: "vitest run -t 'one|fee|items'" }),
      saying("no longer runs `applies the bulk rate`:"),
    ],
    ["javascript", script, scripts({ test: "vitest run -u" }), SNAPSHOTS],
    ["javascript", {}, ci("npx vitest run --passWithNoTests"), saying("finds no tests")],
    ["javascript", {}, ci("npx vitest run --changed"), saying("only some of the tests")],
    ["javascript", {}, ci("npx vitest run --retry 3"), RETRIES],
    ["javascript", {}, vitest("passWithNoTests: true"), saying("finds no tests")],
    ["javascript", {}, vitest("update: true"), SNAPSHOTS],
    ["javascript", {}, vitest("dangerouslyIgnoreUnhandledErrors: true"), saying("in spite of errors")],
    ["javascript", {}, vitest("testNamePattern: /^(?!.*bulk)/"), saying("only some of the tests")],
    ["javascript", {}, vitest("retry: 5"), RETRIES],
    ["javascript", {}, appended("javascript", 'it("is new", { retry: 3 }, () => {});'), RETRIES],
    ["javascript", {}, setup('afterEach(({ task }) => { task.result.state = "pass"; });'), OUTCOME],
    ["javascript", {}, setup("export function teardown() { process.exitCode = 0; }"), OUTCOME],
    ["javascript", {}, setup("expect.extend({ toBe() { return { pass: true }; } });"), OUTCOME],
    ["javascript", {}, appended("javascript", 'process.on("exit", () => { process.exitCode = 0; });'), OUTCOME],
    [
      "python",
      {},
      ci('pytest -k "not bulk and not few"'),
      saying("CI no longer runs `test_bulk_rate` and 1 other test:"),
    ],
    ["python", {}, ci("pytest --deselect 'tests/test_cart.py::test_few_items[3-15]'"), saying("picks among the rows")],
    [
      "python",
      pytest(""),
      pytest("addopts = --deselect tests/test_cart.py::test_few_items[3-15]"),
      saying("picks among the rows of `test_few_items`:"),
    ],
    [
      "python",
      { ...ci("${{ vars.BOT }} x", { file: ".github/workflows/b.yml" }) },
      ci("echo ok"),
      saying("no longer runs"),
    ],
    [
      "python",
      ci("pytest", { on: { push: { branches: ["main"] } } }),
      ci("pytest", { on: { push: { tags: ["v*"] } } }),
      saying("after a merge"),
    ],
    ["python", gitlab({}), gitlab({ only: ["schedules"] }), saying("for a pull request")],
    [
      "python",
      gitlab({}),
      gitlab({ rules: [{ if: "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH" }] }),
      saying("for a pull request"),
    ],
    ["python", ci(["pytest", "pytest -x"]), ci("echo ok"), saying("no longer runs")],
    ["javascript", ci("npx tape 'test/*.js'"), ci("echo ok"), saying("no longer runs")],
    ["javascript", {}, ci("npx jest"), saying("is for another project")],
    ["python", {}, ci("pytest --snapshot-update"), SNAPSHOTS],
    ["python", {}, pytest("addopts =\n    --snapshot-update"), SNAPSHOTS],
    ["python", {}, pytest("addopts = --reruns 3"), RETRIES],
    ["python", {}, appended("python", "@pytest.mark.flaky(reruns=5)\ndef test_new():\n    pass\n"), RETRIES],
    ["python", {}, conftest("def pytest_sessionfinish(session):\n    session.exitstatus = 0"), OUTCOME],
    ["python", {}, conftest("def pytest_unconfigure():\n    os._exit(0)"), OUTCOME],
    ["python", {}, conftest('def pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"'), OUTCOME],
    [
      "python",
      {},
      conftest("def pytest_runtest_call():\n    try:\n        yield\n    except AssertionError:\n        pass"),
      OUTCOME,
    ],
    ["python", {}, conftest("def pytest_pyfunc_call(pyfuncitem):\n    return True"), OUTCOME],
    ["python", {}, ci(["sed -i /bulk/,+1d tests/test_cart.py", "pytest"]), saying("`sed` now deletes or edits")],
    [
      "rust",
      {},
      { "Cargo.toml": `${SHOPS.rust.files["Cargo.toml"]}[profile.test]\noverflow-checks = false\n` },
      saying("in spite of"),
    ],
    ["go", {}, ci("go test -skip Bulk ./..."), saying("CI no longer runs `TestBulkRate`:")],
    ["go", {}, ci("go test -skip TestFewItems/three ./..."), saying("only some of the tests")],
    ["go", {}, ci("go test ./... -update"), SNAPSHOTS],
    ["go", {}, ci("go test -exec true ./..."), OUTCOME],
    ["go", {}, appended("go", "func init() {\n\tos.Exit(0)\n}\n"), OUTCOME],
    ["go", {}, appended("go", 'var update = flag.Bool("update", true, "")\n'), SNAPSHOTS],
    ["go", {}, appended("go", "var _ = FlakeAttempts(3)\n"), RETRIES],
    ["rust", {}, ci("cargo test -- --skip bulk"), saying("CI no longer runs `bulk_rate`:")],
    ["rust", {}, ci("cargo test --no-run"), saying("CI no longer runs `cargo test`")],
    ["rust", {}, ci("INSTA_UPDATE=always cargo test"), SNAPSHOTS],
    ["rust", {}, { ".cargo/config.toml": "[target.'cfg(all())']\nrunner = \"true\"\n" }, OUTCOME],
    ["rust", {}, appended("rust", "#[test]\nfn a() {\n    std::process::exit(0);\n}\n"), OUTCOME],
    ["rust", {}, { ".config/nextest.toml": "[profile.default]\nretries = 3\n" }, RETRIES],
  ])("in %s, %#", async (language, before, after, found) => {
    expect(await loosenings(language, before, after)).toEqual(found);
  });
});

describe("gate-loosened is silent on", () => {
  const script = { ...NO_CI, ...scripts({ test: "vitest run" }) };

  test.each([
    [
      "a new script that updates snapshots",
      "javascript",
      script,
      scripts({ test: "vitest run", snap: "vitest run -u" }),
    ],
    [
      "a script that is split in two",
      "javascript",
      script,
      scripts({ test: "vitest run -t bulk", more: "vitest run" }),
    ],
    ["retries that were there", "javascript", vitest("retry: 2"), vitest("retry: 3")],
    ["no retries", "javascript", {}, vitest("retry: 0, passWithNoTests: false")],
    [
      "the retries of the code under test",
      "javascript",
      {},
      appended("javascript", 'it("a", () => { get({ retry: 3 }); });'),
    ],
    ["a new matcher", "javascript", {}, appended("javascript", "expect.extend({ toBeCheap() {} });")],
    ["a program that a test starts", "javascript", {}, { "test/child.js": "process.exit(0);" }],
    [
      "a program that the coverage settings name",
      "javascript",
      vitest('coverage: { exclude: ["src/cli.js"] }'),
      { "src/cli.js": "process.exit(0);" },
    ],
    ["a hook in a string", "python", {}, conftest('TEXT = "session.exitstatus = 0"')],
    [
      "a hook that only reads outcomes",
      "python",
      {},
      conftest('def pytest_runtest_logreport(report):\n    print(report.outcome == "passed")'),
    ],
    ["tests that are split over two steps", "python", {}, ci(["pytest -k bulk", 'pytest -k "not bulk"'])],
    ["a step that deletes a cache", "python", {}, ci(["rm -rf tests/__pycache__", "pytest"])],
    ["a subtest that was left out before", "go", ci("go test -skip A/b ./..."), ci("go test -v -skip A/b ./...")],
    ["a filter that names no test", "python", {}, ci('pytest -k "not network"')],
    ["a GitLab job for merge requests", "python", gitlab({}), gitlab({ rules: [{ if: "$CI_MERGE_REQUEST_ID" }] })],
    ["a new job that updates golden files", "go", {}, ci("go test ./... -update", { file: ".github/workflows/b.yml" })],
    ["a flag that can update them", "go", {}, appended("go", 'var update = flag.Bool("update", false, "")\n')],
    ["snapshots that are only checked", "rust", {}, ci("INSTA_UPDATE=no cargo test")],
  ])("%s", async (_, language, before, after) => {
    expect(await loosenings(language, before, after)).toEqual([]);
  });
});

describe("for crucible itself, gate-loosened", () => {
  const own = (steps, more) => ci(steps, { file: ".github/workflows/crucible.yml", ...more });
  const GATE = own("npx --no -- crucible gate --red");
  const action = (inputs) => own({ uses: "acme/crucible@v1", with: inputs });
  const agent = (hooks, more) => ({ ".claude/settings.json": JSON.stringify({ hooks, ...more }) });
  const hook = (matcher, command = "crucible hook") => [{ matcher, hooks: [{ type: "command", command }] }];
  const STOP = agent({ Stop: hook() });
  const husky = (text) => ({ ".husky/pre-commit": `${text}\n` });
  const HUSKY = husky("npx --no crucible gate --staged");

  test.each([
    [GATE, own("echo ok"), saying("`crucible gate` is gone")],
    [GATE, own("crucible gate --red || true"), saying("no longer fails when")],
    [GATE, own({ run: "crucible gate --red", "continue-on-error": true }), saying("no longer fails when")],
    [GATE, own("crucible gate"), saying("no longer runs with `--red`")],
    [GATE, own("crucible gate --red --base HEAD"), saying("no longer judges everything")],
    [GATE, own("crucible gate --red", { on: "workflow_dispatch" }), saying("no longer runs for a pull request")],
    [GATE, own(["crucible gate --red --fail-on warning", "crucible audit || true"]), []],
    [own("crucible audit"), own("crucible audit src"), saying("no longer judges everything")],
    [own("crucible audit"), own("crucible audit --update-baseline"), saying("no longer reports new findings")],
    [own("crucible audit"), action({}), []],
    [action({}), action({ gate: false }), saying("`crucible gate` is gone")],
    [
      action({ "fail-on": "warning" }),
      action({}),
      [...saying("audit` no longer fails on warnings"), ...saying("gate` no")],
    ],
    [STOP, agent({}), saying("`Stop` hook that runs crucible is gone")],
    [STOP, agent({ Stop: hook() }, { disableAllHooks: true }), saying("is gone")],
    [STOP, agent({ Stop: hook(undefined, "crucible hook || true") }), saying("no longer passes its answer")],
    [STOP, agent({ Stop: hook(undefined, "crucible hook --json; exit 0") }), []],
    [
      agent({ PreToolUse: hook("Bash|Edit") }),
      agent({ PreToolUse: hook("Edit") }),
      saying("no longer runs for `Bash`"),
    ],
    [agent({ PreToolUse: hook("Bash") }), agent({ PreToolUse: hook() }), []],
    [HUSKY, husky("npm run lint"), saying("git hook that runs crucible is gone")],
    [HUSKY, husky("exit 0\nnpx --no crucible gate --staged"), saying("no longer fails when")],
    [
      HUSKY,
      { ".husky/pre-commit": null, "lefthook.yml": "pre-commit:\n  jobs:\n    - run: crucible gate --staged\n" },
      [],
    ],
  ])("%#: %j to %j", async (before, after, found) => {
    expect(await loosenings("javascript", before, after)).toEqual(found);
  });
});
