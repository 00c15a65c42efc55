import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runTests } from "../../../src/execute/runners/index.js";
import { withScratch } from "../../../src/execute/runners/scratch.js";
import { audit, source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { forRunner, HAS_PYTEST, installed, JS_RUNNERS } from "../prove/support.js";

/** The status of each test in a copy with `overlay` written over it. */
async function statuses(files, overlay) {
  const { facts } = await audit(files);
  const results = await withScratch(installed(files), {}, (scratch) => {
    scratch.overlay(overlay);
    return runTests(scratch, facts.files, facts.tests, { workers: 1 });
  });
  return [...results.values()].map(({ status }) => status);
}

describe("a plain run says of each test whether it passed, failed, did not run or did not load", () => {
  const expected = ["passed", "failed", "absent", "broken"];

  it.each(JS_RUNNERS)("under %s", async (runner) => {
    const files = forRunner(runner, {
      "add.js": "exports.add = (a, b) => a + b;",
      "tax.js": "exports.rate = 2;",
      "test/add.test.js": source`
        const assert = require("node:assert"); const { add } = require("../add.js");
        it("adds zero", () => { assert.equal(add(1, 0), 1); });
        it("adds", () => { assert.equal(add(1, 2), 3); });
        it.skip("waits", () => { assert.equal(add(1, 2), 3); });`,
      "test/tax.test.js":
        'const { rate } = require("../tax.js"); it("is two", () => { require("node:assert").equal(rate, 2); });',
    });
    expect(
      await statuses(files, [
        ["add.js", "exports.add = (a) => a;"],
        ["tax.js", undefined],
      ]),
    ).toEqual(expected);
  });

  it.runIf(HAS_PYTEST)("under pytest", async () => {
    const files = {
      "add.py": "def add(a, b):\n    return a + b\n",
      "tax.py": "RATE = 2\n",
      "tests/test_add.py": source`
        import pytest
        from add import add
        def test_adds_zero():
            assert add(1, 0) == 1
        def test_adds():
            assert add(1, 2) == 3
        @pytest.mark.skip
        def test_waits():
            assert add(1, 2) == 3`,
      "tests/test_tax.py": "from tax import RATE\ndef test_is_two():\n    assert RATE == 2\n",
    };
    expect(
      await statuses(files, [
        ["add.py", "def add(a, b):\n    return a\n"],
        ["tax.py", undefined],
      ]),
    ).toEqual(expected);
  });
});

it.runIf(HAS_PYTEST)("takes a conftest.py that does not load for a failure to load every test", async () => {
  const files = {
    "tax.py": "RATE = 2\n",
    "tests/conftest.py": "from tax import RATE\n",
    "tests/test_a.py": "def test_a():\n    pass\n",
  };
  expect(await statuses(files, [["tax.py", ""]])).toEqual(["broken"]);
});

describe("the copy", () => {
  it("is never written through a link that leaves it", async () => {
    const [root, outside] = [folder(), folder({ "a.js": "theirs" })];
    symlinkSync(outside, join(root, "linked"), "junction");
    symlinkSync(join(outside, "a.js"), join(root, "a.js"));
    await withScratch(root, {}, async (scratch) => {
      scratch.overlay([["a.js", "ours"]]);
      expect(() => scratch.overlay([["linked/a.js", "ours"]])).toThrow("it lies behind a link that leaves the project");
    });
    expect(readFileSync(join(outside, "a.js"), "utf8")).toBe("theirs");
  });
});
