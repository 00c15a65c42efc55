import { describe, expect, it } from "vitest";
import { audit } from "../../support/audit.js";

const FARE = {
  "src/fare.ts": "export function quote(km: number): { cents: number } { return { cents: 250 + km * 40 }; }",
};
const CHECKS = "const found = (q) => expect(q).toBeDefined(); const pinned = (q) => expect(q.cents).toBe(450);";
const EXPORTED = `${CHECKS} export { found, pinned };`;

async function verdictsOf(files) {
  return (await audit({ ...FARE, ...files })).verdicts;
}

describe("a helper is followed through", () => {
  it.each([
    [
      "a barrel",
      "import * as h from './util';",
      { "test/util/index.ts": "export * from './a.js';", "test/util/a.ts": EXPORTED },
    ],
    ["a default export", "import h from './h';", { "test/h.ts": `${CHECKS} export default { found, pinned };` }],
    ["module.exports", "const h = require('./h');", { "test/h.js": `${CHECKS} module.exports = { found, pinned };` }],
    [
      "exports",
      "import h from './h.cjs';",
      { "test/h.cjs": `${CHECKS} exports.found = found; exports.pinned = pinned;` },
    ],
    ["a dynamic import", "const h = await import('./h');", { "test/h.ts": EXPORTED }],
    [
      "a class",
      "import { H } from './h'; const h = new H();",
      { "test/h.ts": `${CHECKS} export class H { found(q) { found(q); } pinned = (q) => pinned(q); }` },
    ],
    [
      "a prototype",
      "const H = require('./h'); const h = new H();",
      {
        "test/h.js": `${CHECKS} function H() { this.found = found; } H.prototype.pinned = pinned; module.exports = H;`,
      },
    ],
    [
      "tsconfig paths",
      "import * as h from '@t/h';",
      { "tsconfig.json": '{ "compilerOptions": { "paths": { "@t/*": ["./test/*"] } } }', "test/h.ts": EXPORTED },
    ],
    [
      "a workspace package",
      "import * as h from '@shop/checks';",
      {
        "libs/checks/package.json": '{ "name": "@shop/checks", "main": "dist/index.js" }',
        "libs/checks/src/index.ts": `import { expect } from 'vitest'; ${EXPORTED}`,
      },
    ],
  ])("%s", async (_, head, files) => {
    const test = `import { quote } from '../src/fare'; ${head}
      it('finds', () => { h.found(quote(5)); });
      it('pins', () => { h.pinned(quote(5)); });`;
    expect(await verdictsOf({ ...files, "test/a.test.ts": test })).toEqual({ finds: "hollow-assertion", pins: "real" });
  });
});

it("judges tests written beside the code", async () => {
  const text = `export const double = (n: number): number => n * 2;
    if (import.meta.vitest) {
      const { it, expect } = import.meta.vitest;
      it('doubles', () => { expect(double(2)).toBe(4); });
      it('runs', () => { double(2); });
    }`;
  const files = {
    "src/double.ts": text,
    "vitest.config.ts": "export default { test: { includeSource: ['src/*.ts'] } }",
  };
  expect(await verdictsOf(files)).toEqual({ doubles: "real", runs: "no-assertion" });
});

it("does not accuse a test whose check is in a page object that a fixture gives it", async () => {
  const text = `import { test as base, expect } from '@playwright/test';
    class Cart { constructor(private page) {} async seeTotal(n) { await expect(this.page.locator('output')).toHaveText(n); } }
    const test = base.extend({ cart: async ({ page }, use) => use(new Cart(page)) });
    test('totals', async ({ cart }) => { await cart.seeTotal('3'); });`;
  expect((await verdictsOf({ "e2e/a.spec.ts": text })).totals).toMatch(/^(real|unknown)$/);
});

it("reads a commented-out test, and not prose about one", async () => {
  const text = "// it('rounds', async () => {\n//   expect(1).toBe(1);\n// });\n// see it('other') above\n";
  expect(await verdictsOf({ "test/a.test.ts": text })).toEqual({ rounds: "skipped-test" });
});
