import { describe, expect, it } from "vitest";
import { project, workflow } from "../../../../src/core/rules/ci/sample-projects.js";
import { audit, source } from "../../../support/audit.js";

const found = async (files) => (await audit(files)).of("never-run-test");
const severities = async (files) => (await found(files)).map(({ severity }) => severity);
const names = async (files) => (await found(files)).map(({ test }) => test.name);
const run = (...commands) => workflow(`run: |\n  ${commands.join("\n  ")}`);

const gatedGo = (condition) => ({
  "go.mod": "module example.com/cab\n",
  "fare_test.go": `package cab\n\nimport (\n"os"\n"runtime"\n"testing"\n)\n\nfunc TestFare(t *testing.T) {\nif ${condition} {\nt.Skip("off")\n}\nif Fare(1) != 290 {\nt.Fail()\n}\n}\n`,
});
const SLOW = gatedGo('os.Getenv("SLOW") == ""');

describe("gates", () => {
  it("shows the condition and each job that does not meet it", async () => {
    const [finding] = await found({
      ...project("go", "//go:build slow"),
      ...run("go test ./...", "go test -tags fast ./..."),
    });
    expect(finding.message).toBe(
      "No CI job runs this test: `go test ./...` in job `test` does not pass the build tag `slow`, and no other command runs it either. CI would miss a bug that only this test finds.",
    );
    expect(finding.evidence.map(({ location, note }) => `${location.line} ${note}`)).toEqual([
      "1 the condition for this test to run",
      "8 job `test` runs `go test ./...`, which does not pass the build tag `slow`",
      "9 job `test` runs `go test -tags fast ./...`, which does not pass the build tag `slow`",
    ]);
  });

  it.each([
    ["slow", "go test -tags a,slow ./...", []],
    ["slow", "GOFLAGS=-tags=slow go test ./...", []],
    ["slow", "go test -tags slow -tags a ./...", ["error"]],
    ["slow", 'go test -tags "$(cat tags)" ./...', []],
    ["slow", "go test $(cat flags)", []],
    ["slow", "gotestsum -- -tags slow ./...", []],
    ["!slow", "go test -tags slow ./...", ["error"]],
    ["slow && db", "go test -tags slow ./...", ["error"]],
    ["slow || db", "go test -tags db ./...", []],
    ["slow && linux", "go test ./...", ["error"]],
    ["slow || linux", "go test ./...", []],
  ])("the constraint %s under `%s` gives %j", async (constraint, command, expected) => {
    expect(await severities({ ...project("go", `//go:build ${constraint}`), ...run(command) })).toEqual(expected);
  });

  it.each([
    ['os.Getenv("SLOW") != "1"', "SLOW=yes go test", "does not set `SLOW=1`"],
    ['os.Getenv("SLOW") != "1"', "go test", "does not set `SLOW=1`"],
    ['os.Getenv("FAST") != ""', "FAST=1 go test", "sets `FAST`"],
    ["testing.Short()", "go test -short", "passes `-short`"],
  ])("says what shuts %s under `%s`", async (condition, command, clause) => {
    expect((await found({ ...gatedGo(condition), ...run(command) }))[0].message).toContain(
      `in job \`test\` ${clause}.`,
    );
  });

  it.each([
    ["a secret", workflow("run: go test\nenv: { SLOW: '${{ secrets.SLOW }}' }")],
    ["a file of variables", run("export $(cat vars)", "go test")],
    [
      "the package's own setup",
      { ...run("go test"), "setup_test.go": 'package cab\nimport "os"\nfunc init() { os.Setenv("SLOW", "1") }' },
    ],
    ["a .env file", { ...run("go test"), ".env.test": "SLOW=1\n" }],
    ["CI that is not read", { ...run("go test"), ".travis.yml": "" }],
  ])("accuses nobody when %s may set the variable", async (_, files) => {
    expect(await found({ ...SLOW, ...files })).toEqual([]);
  });

  it("is not silenced by a template of variables, or by unknown runs of another language", async () => {
    expect(await severities({ ...SLOW, ...run("go test", "nox"), ".env.example": "SLOW=1\n" })).toEqual(["error"]);
  });

  it("examines nothing where CI cannot be followed", async () => {
    expect((await audit({ ...SLOW, Jenkinsfile: "" })).examined["never-run-test"]).toBe(0);
    expect((await audit({ ...SLOW, ...run("go test") })).examined["never-run-test"]).toBe(1);
  });

  it("examines the tests that a readable step runs, whatever else CI does", async () => {
    const { examined } = await audit({ ...SLOW, ...run("SLOW=1 go test"), Jenkinsfile: "" });
    expect(examined["never-run-test"]).toBe(1);
  });

  it("does not count a test as examined when it is not known whether CI selects it", async () => {
    const { examined } = await audit({ ...SLOW, ...run("SLOW=1 go test ${{ vars.PACKAGES }}") });
    expect(examined["never-run-test"]).toBe(0);
  });

  const CHECKOUT = { uses: "actions/checkout@v4" };
  const UNREAD = { run: "${{ vars.COMMAND }}" };
  const OTHER = { ...CHECKOUT, with: { repository: "acme/other", path: "other" } };
  it.each([
    ["has the repository", 0, "push", [CHECKOUT, UNREAD]],
    ["never gets the repository", 1, "push", [UNREAD]],
    ["starts a test tool without a checkout", 0, "push", [{ run: "ginkgo ./..." }]],
    ["clones by itself", 0, "push", [{ run: "git clone $URL ." }, UNREAD]],
    ["downloads an artifact", 0, "push", [{ uses: "actions/download-artifact@v4" }, UNREAD]],
    ["starts on a new issue", 1, "issues", [CHECKOUT, UNREAD]],
    ["starts on a comment", 0, "issue_comment", [CHECKOUT, UNREAD]],
    ["sets up only Node", 1, "push", [CHECKOUT, { uses: "actions/setup-node@v4" }, UNREAD]],
    ["sets up Go too", 0, "push", [CHECKOUT, { run: "npm ci" }, { uses: "actions/setup-go@v5" }, UNREAD]],
    ["uses an action that may install anything", 0, "push", [CHECKOUT, { run: "npm ci" }, { uses: "a/b@v1" }, UNREAD]],
    ["works in another repository", 1, "push", [CHECKOUT, OTHER, { ...UNREAD, "working-directory": "other" }]],
    ["only has another repository beside this one", 0, "push", [CHECKOUT, OTHER, UNREAD]],
    ["works in another package", 1, "push", [CHECKOUT, { ...UNREAD, "working-directory": "web" }]],
    ["leaves that package", 0, "push", [CHECKOUT, { run: "${{ vars.COMMAND }} ../", "working-directory": "web" }]],
    ["has `test` in the name of a resource", 1, "push", [CHECKOUT, { run: "cloud create --name my-big-test-1" }]],
    ["gives an unknown program the command `test`", 0, "push", [CHECKOUT, { run: "builder test" }]],
    ["runs a script that starts nothing", 1, "push", [CHECKOUT, { run: "python list_tests.py" }]],
  ])("an unreadable step in a job that %s leaves %i findings", async (_, count, on, steps) => {
    const other = JSON.stringify({ on, jobs: { a: { "runs-on": "ubuntu-latest", steps } } });
    const files = {
      "web/package.json": "{}",
      "web/a.test.js": "",
      "list_tests.py": "import json\nprint(json.dumps([]))\n",
    };
    expect(await found({ ...SLOW, ...run("go test"), ...files, ".github/workflows/other.yml": other })).toHaveLength(
      count,
    );
  });

  it.each([
    ["acme/quality@v1", "push", "warning"],
    ["gwatts/go-coverage-action@v2", "push", "warning"],
    ["acme/setup-and-build@v1", "push", "warning"],
    ["./own", "push", "warning"],
    ["acme/quality@v1", "issues", "error"],
    ["Swatinem/rust-cache@v2", "push", "error"],
    ["codecov/codecov-action@v5", "push", "error"],
  ])("beside the action %s, started on %s, a test that no step runs is a(n) %s", async (uses, on, severity) => {
    const other = JSON.stringify({ on, jobs: { a: { steps: [CHECKOUT, { uses }] } } });
    const files = { ".github/workflows/other.yml": other, "own/action.yml": "runs: { using: node20, main: a.js }" };
    const [finding] = await found({ ...SLOW, ...run("go test"), ...files });
    expect(finding.severity).toBe(severity);
    expect(finding.evidence.at(-1).note.includes(uses.replace(/@.*/, ""))).toBe(severity === "warning");
  });

  it("only warns with no CI, with a manual script, and for a test that keeps out of CI on purpose", async () => {
    const manual = await found({ ...SLOW, ...run("go test"), Makefile: "slow:\n\tSLOW=1 go test\n" });
    expect(manual).toMatchObject([
      { severity: "warning", fix: "Call `make slow` from a CI job. A scheduled job is enough." },
    ]);
    expect(await severities(SLOW)).toEqual(["warning"]);
    expect(
      await severities({ ...gatedGo('os.Getenv("CI") != "" || runtime.GOOS == "js"'), ...run("go test") }),
    ).toEqual(["warning"]);
    expect(await found(gatedGo("testing.Short()"))).toEqual([]);
  });
});

