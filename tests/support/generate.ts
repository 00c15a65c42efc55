import { random } from "./random.js";

/**
 * Makes small projects from a seed. In a template, `V` is a value, `N` a number, a tab one level of indentation, `BODY` a
 * block, and `¦` a place where a formatter may break the line.
 */
const GRAMMARS = {
  javascript: {
    shared: {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
      "fare.js": "export function fare(km) {\n  return 250 + km * 40;\n}\nexport const label = (km) => `${km} km`;\n",
      "tests/helpers.js":
        'import { expect } from "vitest";\nexport function same(a, b) {\n  expect(a).toBe(b);\n}\nexport function note(a) {\n  console.log(a);\n}\n',
    },
    path: (name) => `tests/${name}.test.js`,
    comment: "//",
    header:
      'import { describe, expect, it, vi } from "vitest";\nimport { fare, label } from "../fare.js";\nimport { note, same } from "./helpers.js";',
    tests: [
      'it("NAME", () => {\nBODY\n});',
      'it("NAME", async () => {\nBODY\n});',
      'it.skip("NAME", () => {\nBODY\n});',
      'it.each([¦N, ¦N])("NAME", (row) => {\nBODY\n});',
      'describe("meter", () => {\n\tit("NAME", () => {\n\tBODY\n\t});\n});',
    ],
    values: ["fare(¦N)", "fare(¦V)", "label(¦N).length", "N", "(V + N)", "[¦V, ¦N][0]", "vi.fn(¦() => N)()"],
    statements: [
      ...["expect(¦V).toBe(¦V);", "expect(¦V).toBeDefined();", "expect(¦V);", "expect(¦() => V).toThrow();"],
      ...["same(¦V, ¦V);", "note(¦V);", "fare(¦V);", "expect(¦V).not.toEqual(¦N);", "return;"],
    ],
    blocks: [
      "if (V > N) {\nBODY\n}",
      "if (V > N) {\nBODY\n} else {\nBODY\n}",
      "for (const km of [¦N, ¦N]) {\nBODY\n}",
      "try {\nBODY\n} catch {\nBODY\n}",
      "[N].forEach(() => {\nBODY\n});",
    ],
  },
  python: {
    shared: {
      "fare.py": 'def fare(km):\n    return 250 + km * 40\n\n\ndef label(km):\n    return f"{km} km"\n',
      "tests/helpers.py": "def same(a, b):\n    assert a == b\n\n\ndef note(a):\n    print(a)\n",
    },
    path: (name) => `tests/test_${name}.py`,
    comment: "#",
    header:
      "from unittest.mock import Mock\nimport pytest\nfrom fare import fare, label\nfrom helpers import note, same",
    tests: [
      "def test_NAME():\nBODY",
      "async def test_NAME(tmp_path):\nBODY",
      '@pytest.mark.skip(¦reason="the meter is away")\ndef test_NAME():\nBODY',
      '@pytest.mark.parametrize(¦"row", ¦[N, ¦N])\ndef test_NAME(row):\nBODY',
      "class TestNAME:\n\tdef test_NAME(self):\n\tBODY",
    ],
    values: ["fare(¦N)", "fare(¦V)", "len(¦label(N))", "N", "(V + ¦N)", "[¦V, ¦N][0]", "Mock(¦return_value=N)()"],
    statements: [
      ...["assert V == V", "assert V is not None", "V == N", 'assert (¦V, ¦"wrong")', "assert V != N"],
      ...["same(¦V, ¦V)", "note(¦V)", "fare(¦V)", "return"],
    ],
    blocks: [
      "if V > N:\nBODY",
      "if V > N:\nBODY\nelse:\nBODY",
      "for km in [¦N, ¦N]:\nBODY",
      "try:\nBODY\nexcept Exception:\nBODY",
      "with pytest.raises(¦ValueError):\nBODY",
    ],
  },
  go: {
    shared: {
      "go.mod": "module example.com/cab\n\ngo 1.22\n",
      "fare.go":
        'package cab\n\nfunc Fare(km int) int { return 250 + km*40 }\n\nfunc Label(km int) string { return "km" }\n',
      "helpers_test.go":
        'package cab\n\nimport "testing"\n\nfunc same(t *testing.T, a, b int) {\n\tif a != b {\n\t\tt.Errorf("%d", a)\n\t}\n}\n\nfunc note(t *testing.T, a int) { t.Log(a) }\n',
    },
    path: (name) => `${name}_test.go`,
    comment: "//",
    header: 'package cab\nimport (\n\t"testing"\n\t"github.com/stretchr/testify/assert"\n)',
    tests: ["func Test_NAME(t *testing.T) {\nBODY\n}", "func Test_NAME(t *testing.T) {\n\tt.Parallel()\nBODY\n}"],
    values: ["Fare(¦N)", "Fare(¦V)", "len(¦Label(N))", "N", "(V + ¦N)"],
    statements: [
      ...["assert.Equal(¦t, ¦V, ¦V)", "assert.NotNil(¦t, ¦V)", 'if V != V {\n\tt.Fatal(¦"wrong")\n}', "_ = V"],
      ...["same(¦t, ¦V, ¦V)", "note(¦t, ¦V)", "Fare(¦V)", "return", 't.Skip(¦"the meter is away")'],
    ],
    blocks: [
      "if V > N {\nBODY\n}",
      "if V > N {\nBODY\n} else {\nBODY\n}",
      "for range []int{¦N, ¦N} {\nBODY\n}",
      't.Run("row", func(t *testing.T) {\nBODY\n})',
      "defer func() {\nBODY\n}()",
    ],
  },
  rust: {
    shared: {
      "Cargo.toml": '[package]\nname = "cab"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs":
        'pub fn fare(km: usize) -> usize { 250 + km * 40 }\npub fn label(km: usize) -> String { format!("{km}") }\n',
      "tests/helpers/mod.rs":
        'pub fn same(a: usize, b: usize) {\n    assert_eq!(a, b);\n}\npub fn note(a: usize) {\n    println!("{a}");\n}\n',
    },
    path: (name) => `tests/${name}.rs`,
    comment: "//",
    header: "mod helpers;\nuse cab::{fare, label};\nuse helpers::{note, same};",
    tests: [
      "#[test]\nfn NAME() {\nBODY\n}",
      "#[test]\n#[should_panic]\nfn NAME() {\nBODY\n}",
      '#[test]\n#[ignore = "the meter is away"]\nfn NAME() {\nBODY\n}',
      "mod of_NAME {\n\tuse super::*;\n\t#[test]\n\tfn NAME() {\n\tBODY\n\t}\n}",
    ],
    values: ["fare(¦N)", "fare(¦V)", "label(¦N)¦.len()", "N", "(V ¦+ N)", "vec![¦V, ¦N][0]"],
    statements: [
      ...["assert_eq!(¦V, ¦V);", "assert!(¦V > N);", "matches!(¦V, ¦N);", "let _ = ¦V;", "assert_ne!(¦V, ¦N);"],
      ...["same(¦V, ¦V);", "note(¦V);", "fare(¦V);", "return;"],
    ],
    blocks: [
      "if V > N {\nBODY\n}",
      "if V > N {\nBODY\n} else {\nBODY\n}",
      "for _ in [¦N, ¦N] {\nBODY\n}",
      'match V {\n\tN => {\n\tBODY\n\t}\n\t_ => panic!(¦"wrong"),\n}',
    ],
  },
};

