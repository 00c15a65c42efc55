import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder, repository, writeFiles } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { forRunner, prove } from "./support.js";

const SHOP = `const RATE = rate();
function rate() { return 2; }
function total(a) { return a * RATE; }
function greet(name) { return "Hello " + name; }
module.exports = { total, greet };
`;
const START = 'const assert = require("node:assert"); const shop = require("../src/shop.js");\n';
const PROJECT = forRunner("node:test", {
  "src/shop.js": SHOP,
  "test/total.test.js": `${START}it("doubles", () => { assert.equal(shop.total(2), require("./four.json")); });`,
  "test/greet.test.js": `${START}it("greets", () => { assert.ok(shop.greet("Ada")); });`,
  "test/four.json": "4",
});

/** The report of a second run, after these files have changed. */
function rerun(changes, args = []) {
  const [root, env] = [folder(PROJECT), { CRUCIBLE_CACHE_DIR: folder() }];
  prove(root, [], { env });
  writeFiles(root, changes);
  return { root, ...prove(root, args, { env }) };
}

describe("a verdict is remembered by the code that its test ran", () => {
  it("gives the report of a new run, with the lines where they are now", () => {
    const { root, report } = rerun({ "src/shop.js": `// The shop.\n\n${SHOP}`, "README.md": "# Shop" });
    expect(report).toEqual({ ...prove(root, ["--no-cache"]).report, sections: report.sections, remembered: 1 });
  });

  it("uses every verdict again while no code has changed", () => {
    expect(rerun({ "README.md": "# Shop" }).report.remembered).toBe(2);
  });

  it("proves a test again when a function that it ran has changed", () => {
    const { outcomes } = rerun({ "src/shop.js": SHOP.replace("a * RATE", "a + 3") });
    expect(outcomes).toEqual({ doubles: expect.stringContaining("fails on unchanged code"), greets: "survived" });
  });

  it("keeps a proof when another function has changed", () => {
    const { report, outcomes } = rerun({ "src/shop.js": SHOP.replace("Hello", "Hi") });
    expect(outcomes).toEqual({ doubles: "proven", greets: "survived" });
    expect(report.remembered).toBe(1);
  });

  it("proves a test again when it has changed", () => {
    const { report, outcomes } = rerun({
      "test/greet.test.js": PROJECT["test/greet.test.js"].replace(
        'ok(shop.greet("Ada")',
        'equal(shop.greet("A"), "Hello A"',
      ),
    });
    expect(outcomes).toEqual({ doubles: "proven", greets: "proven" });
    expect(report.remembered).toBe(1);
  });

  it.each([
    ["a function that runs at import", { "src/shop.js": SHOP.replace("return 2", "return 3") }],
    ["a constant", { "src/shop.js": SHOP.replace("= rate()", "= 3") }],
    ["a data file", { "test/four.json": "5" }],
  ])("forgets it when %s has changed", (_what, changes) => {
    expect(rerun(changes).outcomes.doubles).toContain("fails on unchanged code");
  });

  it("does not take a full run's verdicts for those of --quick", () => {
    expect(rerun({}, ["--quick"]).outcomes).toEqual({ doubles: "executed", greets: "executed" });
  });
});

