import { describe, expect, it } from "vitest";
import { audit } from "../../support/audit.js";
import { code, hidden, sources, thresholds, workflow } from "./support.js";

const [CLI, CLIENT, DB, DEEP] = ["src/cli.js", "src/client/c.js", "src/db/m.js", "src/db/deep/z.js"];
const SHOP = sources(CLI, CLIENT, DB, DEEP);
const manifest = (content) => ({ "package.json": JSON.stringify(content, null, 2) });
const jest = (config) => manifest({ devDependencies: { jest: "^30.0.0" }, jest: config });
const vitest = (major, coverage) => ({
  ...manifest({ devDependencies: { vitest: `^${major}.1.0` } }),
  "vitest.config.ts": `export default { test: { coverage: ${JSON.stringify(coverage)} } };`,
});

describe("jest", () => {
  it.each([
    [{ coveragePathIgnorePatterns: ["src/cli"] }, [CLI, CLIENT]],
    [{ coveragePathIgnorePatterns: ["src/db/*.js"] }, []],
    [{ coveragePathIgnorePatterns: ["<rootDir>/db"] }, []],
    [{ rootDir: "src", coveragePathIgnorePatterns: ["<rootDir>/db"] }, [DEEP, DB]],
    [{ collectCoverageFrom: ["src/**", "!src/db/**"] }, [DEEP, DB]],
    [{ collectCoverageFrom: ["!src/db/**", "src/**"] }, []],
    [{ collectCoverageFrom: ["!src/cli.js"] }, [CLI]],
    [{ collectCoverageFrom: ["src/**", "!src/db", "!cli.js"] }, []],
    [{ collectCoverageFrom: ["src/{db,client}/**"] }, [CLI]],
    [{ coveragePathIgnorePatterns: ["db"], projects: [{ displayName: "a" }] }, []],
    [{ projects: [{ coveragePathIgnorePatterns: ["m.js"], collectCoverageFrom: ["!src/cli.js"] }] }, [DB]],
    [{ collectCoverageFrom: ["!src/cli.js"], projects: [{ displayName: "a" }] }, [CLI]],
  ])("reads %j as the tool does", async (config, expected) => {
    expect(await hidden({ ...SHOP, ...jest(config) })).toEqual(expected);
  });

  it("names a pattern that jest would refuse as unknown", async () => {
    const { facts } = await audit({ ...SHOP, ...jest({ coveragePathIgnorePatterns: ["src/db/**"] }) });
    expect(facts.coverage.unknown).toEqual([
      { file: "package.json", line: 7, reason: "`src/db/**` is not a pattern that can be read" },
    ]);
  });

  it("accuses no list that only running the file would complete", async () => {
    const config = `module.exports = { collectCoverageFrom: ["src/db/**", ...require("folders")] };`;
    const { facts, of } = await audit({ ...SHOP, ...jest(undefined), "jest.config.js": config });
    expect(of("coverage-omit")).toEqual([]);
    expect(facts.coverage.unknown).toMatchObject([{ file: "jest.config.js", line: 1 }]);
  });
});

describe("vitest", () => {
  it.each([
    [3, { exclude: ["src/db"] }, [DEEP, DB]],
    [3, { exclude: ["src/db/*"] }, [DEEP, DB]],
    [4, { exclude: ["src/db/*"] }, [DEEP, DB]],
    [3, { exclude: ["src/cli", "m.js"] }, []],
    [4, { exclude: ["src/cli", "m.js"] }, [CLI, CLIENT, DB]],
    [3, { include: ["src/*.js"] }, [CLIENT, DEEP, DB]],
    [4, { include: ["src/*.js"] }, [CLIENT, DEEP, DB]],
    [4, { include: ["src"] }, []],
  ])("reads, in version %i, %j as the tool does", async (major, coverage, expected) => {
    expect(await hidden({ ...SHOP, ...vitest(major, coverage) })).toEqual(expected);
  });

  it("passes over vite.config beside vitest.config", async () => {
    const vite = `export default { test: { coverage: { exclude: ["src/db"] } } };`;
    expect(await hidden({ ...SHOP, ...vitest(4, { exclude: ["cli.js"] }), "vite.config.ts": vite })).toEqual([CLI]);
  });

  it("passes over a project's own coverage settings", async () => {
    const files = {
      ...sources("packages/a/src/x.js"),
      ...vitest(4, {}),
      "vitest.config.ts": `export default { test: { projects: ["packages/*"] } };`,
      "packages/a/package.json": "{}",
      "packages/a/vitest.config.ts": `export default { test: { coverage: { exclude: ["src"] } } };`,
    };
    expect(await hidden(files)).toEqual([]);
    expect(await hidden({ ...files, "packages/a/package.json": `{"scripts":{"test":"vitest"}}` })).toEqual([
      "packages/a/src/x.js",
    ]);
  });
});

