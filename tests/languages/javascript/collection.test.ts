import { describe, expect, it } from "vitest";
import { workspaceOf } from "./support.js";

const TEST = "it('adds', () => {});";
const manifest = (test, more = {}) => ({ "package.json": JSON.stringify({ scripts: { test }, ...more }) });
const vitest = (test) => ({ ...manifest("vitest run"), "vitest.config.ts": `export default { test: ${test} }` });
const jest = (config) => ({ ...manifest("jest"), "jest.config.js": `module.exports = ${config}` });

async function collectionOf(project, file) {
  return (await workspaceOf({ [file]: TEST, ...project })).collection(file);
}

describe("a runner's search", () => {
  it.each([
    ["vitest's default", manifest("vitest"), "a.spec.ts", "__tests__/a.ts"],
    ["vitest's include", vitest("{ include: ['src/**/*.test.ts'] }"), "src/a.test.ts", "src/a.spec.ts"],
    ["vitest's exclude", vitest("{ exclude: ['old'] }"), "new/a.test.ts", "old/a.test.ts"],
    ["vitest's dir", vitest("{ dir: 'src' }"), "src/a.test.ts", "a.test.ts"],
    [
      "vitest 3's exclude",
      manifest("vitest", { devDependencies: { vitest: "^3.2.0" } }),
      "a.test.ts",
      "cypress/a.test.ts",
    ],
    [
      "a project that does not extend",
      vitest("{ include: ['a/*'], projects: [{ test: { include: ['b/*'] } }] }"),
      "b/x.test.ts",
      "a/x.test.ts",
    ],
    [
      "a project that extends",
      vitest("{ include: ['a/*'], projects: [{ extends: true, test: { include: ['b/*'] } }] }"),
      "a/x.test.ts",
      "c/x.test.ts",
    ],
    [
      "project folders",
      { ...vitest("{ projects: ['packages/*'] }"), "packages/a/index.ts": "" },
      "packages/a/x.test.ts",
      "x.test.ts",
    ],
    [
      "vitest.config over vite.config",
      { ...vitest("{ include: ['a/*'] }"), "vite.config.ts": "export default { test: {} }" },
      "a/x.test.ts",
      "x.test.ts",
    ],
    ["jest's default", manifest("jest"), "__tests__/a.js", "test/a.js"],
    ["jest's roots", jest("{ roots: ['<rootDir>/src'] }"), "src/a.test.js", "lib/a.test.js"],
    ["jest's unanchored ignore", jest("{ testPathIgnorePatterns: ['/e2e/'] }"), "a.test.js", "__tests__/e2e/a.test.js"],
    ["jest's last match", jest("{ testMatch: ['**/*.test.js', '!**/slow/**'] }"), "a.test.js", "slow/a.test.js"],
    [
      "jest's key in package.json",
      manifest("jest", { jest: { rootDir: "src", testRegex: "spec.js$" } }),
      "src/a.spec.js",
      "a.spec.js",
    ],
    [
      "jest's projects",
      jest("{ testPathIgnorePatterns: ['/a/'], projects: [{ rootDir: 'a' }] }"),
      "a/x.test.js",
      "b/x.test.js",
    ],
    [
      "an inline project's rootDir, from where jest is run",
      {
        ...manifest("jest -c config/jest.js"),
        "config/jest.js": "module.exports = { projects: [{ rootDir: 'src' }] }",
      },
      "src/a.test.js",
      "config/src/a.test.js",
    ],
    [
      "jest, beside a shell script that starts no runner",
      { ...manifest("jest && ./smoke.sh"), "smoke.sh": "curl --version" },
      "a.test.js",
      "test/a.js",
    ],
    ["mocha's default", { ...manifest("mocha"), "test/b.js": TEST }, "test/a.js", "test/deep/a.js"],
    [
      "mocha's arguments",
      { ...manifest("nyc mocha -r setup --recursive spec"), "spec/b.js": TEST },
      "spec/deep/a.js",
      "test/a.js",
    ],
    [
      "mocha's file",
      { ".mocharc.yml": "spec: 'test/*.spec.js'", "test/b.spec.js": TEST },
      "test/a.spec.js",
      "test/a.js",
    ],
  ])("follows %s", async (_, project, found, missed) => {
    expect((await collectionOf(project, found)).placements).toHaveLength(1);
    expect((await collectionOf({ ...project, [found]: TEST }, missed)).uncollected.why).toMatch(
      /does not look for this file/,
    );
  });

  it.each([
    ["there is no runner", {}],
    ["the include is unknown", vitest("{ include: require('shared').include }")],
    ["the configuration is unknown", jest("require('wrapper')({})")],
    ["a preset may set the search", jest("{ preset: '@acme/jest' }")],
    ["a script starts an unknown runner", { ...jest("{}"), ...manifest("jest && acme-runner") }],
    [
      "a second configuration finds it",
      { ...jest("{}"), "jest.e2e.config.js": "module.exports = { testRegex: 'checks' }" },
    ],
    [
      "CI names it to another runner",
      { ...jest("{}"), ".github/workflows/ci.yml": "steps:\n  - run: npx mocha test/checks.js" },
    ],
    ["a collected file imports it", { ...jest("{}"), "a.test.js": "require('./test/checks')" }],
    [
      "a collected file loads its whole folder",
      { ...jest("{}"), "test/all.test.js": "for (const f of readdirSync('.')) require(f)" },
    ],
    [
      "a shell script runs files one by one",
      { ...manifest("jest && sh all.sh"), "all.sh": "for file in test/*; do node $file; done" },
    ],
    ["the runner seems to find nothing at all", jest("{ testRegex: 'nowhere' }")],
    ["mocha runs compiled tests", manifest("mocha dist/test")],
    ["it is in a package of its own", { ...jest("{}"), "test/package.json": "{}" }],
  ])("accuses nobody when %s", async (_, project) => {
    expect((await collectionOf({ "b.test.js": TEST, ...project }, "test/checks.js")).uncollected).toBeUndefined();
  });

  it("accuses a runner that finds nothing and is told to pass anyway", async () => {
    const { uncollected } = await collectionOf(manifest("jest --passWithNoTests"), "test/checks.js");
    expect(uncollected.fix).toMatch(/^Rename or move the file so that jest finds it/);
  });

  it("leaves alone a file whose `it` is the repository's own", async () => {
    const project = {
      ...manifest("jest"),
      "b.test.js": TEST,
      "src/a.appspec.js": `import { it } from "./runner";\n${TEST}`,
    };
    expect((await collectionOf(project, "src/a.appspec.js")).uncollected).toBeUndefined();
  });

  it("is not satisfied by an importer that is itself uncollected", async () => {
    const { uncollected } = await collectionOf(
      { ...jest("{}"), "b.test.js": TEST, "test/all.js": "require('./checks')" },
      "test/checks.js",
    );
    expect(uncollected.why).toBe("jest does not look for this file (jest.config.js), and no collected file imports it");
  });

  it("names the runner, configuration and project", async () => {
    expect(await collectionOf(vitest("{ projects: [{ test: { name: 'unit' } }] }"), "a.test.ts")).toEqual({
      runner: "vitest",
      placements: [{ runner: "vitest", directory: "", config: "vitest.config.ts", project: "unit" }],
      configs: ["vitest.config.ts"],
    });
  });

  it("leaves Playwright's files to Playwright", async () => {
    const project = {
      ...jest("{}"),
      "playwright.config.ts": "export default { testDir: 'e2e' }",
      "e2e/a.spec.ts": "import { test } from '@playwright/test';",
    };
    expect((await collectionOf(project, "e2e/a.spec.ts")).placements.map(({ runner }) => runner)).toEqual([
      "playwright",
    ]);
  });
});

it("finds test files by name, by folder and by configuration, and passes over the rest", async () => {
  const workspace = await workspaceOf({
    ...vitest("{ includeSource: ['src/*.ts'] }"),
    "src/a.test.ts": "",
    "src/inline.ts": `if (import.meta.vitest) {\n${TEST}\n}`,
    "src/pattern.ts": "/a/.test('a')",
    "src/sum.shared.ts": TEST,
    "test/build.ts": "export const build = () => 1;",
    "test/cart.ts": TEST,
    "test/fixtures/b.test.ts": TEST,
    "dist/a.test.js": TEST,
  });
  expect(workspace.testFiles()).toEqual(["src/a.test.ts", "src/inline.ts", "src/sum.shared.ts", "test/cart.ts"]);
});