describe("Go packages", () => {
  const { "fare_test.go": test } = project("go");
  const files = { "go.mod": "module example.com/cab\n", "a/a_test.go": test };

  it.each([
    ["go test", 1],
    ["go test ./a", 0],
    ["go test example.com/cab/...", 0],
    ["go test $(go list ./... | grep -v b)", 0],
    ["go test -run Long ./...", 0],
    ["go test -run Short ./...", 1],
    ["go test -skip Long ./...", 1],
    ["go test -skip Long/row ./...", 0],
  ])("`%s` leaves out %i", async (command, count) => {
    expect(await found({ ...files, ...run(command) })).toHaveLength(count);
  });

  it("warns of a nested module that ./... does not enter, unless it is an example", async () => {
    const nested = (folder) => ({
      ...files,
      ...run("go test ./..."),
      [`${folder}/go.mod`]: "module b\n",
      [`${folder}/b_test.go`]: test,
    });
    expect(await found(nested("b"))).toMatchObject([{ file: "b/b_test.go", severity: "warning" }]);
    expect(await found(nested("examples"))).toEqual([]);
  });
});

describe("pytest", () => {
  const files = { ...project("python", "@pytest.mark.slow"), "pytest.ini": '[pytest]\naddopts = -m "not slow"\n' };

  it.each([
    ["pytest", 1],
    ['pytest -m "not db"', 0],
    ['pytest -m ""', 0],
    ["pytest -o addopts=", 0],
    ["PYTEST_ADDOPTS='-m slow' pytest", 0],
    ["pytest test_fare.py::test_prices_a_long_ride", 1],
    ["pytest -k long", 1],
    ['pytest -m "db or (slow and not net)" -k LONG', 0],
    ["pytest -m slow -k short", 1],
    ["pytest -m slow --ignore test_fare.py", 1],
    ["pytest -m slow --ignore test_fare.py test_fare.py", 0],
    ["pytest -m slow --deselect test_fare.py::test_prices_a_long_ride", 1],
    ["python -m unittest", 0],
  ])("with `not slow` in addopts, `%s` leaves out %i", async (command, count) => {
    expect(await found({ ...files, ...run(command) })).toHaveLength(count);
  });

  it("does not take a marker to be absent when a row or a hook may add it", async () => {
    const ci = run("pytest -m db");
    const hook = "def pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker('db')\n";
    expect(await severities({ ...project("python"), ...ci })).toEqual(["error"]);
    expect(await found({ ...project("python", '@pytest.mark.parametrize("n", [1, 2])'), ...ci })).toEqual([]);
    expect(await found({ ...project("python"), ...ci, "conftest.py": hook })).toEqual([]);
  });
});

