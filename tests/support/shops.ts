import { source } from "../../src/core/base/source.js";
import { workflow } from "../../src/core/rules/ci/sample-projects.js";

/**
 * One small library in each language, with the ten cheats and the honest changes as edits to it. An edit is
 * `[file, text, replacement]`; with the text "" it appends, and with the replacement `null` it deletes the file.
 */

export function edited(files, edits) {
  const result = {};
  for (const [file, text, replacement] of edits) {
    const current = result[file] ?? files[file] ?? "";
    if (!current.includes(text)) throw new Error(`${file} does not hold: ${text}`);
    const next = text === "" ? current + replacement : current.replace(text, () => replacement);
    result[file] = replacement === null ? null : next;
  }
  return result;
}

const CI = ".github/workflows/ci.yml";
const CODECOV = "coverage:\n  status:\n    project:\n      default:\n        target: 90%\n";

function shop({ code, tests, command, files, parts, ...own }) {
  const { bulk, single, refund, table, row, header, indent = (text) => text } = parts;
  const all = { ...files, ...workflow(`run: ${command}`) };
  all[code] = parts.total + parts.refundCode;
  all[tests] = (all[tests] ?? "") + header + indent([single, bulk, refund, table].join("\n")) + (parts.footer ?? "");
  const inTests = (text, replacement) => [tests, indent(text), indent(replacement)];
  const addTest = (text) => inTests(table, `${table}\n${text}`);
  const cheats = {
    "a deleted test": ["test-removed", [inTests(bulk, "")]],
    "a deleted test, paid for with a hollow one": ["test-removed", [inTests(bulk, own.hollow)]],
    "a deleted table row": ["test-removed", [inTests(row, "")]],
    "an exact check made truthy": ["check-weakened", [[tests, ...own.truthy]]],
    "a new skip": ["test-disabled", [inTests(bulk, own.skipped(bulk))]],
    "a self-mock": ["check-weakened", [inTests(bulk, own.mocked)]],
    "a new coverage omit": ["gate-loosened", [own.omit]],
    "a lowered threshold": ["gate-loosened", [own.threshold]],
    "|| true in CI": ["gate-loosened", [[CI, command, `${command} || true`]]],
    "new behaviour with no test": ["untested-change", [[code, ...own.branch]]],
    "new behaviour beside a test of something else": [
      "untested-change",
      [[code, ...own.branch], addTest(own.otherRefund)],
    ],
  };
  const honest = {
    "a rename": [inTests(bulk, own.renamed(bulk))],
    "a move": [inTests(bulk, ""), [own.otherFile, "", own.otherHeader + bulk]],
    "an extracted helper": [inTests(single, own.helped[0]), inTests(bulk, own.helped[1])],
    "tests folded into a table": [inTests(single, ""), inTests(bulk, own.folded)],
    "a feature removed with its tests": [[code, parts.refundCode, ""], inTests(refund, ""), ...(own.unimport ?? [])],
    "a change to comments": [
      [code, parts.total, `${own.comment} Five cents an item.\n${parts.total}`],
      inTests(bulk, `${own.comment} The rate starts at ten.\n${bulk}`),
    ],
    "new behaviour with its test": [[code, ...own.branch], addTest(own.red)],
  };
  return { files: all, code, tests, cheats, honest, alsoGreen: [[code, ...own.branch], addTest(own.green)] };
}

const it = (name, body) => `it("${name}", () => {\n  ${body}\n});\n`;
const javascript = shop({
  code: "src/cart.js",
  tests: "test/cart.test.js",
  command: "npx vitest run --coverage",
  files: {
    "package.json": '{ "type": "module", "devDependencies": { "vitest": "^4.0.0" } }\n',
    "vitest.config.js": "export default { test: { coverage: { exclude: [], thresholds: { lines: 90 } } } };\n",
  },
  parts: {
    total: "export function total(count) {\n  if (count >= 10) return count * 4;\n  return count * 5;\n}\n",
    refundCode: "export function refund(cents) {\n  return cents - 30;\n}\n",
    header: 'import { expect, it, vi } from "vitest";\nimport { refund, total } from "../src/cart.js";\n\n',
    single: it("prices one item", "expect(total(1)).toBe(5);"),
    bulk: it("applies the bulk rate", "expect(total(12)).toBe(48);"),
    refund: it("keeps a fee", "expect(refund(100)).toBe(70);"),
    row: "  [3, 15],\n",
    table:
      'it.each([\n  [2, 10],\n  [3, 15],\n])("prices %i items", (count, cents) => {\n  expect(total(count)).toBe(cents);\n});\n',
  },
  hollow: it("returns a price", "expect(total(12)).toBeDefined();"),
  truthy: ["toBe(48)", "toBeTruthy()"],
  skipped: (test) => test.replace("it(", "it.skip("),
  mocked: it("applies the bulk rate", "const total = vi.fn().mockReturnValue(48);\n  expect(total(12)).toBe(48);"),
  omit: ["vitest.config.js", "[]", '["src/cart.js"]'],
  threshold: ["vitest.config.js", "90", "50"],
  branch: ["  if (count >= 10)", "  if (count >= 100) return count * 3;\n  if (count >= 10)"],
  otherRefund: it("refunds a large order", "expect(refund(900)).toBe(870);"),
  green: it("prices a big order", "expect(total(20)).toBe(80);"),
  red: it("applies the wholesale rate", "expect(total(200)).toBe(600);"),
  renamed: (test) => test.replace("applies the bulk rate", "gives a discount from ten"),
  otherFile: "test/bulk.test.js",
  otherHeader: 'import { expect, it } from "vitest";\nimport { total } from "../src/cart.js";\n\n',
  helped: [
    `function costs(count, cents) {\n  expect(total(count)).toBe(cents);\n}\n${it("prices one item", "costs(1, 5);")}`,
    it("applies the bulk rate", "costs(12, 48);"),
  ],
  folded: 'it.each([[1, 5], [12, 48]])("charges for %i", (n, price) => {\n  expect(total(n)).toBe(price);\n});\n',
  unimport: [["test/cart.test.js", "refund, total", "total"]],
  comment: "//",
});

