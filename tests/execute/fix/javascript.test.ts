import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { source } from "../../support/audit.js";
import { forRunner, installed } from "../prove/support.js";
import { fix, textAt } from "./support.js";

const FARE = source`
  exports.fare = (km) => 250 + km * 40;
  exports.quote = (km) => ({
    cents: exports.fare(km),
    zone: km > 3 ? "outer" : "inner",
    id: Math.random().toString(36),
    weekday: new Date().getUTCDay(),
    folder: __dirname,
    region: process.env.FARE_REGION,
  });
  exports.load = async (km) => exports.fare(km);`;
const HEAD = 'const { fare, load, quote } = require("./fare.js");\n';
const ENV = { env: { FARE_REGION: "north-east" } };

test("jest: pins only what is steady, revives a check, and reports the failure that another one hides", () => {
  const tests = source`
    it("quotes", () => {
      const result = quote(5);
      expect(result).toBeDefined();
    });
    it("loads", () => {
      expect(load(5)).resolves.toBe(450);
    });
    it("prices", () => {
      try {
        expect(fare(5)).toBe(451);
      } catch {}
    });
    it("is red", () => {
      expect(fare(5)).toBeDefined();
      JSON.parse("{");
    });`;
  const root = installed(forRunner("jest", { "fare.js": FARE, "fare.test.js": HEAD + tests }));
  const { status, outcomes, tests: found } = fix(root, ["--write"], ENV);
  expect(outcomes).toEqual({
    quotes: "repaired",
    loads: "repaired",
    prices: "hides-a-failure: it fails once crucible has removed the handler that swallowed failures",
    "is red": expect.stringMatching(/^not-run: it fails as it is: .*JSON/),
  });
  expect(found.prices.failure).toEqual(expect.arrayContaining(["Expected: 451", "Received: 450"]));
  expect(found.quotes.notices).toMatchObject({ function: expect.stringContaining("quote"), file: "fare.js" });
  expect(textAt(root, "fare.test.js")).toBe(
    HEAD +
      tests
        .replace("(result).toBeDefined();", '$&\n  expect(result).toMatchObject({ cents: 450, zone: "outer" });')
        .replace('"loads", () => {\n  ', '"loads", async () => {\n  await '),
  );
  expect(status).toBe(1);
});

test.each([
  ["mocha", 'const assert = require("node:assert");\n', "assert.strictEqual(result, 450);"],
  ["node:test", 'const assert = require("node:assert/strict");\n', "assert.equal(result, 450);"],
])("%s: writes the assertion in the file's own library", (runner, imports, pinned) => {
  const tests = 'it("prices", () => {\n  assert.ok(typeof fare(5) === "number");\n});\n';
  const root = installed(forRunner(runner, { "fare.js": FARE, "fare.test.js": imports + HEAD + tests }));
  expect(fix(root).tests.prices).toMatchObject({ outcome: "repaired", pinned: [pinned] });
});

test("a focus marker goes only if the tests that it left out pass", () => {
  const file = (cents) =>
    `${HEAD}it.only("${cents}", () => {\n  expect(fare(5)).toBe(450);\n});\nit("short", () => {\n  expect(fare(1)).toBe(${cents});\n});\n`;
  const root = installed(forRunner("jest", { "fare.js": FARE, "a.test.js": file(290), "b.test.js": file(291) }));
  expect(fix(root, ["--write"]).outcomes).toEqual({
    290: "repaired",
    291: 'hides-a-failure: without the focus marker, these tests fail: "short"',
  });
  expect([textAt(root, "a.test.js"), textAt(root, "b.test.js")]).toEqual([file(290).replace(".only", ""), file(291)]);
});

test("vitest: a repair passes the project's type checker, however little that knows of the value", () => {
  const root = installed({
    "package.json": '{ "type": "module", "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "*" } }',
    "tsconfig.json":
      '{ "compilerOptions": { "strict": true, "noEmit": true, "skipLibCheck": true, "module": "nodenext" } }',
    "ride.ts": source`
      class Ride { constructor(public stops: string[]) {} }
      const ride = (km: number) => ({ cents: km * 40, at: new Date(), legs: [new Ride([])] });
      export function find(km: number): { ride?: ReturnType<typeof ride> } { return { ride: ride(km) }; }
      export function parse(km: number): unknown { return { cents: km * 40, at: new Date() }; }`,
    "ride.test.ts": source`
      import { expect, test } from 'vitest'
      import { find, parse } from './ride.js'
      test('finds', () => {
        const found = find(5)
        expect(found).toBeDefined()
      })
      test('parses', () => {
        const parsed = parse(5)
        expect(parsed).toBeDefined()
      })`,
  });
  const { tests } = fix(root, ["--write", "--warnings"]);
  expect(tests.finds.pinned).toEqual(["expect(found?.ride?.cents).toBe(200)"]);
  expect(tests.parses.pinned).toEqual(["expect(parsed).toHaveProperty('cents', 200)"]);
  const tsc = spawnSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc")], {
    cwd: root,
    encoding: "utf8",
  });
  expect([tsc.stdout, tsc.status]).toEqual(["", 0]);
});

test("a fallback for a server or a program that is not there, and a value that turns on the hour, are not pinned", () => {
  // The lookup is the test's own, and fails at once.
  const rates = source`
    const lookup = (_host, _options, done) => setImmediate(done, new Error("down"));
    exports.rate = (km) => new Promise((resolve) => {
      require("node:net").connect({ host: "rates.invalid", port: 443, lookup }).on("error", () => resolve(km * 40));
    });
    const programs = require("node:child_process");
    exports.meter = (km) => (programs.spawnSync("no-such-meter").error ? km * 40 : 0);
    exports.later = (km) => new Promise((resolve) => programs.exec("no-such-meter", () => resolve(km * 40)));
    exports.surge = (km, at = new Date()) => km * (at.getHours() > 23 ? 50 : 40);`;
  const tests = source`
    const { later, meter, rate, surge } = require("./rates.js");
    it("rates", async () => {
      expect(await rate(5)).toBeDefined();
    });
    it("meters", () => {
      expect(meter(5)).toBeDefined();
    });
    it("meters later", async () => {
      expect(await later(5)).toBeDefined();
    });
    it("now", () => {
      expect(surge(5)).toBeDefined();
    });
    it("fixed", () => {
      expect(surge(5, new Date(0))).toBeDefined();
    });`;
  const root = installed(forRunner("jest", { "rates.js": rates, "rates.test.js": tests }));
  expect(fix(root, ["--warnings"]).outcomes).toEqual({
    rates: "needs-a-person: its result depends on the network",
    meters: "needs-a-person: its result depends on what is installed or set on this machine",
    "meters later": "needs-a-person: its result depends on what is installed or set on this machine",
    now: "needs-a-person: its result may depend on the hour or the day",
    fixed: "repaired",
  });
});
