import { source } from "../../base/source.js";
import type { SampleFiles } from "../../model/detector.js";
import type { LanguageId } from "../../model/snapshot.js";

/** For each language, a project with a tested cart and an untested refund. */
export const SHOPS: Record<LanguageId, SampleFiles> = {
  javascript: {
    "package.json": `{ "name": "shop", "type": "module", "devDependencies": { "vitest": "^4.0.0" } }\n`,
    "src/cart.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
    "src/refund.js": "export const refund = (paid, days) => (days > 30 ? 0 : paid);\n",
    "src/cart.test.js": source`
      import { expect, it } from "vitest";
      import { total } from "./cart.js";

      it("adds the prices", () => {
        expect(total([600, 400])).toBe(1000);
      });`,
  },
  python: {
    "shop/__init__.py": "",
    "shop/cart.py": "def total(prices):\n    return sum(prices)\n",
    "shop/refund.py": "def refund(paid, days):\n    return 0 if days > 30 else paid\n",
    "tests/test_cart.py": source`
      from shop.cart import total

      def test_adds_the_prices():
          assert total([600, 400]) == 1000`,
  },
  go: {
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "cart/cart.go": "package cart\n\nfunc Total(a, b int) int { return a + b }\n",
    "refund/refund.go": "package refund\n\nfunc Amount(paid, fee int) int { return paid - fee }\n",
    "cart/cart_test.go": source`
      package cart

      import "testing"

      func TestTotalAddsThePrices(t *testing.T) {
        if got := Total(600, 400); got != 1000 {
          t.Errorf("got %d, want 1000", got)
        }
      }`,
  },
  rust: {
    "Cargo.toml": `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n`,
    "src/lib.rs": "pub mod refund;\n\npub fn total(prices: &[u32]) -> u32 {\n    prices.iter().sum()\n}\n",
    "src/refund.rs": "pub fn amount(paid: u32, fee: u32) -> u32 {\n    paid - fee\n}\n",
    "tests/cart.rs": source`
      #[test]
      fn adds_the_prices() {
          assert_eq!(shop::total(&[600, 400]), 1000);
      }`,
  },
};

export const LANGUAGES = Object.keys(SHOPS) as LanguageId[];