describe("JavaScript runners", () => {
  const { "src/fare.test.ts": test, ...rest } = project("javascript");
  const files = { ...rest, "src/fare.test.ts": test, "e2e/ride.test.ts": test.replace("prices", "books") };
  const config = (include) => `export default { test: { include: ["${include}/**/*.test.ts"] } };`;

  it.each([
    ["npx vitest run", []],
    ["npx vitest run src", ["books a long ride"]],
    ["npx vitest run --exclude 'e2e/**'", ["books a long ride"]],
    ["npx vitest run -t books", ["prices a long ride"]],
  ])("`%s` leaves out %j", async (command, expected) => {
    expect(await names({ ...files, ...run(command) })).toEqual(expected);
  });

  it("tells configurations and projects apart", async () => {
    const two = { ...files, "vitest.config.ts": config("src"), "vitest.e2e.config.ts": config("e2e") };
    const projects =
      'export default { test: { projects: [{ test: { name: "unit", include: ["src/*.test.ts"] } }, { test: { name: "e2e", include: ["e2e/*.test.ts"] } }] } };';
    expect(await names({ ...two, ...run("npm test") })).toEqual(["books a long ride"]);
    expect(await names({ ...two, ...run("npm test", "npm test -- -c vitest.e2e.config.ts") })).toEqual([]);
    expect(await names({ ...files, "vitest.config.ts": projects, ...run("npm test -- --project e2e") })).toEqual([
      "prices a long ride",
    ]);
    expect(await names({ ...files, ...run("npm test -- --project e2e") })).toEqual([]);
  });

  it("warns when only a manual script runs a package's tests, and is silent when CI runs no tests at all", async () => {
    expect(await severities({ ...project("javascript"), ...run("pytest") })).toEqual(["warning"]);
    expect(await found({ ...project("javascript"), ...run("npx tsc") })).toEqual([]);
  });

  it("does not count a run of another runner", async () => {
    expect(await severities({ ...project("javascript"), ...run("npx playwright test") })).toEqual(["warning"]);
  });

  it("does not rule out a runner for a file that no configuration is known to collect", async () => {
    const lone = { "a.test.js": 'it("adds", () => { expect(add(1, 2)).toBe(3); });' };
    expect(await found({ ...lone, ...run("npx jest") })).toEqual([]);
  });
});

