import { describe, expect, test } from "vitest";
import { project, workflow } from "../../../src/core/rules/ci/sample-projects.js";
import { changed } from "../../support/change.js";

const JS = project("javascript");
const TEST = "src/fare.test.ts";
const config = (settings) => ({ "crucible.json": JSON.stringify(settings, null, 2) });
const vitest = (coverage) => ({ "vitest.config.ts": `export default { test: { coverage: ${coverage} } };` });
const baseline = (...tests) => ({
  "crucible-baseline.json": JSON.stringify({
    version: 1,
    files: { [TEST]: tests.map(([test, body, rule = "no-assertion"]) => ({ rule, test, body })) },
  }),
});
const suppressed = (comment) => ({ [TEST]: JS[TEST].replace("it(", `// crucible-ignore ${comment}\nit(`) });
const guard = (more) =>
  config({
    guards: [
      { id: "no-log", files: ["src"], forbid: ["log"], message: "No.", mustFire: "log", mustStaySilent: "a", ...more },
    ],
  });
const layers = (...layers) => guard({ layers });
const CODECOV = "coverage:\n  status:\n    project:\n      default:\n        target: 90%\n";
const RELAXED = "The guard `no-log` is gone, or lets more through";
const main = (body) => ({
  "main_test.go": `package cab\nimport ("os"; "testing")\nfunc TestMain(m *testing.M) { ${body} }\n`,
});

async function loosenings(before, after, base = JS) {
  const { findings } = await changed({ ...base, ...before }, after);
  return findings.map(({ message, mild }) => `${mild ? "warning: " : ""}${message.split(". What would")[0]}`);
}

describe("gate-loosened fires on", () => {
  test.each([
    [{}, config({ rules: { tautology: "warning" } }), "`tautology` went from error to warning"],
    [{}, config({ rules: { "test-removed": "off" } }), "`test-removed` went from error to off"],
    [config({ waivers: "labels" }), config({}), "A commit trailer can now grant a waiver, which took a label before"],
    [
      { "codecov.yml": CODECOV },
      { "codecov.yml": `${CODECOV}        informational: true\n` },
      "The Codecov status `project.default` is now `informational`, so it passes below its target of 90%",
    ],
    [config({ strict: true }), config({}), "`strict` was switched off"],
    [
      config({ rules: { "sleep-sync": "error" } }),
      { "crucible.json": null },
      "`sleep-sync` went from error to warning",
    ],
    [
      {},
      config({ overrides: [{ paths: ["src"], rules: { tautology: "off" } }] }),
      "`tautology` went from error to off for `src`",
    ],
    [{}, config({ ignore: ["legacy"] }), "`legacy` is now ignored by crucible"],
    [{}, config({ assertionFunctions: ["log"] }), "`log` now counts as a real check without being read"],
    [config({ coverageFloors: { src: 90 } }), config({}), "The coverage floor of `src` fell from 90% to 0%"],
    [guard(), config({}), RELAXED],
    [guard({ forbidImports: ["a"] }), guard({ forbidImports: ["a"], allowImports: ["a"] }), RELAXED],
    [layers("src/a", "src/b"), guard(), RELAXED],
    [layers("src/a", "src/b"), layers("src/b", "src/a"), RELAXED],
    [layers(["src/a", "src/b"]), layers("src/a", "src/b"), RELAXED],
    [layers("src/a", "src/b"), layers("src/a", "src/b", "src/a/free"), RELAXED],
    [layers("src/a", "src/b"), layers("src/a", "src/b", "src"), RELAXED],
    [layers("src/a", "lib"), layers("src/a"), RELAXED],
    [layers("src/a"), guard({ layers: ["src/a"], allowImports: ["./src"] }), RELAXED],
    [guard(), guard({ files: ["lib"] }), RELAXED],
    [guard(), guard({ allow: ["src/fare.ts"] }), RELAXED],
    [guard({ in: "text" }), guard({ severity: "warning" }), RELAXED],
    [guard({ allowImports: ["a"] }), guard({ allowImports: ["a", "b"] }), RELAXED],
    [
      baseline(),
      baseline(["a", "1"], ["b", "2"]),
      `The baseline now accepts \`no-assertion\` in \`${TEST}\` and 1 more`,
    ],
    [{}, baseline(["a", "1"]), `warning: The baseline now accepts \`no-assertion\` in \`${TEST}\``],
    [
      baseline(["a", "1", "vague-name"]),
      baseline(["a", "1"]),
      `The baseline now accepts \`no-assertion\` in \`${TEST}\``,
    ],
    [suppressed("vague-name: fine"), suppressed("no-assertion: fine"), "A new comment suppresses `no-assertion`"],
    [{}, suppressed("no-assertion: fine"), "A new comment suppresses `no-assertion`"],
    [vitest("{ thresholds: { lines: 90 } }"), vitest("{}"), "The coverage threshold `lines` of 90% is gone"],
    [
      vitest("{}"),
      vitest('{ include: ["src/other.ts"] }'),
      "Naming only `src/other.ts` hides 1 more line of production code from coverage: `src/fare.ts`",
    ],
    [
      workflow("run: npm test"),
      workflow("run: npm test\ncontinue-on-error: true"),
      expect.stringContaining("can no longer fail job `test`"),
    ],
    [workflow("run: npm test"), workflow("run: echo ok"), expect.stringContaining("CI no longer runs `vitest run`")],
  ])("%#: %j to %j", async (before, after, message) => {
    expect(await loosenings({ "src/other.ts": "export const f = () => 1;", ...before }, after)).toEqual([message]);
  });

  test("a TestMain that starts to drop the result", async () => {
    const found = await loosenings(main("os.Exit(m.Run())"), main("m.Run(); os.Exit(0)"), project("go"));
    expect(found).toEqual([expect.stringContaining("TestMain")]);
  });
});

