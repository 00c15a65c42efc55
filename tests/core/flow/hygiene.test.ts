import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { goFiles, jsFiles, lastTestOf, pyFiles, rustFiles, verdictIn } from "./support.js";

describe("a pause that does not wait for the checked result", () => {
  const rules = async (files) => (await audit(files)).findings.map(({ rule }) => rule);
  const js = (body) => jsFiles(`test("loads a fare", async () => {\n${body}\n});`);
  const go = (body) => goFiles(`import "time"\nfunc TestFareIsKept(t *testing.T) {\n${body}\n}`);
  const TIMER = (settle) =>
    js(
      `const got = new Promise((resolve, reject) => { each(resolve); setTimeout(${settle}, 50); });\nexpect(await got).toBe(290);`,
    );
  const SLEEP = 'q, _ := Parse("a")\nrequire.Equal(t, 1, q.Km)\nq.Save()\ntime.Sleep(time.Second)\n';

  test.each([
    ["a timer that rejects", TIMER("reject"), false],
    ["a timer that resolves", TIMER("resolve"), true],
    ["a check that nothing has changed", go(`${SLEEP}require.Equal(t, 1, q.Km)`), false],
    ["a check that something has changed", go(`${SLEEP}require.Equal(t, 2, q.Km)`), true],
    ["a guard on other code", go(`${SLEEP}_, err := os.Getwd()\nrequire.NoError(t, err)`), false],
  ])("%s", async (_, files, reported) => {
    expect((await rules(files)).includes("sleep-sync")).toBe(reported);
  });
});

describe("tests that only look alike", () => {
  const rules = async (files) => (await audit(files)).findings.map(({ rule }) => rule);

  test.each([
    ["1,", []],
    ["1", ["duplicate-test"]],
  ])("a macro that is given `%s` beside one that is given `1`", async (input, expected) => {
    const body = (text) => `{ assert_eq!(cab::route![${text}], 1); }`;
    const text = `#[test]\nfn one_stop() ${body("1")}\n#[test]\nfn another_spelling() ${body(input)}`;
    expect(await rules(rustFiles(text))).toEqual(expected);
  });

  test("a test that changes its copy of a Rust constant leaves the constant alone", async () => {
    const text = `const BASE: Quote = Quote { cents: 1, zone: Zone::Inner };
#[test]\nfn changes_a_copy() { let mut own = BASE; own.cents = 2; assert_eq!(fare(own.cents), 330); }
#[test]\nfn reads_the_constant() { assert_eq!(total(&BASE), 290); }`;
    expect(await rules(rustFiles(text))).toEqual([]);
  });

  test.each([
    ["meter = new Meter();", []],
    ["", ["shared-state"]],
  ])("a listener reads a variable after the test has run `%s`", async (reset, expected) => {
    const text = `let meter;
test("starts a meter", () => { meter = new Meter(); expect(meter.start(1).total).toBe(290); });
test("reports a ride", () => { each(() => expect(meter.total).toBe(0)); ${reset} expect(fare(1)).toBe(290); });`;
    expect(await rules(jsFiles(text))).toEqual(expected);
  });
});

test("takes `@SkipTest` for a skip", async () => {
  const files = pyFiles(
    "class TestFare(unittest.TestCase):\n    @unittest.SkipTest\n    def test_fare(self):\n        assert fare(1) == 290",
  );
  expect(await verdictIn(files)).toBe("skipped-test");
});

test("quotes the whole comment above a skip as its reason", async () => {
  const { skip } = await lastTestOf(
    jsFiles('// The meter is\n// out of order.\ntest.skip("subject", () => { fare(1); });'),
  );
  expect(skip.reason).toBe("The meter is out of order.");
});
