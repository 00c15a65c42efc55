// Inputs that must end in a report. The benchmark times them, and the tests check what the report says.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");

/** In each language: a file, a test around a value, and a helper that returns one. */
export const FORMS = {
  typescript: {
    path: "tests/big.test.ts",
    file: (code) => `import { expect, it } from "vitest";\nimport { total } from "shop";\n${code}`,
    test: (name, value) => `it("${name}", () => {\n  expect(${value}).toBe(5);\n});\n`,
    helper: (name, value) => `function ${name}(n) {\n  return ${value};\n}\n`,
  },
  python: {
    path: "tests/test_big.py",
    file: (code) => `from shop import total\n${code}`,
    test: (name, value) => `def test_${name}():\n    assert ${value} == 5\n`,
    helper: (name, value) => `def ${name}(n):\n    return ${value}\n`,
  },
  go: {
    path: "big_test.go",
    file: (code) => `package shop\nimport "testing"\n${code}`,
    test: (name, value) => `func Test_${name}(t *testing.T) {\n\tif ${value} != 5 {\n\t\tt.Fail()\n\t}\n}\n`,
    helper: (name, value) => `func ${name}(n int) int {\n\treturn ${value}\n}\n`,
  },
  rust: {
    path: "tests/big.rs",
    file: (code) => `use shop::total;\n${code}`,
    test: (name, value) => `#[test]\nfn ${name}() {\n    assert_eq!(${value}, 5);\n}\n`,
    helper: (name, value) => `fn ${name}(n: u32) -> u32 {\n    ${value}\n}\n`,
  },
};

function write(root, path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

const source = (make) => (root, form) => write(root, form.path, form.file(make(form)));

const INPUTS = {
  "50,000 nested brackets": source(({ test }) => test("nested", `${"(".repeat(50_000)}1${")".repeat(50_000)}`)),
  "a 60 MB test file": source(({ test }) => test("same", "total(1)").repeat(60e6 / test("same", "total(1)").length)),
  "a binary file with a test's name": (root, { path }) =>
    write(root, path, Buffer.from(Array.from({ length: 100_000 }, (_, at) => (at * at * 31) % 256))),
  "a loop of links"(root, { path }) {
    symlinkSync("other", join(root, path));
    symlinkSync(join(root, path), join(root, dirname(path), "other"));
    symlinkSync("..", join(root, "tests/up"));
  },
  "helpers that recurse and fan out": source(
    ({ helper, test }) =>
      times(40, (at) => helper(`h${at}`, `${times(8, (by) => `h${(at + by) % 40}(n) + `)}total(n)`)) +
      times(200, (at) => test(`fans_out_${at}`, `h0(${at})`)),
  ),
  "10,000 tests in one file": source(({ test }) => times(10_000, (at) => test(`prices_${at}`, `total(${at})`))),
  "a YAML alias bomb in a workflow"(root) {
    const levels = times(30, (at) => `a${at + 1}: &a${at + 1} [${times(9, () => `*a${at}, `)}]\n`);
    write(root, ".github/workflows/ci.yml", `a0: &a0 [x]\n${levels}on: push\njobs:\n  test:\n    steps: *a30\n`);
  },
};

export const HOSTILE_INPUTS = Object.keys(INPUTS);

/** Writes the input beside one sound test. */
export function writeHostile(root, name, language) {
  const { file, test } = FORMS.typescript;
  write(root, "tests/sound.test.ts", file(test("prices one item", "total(1)")));
  INPUTS[name](root, FORMS[language]);
}