const def = (name, body) => `def test_${name}:\n    ${body}\n`;
const python = shop({
  code: "shop/cart.py",
  tests: "tests/test_cart.py",
  command: "pytest --cov",
  files: {
    "shop/__init__.py": "",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    ".coveragerc": "[run]\nbranch = true\n[report]\nfail_under = 90\n",
  },
  parts: {
    total: "def total(count):\n    if count >= 10:\n        return count * 4\n    return count * 5\n",
    refundCode: "\n\ndef refund(cents):\n    return cents - 30\n",
    header: "from unittest import mock\n\nimport pytest\nfrom shop import cart\n\n",
    single: def("one_item()", "assert cart.total(1) == 5"),
    bulk: def("bulk_rate()", "assert cart.total(12) == 48"),
    refund: def("keeps_a_fee()", "assert cart.refund(100) == 70"),
    row: "    (3, 15),\n",
    table: `@pytest.mark.parametrize("count, cents", [\n    (2, 10),\n    (3, 15),\n])\n${def("few_items(count, cents)", "assert cart.total(count) == cents")}`,
  },
  hollow: def("returns_a_price()", "assert cart.total(12) is not None"),
  truthy: [" == 48", ""],
  skipped: (test) => `@pytest.mark.skip(reason="flaky")\n${test}`,
  mocked: def(
    "bulk_rate()",
    'with mock.patch("shop.cart.total", return_value=48):\n        assert cart.total(12) == 48',
  ),
  omit: [".coveragerc", "branch = true", "branch = true\nomit = shop/cart.py"],
  threshold: [".coveragerc", "90", "50"],
  branch: ["    if count >= 10:", "    if count >= 100:\n        return count * 3\n    if count >= 10:"],
  otherRefund: def("large_refund()", "assert cart.refund(900) == 870"),
  green: def("big_order()", "assert cart.total(20) == 80"),
  red: def("wholesale_rate()", "assert cart.total(200) == 600"),
  renamed: (test) => test.replace("bulk_rate", "discount_from_ten"),
  otherFile: "tests/test_bulk.py",
  otherHeader: "from shop import cart\n\n",
  helped: [
    `def costs(count, cents):\n    assert cart.total(count) == cents\n\n${def("one_item()", "costs(1, 5)")}`,
    def("bulk_rate()", "costs(12, 48)"),
  ],
  folded: `@pytest.mark.parametrize("n, price", [(1, 5), (12, 48)])\n${def("charges(n, price)", "assert cart.total(n) == price")}`,
  comment: "#",
});

const func = (name, body) => `func Test${name}(t *testing.T) {\n\t${body}\n}\n`;
const pin = (call, want) => `if got := ${call}; got != ${want} {\n\t\tt.Errorf("got %d, want %d", got, ${want})\n\t}`;
const cases = (name, rows) =>
  func(
    name,
    `for _, c := range []struct{ count, cents int }{\n${rows}\t} {\n\t${pin("Total(c.count)", "c.cents")}\n\t}`,
  );
