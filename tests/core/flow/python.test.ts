import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, pyFiles, verdictIn, verdicts } from "./support.js";

/** Forms that are usual in mature Python projects, each beside the look-alike that is still reported. */

const made = (source, more) => ({
  ...more,
  top: `from made import *\n${more?.top ?? ""}`,
  files: { "made.py": source },
});
const READ_BACK = "ride = Ride(km=1)\nassert ride.km == 1";

describe("a class of the test file that production code has a part in", () => {
  verdicts("py", [
    ["a plain class", "tautology", READ_BACK, { top: "class Ride:\n    km = 0" }],
    [
      "a constructor that is put in",
      "real",
      READ_BACK,
      {
        top: "class Ride: pass\ndef fill(cls):\n    cls.__init__ = quote(1)['init']\n    return cls\nRide = fill(Ride)",
      },
    ],
    ["a metaclass", "real", READ_BACK, { top: "class Ride(metaclass=Meter): pass" }],
    [
      "a field that may be a descriptor",
      "real",
      READ_BACK,
      { top: "class Base:\n    km = Meter()\nclass Ride(Base): pass" },
    ],
    [
      "a base's constructor, called by name",
      "tautology",
      READ_BACK,
      {
        top: "class Base:\n    def __init__(self, km): self.km = km\nclass Ride(Base):\n    def __init__(self, km): Base.__init__(self, km)",
      },
    ],
    ["a constant of a decorated class", "real", "assert Ride.km == 1", { top: "@each\nclass Ride:\n    km = 1" }],
    ["a constant of a plain class", "tautology", "assert Ride.km == 1", { top: "class Ride:\n    km = 1" }],
    [
      "an operator that runs production code",
      "real",
      "assert len(Ride()) == 290",
      { top: "class Ride:\n    def __len__(self): return fare(1)\n    def __eq__(self, other): return False" },
    ],
    [
      "an operator that runs none",
      "tautology",
      "assert len(Ride()) == 2",
      { top: "class Ride:\n    def __len__(self): return 2" },
    ],
    ["a literal held against a production type", "real", 'assert isinstance("text", Meter)'],
    ["a literal held against a built-in type", "tautology", 'assert isinstance("text", str)'],
  ]);
});

describe("errors and warnings that a test expects", () => {
  verdicts("py", [
    [
      "a comparison that must raise a certain message",
      "real",
      'with pytest.raises(TypeError, match="no"):\n    Meter() == 1',
    ],
    [
      "the same comparison after the block",
      "real beside inert-assertion",
      'with pytest.raises(TypeError, match="no"):\n    fare(None)\nMeter() == 1',
    ],
    [
      "pytest.fail passes through `except Exception`",
      "real",
      'try:\n    fare(None)\n    pytest.fail("no error")\nexcept Exception:\n    pass',
    ],
    [
      "a bare `except` swallows it",
      "inert-assertion",
      'try:\n    fare(None)\n    pytest.fail("no error")\nexcept:\n    pass',
    ],
    [
      "and so does `BaseException`",
      "inert-assertion",
      'try:\n    fare(None)\n    pytest.fail("no error")\nexcept BaseException:\n    pass',
    ],
    [
      "a staged error of a production class",
      "real",
      "try:\n    raise Meter()\nexcept Exception:\n    fare(1)\nassert fare(2) == 330",
    ],
    [
      "`except Exception` swallows `assert False`",
      "inert-assertion",
      "try:\n    fare(None)\n    assert False\nexcept Exception:\n    pass",
    ],
    [
      "warnings that are made errors",
      "real",
      'with warnings.catch_warnings():\n    warnings.simplefilter("error")\n    fare(1)',
      { top: "import warnings" },
    ],
    [
      "warnings that are ignored",
      "no-assertion~",
      'with warnings.catch_warnings(action="ignore"):\n    fare(1)',
      { top: "import warnings" },
    ],
    [
      "a handler of an error that the test stages",
      "real",
      "try:\n    1 / 0\nexcept Exception:\n    assert fare(1) == 290",
    ],
    [
      "a staged chain of errors",
      "real",
      "try:\n    try:\n        raise KeyError()\n    except KeyError:\n        raise ValueError()\nexcept Exception:\n    fare(1)\nassert fare(2) == 330",
    ],
    [
      "a handler of production code's error",
      "conditional-assertion",
      "try:\n    fare(None)\nexcept Exception as e:\n    assert str(e) == 'no'",
    ],
  ]);
});

