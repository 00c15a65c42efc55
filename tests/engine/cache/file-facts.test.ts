import { expect, it } from "vitest";
import { baseName, directoryOf, joinPath, languageOf } from "../../../src/core/base/paths.js";
import { gathered } from "../../support/cached.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { generate, generateProject, LANGUAGES } from "../../support/generate.js";
import { damage, random, seeds } from "../../support/random.js";
import { folder } from "../../support/repository.js";

it.each(["javascript", "python", "rust"])("examines one %s file again when one was edited", async (language) => {
  const [directory, files] = [folder(), generateProject(3)];
  await gathered(files, directory);
  const { path, text } = generate(language, 1);
  expect((await gathered({ ...files, [path]: `${text}\n` }, directory)).examined).toEqual([path]);
});

it.each(["javascript", "python", "rust"])(
  "examines only a new or renamed %s file, and nothing when one is removed",
  async (language) => {
    const [directory, files] = [folder(), generateProject(3)];
    await gathered(files, directory);
    const { path, files: added } = generate(language, 7);
    expect((await gathered({ ...files, ...added, "NOTES.md": "" }, directory)).examined).toEqual([path]);
    const { [path]: text, ...rest } = { ...files, ...added };
    const renamed = path.replace(/ride7(?=[^/]*$)/, "trip7");
    expect((await gathered({ ...rest, [renamed]: text }, directory)).examined).toEqual([renamed]);
    expect((await gathered(rest, directory)).examined).toEqual([]);
  },
);

it("examines only a new Go test file, when the others find all their names in production code", async () => {
  const test = (name) =>
    `package cab\nimport "testing"\nfunc Test${name}(t *testing.T) { if Fare() != 1 { t.Fail() } }`;
  const files = {
    ...generateProject(2),
    "cab/cab.go": "package cab\nfunc Fare() int { return 1 }",
    "cab/a_test.go": test("A"),
  };
  const directory = folder();
  await gathered(files, directory);
  const { examined } = await gathered({ ...files, "cab/b_test.go": test("B") }, directory);
  expect(examined).toEqual(["cab/b_test.go"]);
});

it.each([
  [
    "tests/a.test.ts",
    'import { costs } from "./kit";\nit("prices", () => costs(1));',
    "tests/kit.ts",
    "export const costs = (a) => expect(a).toBe(1);",
  ],
  [
    "tests/test_a.py",
    "def test_prices(fare):\n    assert fare",
    "tests/conftest.py",
    "import pytest\n@pytest.fixture\ndef fare():\n    return 1",
  ],
  [
    "cab/a_test.go",
    'package cab\nimport "testing"\nfunc TestPrices(t *testing.T) { costs(t) }',
    "cab/kit.go",
    'package cab\nimport "testing"\nfunc costs(t *testing.T) {}',
  ],
  [
    "tests/a.rs",
    "mod kit;\n#[test]\nfn prices() { kit::costs(); }",
    "tests/kit/mod.rs",
    "pub fn costs() { assert_eq!(1, 1); }",
  ],
])("examines %s again when a file that it looked for in vain appears", async (test, text, path, helper) => {
  const [directory, files] = [folder(), { ...generateProject(2), [test]: text }];
  const before = await gathered(files, directory);
  const after = await gathered({ ...files, [path]: helper }, directory);
  expect(after.examined).toContain(test);
  expect(after.facts).not.toEqual(before.facts);
  expect(after.facts).toEqual((await gathered({ ...files, [path]: helper })).facts);
});

it("keeps the facts of both sides of a change", async () => {
  const [directory, { files, path, text }] = [folder(), generate("python", 1)];
  await gathered(files, directory);
  await gathered({ ...files, [path]: `${text}\n` }, directory);
  expect((await gathered(files, directory)).examined).toEqual([]);
});

it("examines nothing again when nothing that bears on tests was edited", async () => {
  const [directory, files] = [folder(), generateProject(3)];
  const first = await gathered({ ...files, "README.md": "One" }, directory);
  const second = await gathered({ ...files, "README.md": "Two" }, directory);
  expect([first.examined.length, second.examined, second.facts]).toEqual([first.facts.length, [], first.facts]);
});

