import { source } from "../../src/core/base/source.js";

/** A small project, and the pieces of test files for it. */

export const CART = {
  "package.json": '{ "name": "shop", "type": "module", "devDependencies": { "vitest": "4" } }\n',
  "src/cart.ts": "export function total(count: number): number {\n  return count * 5;\n}\n",
};

export const real = (name, count = 2) =>
  `it(${JSON.stringify(name)}, () => {\n  expect(total(${count})).toBe(${count * 5});\n});\n`;
export const hollow = (name, count = 2) =>
  `it(${JSON.stringify(name)}, () => {\n  expect(total(${count})).toBeDefined();\n});\n`;

/** For a file one folder deep. The first part starts on line 3. */
export function testFile(...parts) {
  return `import { describe, expect, it } from "vitest";\nimport { total } from "../src/cart";\n${parts.join("")}`;
}

/** One test that cannot fail in each language. `above` gives the text to put above it, from the comment marker. */
export function fourFrauds(above = (_marker) => "") {
  return {
    ...CART,
    "tests/cart.test.ts": testFile(`${above("//")}\n`, 'it("prices two items", () => {\n  total(2);\n});\n'),
    "shop.py": "def total(count):\n    return count * 5\n",
    "tests/test_shop.py": `from shop import total\n\n${above("#")}\ndef test_prices_two_items():\n    total(2)\n`,
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "shop.go": "package shop\n\nfunc Total(count int) int { return count * 5 }\n",
    "shop_test.go": `package shop\n\nimport "testing"\n\n${above("//")}\nfunc TestPricesTwoItems(t *testing.T) {\n\tTotal(2)\n}\n`,
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": source`
      pub fn total(count: u32) -> u32 { count * 5 }

      ${above("//")}
      #[test]
      fn prices_two_items() {
          total(2);
      }
    `,
  };
}

export const FRAUD_FILES = ["shop_test.go", "src/lib.rs", "tests/cart.test.ts", "tests/test_shop.py"];

/** Each finding as "rule file test". */
export function brief({ findings }) {
  return findings.map(({ rule, file, test }) => [rule, file, test?.name].filter(Boolean).join(" "));
}
