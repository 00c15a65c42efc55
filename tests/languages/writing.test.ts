import { describe, expect, test } from "vitest";
import { golang, js, pin, py, rs, seen, WRITERS } from "../core/fix/support.js";

const OTHER = { is: "other" };
const typed = (value, type) => ({ ...seen(value), type });
const object = (fields) => ({ ...seen(fields), plain: false });
const RIDE = { cents: 450, rate: 1 / 3, note: `Dear customer, ${"x".repeat(70)}` };

/** The pins of a ride, with that of a list's length in second place. */
async function spelt(files) {
  const [first, ...rest] = (await pin(files, [RIDE])).pinned;
  const [length] = (await pin(files, [{ legs: [{ km: 5, f: OTHER }] }])).pinned;
  return [first, length, ...rest];
}

describe("JavaScript", () => {
  test.each([
    [
      "jest",
      "",
      "expect(q).toBeDefined();",
      [
        "expect(q.cents).toBe(450);",
        "expect(q.legs).toHaveLength(1);",
        "expect(q.rate).toBeCloseTo(0.3333, 3);",
        'expect(q.note).toContain("Dear customer");',
      ],
    ],
    [
      "chai",
      'import { expect } from "chai";\n',
      "expect(q).to.exist;",
      [
        "expect(q.cents).to.equal(450);",
        "expect(q.legs).to.have.lengthOf(1);",
        "expect(q.rate).to.be.closeTo(0.3333, 0.001);",
        'expect(q.note).to.include("Dear customer");',
      ],
    ],
    [
      "node:assert",
      'import assert from "node:assert";\n',
      "assert.ok(q);",
      [
        "assert.strictEqual(q.cents, 450);",
        "assert.strictEqual(q.legs.length, 1);",
        "assert.ok(Math.abs(q.rate - 0.3333) < 0.001);",
        'assert.ok(q.note.includes("Dear customer"));',
      ],
    ],
  ])("in the spelling of %s", async (_name, head, guard, expected) => {
    expect(await spelt(js(`const q = quote(5);\n${guard}`, { head }))).toEqual(expected);
  });

  test("a text stays text, whatever marks and controls it holds", async () => {
    const { pinned } = await pin(js("expect(fare(5)).toBeDefined();"), ["\"#)%$&\\'\n\u202e"]);
    expect(pinned).toEqual([String.raw`expect(result).toBe("\"#)%$&\\'\n\u{202e}");`]);
  });
});

test("Python, in the spelling of unittest", async () => {
  const place = {
    head: "import unittest\nclass TestFare(unittest.TestCase):\n",
    opening: "    def test_fare(self):",
    indent: "        ",
  };
  expect(await spelt(py("q = quote(5)\nself.assertIsNotNone(q)", place))).toEqual([
    'self.assertEqual(q["cents"], 450)',
    'self.assertEqual(len(q["legs"]), 1)',
    'self.assertAlmostEqual(q["rate"], 0.3333, delta=1e-3)',
    'self.assertIn("Dear customer", q["note"])',
  ]);
});

test("Go, in the spelling of testify, with literals of the right type", async () => {
  const imports = '\t"github.com/stretchr/testify/assert"\n\t"github.com/stretchr/testify/require"\n';
  const quote = object({
    Cents: typed(450, "int64"),
    Stops: typed([typed("b", "string"), typed("a", "string")], "[]string"),
    Zone: { ...typed("outer", "string"), isRendered: true },
    Paid: typed(true, "bool"),
  });
  expect(
    (await pin(golang('q, _ := Parse("450")\nassert.NotNil(t, q)', imports), [quote, { is: "success" }])).pinned,
  ).toEqual([
    "require.NoError(t, err)",
    "assert.Equal(t, int64(450), q.Cents)",
    'assert.ElementsMatch(t, []string{"a", "b"}, q.Stops)',
    'assert.Equal(t, "outer", q.Zone.String())',
    "assert.True(t, q.Paid)",
  ]);
});

test("Rust names a variant only if its type is in scope", async () => {
  const pinned = async (type) =>
    (await pin(rs("let z = fare(1);\nlet _ = z;"), [{ is: "variant", value: "Inner", type }])).pinned;
  expect(await pinned("Zone")).toEqual(["assert!(matches!(z, Zone::Inner));"]);
  expect(await pinned("Tariff")).toEqual(['assert_eq!(format!("{:?}", z), "Inner");']);
});

test.each([
  ["go", "strings", 'import (\n\t"os"\n\t"testing"\n)\n', 'import (\n\t"os"\n\t"strings"\n\t"testing"\n)\n'],
  [
    "python",
    "pytest",
    '"""Fares."""\nfrom __future__ import annotations\nimport os\n',
    '"""Fares."""\nfrom __future__ import annotations\nimport pytest\nimport os\n',
  ],
  ["javascript", "expect", "import { it } from 'vitest'\n", "import { it, expect } from 'vitest'\n"],
  [
    "javascript",
    "assert",
    "const { it } = require('node:test');\n",
    "const assert = require('node:assert');\nconst { it } = require('node:test');\n",
  ],
])("%s imports %s once, in its place", (language, name, before, after) => {
  const { at, text } = WRITERS[language].importing(name, before);
  expect(before.slice(0, at) + text + before.slice(at)).toBe(after);
  expect(WRITERS[language].importing(name, after)).toBeUndefined();
});

test("Python breaks a long call of unittest as Black does", async () => {
  const place = {
    head: "import unittest\nclass TestFare(unittest.TestCase):\n",
    opening: "    def test_fare(self):",
    indent: "        ",
  };
  const value = { origin: "North station", destination: "South harbour", tariff: "night" };
  const { body } = await pin(py("q = quote(5)\nself.assertIsNotNone(q)", place), [value]);
  expect(body.split("\n").slice(2)).toEqual([
    "self.assertEqual(",
    "    q,",
    "    {",
    '        "origin": "North station",',
    '        "destination": "South harbour",',
    '        "tariff": "night",',
    "    },",
    ")",
  ]);
});
