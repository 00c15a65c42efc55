import { describe, expect, it } from "vitest";
import { SHOPS } from "../../../src/core/rules/coverage/sample-projects.js";
import { audit } from "../../support/audit.js";
import { code } from "../coverage/support.js";

async function reach(files) {
  const { facts } = await audit(files);
  return Object.fromEntries(facts.product.entryPoints.map(({ location, reach }) => [location.file, reach]));
}

describe("a package's entry", () => {
  const CLI = "src/cli.ts";
  const shop = (manifest) => ({
    ...SHOPS.javascript,
    "package.json": JSON.stringify({ name: "shop", ...manifest }),
    [CLI]: code(CLI, 20),
  });
  const SPAWN = `import { spawnSync } from "node:child_process";\n`;

  it.each([
    [{ bin: "./dist/cli.js" }, { [CLI]: "none" }],
    [{ bin: { till: "build/cli.mjs" } }, { [CLI]: "none" }],
    [{ scripts: { start: "node -r dotenv/config dist/cli" } }, { [CLI]: "none" }],
    [{ scripts: { start: "vite" } }, {}],
    [{ main: "dist/cli.js" }, {}],
    [{ bin: "scripts/release.js" }, {}],
  ])("is found from %j", async (manifest, expected) => {
    expect(await reach({ ...shop(manifest), "scripts/release.js": code(CLI, 20) })).toEqual(expected);
  });

  it.each([
    ["an import of an import", { "src/cart.js": `import "./cli.js";` }, "imported"],
    ["an import of its types", { "test/a.ts": `import type { A } from "../src/cli.js";` }, "none"],
    ["a spawn of its build output", { "test/run.js": `${SPAWN}spawnSync("node", ["dist/cli.js"]);` }, "spawned"],
    ["a spawn by its name", { "test/run.js": `${SPAWN}spawnSync("shop");` }, "spawned"],
    ["a commented-out import", { "test/a.js": `// import "../src/cli.js";` }, "none"],
    ["a test that only reads its source", { "test/a.js": `it("a", () => readFileSync("src/cli.ts"));` }, "none"],
    [
      "a path kept in one helper for another",
      { "test/a.js": `export const A = "dist/cli.js";`, "test/b.js": SPAWN },
      "spawned",
    ],
    ["a shell test", { "test/run.bats": "run shop --help\n" }, "spawned"],
    ["a spawn of something else", { "test/run.js": `${SPAWN}// not cli.js\nspawnSync("git");` }, "none"],
    ["a shim over tested code", { [CLI]: `import { total } from "./cart.js";\ntotal(process.argv);` }, "shim"],
    ["a shim over untested code", { [CLI]: `import { refund } from "./refund.js";\nrefund(process.argv);` }, "none"],
  ])("is judged with %s", async (_, files, expected) => {
    expect(await reach({ ...shop({ bin: "dist/cli.js" }), ...files })).toEqual({ [CLI]: expected });
  });

  it("is judged by every test, even when only its own file is reported", async () => {
    const files = { ...shop({ bin: CLI }), "test/a.test.js": `import "../src/cli.js";` };
    const { facts } = await audit(files, { reported: (path) => path === CLI });
    expect(facts.product.entryPoints).toMatchObject([{ reach: "imported" }]);
  });
});

describe("a console script", () => {
  const CLI = "shop/cli.py";
  const SHOP = { ...SHOPS.python, [CLI]: code(CLI, 20) };
  const PROJECT = { "pyproject.toml": `[project.scripts]\ntill = "shop.cli:main"\n` };

  it.each([
    PROJECT,
    { "pyproject.toml": `[tool.poetry.scripts]\ntill = "shop.cli:main"\n` },
    { "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    till = shop.cli:main\n" },
    { "setup.py": `setup(entry_points={"console_scripts": [\n  "till=shop.cli:main",\n]})` },
  ])("is found from %j", async (manifest) => {
    expect(await reach({ ...SHOP, ...manifest })).toEqual({ [CLI]: "none" });
  });

  it.each([
    ["from shop import cart, cli", "imported"],
    [`import subprocess\nsubprocess.run(["till"])`, "spawned"],
    [`import subprocess\nsubprocess.run([sys.executable, "-m", "shop.cli"])`, "spawned"],
    ["import shop", "none"],
  ])("is judged with a helper that says %s", async (text, expected) => {
    expect(await reach({ ...SHOP, ...PROJECT, "tests/conftest.py": text })).toEqual({ [CLI]: expected });
  });

  it("is reported once, not again for the __main__ that starts it", async () => {
    const main = { "shop/__main__.py": "from .cli import main\n\nmain()\n" };
    expect(await reach({ ...SHOP, ...PROJECT, ...main })).toEqual({ [CLI]: "none", "shop/__main__.py": "shim" });
  });
});

describe("a compiled program", () => {
  const MAIN = "cmd/till/main.go";
  const program = `${code(MAIN, 20).replace("shop", "main")}\nfunc main() {}\n`;

  it.each([
    [{}, "none"],
    [{ "cmd/till/main_test.go": "package main\n" }, "imported"],
    [{ "e2e/run_test.go": `package e2e\n\nvar c = exec.Command("go", "run", "../cmd/till")\n` }, "spawned"],
  ])("in Go is judged with %j", async (files, expected) => {
    expect(
      await reach({
        ...SHOPS.go,
        [MAIN]: program,
        "examples/a/main.go": program,
        "cmd/gen_docs/main.go": program,
        ...files,
      }),
    ).toEqual({
      [MAIN]: expected,
    });
  });

  const BIN = "src/bin/till.rs";
  it.each([
    [{}, "none"],
    [{ "tests/cli.rs": `fn run() { Command::cargo_bin("till"); }` }, "spawned"],
    [{ "tests/cli.rs": `fn run() { Command::cargo_bin("other"); }` }, "none"],
    [{ [BIN]: "fn main() {\n    shop::total(&[1]);\n}\n" }, "shim"],
  ])("in Rust is judged with %j", async (files, expected) => {
    expect(await reach({ ...SHOPS.rust, [BIN]: `${code(BIN, 20)}fn main() {}\n`, ...files })).toEqual({
      [BIN]: expected,
    });
  });
});
