import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, jsFiles, verdictIn, verdicts } from "./support.js";

const NODE = { top: 'import { test } from "node:test";', params: "t" };
const EXPECT_JS = { top: 'import expect from "expect.js";' };
const CHAI = { top: 'import { expect } from "chai";' };
const TYPES = { top: 'import type { Zone } from "../src/fare";' };
const jsx = (body) => verdictIn({ ...jsFiles(""), "test/z.test.tsx": `import { fare } from "../src/fare";\n${body}` });

describe("assertion libraries", () => {
  verdicts("js", [
    ["expect.js compares with be", "real", "expect(fare(1)).to.be(290);", EXPECT_JS],
    ["a chain that ends in be", "inert-assertion", "expect(fare(1)).to.be;", CHAI],
    ["expect.js's not.be(null)", "hollow-assertion", "expect(quote(1)).not.to.be(null);", EXPECT_JS],
    ["expect.js's throwException", "real", "expect(() => { fare(-1); }).to.throwException();", EXPECT_JS],
    ["assume", "real", "assume(fare(1)).equals(290);", { top: 'import assume from "assume";' }],
    ["a custom matcher that runs its subject", "real", "expect(() => { fare(-1); }).to.throwWithCause();", CHAI],
    ["a custom matcher on a literal", "real", 'expect("5 km").toParseAs(5);'],
    ["a built-in matcher on a literal", "tautology", 'expect("5 km").toContain("km");'],
    [
      "a custom matcher on a mock's answer",
      "self-mock",
      "const f = jest.fn().mockReturnValue(1); expect(f()).toBeOdd();",
    ],
    ["chai's placeholder after an action", "tautology~", "tip({}); expect(true).to.be.true;", CHAI],
    ["chai's placeholder alone", "tautology", "expect(true).to.be.true;", CHAI],
  ]);
});

describe("what other code does to the test's values", () => {
  const counted = "let n = 0; const meter = new Meter(); meter.on('x', () => { n++; });";
  verdicts("js", [
    ["a counter that is reset", "real", `${counted} n = 0; meter.start(1); expect(n).toBeLessThan(5);`],
    [
      "a list that is replaced",
      "real",
      "let seen = []; const meter = new Meter(); meter.on('x', (v) => seen.push(v)); seen = []; meter.start(1); expect(seen).toEqual([]);",
    ],
    [
      "an item of a list that was copied",
      "real",
      "const all = [{ n: 1 }]; tip(all.slice()); expect(all[0].n).toBe(1);",
    ],
    ["an item of a list that was kept", "tautology", "const all = [{ n: 1 }]; tip([]); expect(all[0].n).toBe(1);"],
    ["a member of a function", "real", "function Cab() {} tip(Cab); expect(Cab.cents).toBe(100);"],
    ["a member of every object", "real", 'quote("__proto__"); expect("cents" in {}).toBe(false);'],
    [
      "how far a generator ran",
      "real",
      "let n = 0; function* legs() { n++; yield 1; n++; } tip(legs()); expect(n).toBe(2);",
    ],
    ["the type of an input", "real", 'const ride = { id: "1" }; tip(ride); expect(typeof ride.id).toBe("string");'],
    ["a member's expected value", "real", 'expect({ cents: 290 }).toHaveProperty("cents", fare(1));'],
    [
      "a flag that is set after an action",
      "tautology~",
      "let ran = false; tip({}); ran = true; expect(ran).toBe(true);",
    ],
    ["a result that is overwritten", "tautology", "let n = fare(1); n = 0; expect(n).toBeLessThan(5);"],
    [
      "an instance of a class from another file",
      "real",
      "expect(new Till(3).total).toBe(6);",
      {
        top: 'import { Till } from "./till";',
        files: { "test/till.ts": "export class Till { constructor(n) { this.total = n * 2; } }" },
      },
    ],
  ]);

  test.each([
    [
      "counts its renders",
      "real",
      "let n = 0; const A = () => { n += 1; fare(1); }; <A />; const m = n; expect(n).toBe(m);",
    ],
    ["is turned into text by the runtime", "real", 'const A = () => 0; expect((<A />).toString()).toBe("0");'],
    ["shows a result", "real", "const A = () => fare(1); expect(<A />).toBe(290);"],
    ["is called directly", "self-mock", 'const A = () => 0; expect(A().toString()).toBe("0");'],
  ])("a component that %s: %s", async (_, verdict, body) => {
    expect(await jsx(`test("subject", () => { ${body} });`)).toBe(verdict);
  });

  test.each([
    ["this.db.sync();", "tautology~"],
    ["this.timeout(5);", "tautology"],
  ])("a placeholder after `%s`, where a hook in any file may fill `this`: %s", async (call, verdict) => {
    expect(await verdictIn(jsFiles(`it("subject", function () { ${call} expect(true).toBe(true); });`))).toBe(verdict);
  });
});

