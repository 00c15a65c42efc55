import { describe, expect, test } from "vitest";
import { markPeers } from "../../../src/core/fix/choice.js";
import { pinningsOf } from "../../../src/core/fix/pinning.js";
import { takesAnyOutcome } from "../../../src/core/fix/revive.js";
import { sitesOf } from "../../../src/core/fix/site.js";
import { pin, py, read, SURROUNDINGS, seen } from "./support.js";

const OTHER = { is: "other" };
const there = (call, name = "r") => `${name} = ${call}\nassert ${name} is not None`;

/** The test's result, and those of some other tests of the same function. */
async function beside(files, value, ...others) {
  const { code, test } = await read(files);
  const all = [value, ...others].map((each, index) => {
    const results = [seen(each, true)];
    const sightings = [{ site: sitesOf(code)[0], runs: [[results], [results]] }];
    return { test: { ...test, bodyDigest: String(index) }, sightings };
  });
  markPeers(all);
  return pinningsOf(code, all[0].sightings, SURROUNDINGS);
}

describe("of a document, only the line that shows an argument is pinned", () => {
  const page = ["Report on ride.rb", "=".repeat(60), "  Zone: inner,", "", "outer at 12:30", "Done"].join("\n");

  test.each([
    ["that line", there('quote("inner", "")'), ['assert "Zone: inner" in r']],
    ["no heading", there("quote(a)"), undefined],
    ["no name of a file", there('quote("ride.rb")'), undefined],
    ["no line with a time", there('quote("outer")'), undefined],
    ["none if there is a text to work on", `write("zone 'inner'")\n${there('quote("inner")')}`, undefined],
  ])("%s", async (_name, body, expected) => {
    expect((await pin(py(body), [page])).pinned).toEqual(expected);
  });

  test("nor does a message count for the name of the file in it", async () => {
    expect((await pin(py(there('quote("ride.rb")')), ["No zones are found in /tmp/a/ride.rb"])).bodies).toEqual([]);
  });
});

test.each([
  ["whose first item is all that is known", [{ op: "load", f: OTHER }, OTHER, OTHER], undefined],
  ["of things that cannot be read", [OTHER], undefined],
  ["beside a field that stands by itself", { kind: "a", steps: [OTHER, OTHER] }, ['assert r["kind"] == "a"']],
  ["of one item", [{ op: "load", f: OTHER }], ["assert len(r) == 1", 'assert r[0]["op"] == "load"']],
  [
    "that starts with the input",
    [{ op: "ride", f: OTHER }, OTHER],
    ["assert len(r) == 2", 'assert r[0]["op"] == "ride"'],
  ],
])("a count needs its items to account for it: a list %s", async (_name, value, expected) => {
  expect((await pin(py(there('quote("ride to Oslo")')), [value])).pinned).toEqual(expected);
});

test("a field that the test is named for is not pinned as empty", async () => {
  const files = py(there('quote("ride")'), { opening: "def test_refused():" });
  expect((await pin(files, [{ taken: ["ride"], refused: [] }])).bodies).toEqual([]);
  expect((await pin(files, [{ taken: [], refused: ["ride"] }])).bodies).not.toEqual([]);
});

test("a tour of many functions needs a person", async () => {
  const files = py(["fare", "quote", "pay"].map((name) => there(`${name}(5)`, name[0])).join("\n"));
  expect((await pin(files, [450], [450], [450])).obstacle).toMatch(/^it tours several functions/);
});

test("a failure that other inputs get too is reported as hidden, and one of this input alone is not", async () => {
  const files = py(there("quote(db)"));
  expect((await beside(files, "Error: no zones", "Error: no zones")).obstacle.hidden).toBe("Error: no zones");
  expect((await beside(files, "Error: no zones", "Error: too far")).obstacle.hidden).toBeUndefined();
});

test.each([
  ["assert isinstance(r, list)", true],
  ["assert len(r) > 0", false],
])("a test that put up with an error, and checks %j, takes any outcome: %s", async (check, expected) => {
  const { code } = await read(py(`r = quote(5)\n${check}`));
  expect(takesAnyOutcome(code, ["removed the handler that swallowed failures"])).toBe(expected);
  expect(takesAnyOutcome(code, [])).toBe(false);
});

test.each([
  [
    "of the code's own",
    { kind: "a", plan: { mode: "fast", f: OTHER }, limits: { on: true } },
    ['assert r["kind"] == "a"'],
  ],
  ["from the input", { plan: { mode: "ride", f: OTHER } }, ['assert r["plan"]["mode"] == "ride"']],
])("an inner part %s", async (_name, value, expected) => {
  expect((await pin(py(there('quote("ride")')), [value])).pinned).toEqual(expected);
});

test("a message is not pinned by a label, if it shows nothing of the text that the test gives", async () => {
  const files = py(`write("zone 'inner'")\n${there('quote("rides")')}`);
  expect((await pin(files, ["Nothing is found in /tmp/a/rides"])).bodies).toEqual([]);
});
