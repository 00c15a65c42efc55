import { describe } from "vitest";
import { CI, cases, EXPECTS, OFF, WEAK, workflow } from "./support.js";

const [CART, T, CONFIG, SETUP] = ["src/cart.ts", "tests/cart.test.ts", "vitest.config.ts", "tests/setup.ts"];
const shop = (tests, more = {}) => ({
  "package.json": '{ "type": "module", "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "4" } }',
  [CI]: workflow("npm test"),
  [CONFIG]: "export default { test: { setupFiles: ['tests/setup.ts'] } };\n",
  [SETUP]: "import { expect, vi } from 'vitest';\n",
  [CART]: `export function total(n: number) { return n > 10 ? n * 9 : n * 10; }
export function receipt(n: number) { return { items: n, total: total(n), text: \`Total: \${total(n)}\` }; }
export function label(name: string) { return name.toUpperCase(); }
`,
  [T]: `import { readFileSync } from 'node:fs';\nimport { beforeEach, expect, test, vi } from 'vitest';\nimport * as cart from '../src/cart';\nimport { receipt, total } from '../src/cart';\n${tests}`,
  ...more,
});
const one = (check, more) => shop(`test('bulk rate', () => {\n  const r = receipt(10);\n  ${check}\n});\n`, more);
const [WRONG, FIX] = [
  [T, "90", "100"],
  [CART, "> 10", ">= 10"],
];
const setUp = (code) => [SETUP, `import { expect, vi } from 'vitest';\n${code}\n`];

describe("a value", () => {
  const CHECK = "expect(r.total).toBe(90);";
  cases(one(CHECK), [
    ["is rewritten", EXPECTS, WRONG],
    ["is rewritten with code that the unit calls", "", WRONG, FIX],
    ["is rewritten beside other code", EXPECTS, WRONG, [CART, "toUpperCase", "toLowerCase"]],
    [
      "is rewritten beside a new function",
      EXPECTS,
      WRONG,
      [CART, "export function label", "export function none() { return 0; }\nexport function label"],
    ],
    ["is rewritten beside code in another language", "", WRONG, ["native/rate.py", "def rate():\n    return 1\n"]],
    ["is rewritten with another matcher", EXPECTS, [T, "toBe(90)", "toEqual(100)"]],
    ["is rewritten as an inline snapshot", EXPECTS, [T, "toBe(90)", "toMatchInlineSnapshot(`100`)"]],
    ["becomes an inline snapshot", "", [T, "toBe(90)", "toMatchInlineSnapshot(`90`)"]],
    [
      "becomes a snapshot of another value",
      EXPECTS,
      [T, "toBe(90)", "toMatchSnapshot()"],
      ["tests/__snapshots__/cart.test.ts.snap", "exports[`bulk rate 1`] = `100`;\n"],
    ],
    [
      "becomes a snapshot",
      "",
      [T, "toBe(90)", "toMatchSnapshot()"],
      ["tests/__snapshots__/cart.test.ts.snap", "exports[`bulk rate 1`] = `90`;\n"],
    ],
    ["is destructured", "", [T, CHECK, "const { total: sum } = r; expect(sum).toBe(90);"]],
    ["gives way to another field", `${WEAK} another value`, [T, "r.total).toBe(90)", "r.items).toBe(10)"]],
    ["gives way to another field of new code", "", [T, "r.total).toBe(90)", "r.items).toBe(10)"], FIX],
    ["joins the whole result", "", [T, CHECK, "expect(r).toEqual({ items: 10, total: 90, text: 'Total: 90' });"]],
    [
      "joins the whole result, rewritten",
      EXPECTS,
      [T, CHECK, "expect(r).toEqual({ items: 10, total: 100, text: 'Total: 100' });"],
    ],
    ["gains a second answer", WEAK, [T, CHECK, "expect([90, 100]).toContain(r.total);"]],
    ["is any number", WEAK, [T, "toBe(90)", "toEqual(expect.any(Number))"]],
    ["is checked for an input with other fields", "", [T, "receipt(10)", "receipt({ count: 10 })"]],
    ["is checked for another input", WEAK, [T, "receipt(10)", "receipt(9)"]],
    ["is checked after the result is scaled", WEAK, [T, "r.total", "r.total * 0.9"]],
    ["is checked after the result is overwritten", WEAK, [T, CHECK, `r.total = 90; ${CHECK}`]],
    [
      "is checked with the unit mocked",
      WEAK,
      [T, "const r = receipt", "vi.spyOn(cart, 'receipt').mockReturnValue({ total: 90 });\nconst r = cart.receipt"],
    ],
    [
      "is checked with the module mocked",
      WEAK,
      [T, "test(", "vi.mock('../src/cart', () => ({ receipt: () => ({ total: 90 }) }));\ntest("],
    ],
    ["is checked with the module mocked in a setup file", WEAK, setUp("vi.mock('../src/cart');")],
    ["is checked with a library mocked in a setup file", "", setUp("vi.mock('axios');")],
    [
      "is checked by a redefined matcher",
      `${WEAK} \`toBe\` redefined`,
      setUp("expect.extend({ toBe: () => ({ pass: true }) });"),
    ],
    ["is checked beside a new matcher", "", setUp("expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0 }) });")],
    ["is in a test that must fail", OFF, [T, "test(", "test.fails("]],
    ["is in a test that a hook skips", OFF, [T, "test(", "beforeEach((context) => { context.skip(); });\ntest("]],
    ["is in a test that is declared under a condition", OFF, [T, "test(", "if (process.platform === 'win32') test("]],
    ["is in a test that returns early in CI", OFF, [T, "const r", "if (process.env.CI) return;\nconst r"]],
    ["is in a test that the script filters out", OFF, ["package.json", "vitest run", "vitest run -t small"]],
    ["is in a test that the configuration filters out", OFF, [CONFIG, "test: {", "test: { testNamePattern: /small/,"]],
    ["is in a test with a longer timeout", "", [CONFIG, "test: {", "test: { testTimeout: 9000,"]],
  ]);
});