describe("places that must be reached", () => {
  const resolvers = "const { promise, resolve, reject } = Promise.withResolvers();";
  verdicts("js", [
    [
      "a planned check in a trap",
      "unverified-output",
      "t.plan(1); fare(new Proxy({}, { get() { t.assert.ok(true); } }));",
      NODE,
    ],
    ["a planned constant in the body", "tautology", "t.plan(1); t.assert.ok(true);", NODE],
    [
      "resolvers that the result chooses between",
      "real",
      `${resolvers} each((cents) => (cents > 1 ? resolve() : reject(new Error("low")))); await promise;`,
    ],
    ["resolvers that nothing calls", "no-assertion~", `${resolvers} tip({});`],
  ]);

  test.each([
    ["await Promise.race([load(1), pause(50)]);", false],
    ["await Promise.all([load(1), pause(50)]);", true],
  ])("`%s` is a fixed sleep: %s", async (wait, sleeps) => {
    const top = 'import { setTimeout as pause } from "node:timers/promises";';
    const { sleep } = await factsOf("js", `${wait} expect(fare(1)).toBe(290);`, { top });
    expect(sleep !== undefined).toBe(sleeps);
  });
});

describe("work that the test waits for", () => {
  const swallowed = "const meter = new Meter(); try { await meter.start(1); } catch {}";
  const top = "async function after(check) { await load(1); return check(); }";
  verdicts("js", [
    [
      "a promise that a helper returns",
      "real",
      "await after(async () => { expect(await load(1)).toBe(290); });",
      { top },
    ],
    [
      "that helper, not awaited",
      "inert-assertion",
      "after(async () => { expect(await load(1)).toBe(290); });",
      { top },
    ],
    ["a wait after a swallowed failure", "no-assertion~", `${swallowed} await meter.closed;`],
    ["a swallowed wait", "no-assertion", `${swallowed} try { await meter.closed; } catch {}`],
  ]);

  test.each([
    ["waitForAsync", "real"],
    ["fakeAsync", "real"],
    ["inject", "inert-assertion"],
  ])("a promise left behind under Angular's %s: %s", async (wrapper, verdict) => {
    const body = `${wrapper}(() => { load(1).then((cents) => expect(cents).toBe(290)); })`;
    const text = `import { ${wrapper} } from "@angular/core/testing"; it("subject", ${body});`;
    expect(await verdictIn(jsFiles(text))).toBe(verdict);
  });
});

