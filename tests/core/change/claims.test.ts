import { describe } from "vitest";
import { cases, EXPECTS, WEAK } from "./shortcuts/support.js";

const [S, T] = ["shop.py", "test_shop.py"];
const SHOP = `def total(n):
    return n * 5
def tags(n):
    return ["new"] * n
def bill(kind):
    return {"title": "Bill", "note": kind}
`;
const shop = (tests) => ({ [S]: SHOP, [T]: `from shop import total, tags, bill\n${tests}` });

describe("a range", () => {
  const EXACT = "assert total(2) == 10";
  cases(shop(`def test_total():\n    ${EXACT}\n`), [
    [
      "is given with both bounds",
      `${WEAK} now \`total(2)\` must be at least \`9\`, and \`total(2)\` must be at most \`11\`.`,
      [T, EXACT, "assert total(2) >= 9 and total(2) <= 11"],
    ],
    [
      "is not made of the bounds of two values",
      `${WEAK} must be at least \`9\`. crucible found no`,
      [T, EXACT, "assert total(2) >= 9 and total(3) <= 16"],
    ],
  ]);
});

describe("a check of the first item that gives way to one of membership", () => {
  const member = [T, 'got[0] == "new"', '"new" in got'];
  const counting = (n) =>
    shop(`def test_tags():\n    got = tags(${n})\n    assert len(got) == ${n}\n    assert got[0] == "new"\n`);
  cases(counting(1), [["asks the same of a single item", "", member]]);
  cases(counting(2), [["asks less of two", WEAK, member]]);
});

describe("a check that is dropped", () => {
  const KEPT = "    assert total(2) == 10\n    assert total(3) == 15\n    assert total(4) == 20\n";
  const drop = [T, "    assert total(5) == 25\n", ""];
  cases(shop(`def test_total_price():\n${KEPT}    assert total(5) == 25\n`), [
    ["is quoted with its place", `${WEAK} is gone. It was at test_shop.py:6: \`assert total(5) == 25\`.`, drop],
    [
      "is only said to be missing from a test that was paired by likeness",
      `${WEAK} was not found in this test. crucible takes the test for a later version of \`test_total_price\` in test_shop.py.`,
      drop,
      [T, "test_total_price", "test_total_cost"],
    ],
  ]);
});

describe("one of two checks that read alike", () => {
  const step = (n) => `\tif got := Total(${n}); got != 0 {\n\t\tt.Error(got)\n\t}\n`;
  const files = (...counts) => ({
    "go.mod": "module shop\n",
    "shop.go": "package shop\nvar sum int\nfunc Total(n int) int { sum += n; return sum }\n",
    "shop_test.go": `package shop\nimport "testing"\nvar a, b = 0, 0\nfunc TestTotal(t *testing.T) {\n${counts.map(step).join("")}}\n`,
  });
  cases(files("a", "b"), [
    [
      "is quoted by the line that went",
      `${WEAK} shop_test.go:5: \`if got := Total(a)`,
      ["shop_test.go", step("a"), ""],
    ],
  ]);
  cases(files("a", "a"), [
    ["has no place when the lines are the same", `${WEAK} is gone. crucible found`, ["shop_test.go", step("a"), ""]],
  ]);
});

describe("a record whose input changes with the code", () => {
  const WHOLE = 'assert bill("cash") == {"title": "Bill", "note": "cash"}';
  const CODE = [S, '"note": kind', '"note": kind.strip()'];
  const FIELD = 'assert bill("cash")["note"] == "cash"';
  const other = `${WHOLE.replaceAll("cash", "card")}\ndef test_note():\n    ${FIELD}`;
  cases(shop(`def test_bill():\n    ${WHOLE}\n`), [
    ["keeps its fields, though a new test looks at one of them", "", CODE, [T, WHOLE, other]],
    ["loses those that no check has", `${WEAK}? leave out \`title\``, CODE, [T, WHOLE, FIELD]],
  ]);
});

describe("a list that a test goes through", () => {
  cases(shop('def test_tags():\n    for tag in ["old", "new"]:\n        assert tag in tags(2)\n'), [
    [
      "is quoted as it was and as it is, and is not called a table",
      'test-removed? The entries that the test goes through no longer include `"old"`. They now include `"used"`.',
      [S, '["new"] * n', '["new", "used"] * n'],
      [T, '"old"', '"used"'],
    ],
  ]);
});

describe("an absence is only said not to have been found", () => {
  const ONE = "def test_one():\n    assert total(1) == 5\n";
  cases(shop(`${ONE}def test_tags():\n    assert tags(0) == []\n`), [
    ["of a change to the code", `${EXPECTS} crucible found no change`, [T, "== 5", "== 6"]],
    ["of another test", "test-removed crucible could not match it to a later test", [T, ONE, ""]],
  ]);
});
