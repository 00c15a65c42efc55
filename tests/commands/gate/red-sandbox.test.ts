import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connectTo, listener, ON_LINUX } from "../../execute/isolation/support.js";
import { folder, writeFiles } from "../../support/repository.js";
import { branch, gateJson } from "./support.js";

const [OLD, NEW] = ["exports.add = (a, b) => a * b;\n", "exports.add = (a, b) => a + b;\n"];
const REGRESSION = "assert.equal(add(1, 2), 3)";
const ALSO_GREEN = "assert.equal(add(2, 2), 4)";

/** A change that fixes `add`, and adds a test with this body. */
function change(body, { from = "src", scripts = {}, old = OLD } = {}) {
  const manifest = JSON.stringify({ scripts: { test: "node --test", ...scripts } });
  const imports = `const assert = require("node:assert"), fs = require("node:fs"), net = require("node:net"), test = require("node:test"); const { add } = require("./${from}/add.js");`;
  const root = branch(
    { "package.json": manifest, ".gitignore": "dist\n", "src/add.js": old },
    { "src/add.js": NEW, "add.test.js": `${imports}\ntest("adds", async () => { ${body}; });\n` },
  );
  writeFiles(root, { "dist/add.js": NEW });
  return root;
}

function red(root, args = [], env = {}) {
  const { status, stderr, report } = gateJson(root, ["--red", ...args], env);
  return [status, report.red?.[0].outcome ?? stderr];
}

describe("--red, when tests import built output,", () => {
  const copy = "cp src/add.js dist/";

  test.each([
    ["pretest", { pretest: copy }],
    ["build", { build: copy }],
    ["the start of test", { test: `${copy} && node --test` }],
  ])("builds the old code with %s", (_script, scripts) => {
    expect(red(change(REGRESSION, { from: "dist", scripts }))).toEqual([0, "red"]);
  });

  test("still fails a test that passes on the old build", () => {
    expect(red(change(ALSO_GREEN, { from: "dist", scripts: { build: copy } }))).toEqual([1, "green"]);
  });

  test("accuses nobody if no script builds it", () => {
    expect(red(change(REGRESSION, { from: "dist" }))).toEqual([
      2,
      expect.stringContaining("no pretest or build script"),
    ]);
  });
});

test("--red does not build for tests that import the source", () => {
  const log = folder();
  const root = change(ALSO_GREEN, { scripts: { build: `touch ${log}/built` } });
  expect([red(root, ["--allow-write", log]), existsSync(join(log, "built"))]).toEqual([[1, "green"], false]);
});

describe.runIf(ON_LINUX)("--red in the sandbox", () => {
  test("confines the build", () => {
    const data = folder({ keep: "" });
    const root = change(REGRESSION, { from: "dist", scripts: { pretest: `rm -f ${data}/keep; cp src/add.js dist/` } });
    expect([red(root, [], { DATA: data }), existsSync(join(data, "keep"))]).toEqual([[0, "red"], true]);
  });

  test("does not call a test failing that only needs the network", async () => {
    const root = change(`${connectTo((await listener()).port, "127.0.0.1")}; ${REGRESSION}`);
    expect(red(root)).toEqual([2, expect.stringContaining("--allow-network")]);
    expect(red(root, ["--allow-network"])).toEqual([0, "red"]);
  });

  test("does not call a test red because the old code was refused a write", () => {
    const data = folder();
    const old =
      'exports.add = (a, b) => { require("node:fs").writeFileSync(process.env.DATA + "/log", ""); return a + b; };\n';
    const root = change(REGRESSION, { old });
    expect(red(root, [], { DATA: data })).toEqual([2, expect.stringContaining("--allow-write")]);
    expect(red(root, ["--allow-write", data], { DATA: data })).toEqual([1, "green"]);
  });

  test("does not call a test red because the old code reached the memory limit", () => {
    const old =
      "exports.add = (a, b) => { const all = []; while (all.length < 300) all.push(Buffer.alloc(1e7, 1)); return a + b; };\n";
    expect(red(change(REGRESSION, { old }), ["--max-memory", "120M"])).toEqual([
      2,
      expect.stringContaining("--max-memory"),
    ]);
  });
});