export const LANGUAGES = Object.keys(GRAMMARS);

function expand(template, grammar, choices, depth) {
  const { below, pick } = choices;
  const inner = (templates) => expand(pick(templates), grammar, choices, depth + 1);
  const statement = () => inner(depth < 3 && below(3) === 0 ? grammar.blocks : grammar.statements);
  return template.replace(/^(\t*)BODY$|\b[VN]\b/gm, (hole, indent) => {
    if (hole === "N") return String(below(500));
    if (hole === "V") return inner(depth < 5 ? grammar.values : ["N"]);
    return Array.from({ length: 1 + below(3) }, statement)
      .join("\n")
      .replace(/^/gm, `${indent}\t`);
  });
}

/** The same test file as different people and tools would save it. */
export const LAYOUTS = {
  plain: (text) => text.replaceAll("¦", "").replaceAll("\t", "    "),
  reformatted: (text) => text.replaceAll("\n", "  \n\n").replaceAll("¦", "\n\t\t\t\t\t\t\t\t"),
  commented: (text, mark) =>
    LAYOUTS.plain(text.replace(/^(\t*).*/gm, `$1${mark} the ride (is "short" {\n$& ${mark} it's 5 km`)),
  crlf: (text) => LAYOUTS.plain(text).replaceAll("\n", "\r\n"),
  bom: (text) => `\uFEFF${LAYOUTS.plain(text)}`,
};

/** One test file, with the production code and helpers that it uses. */
export function generate(language, seed, layout = LAYOUTS.plain) {
  const grammar = GRAMMARS[language];
  const choices = random(seed);
  const names = Array.from({ length: 1 + choices.below(4) }, (_, at) => `prices_ride_${seed}_${at}`);
  const tests = names.map((name) => expand(choices.pick(grammar.tests), grammar, choices, 0).replaceAll("NAME", name));
  const path = grammar.path(`ride${seed}`);
  const text = layout(`${[grammar.header, ...tests].join("\n")}\n`, grammar.comment);
  return { path, text, names, files: { ...grammar.shared, [path]: text } };
}

/** A project in all four languages, with `count` test files in each. */
export function generateProject(count) {
  const parts = LANGUAGES.flatMap((language) => Array.from({ length: count }, (_, seed) => generate(language, seed)));
  return Object.assign({}, ...parts.map(({ files }) => files));
}
