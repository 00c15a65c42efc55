import { expect, it } from "vitest";
import { examineFile } from "../../../src/core/describe/examine-file.js";
import { verdictOf } from "../../../src/core/verdict/judge.js";
import { loadLanguage } from "../../../src/languages/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { generate, LANGUAGES } from "../../support/generate.js";
import { random, seeds } from "../../support/random.js";
import { pyFiles } from "./support.js";

/** The tests of one language, and how often the body of a function named `hygiene` was followed. */
async function read(id, files, unabridged) {
  const [language, snapshot] = [await loadLanguage(id), memorySnapshot(files)];
  const workspace = language.open(snapshot);
  let followed = 0;
  function resolve(specifier, from) {
    followed += Number(specifier === "hygiene");
    return workspace.resolve(specifier, from);
  }
  const project = { snapshot, language, workspace: { ...workspace, resolve }, assertionFunctions: [], unabridged };
  return { tests: workspace.testFiles().flatMap((path) => examineFile(project, path).tests), followed };
}

const verdictsOf = ({ tests }) => tests.map((test) => [test.name, verdictOf(test), test.grounds]);

it.each(LANGUAGES)("stopping at a plainly real check gives the verdicts of the full reading, in %s", async (id) => {
  const projects = [...seeds(40).map((seed) => generate(id, seed)), ...CASE_NAMES.map(readCase)];
  let real = 0;
  for (const { files } of projects) {
    const [quick, full] = [verdictsOf(await read(id, files)), verdictsOf(await read(id, files, true))];
    // A test that has grounds got the full reading in any case.
    const settled = (verdicts) => verdicts.filter((_, at) => quick[at][2] === undefined);
    expect(settled(quick), Object.keys(files).join()).toEqual(settled(full));
    real += settled(quick).length;
  }
  expect(real).toBeGreaterThan(20);
});

const HEADER = `SEEN = []
SHARED = mock.Mock()
COUNT = 0
class Till:
    def __init__(self): self.rides = []
    def add(self, km): self.rides.append(km)
@pytest.fixture
def rides(): return [1]
@pytest.fixture
def bank(): return mock.Mock(return_value=3)
`;

const FIXTURES = [
  "fare(1)",
  "request.instance.meter = Meter()",
  "request.instance.till = Till()",
  "request.instance.rides = rides",
  "request.instance.bank = bank",
  "request.instance.note = lambda km: rides.append(km)",
  "request.instance.usual = request.instance.KM",
  "class Trip: km = 1\n    request.instance.trip = Trip",
  "each(rides.append)",
  "SEEN.clear()",
  "SEEN.append(0)",
  "each(SEEN)",
  "SHARED.return_value = 5",
  "global COUNT\n    COUNT = 0",
  'monkeypatch.setattr(fares, "quote", bank)',
  'mock.patch("fares.is_long").start()',
  'if os.getenv("OFFLINE"): pytest.skip("no meter")',
  "fares.is_long(2)",
];

const STATEMENTS = [
  "assert fare(1) == 290",
  "assert fares.quote(1) == 3",
  "assert fares.is_long(1)",
  "assert self.rides == [1]",
  "assert self.till.rides == []",
  "assert self.bank() == 3",
  "assert self.usual == 1",
  "assert self.trip.km == 1",
  "assert self.meter is not None",
  "assert SEEN == []",
  "assert SHARED() == 5",
  "self.bank.assert_called_once()",
  "each(self.bank)",
  "each(self.rides)",
  "each(self.trip)",
  "self.bank.return_value = fare(2)",
  "self.rides.append(fare(2))",
  "self.till.add(fare(2))",
  "self.note(fare(2))",
  "self.meter.start(2)",
  "SEEN.append(2)",
];

const HEADS = [
  ...Array(4).fill("def NAME(self):"),
  "def NAME(self, rides):\n        assert rides == [1]",
  '@pytest.mark.parametrize("rides", [[2]])\n    def NAME(self, rides):',
  '@mock.patch("fares.is_long")\n    def NAME(self, long):',
  '@mock.patch("fares.LIMIT")\n    def NAME(self, limit):',
];

function withFixture(lines, classes) {
  const fixture = `@pytest.fixture(autouse=True)\ndef hygiene(request, monkeypatch, rides, bank):\n    import hygiene`;
  return pyFiles(`${HEADER}${[fixture, ...lines].join("\n    ")}\n${classes.join("\n")}`);
}

function suiteOf(at, tests) {
  const named = tests.map((test, place) => `    ${test.replace("NAME", `test_${at}_${place}`)}`);
  return `class TestRide${at}:\n    KM = ${at === 0 ? "1" : "LIMIT"}\n${named.join("\n")}`;
}

it.each(seeds(4))("a summary of fixtures gives the facts of following them for each test, seed %i", async (seed) => {
  const { pick, below } = random(seed);
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  for (let turn = 0; turn < 25; turn++) {
    const test = () => [pick(HEADS), ...some(3, () => pick(STATEMENTS))].join("\n        ");
    const classes = [0, 1].map((at) => suiteOf(at, Array.from({ length: 8 }, test)));
    const files = withFixture(
      some(7, () => pick(FIXTURES)),
      classes,
    );
    const [quick, full] = [await read("python", files), await read("python", files, true)];
    const known = ({ tests }) => tests.map((one) => [one.sharedState, one.targets, one.skip, one.gates, one.doubles]);
    expect([verdictsOf(quick), known(quick)], files["tests/test_fares.py"]).toEqual([verdictsOf(full), known(full)]);
  }
});

it.each([
  ["sets up the test's instance", "request.instance.till = Till()", 2],
  ["patches a function", 'monkeypatch.setattr(fares, "quote", bank)', 2],
  ["changes a list of its module", "SEEN.append(0)", 6],
  ["may skip the test", 'if os.getenv("OFFLINE"): pytest.skip("no meter")', 6],
])("a fixture of six tests that %s, %s, is followed %i times", async (_, line, times) => {
  const tests = Array(6).fill("def NAME(self):\n        assert fare(1) == 290");
  expect((await read("python", withFixture([line], [suiteOf(0, tests)]))).followed).toBe(times);
});

it("summarises the fixtures of plain functions too", async () => {
  const tests = [1, 2, 3, 4].map(
    (km) => `def test_${km}(rides):\n    each(rides.append)\n    assert fare(${km}) == 290`,
  );
  const { tests: facts, followed } = await read("python", withFixture([], tests));
  expect([new Set(facts.map(verdictOf)).size, followed]).toEqual([1, 2]);
});