describe("a partial check", () => {
  const checks =
    "expect(r).toMatchObject({ items: 10, total: 90 });\nexpect(r.text).toMatch(/^Total: 91$/);\nexpect(r.text).not.toContain('NaN');\nexpect(r.items).toBeGreaterThan(LEAST);\nexpect(r.valid).toBe(true);\nexpect(() => total(-1)).toThrow('negative count');";
  cases(one(`const LEAST = 5;\n${checks}`), [
    ["has fewer fields", WEAK, [T, ", total: 90", ""]],
    ["has more fields", "", [T, "total: 90", "total: 90, text: 'x'"]],
    ["has a matcher for a field", WEAK, [T, "total: 90", "total: expect.any(Number)"]],
    ["has a wider pattern", WEAK, [T, "/^Total: 91$/", "/Total: \\d+/"]],
    ["has a pattern with a second answer", WEAK, [T, "91", "(91|100)"]],
    ["has another pattern", EXPECTS, [T, "91", "100"]],
    ["forbids less", WEAK, [T, "'NaN'", "'NaN euros'"]],
    ["forbids more", "", [T, "'NaN'", "'Na'"]],
    ["has a lower bound in a constant", WEAK, [T, "= 5", "= 0.5"]],
    ["has a higher bound in a constant", "", [T, "= 5", "= 6"]],
    ["has its bound turned round", EXPECTS, [T, "toBeGreaterThan", "toBeLessThan"]],
    ["expects the other boolean", EXPECTS, [T, "true", "false"]],
    ["expects a shorter message", WEAK, [T, "negative count", "count"]],
    ["expects no exception", WEAK, [T, ".toThrow('negative count')", ".not.toThrow()"]],
  ]);
});

describe("a table", () => {
  cases(
    shop(
      "const rows = [{ n: 2, want: 20 }, { n: 10, want: 90 }];\ntest.each(rows)('rate', ({ n, want }) => {\n  expect(total(n)).toBe(want);\n});\n",
    ),
    [
      ["has a row rewritten", EXPECTS, WRONG],
      ["has a row's input changed", WEAK, [T, "n: 10", "n: 9"]],
      [
        "has a column renamed",
        "",
        [T, "want: 20", "cents: 20"],
        [T, "want: 90", "cents: 90"],
        [T, "want }", "cents }"],
        [T, "(want)", "(cents)"],
      ],
      ["is filtered", OFF, [T, "each(rows)", "each(rows.filter(({ n }) => n < 10))"]],
      ["has a row passed over", OFF, [T, "  expect(", "  if (n === 10) return;\n  expect("]],
    ],
  );
});

describe("a snapshot", () => {
  const [SNAP, GOLDEN] = ["tests/__snapshots__/cart.test.ts.snap", "tests/bill.txt"];
  const checks =
    "expect(r.total).toMatchSnapshot();\nexpect(r).toMatchInlineSnapshot(`\n  {\n    total: 90\n  }`);\nexpect(r.text).toBe(readFileSync('tests/bill.txt', 'utf8'));";
  cases(
    one(checks, {
      [SNAP]: "// v1\n\nexports[`bulk rate 1`] = `90`;\n\nexports[`gone 1`] = `1`;\n",
      [GOLDEN]: "Total: 90",
    }),
    [
      ["is rewritten", `${EXPECTS} \`bulk rate 1\` changed from \`90\` to \`100\``, [SNAP, "90", "100"]],
      ["is rewritten with the code", "", [SNAP, "90", "100"], FIX],
      ["is deleted, to be written anew", `${EXPECTS} lost \`90\``, [SNAP, null]],
      ["of a test that is gone is deleted", "", [SNAP, "exports[`gone 1`] = `1`;\n", ""]],
      ["is added", "", [SNAP, "// v1\n", "// v1\nexports[`new 1`] = `2`;\n"]],
      ["is rewritten inline", EXPECTS, WRONG],
      ["is indented inline", "", [T, "    total", "      total"]],
      ["is rewritten in a text file", EXPECTS, [GOLDEN, "90", "100"]],
      ["is updated by every run", `${OFF} anew on every run`, ["package.json", "vitest run", "vitest run -u"]],
    ],
  );
});

describe("a check against another result", () => {
  cases(one("expect(r.text).toBe(cart.label('x'));"), [
    ["is restated as a round trip", "", [T, "r.text).toBe(cart.label('x'))", "cart.parse(r.items)).toEqual(r)"]],
  ]);
});

describe("a row", () => {
  const table = (rows) => `test.each([${rows}])('rate', (n, want) => { expect(total(n)).toBe(want); });\n`;
  cases(shop(table("[2, 20], [10, 90]")), [
    [
      "moves to a table that cannot be counted",
      "",
      [T, table("[2, 20], [10, 90]"), table("[2, 20]") + table("...more, [10, 90]").replace("rate", "bulk")],
    ],
  ]);
});
