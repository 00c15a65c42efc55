import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { PROJECTS } from "./projects.js";
import { declarations, nodeId, open } from "./workspace.js";

const TEST = "def test_total():\n    assert total() == 1\n";
const CASE =
  "import unittest\nclass Cart(unittest.TestCase):\n    def test_total(self):\n        assert total() == 1\n";
const workflow = (command) => ({ ".github/workflows/ci.yml": `jobs:\n  test:\n    steps:\n      - run: ${command}\n` });

const namesEnding = (files, suffix) =>
  Object.values(files)
    .join("\n")
    .match(new RegExp(`(?<=def )\\w+_${suffix}\\b`, "g"))
    ?.sort() ?? [];
const names = (tests) => tests.map(({ name }) => name).sort();
const fates = (files) => declarations(files).map((test) => test.uncollected?.why ?? "runs");

describe.each(Object.entries(PROJECTS))("collecting a project with %s", (_, files) => {
  it("tells the tests that run from the lost ones and from what is no test", () => {
    const tests = declarations(files);
    expect(names(tests.filter((test) => !test.uncollected))).toEqual(namesEnding(files, "runs"));
    expect(names(tests.filter((test) => test.uncollected))).toEqual(namesEnding(files, "lost"));
  });

  it.runIf(hasTool("python3", "-m", "pytest", "--version"))("lists what pytest itself lists", () => {
    const { stdout, status } = spawnSync("python3", ["-m", "pytest", "--collect-only", "-q"], {
      cwd: folder(files),
      encoding: "utf8",
      env: { ...process.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" },
    });
    const listed = new Set(stdout.split("\n\n")[0].match(/(?<=::)\w+$/gm));
    expect(status).toBe(0);
    expect(names(declarations(files).filter((test) => !test.uncollected))).toEqual([...listed].sort());
  });
});

describe("duplicate names", () => {
  it("loses the earlier of two functions or methods", () => {
    const method = "    def test_total(self):\n        assert total() == 1\n";
    const lost = "a later definition named test_total replaces it";
    expect(fates({ "test_a.py": `${TEST}${TEST}class TestCart:\n${method}${method}` })).toEqual([
      lost,
      "runs",
      lost,
      "runs",
    ]);
  });

  it("keeps both arms of a condition", () => {
    const text = source`
      if WINDOWS:
          def test_path(): assert 1
      else:
          def test_path(): assert 2
      class TestPath:
          if WINDOWS:
              def test_path(self): assert 1
          else:
              def test_path(self): assert 2
    `;
    expect(fates({ "test_a.py": text })).toEqual(["runs", "runs", "runs", "runs"]);
  });
});

describe("accusing only when it is certain", () => {
  const outside = { "pytest.ini": "[pytest]\ntestpaths = unit\n", "unit/test_a.py": "", "system/test_b.py": TEST };
  const misnamed = { "tests/test_a.py": "class Cart:\n    def test_total(self):\n        assert total() == 1\n" };

  it.each([
    ["CI names the folder", outside, workflow("pytest system")],
    [
      "CI names it through a matrix",
      outside,
      workflow("pytest ${{ matrix.suite }}\n    strategy: { matrix: { suite: [unit, system] } }"),
    ],
    ["CI brings its own configuration", outside, workflow("pytest -c ci.ini")],
    ["the folder is a project of its own", outside, { "system/setup.py": "" }],
    ["a hook makes the items", misnamed, { "conftest.py": "def pytest_pycollect_makeitem(): ...\n" }],
    ["the configuration is malformed", misnamed, { "pytest.toml": "[pytest" }],
    [
      "a base class cannot be read",
      misnamed,
      { "tests/test_a.py": `import acme\n${misnamed["tests/test_a.py"].replace("Cart", "Cart(acme.Suite)")}` },
    ],
    [
      "a runner of its own lists the module",
      { "tests/cart.py": CASE },
      { "tests/all.py": 'MODULES = [\n    "tests.cart",\n]\n' },
    ],
    [
      "a script loads the tests itself",
      { "tests/cart.py": CASE },
      { "runtests.py": "loader.loadTestsFromNames(names)\n" },
    ],
    ["Django runs tests.py", { "pytest.ini": "", "shop/tests.py": CASE }, workflow("python manage.py test")],
  ])("clears a test when %s", (_, files, evidence) => {
    expect(declarations(files).map((test) => test.uncollected !== undefined)).toEqual([true]);
    expect(fates({ ...files, ...evidence })).toEqual(["runs"]);
  });
});

describe("a repository that only runs unittest", () => {
  it("finds test*.py, TestCase methods and packages, and nothing else", () => {
    const files = {
      ...workflow("python -m unittest"),
      "tests/__init__.py": "",
      "tests/b_test.py": CASE,
      "tests/deep/test_c.py": CASE,
      "tests/test_d.py": TEST,
      "tests/tests.py": CASE,
    };
    expect(fates(files)).toEqual([
      "unittest only discovers files named test*.py",
      "unittest does not look in tests/deep, which has no __init__.py",
      "unittest only runs methods of a TestCase",
      "runs",
    ]);
    expect(open(files).collection("tests/tests.py").placements).toEqual([{ runner: "unittest", directory: "" }]);
  });
});

describe("a declaration", () => {
  it("spans its decorators, points at its name and lists its hooks", () => {
    const text = source`
      class TestCart:
          rows = [1]
          def setup_method(self): ...
          @mark.slow
          @parametrize("n", rows)
          async def test_total(self, n): ...
    `;
    const [test] = declarations({ "test_a.py": text });
    expect(nodeId(test)).toBe("test_a.py::TestCart::test_total");
    expect([test.start, test.at, test.before]).toEqual([
      text.indexOf("@mark"),
      text.indexOf("test_total"),
      ["setup_method"],
    ]);
  });
});

describe("conftest hooks that skip by marker", () => {
  const option =
    'def pytest_addoption(parser):\n    parser.addoption("--runslow", action="store_true", default=False)\n';
  const modifyItems = source`
    def pytest_collection_modifyitems(config, items):
        if config.getoption("--runslow"):
            return
        skip_slow = pytest.mark.skip(reason="needs --runslow")
        for item in items:
            if "slow" in item.keywords:
                item.add_marker(skip_slow)
  `;
  const requirements = (conftest, file = "test_a.py") =>
    declarations({
      "conftest.py": conftest,
      [file]: `@pytest.mark.slow\ndef test_big(): ...\ndef test_small(): ...\n`,
    }).map((test) => test.requirements.map((one) => one.runsIf));
  const RUNSLOW = { is: "option", name: "--runslow" };

  it("requires the option only for the marked tests", () => {
    expect(requirements(option + modifyItems)).toEqual([[RUNSLOW], []]);
  });

  it("requires the option for every test in a folder named like the keyword", () => {
    expect(requirements(option + modifyItems, "slow/test_a.py")).toEqual([[RUNSLOW], [RUNSLOW]]);
  });

  it("requires no option that is on by default", () => {
    expect(requirements(option.replace("False", "True") + modifyItems)).toEqual([[], []]);
  });

  it("depends on an environment variable read during set-up", () => {
    const setup = source`
      def pytest_runtest_setup(item):
          if item.get_closest_marker("slow") and os.environ.get("SLOW") != "1":
              pytest.skip("set SLOW")
    `;
    expect(requirements(setup)).toEqual([[{ is: "environment", name: "SLOW", equals: "1" }], []]);
  });
});
