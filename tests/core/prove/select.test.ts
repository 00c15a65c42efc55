import { describe, expect, it } from "vitest";
import { isTestPath } from "../../../src/core/base/file-kinds.js";
import { everyTest, selectChanged, shardOf, wavesOf } from "../../../src/core/prove/select.js";
import { audit } from "../../support/audit.js";
import { caseOf, reach } from "./support.js";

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

async function selected(changed, reaches = []) {
  const { files } = (await audit(PROJECT)).facts;
  const { tests, keeps } = selectChanged(files, changed, (path) => !isTestPath(path));
  return names(tests.filter((test) => keeps(test, [caseOf(test, test.name === "test_total" ? reaches : [])])));
}

describe("--since", () => {
  it.each([
    ["tests/test_cart.py", ["test_total"]],
    ["tests/helpers.py", ["test_total"]],
    ["tests/unit/conftest.py", ["test_rate", "test_weak"]],
    ["tax.py", ["test_rate", "test_weak"]],
    ["README.md", []],
  ])("selects by a change to %s", async (path, expected) => {
    expect(await selected([path])).toEqual(expected);
  });

  it("selects a test that reaches the changed file only through other code", async () => {
    const { function: found, ...rest } = reach("round");
    expect(await selected(["money.py"], [{ ...rest, function: { ...found, file: "money.py" } }])).toEqual([
      "test_total",
    ]);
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
