import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { transformSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { PassiveCall } from "../../../src/execute/agents/probe.js";
import { instrument } from "../../../src/execute/prove/javascript/instrument.js";
import { source } from "../../support/audit.js";
import { folder, PROJECT_ROOT } from "../../support/repository.js";
import { forRunner, installed, prove } from "./support.js";

/** What the code leaves in `result`, and the names of the functions that reported to the probe. */
function run(code, loader = "ts") {
  const entered = new Set();
  const probe = (id) => {
    entered.add(id.split("|")[3]);
    return Object.assign(new PassiveCall(), { watching: true });
  };
  const context = { __crucible: Object.assign(probe, { loading() {} }) };
  runInNewContext(transformSync(instrument(`a.${loader}`, code), { loader }).code, context);
  return [JSON.stringify(context.result), ...entered].join(" ");
}

it("starts the runner in a package, where the root names one that it has not installed", () => {
  const { "package.json": manifest } = forRunner("mocha", {});
  const root = folder({
    "package.json": JSON.stringify({ scripts: { test: "mocha packages/*/test" } }),
    "packages/fees/package.json": manifest,
    "packages/fees/fees.js": "exports.fee = () => 4;",
    "packages/fees/test/fees.js":
      'it("charges", () => { require("node:assert").equal(require("../fees.js").fee(), 4); });',
  });
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "packages/fees/node_modules"), "junction");
  expect(prove(root).outcomes).toEqual({ charges: "proven" });
});

describe("instrumented code does what it did", () => {
  it.each([
    ["var f = (a) => (b) => /* => */ ({ a, b }); var result = f(1)(2)", '{"a":1,"b":2} f '],
    ["function f(a){var a=a||2;return(a)} var result = f()", "2 f"],
    ["function f(){return()=>1} var result = [f().name, f()()]", '["",1] f '],
    ["function f(){} var g=()=>{}; var result = [f(), g()]", "[null,null] f g"],
    ["function f() { 'use strict'; return this } var result = f() === undefined", "true f"],
    ["function f() { try { return 1 } finally { return 2 } } var result = f()", "2 f"],
    [
      "function f({ a, b: [c = 2], ...d }, ...e) { return [a, c, d, e] } var result = f({ a: 1, b: [], x: 3 }, 4)",
      '[1,2,{"x":3},[4]] f',
    ],
    [
      "function* f() { const a = yield 1; return yield yield a } var g = f(); var result = [g.next().value, g.next(2).value, g.next(3).value]",
      "[1,2,3] f",
    ],
    [
      "class A { constructor(public a: number) {} } class B extends A { b = 2; constructor() { super(1) } get c() { return this.a + this.b } } var result = new B().c",
      "3 new A new B B.c",
    ],
    [
      "function f(a: string): string; function f(a: unknown) { return a as string } var o = { m<T>(this: unknown, a?: T) { return f('x') } }; var result = o.m()",
      '"x" m f',
    ],
    ["namespace N { export const f = <T,>(a: T): T => a! }\r\nvar result = N.f('é😀')", '"é😀" f'],
    [
      "#!/usr/bin/env node\nvar keep = (f) => f; var twice = keep((a) => a * 2); var result = twice(2) // end",
      "4 keep twice",
    ],
  ])("%s", (code, expected) => {
    expect(run(code)).toBe(expected);
  });

  it("leaves a function alone that a block would not allow, and a file that does not parse", () => {
    expect(run("function f() { var g; function g() { return 1 } return g() } var result = f()", "js")).toBe("1 g");
    expect(instrument("a.js", "function (")).toBeUndefined();
  });

  it("declares no name that starts with `$`, which Svelte reserves", () => {
    expect(instrument("a.svelte.js", "function* a() { yield 1; return 2; }")).not.toContain("$");
  });
});