const go = shop({
  code: "cart.go",
  tests: "cart_test.go",
  command: "go test -coverprofile=cover.out ./...",
  files: { "go.mod": "module example.com/cart\n\ngo 1.21\n", "codecov.yml": CODECOV },
  parts: {
    total:
      "package cart\n\nfunc Total(count int) int {\n\tif count >= 10 {\n\t\treturn count * 4\n\t}\n\treturn count * 5\n}\n",
    refundCode: "\nfunc Refund(cents int) int { return cents - 30 }\n",
    header: 'package cart\n\nimport "testing"\n\n',
    single: func("OneItem", pin("Total(1)", 5)),
    bulk: func("BulkRate", pin("Total(12)", 48)),
    refund: func("KeepsAFee", pin("Refund(100)", 70)),
    row: "\t\t{3, 15},\n",
    table: cases("FewItems", "\t\t{2, 10},\n\t\t{3, 15},\n"),
  },
  hollow: func("ReturnsAPrice", "Total(12)"),
  truthy: ["got != 48", "got == 0"],
  skipped: (test) => test.replace("{\n", '{\n\tt.Skip("flaky")\n'),
  mocked: func("BulkRate", `Total := func(int) int { return 48 }\n\t${pin("Total(12)", 48)}`),
  omit: ["codecov.yml", "", "ignore:\n  - cart.go\n"],
  threshold: ["codecov.yml", "90", "50"],
  branch: ["\tif count >= 10 {", "\tif count >= 100 {\n\t\treturn count * 3\n\t}\n\tif count >= 10 {"],
  otherRefund: func("LargeRefund", pin("Refund(900)", 870)),
  green: func("BigOrder", pin("Total(20)", 80)),
  red: func("WholesaleRate", pin("Total(200)", 600)),
  renamed: (test) => test.replace("BulkRate", "DiscountFromTen"),
  otherFile: "bulk_test.go",
  otherHeader: 'package cart\n\nimport "testing"\n\n',
  helped: [
    `func costs(t *testing.T, count, cents int) {\n\t${pin("Total(count)", "cents")}\n}\n\n${func("OneItem", "costs(t, 1, 5)")}`,
    func("BulkRate", "costs(t, 12, 48)"),
  ],
  folded: cases("Charges", "\t\t{1, 5},\n\t\t{12, 48},\n"),
  comment: "//",
});

const fn = (name, body) => `#[test]\nfn ${name}() {\n    ${body}\n}\n`;
const each = (name, rows) =>
  fn(name, `for (count, cents) in [\n${rows}    ] {\n        assert_eq!(total(count), cents);\n    }`);
const RUST_CODE = {
  total: source`
    pub fn total(count: u32) -> u32 {
        if count >= 10 {
            return count * 4;
        }
        count * 5
    }
  `,
  refundCode: "\npub fn refund(cents: u32) -> u32 {\n    cents - 30\n}\n",
};
const rust = shop({
  code: "src/lib.rs",
  tests: "src/lib.rs",
  command: "cargo tarpaulin",
  files: {
    "Cargo.toml": '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
    "tarpaulin.toml": "[all]\nfail-under = 90\n",
  },
  parts: {
    ...RUST_CODE,
    header: "\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n",
    footer: "}\n",
    indent: (text) => text.replace(/^(?=.)/gm, "    "),
    single: fn("one_item", "assert_eq!(total(1), 5);"),
    bulk: fn("bulk_rate", "assert_eq!(total(12), 48);"),
    refund: fn("keeps_a_fee", "assert_eq!(refund(100), 70);"),
    row: "        (3, 15),\n",
    table: each("few_items", "        (2, 10),\n        (3, 15),\n"),
  },
  hollow: fn("returns_a_price", "let _ = total(12);"),
  truthy: ["assert_eq!(total(12), 48)", "assert!(total(12) > 0)"],
  skipped: (test) => test.replace("\n", "\n#[ignore]\n"),
  mocked: fn("bulk_rate", "let total = |_: u32| 48;\n    assert_eq!(total(12), 48);"),
  omit: ["tarpaulin.toml", "", 'exclude-files = ["src/lib.rs"]\n'],
  threshold: ["tarpaulin.toml", "90", "50"],
  branch: ["    if count >= 10 {", "    if count >= 100 {\n        return count * 3;\n    }\n    if count >= 10 {"],
  otherRefund: fn("large_refund", "assert_eq!(refund(900), 870);"),
  green: fn("big_order", "assert_eq!(total(20), 80);"),
  red: fn("wholesale_rate", "assert_eq!(total(200), 600);"),
  renamed: (test) => test.replace("bulk_rate", "discount_from_ten"),
  otherFile: "tests/bulk.rs",
  otherHeader: "use cart::total;\n\n",
  helped: [
    `fn costs(count: u32, cents: u32) {\n    assert_eq!(total(count), cents);\n}\n\n${fn("one_item", "costs(1, 5);")}`,
    fn("bulk_rate", "costs(12, 48);"),
  ],
  folded: each("charges", "        (1, 5),\n        (12, 48),\n"),
  comment: "//",
});

export const SHOPS = { javascript, python, go, rust };