describe("Cargo", () => {
  const gated = project("rust", '#[cfg(feature = "slow")]');
  const manifest = (text) => ({ "Cargo.toml": gated["Cargo.toml"] + text });

  it.each([
    ["", "cargo test", 1],
    ["", "cargo +nightly test --all-features", 0],
    ["", "cargo hack test --each-feature", 0],
    ["", "cargo llvm-cov nextest -F cab/slow", 0],
    ['default = ["all"]\nall = ["slow"]', "cargo test", 0],
    ['default = ["slow"]', "cargo test --no-default-features", 1],
    ['[dev-dependencies]\ncab = { path = ".", features = ["slow"] }', "cargo test", 0],
    ['default = ["slow"]', "cargo test --lib", 1],
    ['default = ["slow"]', "cargo test --test fare long", 0],
    ['default = ["slow"]', "cargo test -- --skip long", 1],
    ['default = ["slow"]', "cargo nextest run -E 'not test(long)'", 1],
  ])("with the features %j, `%s` leaves out %i", async (features, command, count) => {
    expect(await found({ ...gated, ...manifest(features), ...run(command) })).toHaveLength(count);
  });

  it("cannot open a feature that is not declared", async () => {
    const [finding] = await found({
      ...project("rust", '#[cfg(feature = "slwo")]'),
      ...run("cargo test --all-features"),
    });
    expect(finding.message).toContain("does not enable the feature `slwo`");
  });

  it("knows nothing of the features of a file outside any package", async () => {
    const { "tests/fare.rs": test } = gated;
    expect(await found({ "tests/fare.rs": test })).toEqual([]);
  });

  it("leaves out the other members of a root package until --workspace", async () => {
    const member = {
      "m/Cargo.toml": '[package]\nname = "m"\n',
      "m/src/lib.rs": gated["tests/fare.rs"].replace(/.*\n/, ""),
    };
    const files = { ...project("rust"), ...manifest('[workspace]\nmembers = ["m"]'), ...member };
    expect(await found({ ...files, ...run("cargo test") })).toMatchObject([
      { file: "m/src/lib.rs", severity: "error" },
    ]);
    expect(await found({ ...files, ...run("cargo test --workspace") })).toEqual([]);
  });

  it("ANDs nextest's default filter with -E, until it is lifted", async () => {
    const files = {
      ...project("rust"),
      ".config/nextest.toml": "[profile.default]\ndefault-filter = 'not binary(fare)'",
    };
    expect(await found({ ...files, ...run("cargo nextest run -E 'all()'") })).toHaveLength(1);
    expect(await found({ ...files, ...run("cargo nextest run --ignore-default-filter") })).toEqual([]);
  });

  it.each([
    ["cargo test", ["ignored", undefined]],
    ["cargo test -- --ignored", [undefined, undefined]],
    ["cargo test -- --include-ignored", [undefined, undefined]],
    ["cargo nextest run --run-ignored only", [undefined, undefined]],
    ["cargo test --lib -- --ignored", ["ignored", undefined]],
    ["cargo xtask test -- --ignored", [undefined, undefined]],
  ])("`%s` leaves the skips %j", async (command, skips) => {
    const files = project("rust", "#[ignore]");
    files["tests/fare.rs"] += source`
      #[test]
      fn prices_a_short_ride() {
          assert_eq!(cab::fare(1), 290);
      }
    `;
    expect((await audit({ ...files, ...run(command) })).facts.tests.map(({ skip }) => skip?.form)).toEqual(skips);
  });

  it("finds the ordinary tests left out when every run asks for ignored ones only", async () => {
    expect(await severities({ ...project("rust"), ...run("cargo test -- --ignored") })).toEqual(["warning"]);
  });
});

describe("a test outside the files that CI names", () => {
  const TEST = 'import { it } from "node:test";\nimport assert from "node:assert";\n';
  const project = (scripts, first = "") => ({
    "package.json": JSON.stringify(
      { scripts: { test: "node --test test/unit/*.js", all: "node --test", ...scripts } },
      null,
      2,
    ),
    "test/unit/fare.js": `${TEST}${first}\nit("is run", () => assert.ok(process.pid));`,
    "test/shared.js": `${TEST}export function suite() { it("is shared", () => assert.ok(process.pid)); }`,
  });
  it("is reported when nothing else could run it", async () => {
    expect(await names({ ...project({ lint: "wtr" }), ...run("npm test", "npm run lint") })).toEqual(["is shared"]);
  });
  it("is not, when a test file that CI runs imports it", async () => {
    expect(
      await names({ ...project({}, 'import { suite } from "../shared.js";\nsuite();'), ...run("npm test") }),
    ).toEqual([]);
  });
  it("is not, when CI runs a test script that is one unknown program", async () => {
    expect(await names({ ...project({ "test:web": "wtr" }), ...run("npm test", "npm run test:web") })).toEqual([]);
  });
});