describe("the runners' own features", () => {
  const body = source`
    beforeEach(() => {});
    it("has a snapshot", () => { expect(greet("a")).toMatchSnapshot(); });
    it("has an inline snapshot", () => { expect(greet("a")).toMatchInlineSnapshot(\`"Hello a"\`); });
    it.each([["a"], ["b"]])("greets %s", (name) => { expect(greet(name)).toBe("Hello " + name); });
    it.concurrent("is concurrent", async () => { await null; expect(greet("a")).toContain("Hello"); });
    it("counts its assertions", () => { expect.assertions(1); try { greet(""); } catch (error) { expect(error).toBeDefined(); } });
    it("is defined", () => { expect(greet("a")).toBeDefined(); });
    it("does not throw", () => { expect(() => shout(greet("a"))).not.toThrow(); });`;
  const expected = {
    "has a snapshot": "proven",
    "has an inline snapshot": "proven",
    "greets %s": "proven",
    "is concurrent": "proven",
    "counts its assertions": "proven",
    "is defined": "survived",
    "does not throw": "survived",
  };
  const code = source`
    function greet(name) { if (!name) throw new Error("no name"); return "Hello " + name; }
        function shout(text) { return text.split(" ")[1].toUpperCase(); }`;
  // Where `CI` is set, a snapshot that is not stored fails.
  const stored = (header) => `// ${header}\n\nexports[\`has a snapshot 1\`] = \`"Hello a"\`;\n`;

  it("proves vitest tests of TypeScript modules, with the project's setup file and mocks", () => {
    const root = installed({
      ...forRunner("vitest", {}),
      "vitest.config.mts": 'export default { test: { setupFiles: ["./test/setup.ts"] } };',
      "test/setup.ts": 'globalThis.NAME = "a";',
      "test/__snapshots__/greet.test.ts.snap": stored("Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html"),
      "src/greet.ts": `${code} export { greet, shout };`,
      "test/greet.test.ts": `import { greet, shout } from "../src/greet";\n${body.replace('greet("a")).toContain', "greet(NAME)).toContain")}`,
      "test/mocked.test.ts": source`
        import { greet } from "../src/greet";
        vi.mock("../src/greet", () => ({ greet: () => "hi" }));
        it("mocks its subject", () => { expect(greet("a")).toBe("hi"); });`,
    });
    expect(prove(root).outcomes).toEqual({ ...expected, "mocks its subject": "unreached" });
  });

  it("proves jest tests, whatever they mock", () => {
    const root = installed(
      forRunner("jest", {
        "src/greet.js": `${code} module.exports = { greet, shout };`,
        "test/__snapshots__/greet.test.js.snap": stored("Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing"),
        "test/greet.test.js": `jest.mock("fs"); jest.useFakeTimers(); const { greet, shout } = require("../src/greet");\n${body}`,
      }),
    );
    expect(prove(root).outcomes).toEqual(expected);
  });

  it("proves node:test modules with subtests, plans and callbacks", () => {
    const root = folder({
      ...forRunner("node:test", {}),
      "src/greet.mjs": `${code} export { greet };`,
      "test/greet.test.mjs": source`
        import assert from "node:assert";
        import test, { afterEach, beforeEach } from "node:test";
        import { greet } from "../src/greet.mjs";
        let open = 0;
        beforeEach(() => { open++; });
        afterEach(() => { open--; });
        test("has its hooks run once", () => { assert.equal(open, 1); assert.equal(greet("a"), "Hello a"); });
        test("has subtests", async (t) => { await t.test("inner", () => assert.equal(greet("a"), "Hello a")); });
        test("calls back", (t, done) => { t.plan(1); setImmediate(() => { t.assert.equal(greet("a"), "Hello a"); done(); }); });
        test("skips itself", (t) => { t.skip(); greet("a"); });
        test("is defined", () => { assert.ok(greet("a")); });`,
    });
    expect(prove(root).outcomes).toEqual({
      "has its hooks run once": "proven",
      "has subtests": "proven",
      "calls back": "proven",
      "skips itself": expect.stringMatching(/^inconclusive: did not run/),
      "is defined": "survived",
    });
  });
});