describe("c8 and nyc", () => {
  const c8 = manifest({ devDependencies: { c8: "12" } });
  it.each([
    ["a bare folder as its tree", manifest({ nyc: { exclude: ["src/db"] } }), [DEEP, DB]],
    ["a bare file name at the root only", manifest({ nyc: { exclude: ["cli.js"] } }), []],
    ["a negation that brings a file back", manifest({ nyc: { exclude: ["src/db", "!src/db/m.js"] } }), [DEEP]],
    [".nycrc for c8", { ...c8, ".nycrc": `{ "include": ["src/db", "src/client"] }` }, [CLI]],
    ["YAML", { ".nycrc.yml": "exclude:\n  - src/cli.js\n" }, [CLI]],
    ["a script", { "nyc.config.js": `module.exports = { exclude: ["src/cli.js"] };` }, [CLI]],
    ["only the key of the tool in use", manifest({ devDependencies: { c8: "12" }, nyc: { exclude: ["src"] } }), []],
    ["its own options, not the runner's", { ...c8, ...workflow("npx c8 -x src/cli.js mocha --exclude src/db") }, [CLI]],
  ])("reads %s", async (_, configs, expected) => {
    expect(await hidden({ ...SHOP, ...configs })).toEqual(expected);
  });
});

describe("pragmas in scripts", () => {
  it.each([
    ["// istanbul ignore file", jest({}), [CLI]],
    ["/* istanbul ignore file */", jest({ coverageProvider: "v8" }), []],
    ["/* c8 ignore start */", jest({}), []],
    ["/* c8 ignore start */", jest({ coverageProvider: "v8" }), [CLI]],
    ["/* v8 ignore file */", vitest(4, {}), [CLI]],
    ["/* v8 ignore file */", vitest(3, {}), []],
    ["/* v8 ignore start */", vitest(3, {}), [CLI]],
    ["/* v8 ignore start */\nfoo();\n/* v8 ignore stop */", vitest(4, {}), []],
    ["/* istanbul ignore file */", manifest({ devDependencies: { c8: "12" } }), []],
    ["/* istanbul ignore next */", jest({}), []],
    ['const banner = "/* istanbul ignore file */";', jest({}), []],
    ["// Never write istanbul ignore file here.", jest({}), []],
  ])("weighs %s by the tool in use (%#)", async (pragma, configs, expected) => {
    expect(await hidden({ ...configs, [CLI]: `${pragma}\n${code(CLI)}` })).toEqual(expected);
  });
});

it("gives the thresholds of jest, vitest and nyc", async () => {
  expect(await thresholds(jest({ coverageThreshold: { global: { lines: 90 } } }))).toEqual([
    "package.json:8 global.lines=90",
  ]);
  expect(await thresholds(vitest(4, { thresholds: { lines: 80, "src/db/**": { branches: 70 } } }))).toEqual([
    "vitest.config.ts:1 lines=80",
    "vitest.config.ts:1 src/db/**.branches=70",
  ]);
  expect(await thresholds({ ".nycrc": `{\n"functions": 60 }` })).toEqual([".nycrc:2 functions=60"]);
});

it("does not take a dependency's scope for an import of a folder of that name", async () => {
  const files = {
    ...sources("supabase/hook.js", "services/mail.js"),
    ...manifest({ dependencies: { "@supabase/js": "2" }, jest: { collectCoverageFrom: ["app/**"] } }),
    "app/a.js": `import "@supabase/js";\nimport "@services/mail";\n`,
  };
  expect(await hidden(files)).toEqual(["services/mail.js"]);
});

it("does not blame an exclusion for a loose script that the include list passes over anyway", async () => {
  const config = jest({ collectCoverageFrom: ["src/**", "!old/**"] });
  expect(await hidden({ ...SHOP, ...sources("old/tidy.js"), ...config })).toEqual([]);
});

it("reports a configuration that measures one file of many", async () => {
  const many = sources(...Array.from({ length: 30 }, (_, n) => `src/m${n}.js`));
  expect(await hidden({ ...many, ...jest({ collectCoverageFrom: ["src/m0.js"] }) })).toHaveLength(29);
});