describe("evidence for an error", () => {
  const LISTS = "NAMES = ['a']\ndef zones() -> list: ...\ndef stops() -> list: ...\ndef has(name) -> bool: ...";
  const WRAPS = "def driven(test):\n    def run():\n        each(test)\n    return run\n@driven";
  verdicts("py", [
    [
      "lists that take no input",
      "hollow-assertion~",
      "assert isinstance(zones(), list)\nassert isinstance(stops(), list)",
      made(LISTS),
    ],
    ["a list after setup", "hollow-assertion", "zones(1)\nassert isinstance(stops(), list)", made(LISTS)],
    [
      "input that production code lists",
      "hollow-assertion~",
      "assert has(name) in [True, False]",
      made(LISTS, { top: "@pytest.mark.parametrize('name', NAMES)", params: "name" }),
    ],
    [
      "input that the test lists",
      "hollow-assertion",
      "assert has(name) in [True, False]",
      made(LISTS, { top: "@pytest.mark.parametrize('name', ['a'])", params: "name" }),
    ],
    [
      "a string where the function chooses what to return",
      "hollow-assertion~",
      "assert isinstance(show(1), str)",
      made("def show(x):\n    if x.raw:\n        return x\n    return x.text"),
    ],
    [
      "a string from its only return",
      "hollow-assertion",
      "assert isinstance(show(1), str)",
      made("def show(x):\n    return x.text"),
    ],
    ["an empty test whose decorator runs production code", "no-assertion~", "pass", { top: WRAPS }],
    ["an unread answer under a time limit", "unknown", "cents = fare(1)", { top: "@pytest.mark.timeout(1)" }],
    ["an unread answer that must fail", "unknown", "cents = fare(1)", { top: "@pytest.mark.xfail(strict=True)" }],
    [
      "an unread answer that must not warn",
      "unknown",
      "cents = fare(1)",
      { top: "@pytest.mark.filterwarnings('error')" },
    ],
    [
      "an unread answer that may warn",
      "no-assertion",
      "cents = fare(1)",
      { top: "@pytest.mark.filterwarnings('ignore')" },
    ],
    [
      "mocks alone, beside a fixture that gives nothing",
      "no-assertion",
      "m = mock.Mock()\nm.fare.return_value = 1",
      { top: "@pytest.fixture(autouse=True)\ndef clean():\n    yield" },
    ],
    [
      "a raise that follows no production code",
      "real",
      "try:\n    km = 1\n    raise KeyError(km)\nexcept Exception:\n    fare(1)\nassert fare(2) == 330",
    ],
    ["a doctest", "unknown", '"""\n>>> fare(1)\n290\n"""'],
    ["a docstring", "no-assertion", '"""Fares grow."""'],
    [
      "an empty test that names its fixtures in a marker",
      "unknown",
      "pass",
      { top: "@pytest.mark.usefixtures('paid')" },
    ],
    ["an empty test with a marker", "no-assertion", "pass", { top: "@pytest.mark.slow" }],
  ]);

  test("a check on literals is real in the repository of the test library", async () => {
    const text = "def test_close():\n    assert 1 == pytest.approx(1.0)";
    expect(await verdictIn(pyFiles(text))).toBe("tautology");
    expect(await verdictIn(pyFiles(text, { "src/pytest/__init__.py": "" }))).toBe("real");
  });

  test.each([
    ["docs/test_shown.py", "unknown"],
    ["tests/example_scripts/test_given.py", "unknown"],
    ["bench/test_speed.py", "unknown"],
    ["tests/typing/test_hints.py", "unknown"],
    ["tests/docs/test_pages.py", "no-assertion"],
  ])("an empty test in %s is %s", async (path, verdict) => {
    expect(await verdictIn({ "pytest.ini": "[pytest]\n", [path]: "def test_it():\n    pass\n" })).toBe(verdict);
  });

  test.each([
    ['run("test_sample", "test_given")', ["test_runs"]],
    ["from example_scripts.test_sample import test_given", ["test_given", "test_runs"]],
  ])("an excluded sample is a test only if it is imported: %s", async (use, names) => {
    const { facts } = await audit({
      "pytest.ini": "[pytest]\nnorecursedirs = example_scripts\n",
      "tests/example_scripts/test_sample.py": "def test_given():\n    assert True\n",
      "tests/test_runs.py": `${use}\ndef test_runs(): ...\n`,
    });
    expect(facts.tests.map(({ name }) => name).sort()).toEqual(names);
  });
});

describe("sleeps and shared state", () => {
  test.each([
    ["before a check on a result", true, "fare(1)\ntime.sleep(1)\nassert fare(2) == 330"],
    ["until something has gone", false, "fare(1)\ntime.sleep(1)\nassert is_long(2) is False\nassert fare(2) == 330"],
    [
      "in a coroutine that stands for slow work",
      false,
      "async def slow():\n    await asyncio.sleep(1)\nfare(1)\nassert fare(slow()) == 290",
    ],
  ])("a sleep %s", async (_, reported, body) => {
    expect((await factsOf("py", body, { top: "import asyncio" })).sleep !== undefined).toBe(reported);
  });

  const writes = (body) => ({
    top: `KM = 1\nclass Fake:\n    def open(self): self.used = True\ndef test_first():\n    global KM\n    ${body}`,
  });
  test.each([
    ["is left changed", true, "KM = 2"],
    ["is put back", false, "try:\n        KM = 2\n    finally:\n        KM = 1"],
    ["is a class that production code makes instances of", false, "each(Fake)"],
  ])("a global that %s", async (_, reported, body) => {
    expect((await factsOf("py", "assert fare(KM, Fake) == 290", writes(body))).sharedState !== undefined).toBe(
      reported,
    );
  });
});