describe("code that gives no result", () => {
  it("proves a jest test whose assertion fails in a callback, without waiting for `done`", () => {
    const root = installed(
      forRunner("jest", {
        "cli.js": "function main() { console.log('ready'); process.exit(3); }\nmain();\n",
        "cli.test.js": source`
          const { spawn, spawnSync } = require("node:child_process");
          it("exits with 3", (done) => {
            spawn(process.execPath, ["cli.js"]).on("close", (status) => {
              expect(status).toBe(3);
              done();
            });
          }, 600000);
          it("prints text", () => {
            expect(typeof spawnSync(process.execPath, ["cli.js"], { encoding: "utf8" }).stdout).toBe("string");
          });`,
      }),
    );
    expect(prove(root).outcomes).toEqual({ "exits with 3": "proven", "prints text": "survived" });
  });

  it("proves a test of what a function does before it throws, and reports one that skips itself", () => {
    const root = installed(
      forRunner("mocha", {
        "app.js":
          "exports.load = () => { process.title = 'usage'; throw new Error('no path'); };\nexports.one = () => 1;",
        "test/app.test.js": source`
          const assert = require("node:assert");
          const { load, one } = require("../app.js");
          beforeEach(() => { process.title = "test"; });
          it("shows the usage", () => {
            try { load(); } catch {}
            assert.equal(process.title, "usage");
          });
          it("skips", function () {
            if (one() !== 1) this.skip();
          });`,
      }),
    );
    expect(prove(root).outcomes).toEqual({ "shows the usage": "proven", skips: "survived" });
  });
});

it("spares a test of what a program does at its top level", () => {
  const root = folder(
    forRunner("node:test", {
      "cli.js": "const colour = () => false;\ncolour();\nprocess.exit(3);\n",
      "cli.test.js": source`
        const assert = require("node:assert");
        const { spawnSync } = require("node:child_process");
        it("exits with 3", () => { assert.equal(spawnSync(process.execPath, ["cli.js"]).status, 3); });`,
    }),
  );
  expect(prove(root).outcomes).toEqual({
    "exits with 3": "inconclusive: no suitable mutation: no mutant changed the value that it checks",
  });
});

it("says that vitest before 1.0 is not supported", () => {
  const root = folder({
    ...forRunner("vitest", { "a.test.js": 'it("adds", () => { expect(1 + 1).toBe(2); });' }),
    "node_modules/vitest/package.json": '{ "version": "0.30.1", "bin": "vitest.mjs" }',
  });
  expect(prove(root).outcomes).toEqual({
    adds: "inconclusive: did not run: its runner is not supported: vitest 0.30.1 is older than 1.0",
  });
});

it.each([
  ["vitest", "vi"],
  ["jest", "jest"],
])("does not let the calls of a mock pile up when %s repeats a test", (runner, api) => {
  const root = installed(
    forRunner(runner, {
      "a.js": 'const key = () => "theme";\nexports.save = (store) => { store(key()); };',
      "a.test.js": source`
        const store = ${api}.fn();
        const { save } = require("./a.js");
        it("saves under its key", () => { save(store); expect(store).toHaveBeenCalledWith("theme"); });`,
    }),
  );
  expect(prove(root).report.tests[0].changes[0].change).toBe("called back with `'crucible'` instead of `'theme'`");
});

it("proves a node:test assertion that is not awaited, since its failure still fails the run", () => {
  const root = folder(
    forRunner("node:test", {
      "a.js": 'exports.load = async () => { throw new Error("missing"); };',
      "a.test.js": source`
        const assert = require("node:assert");
        const { load } = require("./a.js");
        it("rejects", () => { assert.rejects(async () => { await load(); }, /missing/); });`,
    }),
  );
  expect(prove(root).outcomes).toEqual({ rejects: "proven" });
});

it("sees that an assertion after an `if` without braces was not executed", () => {
  const root = folder(
    forRunner("node:test", {
      "a.js": "exports.find = (id) => (id ? { id } : undefined);",
      "a.test.js": source`
        const assert = require("node:assert");
        const { find } = require("./a.js");
        it("misses", () => { const found = find(0); if (found) assert.equal(found.id, 0); });
        it("finds", () => { const found = find(1); if (!found) assert.fail(); else if (found.id) assert.equal(found.id, 1); });`,
    }),
  );
  expect(prove(root, ["--quick"]).outcomes).toEqual({ misses: "unreached", finds: "executed" });
});
