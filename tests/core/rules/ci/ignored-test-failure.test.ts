import { describe, expect, it } from "vitest";
import { project, workflow } from "../../../../src/core/rules/ci/sample-projects.js";
import { audit } from "../../../support/audit.js";

const found = async (files, options) => (await audit(files, options)).of("ignored-test-failure");
const run = (...commands) => workflow(`run: |\n  ${commands.join("\n  ")}`);
const SLOW = project("python", "@pytest.mark.slow");

describe("a lenient run", () => {
  it("is reported where the status is lost, with the way there from the job", async () => {
    const files = {
      ...project("javascript"),
      ...run("npm test"),
      "package.json": '{\n"scripts": {\n"test": "vitest run || true" } }',
    };
    const [finding] = await found(files);
    expect(finding).toMatchObject({ file: "package.json", line: 3, severity: "error" });
    expect(finding.message).toBe(
      "`vitest run` cannot fail job `test`: `|| true` discards its status. No other CI step would catch a failure in 1 of its tests, so CI stays green.",
    );
    expect(finding.evidence.map(({ note }) => note)).toEqual([
      "job `test`",
      "runs `npm test`",
      "runs `vitest run`",
      "`|| true` discards its status",
    ]);
  });

  it.each([
    [["pytest || true", "pytest"], 0],
    [["pytest || pytest --lf"], 0],
    [["pytest || true", "pytest -m 'not slow'"], 1],
    [["pytest || true", "go test ./..."], 1],
    [["pytest || true", "nox"], 0],
    [["pytest || true", "nox || true"], 1],
    [["pytest $(cat flags) || true"], 1],
    [["pytest $(cat flags) || true", "pytest -m 'not slow'"], 0],
    [["pytest -m db || true"], 0],
    [["pytest --collect-only || true"], 0],
    [["cd /elsewhere && pytest || true"], 0],
  ])("in %j gives %i findings", async (commands, count) => {
    expect(await found({ ...SLOW, ...run(...commands) })).toHaveLength(count);
  });

  it("is one finding for all the legs of a matrix, and counts the tests at stake", async () => {
    const files = {
      ...SLOW,
      "test_more.py": SLOW["test_fare.py"],
      ...run("for m in a b; do", 'pytest -m "not $m" || true', "done"),
    };
    expect((await found(files)).map(({ message }) => /a failure in (.*),/.exec(message)[1])).toEqual([
      "2 of its tests",
    ]);
  });

  it("is not blamed for a test whose gate it leaves shut", async () => {
    expect(await found({ ...project("go", "//go:build slow"), ...run("go test ./... || true") })).toEqual([]);
  });

  it("may be the runner's own option", async () => {
    expect(await found({ ...project("rust"), ...run("cargo llvm-cov --ignore-run-fail") })).toMatchObject([
      { line: 8 },
    ]);
  });

  it("is not reported in a script that CI does not call, and is not counted as examined", async () => {
    const { of, examined } = await audit({ ...SLOW, Makefile: "test:\n\t-pytest\n" });
    expect([of("ignored-test-failure"), examined["ignored-test-failure"]]).toEqual([[], 0]);
  });

  it("is reported when only the workflow is judged, unless a strict run may cover it", async () => {
    const options = { reported: (path) => path.startsWith(".github") };
    expect((await found({ ...SLOW, ...run("pytest || true", "go test") }, options))[0].message).toContain(
      "a failure in its tests",
    );
    expect(await found({ ...SLOW, ...run("pytest || true", "pytest") }, options)).toEqual([]);
  });
});

describe("TestMain", () => {
  const main = (body, head = "") => ({
    ...project("go"),
    "main_test.go": `${head}package cab\n\nimport (\n"os"\n"testing"\n)\n\nfunc TestMain(m *testing.M) {\n${body}\n}\n`,
  });

  it.each([
    ["setUp()", 8],
    ["os.Exit(0)\nm.Run()", 8],
    ["m.Run()\nos.Exit(0)", 10],
    ["_ = m.Run()\ntearDown()\nos.Exit(0)", 11],
    ["code := 0\nm.Run()\nos.Exit(code)", 11],
    ['code := m.Run()\nif code != 0 {\nfmt.Println("failed", code)\n}\nos.Exit(0)', 13],
    ['log.Printf("status %d", m.Run())\nos.Exit(0)', 10],
    ["defer os.Exit(0)\nm.Run()", 9],
  ])("%j hides failures", async (body, line) => {
    expect(await found(main(body))).toMatchObject([{ file: "main_test.go", line }]);
  });

  it.each([
    "os.Exit(m.Run())",
    "m.Run()",
    "code := m.Run()\ntearDown()\nos.Exit(code)",
    "code := m.Run()\nif code != 0 {\nos.Exit(1)\n}\nos.Exit(0)",
    "goleak.VerifyTestMain(m)",
    'if os.Getenv("CHILD") != "" {\nos.Exit(0)\n}\nos.Exit(m.Run())',
  ])("%j keeps them", async (body) => {
    const { of, examined } = await audit(main(body));
    expect([of("ignored-test-failure"), examined["ignored-test-failure"]]).toEqual([[], 1]);
  });

  it("may stand in for the tests on a platform where they cannot run", async () => {
    expect(await found(main("os.Exit(0)", "//go:build windows\n\n"))).toEqual([]);
  });
});

describe("a run that is declared optional beside a strict one", () => {
  const quick = (count) => Array.from({ length: count }, (_, n) => `def test_${n}():\n    assert ${n}\n`).join("");
  const steps = (lenient) => ({
    ".github/workflows/ci.yml": `${run("pytest -m 'not slow'")[".github/workflows/ci.yml"]}      - ${lenient}\n`,
  });
  const OPTIONAL = "run: pytest -m slow\n        continue-on-error: true";
  it.each([
    ["holds few of the tests", OPTIONAL, 10, "warning"],
    ["holds many", OPTIONAL, 3, "error"],
    ["hides its status in the shell", "run: pytest -m slow || true", 10, "error"],
  ])("%s", async (_, lenient, count, severity) => {
    const findings = await found({ ...SLOW, "test_quick.py": quick(count), ...steps(lenient) });
    expect(findings.map((finding) => finding.severity)).toEqual([severity]);
  });
});
