import { expect, it } from "vitest";
import { Cache } from "../../../src/engine/cache/cache.js";
import { gatherFacts } from "../../../src/engine/pipeline/gather.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { generate, generateProject, LANGUAGES } from "../../support/generate.js";
import { damage, random, seeds } from "../../support/random.js";
import { folder } from "../../support/repository.js";

/** The facts as JSON, and the files that had to be examined for them. */
async function gathered(files, directory, options = {}) {
  const source = memorySnapshot(files);
  const cache = directory && new Cache({ directory, build: "test" }, source);
  const examined = [];
  if (cache) {
    const put = cache.put.bind(cache);
    cache.put = (key, text) => [put(key, text), key.startsWith("file ") && examined.push(key.split(" ").at(-1))];
  }
  const facts = await gatherFacts(cache?.snapshot ?? source, { ...options, cache });
  return { facts: JSON.parse(JSON.stringify(facts.files)), examined };
}

it.each(["javascript", "python", "rust"])("examines one %s file again when one was edited", async (language) => {
  const [directory, files] = [folder(), generateProject(3)];
  await gathered(files, directory);
  const { path, text } = generate(language, 1);
  expect((await gathered({ ...files, [path]: `${text}\n` }, directory)).examined).toEqual([path]);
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

it("notices in every sample repository when any one file is emptied", async () => {
  const directory = folder();
  for (const name of CASE_NAMES) {
    const { files } = readCase(name);
    // A second test file gets from memory what the first one read.
    const [test] = (await gathered(files, directory)).examined;
    if (test) files[test.replace(/(test_)?(?=[^/]*$)/, "$1a")] = files[test];
    for (const path of Object.keys(files)) {
      await gathered(files, directory);
      const edited = { ...files, [path]: "" };
      expect((await gathered(edited, directory)).facts, `${name} ${path}`).toEqual((await gathered(edited)).facts);
    }
  }
});

it.each(seeds(3))("gives the facts of a cold run after each of the edits of seed %i", async (seed) => {
  const [directory, original, choices] = [folder(), generateProject(3), random(seed)];
  const files = { ...original };
  const edits = [
    (path) => Object.assign(files, { [path]: damage(files[path], choices) }),
    (path) => Object.assign(files, { [path]: files[path].replace(/(assert|expect|t\.Errorf)/, "print") }),
    (path) => Object.assign(files, { [path]: original[path] ?? "" }),
    (path) => Object.assign(files, { [path.replace(/ride\d/, "moved")]: files[path] }),
    (path) => delete files[path],
    () => Object.assign(files, generate(choices.pick(LANGUAGES), choices.below(5)).files),
    () => Object.assign(files, { "pytest.ini": `[pytest]\npython_files = test_ride${choices.below(3)}.py\n` }),
  ];
  for (let step = 0; step < 25; step++) {
    choices.pick(edits)(choices.pick(Object.keys(files)));
    expect((await gathered(files, directory)).facts, `step ${step}`).toEqual((await gathered(files)).facts);
  }
});