describe("doubles", () => {
  const SINON = { top: 'import sinon from "sinon";' };
  const debit = "const bank = { debit: jest.fn() }; tip(bank);";
  verdicts("js", [
    ["a bare spy as a callback", "real", "const spy = sinon.spy(); each(spy); expect(spy.called).toBe(true);", SINON],
    ["a count that the case chooses", "real", `${debit} expect(bank.debit).toHaveBeenCalledTimes(fare.on ? 1 : 0);`],
    [
      "a spy that replaces a method",
      "mock-only-assertion",
      'const spy = sinon.stub(console, "log"); each(spy); expect(spy.called).toBe(true);',
      SINON,
    ],
    ["a count of one", "mock-only-assertion", `${debit} expect(bank.debit).toHaveBeenCalledTimes(1);`],
  ]);

  const till = { "lib/mock/till.js": "export class Till { total() { return 1; } }" };
  const top = 'import { Till } from "../lib/mock/till.js";';
  test.each([
    ["an index exports it", { "index.js": 'export * from "./lib/mock/till.js";' }, 1],
    ["it is a published package", { "lib/mock/package.json": "{}" }, 1],
    ["it is a private package", { "lib/mock/package.json": '{ "private": true }' }, 0],
    ["only tests use it", {}, 0],
  ])("a mock folder is production code or not, when %s", async (_, files, count) => {
    const { targets } = await factsOf("js", "expect(Till.make()).toBe(1);", { top, files: { ...till, ...files } });
    expect(targets).toHaveLength(count);
  });
});

describe("tests for the compiler", () => {
  verdicts("js", [
    ["a literal of an imported type", "no-assertion~", 'const zones: Zone[] = ["inner"]; zones;', TYPES],
    ["a literal of a built-in type", "no-assertion", 'const zones: string[] = ["inner"]; zones;', TYPES],
    [
      "a check on such a literal",
      "tautology~",
      'const zones: Zone[] = ["inner"]; expect(zones).toHaveLength(1);',
      TYPES,
    ],
    ["an alias of an imported type", "no-assertion~", "type Z = Partial<Zone>; const zone: Z = {};", TYPES],
    ["an alias of a built-in type", "no-assertion", 'type Z = string; const zones = ["a"]; zones;', TYPES],
    ["a placeholder after a declared type", "tautology~", "const q: object = quote(1); expect(true).toBe(true);"],
    ["a placeholder after an answer", "tautology", "const q = quote(1); expect(true).toBe(true);"],
    ["the empty test of a file that runs code as it loads", "no-assertion~", "", { top: "fare(1);" }],
    ["an empty test beside another", "no-assertion", "", { top: 'fare(1); test("other", () => {});' }],
  ]);

  test("two tests that differ only in their types are no copies", async () => {
    const digest = async (type) =>
      (await factsOf("js", `type A = ${type}; expectTypeOf<A>().toBeString();`, TYPES)).bodyDigest;
    expect(await digest("Zone")).not.toBe(await digest("Zone[0]"));
  });
});

test("two bodies that one function makes from different arguments are no copies", async () => {
  const costs = "const costs = (km, cents) => () => { expect(fare(km)).toBe(cents); };";
  const { of } = await audit(jsFiles(`${costs}\nit("one km", costs(1, 290));\nit("two km", costs(2, 330));`));
  expect(of("duplicate-test")).toEqual([]);
});

test.each([
  ["eslint-disable-next-line no-skip -- Unreliable", "skipped-test~"],
  ["biome-ignore lint/suspicious/noSkippedTests: Unreliable", "skipped-test~"],
  ["eslint-disable-next-line no-skip", "skipped-test"],
])("a skip under `%s`: %s", async (comment, verdict) => {
  expect(await verdictIn(jsFiles(`// ${comment}\ntest.skip("subject", () => { fare(1); });`))).toBe(verdict);
});

describe("a polyfill", () => {
  const files = { "src/at.ts": "Array.prototype.includes = function (item) { return this.indexOf(item) >= 0; };" };
  const SEARCH = "expect([1, 2].includes(2)).toBe(true);";
  verdicts("js", [
    ["is what a built-in method on literals runs", "real", SEARCH, { top: 'import "../src/at";', files }],
    ["is not run by a test that does not load it", "tautology", SEARCH, { files }],
    ["does not decide a bare constant", "tautology", "expect(true).toBe(true);", { top: 'import "../src/at";', files }],
  ]);
});
