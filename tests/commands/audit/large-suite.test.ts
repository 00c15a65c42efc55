import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { generate, generateProject, LANGUAGES } from "../../support/generate.js";
import { damage, random, seeds } from "../../support/random.js";
import { commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const workflow = (command) =>
  `on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${command}\n`;
const fares = (at, body = `assert fare(${at}) == 290`) =>
  `from fare import fare\n\ndef test_fare_of_ride_${at}():\n    ${body}\n`;
const MOCKED = "from unittest import mock\nimport fare\n";
const mocking = (count) =>
  MOCKED +
  Array.from(
    { length: count },
    (_, at) =>
      `def test_mocked_ride_${at}():\n    with mock.patch("fare.route"):\n        assert fare.fare(${at}) == 1\n`,
  ).join("");

/** Enough test files that a change is judged apart from the rest. */
const SUITE = {
  ...Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`tests/test_ride${at}.py`, fares(at)])),
  "fare.py": "def fare(km):\n    return 250 + km * 40\n\ndef route(km):\n    return km > 0\n",
  "tests/helpers.py": "def same(a, b):\n    assert a == b\n",
  "tests/test_same.py": `from helpers import same\n${fares(1, "same(fare(1), 290)")}`,
  "tests/test_route.py": "from fare import route\n\ndef test_short_rides_have_a_route():\n    assert route(1)\n",
  "tests/test_old.py": fares(2, "fare(2)"),
  "tests/test_setup.py": `import os\nos.environ["METER"] = "1"\n${fares(3)}`,
  "tests/test_meter.py": `import os, pytest\npytestmark = pytest.mark.skipif(not os.getenv("METER"), reason="no meter")\n${fares(4)}`,
  "tests/test_cli.py": `import cli\n${fares(5)}`,
  "cli.py": `import sys\n${"if sys.argv[1:]:\n    print(sys.argv)\n".repeat(4)}def main():\n    return len(sys.argv)\n`,
  "pyproject.toml": '[project.scripts]\ncab = "cli:main"\n',
  "README.md": "![tests](https://img.shields.io/badge/tests-72%20passing-green)\n",
  ".github/workflows/ci.yml": workflow("pytest"),
};

function staged(root, cache, ...options) {
  git(root, "add", "-A");
  const args = ["audit", "--staged", "--format", "json", ...options];
  return JSON.parse(crucible(root, args, { env: { CRUCIBLE_CACHE_DIR: cache } }).stdout);
}

function warmed(files) {
  const [root, cache] = [repository(files), folder()];
  crucible(root, ["audit"], { env: { CRUCIBLE_CACHE_DIR: cache } });
  return [root, cache];
}

const found = ({ findings }) => findings.map(({ rule, file }) => `${rule} ${file}`);

it.each([
  ["a sound test is edited", { "tests/test_ride1.py": fares(99) }, []],
  ["a test is hollowed", { "tests/test_ride1.py": fares(1, "fare(1)") }, ["no-assertion tests/test_ride1.py"]],
  [
    "a helper stops checking",
    { "tests/helpers.py": "def same(a, b):\n    pass\n" },
    ["no-assertion tests/test_same.py"],
  ],
  [
    "production code comes to return more",
    { "fare.py": SUITE["fare.py"].replace("km > 0", '{"km": km}') },
    ["hollow-assertion tests/test_route.py"],
  ],
  [
    "CI stops running a file",
    { ".github/workflows/ci.yml": workflow("pytest --ignore tests/test_ride7.py") },
    ["never-run-test tests/test_ride7.py"],
  ],
  [
    "a test stops setting another's variable",
    { "tests/test_setup.py": fares(3) },
    ["never-run-test tests/test_meter.py"],
  ],
  ["the entry point loses its test", { "tests/test_cli.py": fares(5) }, ["untested-entry-point cli.py"]],
  [
    "tests go that a badge counts",
    { "tests/test_ride1.py": "", "tests/test_ride2.py": "" },
    ["badge-mismatch README.md"],
  ],
  ["mocks pass their share", { "tests/test_mocks.py": mocking(30) }, ["mock-proliferation tests/test_mocks.py"]],
])("reports what is new in a large suite, warm as cold, when %s", (_, change, findings) => {
  const [root, cache] = warmed(SUITE);
  writeFiles(root, change);
  const warm = staged(root, cache);
  expect(found(warm)).toEqual(findings);
  expect(warm).toEqual(staged(root, cache, "--no-cache"));
});

it("counts every test of a large suite as examined, and old findings only in the changed files", () => {
  const [root, cache] = warmed(SUITE);
  writeFiles(root, { "fare.py": `${SUITE["fare.py"]}\n# In cents.\n` });
  expect(staged(root, cache)).toMatchObject({ verdict: "pass", examined: { tests: 66 }, counts: { preexisting: 0 } });
  writeFiles(root, { "tests/test_old.py": `${SUITE["tests/test_old.py"]}\n# Old.\n` });
  expect(staged(root, cache).counts.preexisting).toBe(1);
});

it.each(seeds(1))("gives the report of a cold run for each of a series of commits, with seed %i", (seed) => {
  const choices = random(seed);
  const [root, cache] = warmed({ ...generateProject(14), ".github/workflows/ci.yml": workflow("pytest && go test .") });
  const read = (path) => readFileSync(join(root, path), "utf8");
  const edits = [
    (path) => writeFiles(root, { [path]: damage(read(path), choices) }),
    (path) => writeFiles(root, { [path]: read(path).replace(/assert|expect|t\.Errorf/, "print") }),
    (path) => git(root, "mv", path, path.replace(/(test_)?(?=[^/]*$)/, "$1moved")),
    (path) => rmSync(join(root, path)),
    () => writeFiles(root, generate(choices.pick(LANGUAGES), 14 + choices.below(50)).files),
  ];
  for (let step = 0; step < 10; step++) {
    const paths = git(root, "ls-files").trim().split("\n");
    choices.pick(edits)(choices.pick(choices.pick([paths, paths.filter((path) => !path.includes("ride"))])));
    expect(staged(root, cache), `step ${step}`).toEqual(staged(root, cache, "--no-cache"));
    commit(root, {});
  }
});