describe("a proof that rests on something which its test did not run", () => {
  const STOCK = `let cached;
function load() { return [3, 4]; }
function sizes() { return (cached ??= load()); }
function double(a) { return a * 2; }
module.exports = { sizes, double };
`;
  const project = (second) =>
    forRunner("node:test", {
      "src/shop.js": STOCK,
      "test/stock.test.js": `${START}it("loads", () => { assert.ok(Array.isArray(shop.sizes())); });\n${second}`,
    });

  function twice(second, changes, variables = {}) {
    const [root, env] = [folder(project(second)), { CRUCIBLE_CACHE_DIR: folder() }];
    const before = prove(root, [], { env }).outcomes.later;
    writeFiles(root, changes);
    return [before, prove(root, [], { env: { ...env, ...variables } }).outcomes.later];
  }

  it("is dropped when a result that an earlier test left in memory makes it fail", () => {
    const later = 'it("later", () => { assert.deepEqual(shop.sizes(), [3, 4]); });';
    expect(twice(later, { "src/shop.js": STOCK.replace("[3, 4]", "[5]") })).toEqual([
      "proven",
      expect.stringContaining("fails on unchanged code"),
    ]);
  });

  it("is dropped when such a result keeps its assertion from running", () => {
    const later = 'it("later", () => { for (const size of shop.sizes()) assert.ok(size === 3 || size === 4); });';
    expect(twice(later, { "src/shop.js": STOCK.replace("[3, 4]", "[]") })).toEqual(["proven", "unreached"]);
  });

  it.each([["README.md"], ["docs/size.md"], ["data/size"]])(
    "is dropped when %s, which it reads, makes it fail",
    (file) => {
      const later = `it("later", () => { assert.equal(shop.double(require("fs").readFileSync("${file}")), 4); });`;
      const root = repository({ ...project(later), ".gitignore": "data" });
      const outcomeWith = (size) => {
        writeFiles(root, { [file]: size });
        return prove(root, [], { env }).outcomes.later;
      };
      const env = { CRUCIBLE_CACHE_DIR: folder() };
      expect(["2", "3"].map(outcomeWith)).toEqual(["proven", expect.stringContaining("fails on unchanged code")]);
    },
  );

  it("is dropped when a variable that it reads makes it fail", () => {
    const later = 'it("later", () => { assert.equal(shop.double(process.env.SHOP_SIZE ?? 2), 4); });';
    expect(twice(later, {}, { SHOP_SIZE: "3" })).toEqual([
      "proven",
      expect.stringContaining("fails on unchanged code"),
    ]);
  });
});

it.runIf(hasTool("cargo", "--version"))(
  "keeps the compiled dependencies of a crate, and compiles its own code again",
  () => {
    const code = (fee) => `pub fn fee() -> u8 { ${fee} }\n#[test]\nfn charges() { assert_eq!(fee(), 4); }\n`;
    const root = folder({
      "Cargo.toml": '[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": code(4),
    });
    const env = { CRUCIBLE_CACHE_DIR: folder() };
    const kept = () =>
      readdirSync(env.CRUCIBLE_CACHE_DIR, { recursive: true })
        .filter((path) => path.endsWith(".rlib"))
        .map((path) => statSync(join(env.CRUCIBLE_CACHE_DIR, path)).mtimeMs);
    prove(root, [], { env });
    const first = kept();
    writeFiles(root, { "src/lib.rs": code(5) });
    expect(prove(root, [], { env }).outcomes.charges).toContain("fails on unchanged code");
    expect(first).toHaveLength(1);
    expect(kept()).toEqual(first);
  },
);

it.runIf(hasTool("cargo", "--version"))("reuses what the compiler made of a crate's unchanged modules", () => {
  const code = (fee) =>
    `pub mod tax { pub fn rate() -> u8 { 2 } }\npub fn fee() -> u8 { ${fee} }
    #[test]\nfn charges() { assert_eq!(fee() * tax::rate(), 8); }\n`;
  const root = folder({
    "Cargo.toml": '[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": code(4),
  });
  const env = { CRUCIBLE_CACHE_DIR: folder(), CARGO_INCREMENTAL: "1" };
  const objects = () =>
    readdirSync(env.CRUCIBLE_CACHE_DIR, { recursive: true })
      .filter((path) => /incremental.fees-.*\.o$/.test(path))
      .map((path) => statSync(join(env.CRUCIBLE_CACHE_DIR, path)).mtimeMs);
  prove(root, [], { env });
  const first = objects();
  writeFiles(root, { "src/lib.rs": code(5) });
  expect(prove(root, [], { env }).outcomes.charges).toContain("fails on unchanged code");
  const reused = objects().filter((time) => time <= Math.max(...first));
  expect(objects()).toHaveLength(first.length);
  expect(reused.length).toBeGreaterThan(first.length / 2);
});
