import { describe, expect, it } from "vitest";
import { everyTest, selectChanged, shardOf, straysAmong, wavesOf } from "../../../src/core/prove/select.js";
import { audit } from "../../support/audit.js";

const PROJECT = {
  "cart.py": "def total(a):\n    return sum(a)\n",
  "tax.py": "def rate(a):\n    return a * 2\n",
  "tests/helpers.py": "def prices():\n    return [1, 2]\n",
  "tests/unit/conftest.py": "",
  "tests/test_cart.py":
    "from cart import total\nfrom tests.helpers import prices\ndef test_total():\n    assert total(prices()) == 3\n",
  "tests/unit/test_tax.py":
    "from tax import rate\ndef test_rate():\n    assert rate(1) == 2\ndef test_weak():\n    assert rate(1) is not None\n",
};
const names = (tests) => tests.map(({ name }) => name);

const NOTHING = { earlier: new Map(), production: [], functions: new Set(), names: new Set(), support: [] };

async function selected(difference, seen = {}) {
  const { files } = (await audit(PROJECT)).facts;
  const { tests, keeps } = selectChanged(files, { ...NOTHING, ...difference });
  const ran = (test) => (test.name === "test_total" ? ["money.py round 1"] : []);
  return names(tests.filter((test) => keeps(test, { ran: ran(test), run: "followed", ...seen })));
}

describe("--since", () => {
  it.each([
    ["tests/test_cart.py", ["test_total"]],
    ["tests/helpers.py", ["test_total"]],
    ["tests/unit/conftest.py", ["test_rate", "test_weak"]],
    ["scripts/release.py", []],
  ])("selects by a change to the support in %s", async (path, expected) => {
    expect(await selected({ support: [path] })).toEqual(expected);
  });

  it("selects an edited test, and not its neighbour", async () => {
    const file = "tests/unit/test_tax.py";
    const before = await audit({ ...PROJECT, [file]: `\n${PROJECT[file].replace("is not None", "== 2")}` });
    expect(await selected({ earlier: new Map([[file, before.facts.tests]]) })).toEqual(["test_weak"]);
  });

  it("selects a test that reaches the changed function only through other code", async () => {
    const difference = { production: ["money.py"], functions: new Set(["money.py round 1"]) };
    expect(await selected(difference)).toEqual(["test_total"]);
  });

  it("selects a test that names what changed, though it calls nothing", async () => {
    expect(await selected({ production: ["tax.py"], names: new Set(["rate"]) })).toEqual(["test_rate", "test_weak"]);
  });

  it("selects by the changed file only where it is not known what a test runs", async () => {
    expect(await selected({ production: ["cart.py"] })).toEqual([]);
    expect(await selected({ production: ["cart.py"] }, { run: "unfollowed" })).toEqual(["test_total"]);
  });
});

describe("dividing the work", () => {
  it("puts each test in exactly one shard", async () => {
    const { tests, keeps } = everyTest((await audit(PROJECT)).facts.files);
    const shards = [1, 2].map((index) => names(shardOf(tests, { index, count: 2 }).filter((test) => keeps(test, []))));
    expect(shards).toEqual([["test_total", "test_rate"], ["test_weak"]]);
  });

  it("takes the suspects first when time is short", async () => {
    const { tests } = (await audit(PROJECT)).facts;
    expect(wavesOf(tests, 1).map(names)).toEqual([["test_weak"], ["test_total"], ["test_rate"]]);
  });
});

it("leaves out a test file that the project's own command does not load, but only if that command is known", async () => {
  const files = {
    "test/a.js": 'it("is run", () => {});',
    "examples/b.test.js": 'it("is an example", () => {});',
    "tools/c.test.js": 'import { it } from "node:test"; it("has a runner of its own", () => {});',
  };
  const manifest = '{ "scripts": { "test": "mocha test/*.js" }, "devDependencies": { "mocha": "11" } }';
  const straysIn = async (project) => [...straysAmong((await audit(project)).facts.files)];
  expect(await straysIn({ ...files, "package.json": manifest })).toEqual(["examples/b.test.js"]);
  expect(await straysIn({ "examples/b.test.js": files["examples/b.test.js"] })).toEqual([]);
});