it("keeps apart the facts for other assertion functions", async () => {
  const [directory, { files, path }] = [folder(), generate("python", 1)];
  await gathered(files, directory);
  expect((await gathered(files, directory, { assertionFunctions: ["note"] })).examined).toEqual([path]);
});

it("sees an edit among more inputs than are listed with a file", async () => {
  const names = Array.from({ length: 80 }, (_, at) => `check${at}`);
  const files = Object.fromEntries(names.map((name) => [`tests/${name}.py`, `def ${name}(a):\n    assert a == 1\n`]));
  files["tests/test_all.py"] =
    `import shop\n${names.map((name) => `from ${name} import ${name}\ndef test_${name}():\n    ${name}(shop.total())\n`).join("")}`;
  const directory = folder();
  await gathered(files, directory);
  expect((await gathered(files, directory)).examined).toEqual([]);
  const { facts } = await gathered({ ...files, "tests/check70.py": "def check70(a):\n    pass\n" }, directory);
  expect(facts[0].tests.filter(({ checks }) => checks.length === 0).map(({ name }) => name)).toEqual(["test_check70"]);
});

it.each([
  [
    "a macro comes to be defined",
    "src/kit.rs",
    "#[macro_export]\nmacro_rules! costs { ($a:expr) => { assert_eq!($a, 1) } }\n#[cfg(test)] fn f() {}",
  ],
  ["its module is no longer declared", "src/lib.rs", "mod kit;\npub fn fare() -> u32 { 1 }"],
  ["another file comes to call its helper", "src/kit.rs", "fn f() { test_fare(); }"],
])("examines a Rust file again when %s", async (_, path, text) => {
  const files = {
    "Cargo.toml": '[package]\nname = "cab"\n',
    "src/lib.rs": "mod kit;\n#[cfg(test)]\nmod tests;\npub fn fare() -> u32 { 1 }",
    "src/kit.rs": "",
    "src/tests.rs": "use super::*;\n#[test]\nfn a() { costs!(fare()); }\nfn test_fare() { assert_eq!(fare(), 1); }",
  };
  const [directory, edited] = [folder(), { ...files, [path]: text }];
  const [before, cold] = [await gathered(files, directory), await gathered(edited)];
  expect(cold.facts).not.toEqual(before.facts);
  expect((await gathered(edited, directory)).facts).toEqual(cold.facts);
});

it.each(seeds(3).flatMap((seed) => LANGUAGES.map((language) => [language, seed])))(
  "gives the facts of a cold run after each edit, addition, removal and rename in %s with seed %i",
  async (language, seed) => {
    const [directory, choices] = [folder(), random(seed)];
    const cases = CASE_NAMES.map((name) => readCase(name).files).filter((files) =>
      Object.keys(files).some((path) => languageOf(path) === language),
    );
    const another = () => choices.pick([choices.pick(cases), generate(language, choices.below(5)).files]);
    const files = { ...another(), ...another(), ...another() };
    const original = { ...files };
    const move = (path, to) => {
      const text = files[path];
      delete files[path];
      files[to] = text;
    };
    const edits = [
      (path) => Object.assign(files, { [path]: damage(files[path], choices) }),
      (path) => Object.assign(files, { [path]: files[path].replace(/(assert|expect|t\.Errorf)/, "print") }),
      (path) => Object.assign(files, { [path.replace(/(test_)?(?=[^/]*$)/, "$1a")]: files[path] }),
      (path) => move(path, path.replace(/(test_)?(?=[^/]*$)/, "$1moved")),
      (path) => move(path, joinPath(directoryOf(choices.pick(Object.keys(files))), baseName(path))),
      (path) => delete files[path],
      () => Object.assign(files, Object.fromEntries([choices.pick(Object.entries(original))])),
      () => Object.assign(files, another()),
      () => Object.assign(files, { "pytest.ini": `[pytest]\npython_files = test_ride${choices.below(3)}.py\n` }),
    ];
    for (let step = 0; step < 25; step++) {
      if (Object.keys(files).length === 0) Object.assign(files, original);
      choices.pick(edits)(choices.pick(Object.keys(files)));
      const [warm, cold] = [await gathered(files, directory), await gathered(files)];
      expect([warm.facts, warm.project], `step ${step}`).toEqual([cold.facts, cold.project]);
    }
  },
);