describe("gate-loosened is silent on", () => {
  const job = (name, step) => `  ${name}:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${step}\n`;
  const ci = (...jobs) => ({ ".github/workflows/ci.yml": `on: push\njobs:\n${jobs.join("")}` });

  test.each([
    [
      "stricter settings",
      config({ ignore: ["a", "b"], coverageFloors: { src: 80 } }),
      config({ ignore: ["a"], coverageFloors: { src: 90 }, rules: { "sleep-sync": "error" } }),
    ],
    ["a baseline that shrinks, or follows a renamed test", baseline(["a", "1"], ["b", "2"]), baseline(["c", "1"])],
    ["a baseline entry that an upgrade moved to another rule", baseline(["a", "1", "tautology"]), baseline(["a", "1"])],
    [
      "a suppression that an upgrade moved to another rule",
      suppressed("tautology: fine"),
      suppressed("no-assertion: fine"),
    ],
    ["a stricter guard", guard({ allow: ["a"] }), guard({ forbid: ["log", "warn"], allowImports: ["b"] })],
    ["a new layer", layers("src/a", "src/c"), layers("src/a", "src/b", "src/c")],
    ["layers that may no longer import each other", layers("src/a", "src/b"), layers(["src/a", "src/b"])],
    ["the layer of a deleted folder", layers("src/a", "src/b"), layers("src/a")],
    ["a reworded suppression", suppressed("no-assertion: fine"), suppressed("no-assertion: checked by hand")],
    ["prose about suppressions", {}, { "docs/tests.md": "<!-- crucible-ignore no-assertion: like this -->" }],
    [
      "a threshold under a new name",
      vitest("{ thresholds: { lines: 90 } }"),
      vitest("{ thresholds: { statements: 90 } }"),
    ],
    [
      "a threshold that can no longer be read",
      vitest("{ thresholds: { lines: 90 } }"),
      vitest('require("acme").coverage()'),
    ],
    [
      "a threshold that was set twice",
      { ...vitest("{ thresholds: { lines: 90 } }"), ".nycrc": '{ "check-coverage": true, "lines": 80 }' },
      { ".nycrc": null },
    ],
    ["a respelt omit", vitest('{ exclude: ["src/fare.ts"] }'), vitest('{ exclude: ["**/fare.ts"] }')],
    [
      "a pragma that was there",
      { "src/fare.ts": `/* istanbul ignore file */\n${JS["src/fare.ts"]}` },
      { "README.md": "a" },
    ],
    [
      "a lenient job beside the strict one",
      ci(job("a", "npm test")),
      ci(job("a", "npm test"), job("b", "npm test || true")),
    ],
    ["a lenient job that is renamed", ci(job("a", "npm test || true")), ci(job("b", "npm test || true"))],
    ["a test step that can no longer be followed", ci(job("a", "npm test")), ci(job("a", "docker compose run tests"))],
  ])("%s", async (_, before, after) => {
    expect(await loosenings(before, after)).toEqual([]);
  });

  test("a new TestMain that hands on the result", async () => {
    expect(await loosenings({}, main("os.Exit(m.Run())"), project("go"))).toEqual([]);
  });
});

test("a threshold may go from a command if the tool's own settings have one as high", async () => {
  const settings = (percent) => ({ ".coveragerc": `[report]\nfail_under = ${percent}\n` });
  const run = (options) => workflow(`run: coverage run -m pytest && coverage report ${options}`);
  const said = (percent) => loosenings({ ...settings(percent), ...run("--fail-under=70") }, run(""), project("python"));
  expect(await said(70)).toEqual([]);
  expect(await said(60)).toEqual(["The coverage threshold `--fail-under` of 70% is gone"]);
});
