import { describe, expect, it } from "vitest";
import { parseBaseline } from "../../../src/config/baseline-file.js";
import { updateBaseline } from "../../../src/core/findings/baseline.js";
import { standsFor } from "../../../src/core/findings/rule-families.js";
import { brief, CART, fourFrauds, hollow, testFile } from "../../support/cart.js";
import { assessed, reportOn } from "../../support/report.js";

/** As the first release wrote it for `fourFrauds`. */
const RELEASED = parseBaseline(
  JSON.stringify({
    version: 1,
    files: {
      "shop_test.go": [
        {
          rule: "no-assertion",
          test: "TestPricesTwoItems",
          body: "jzw9ed8teb3u",
        },
      ],
      "src/lib.rs": [
        {
          rule: "no-assertion",
          test: "prices_two_items",
          body: "1ew78mt3kzjy",
        },
      ],
      "tests/cart.test.ts": [
        {
          rule: "no-assertion",
          test: "prices two items",
          body: "1ew78mt3kzjy",
        },
      ],
      "tests/test_shop.py": [
        {
          rule: "no-assertion",
          test: "test_prices_two_items",
          body: "1gbqmjuv39qi4",
        },
      ],
    },
  }),
);
const asIf = (change) => RELEASED.map((entry) => ({ ...entry, ...change }));
const withTests = (...parts) => ({ ...CART, "tests/cart.test.ts": testFile(...parts) });

describe("a baseline from before an upgrade", () => {
  it.each([[{}], [{ mild: true }], [{ rule: "unverified-output" }]])(
    "accepts an unchanged test that it holds as %j",
    async (change) => {
      const { findings, fixed, counts } = await reportOn(fourFrauds(), { baseline: asIf(change) });
      expect([findings, fixed, counts.baselined]).toEqual([[], [], 4]);
    },
  );

  it.each([[{ rule: "unverified-output", body: "edited" }], [{ rule: "vague-name" }]])(
    "does not accept one that it holds as %j",
    async (change) => {
      expect((await reportOn(fourFrauds(), { baseline: asIf(change) })).findings).toHaveLength(4);
    },
  );

  it("is rewritten with nothing added or pruned", async () => {
    const update = updateBaseline(await assessed(fourFrauds()), asIf({ rule: "tautology" }), () => true);
    expect([update.added, update.pruned, update.entries.map(({ rule }) => rule)]).toEqual([
      0,
      0,
      Array(4).fill("no-assertion"),
    ]);
  });
});

it("a finding of the base revision under another rule excuses nothing", async () => {
  expect((await reportOn(fourFrauds(), { preexisting: asIf({ rule: "unverified-output" }) })).findings).toHaveLength(4);
});

it.each([
  ["uncollected-test", "tautology", true],
  ["tautology", "uncollected-test", true],
  ["skipped-test", "never-run-test", true],
  ["tautology", "skipped-test", false],
  ["skipped-test", "tautology", false],
  ["skipped-test", "skipped-test", false],
])("an accepted %s accepts %s: %s", (earlier, later, expected) => {
  expect(standsFor(earlier, later)).toBe(expected);
});

describe("a suppression from before an upgrade", () => {
  const OLD = "// crucible-ignore unverified-output: the ledger checks it\n";

  it.each([
    ["above the test", `${OLD}it("prices items", () => {\n  total(2);\n});\n`],
    ["on the line that the old rule named", `it("prices items", () => {\n  total(2);\n  total(3); ${OLD}});\n`],
    [
      "of a test that is now unknown",
      `import { verify } from "acme";\n${OLD}it("prices items", () => verify(total(2)));\n`,
    ],
  ])("holds %s, and reaches no other test", async (_, text) => {
    expect(brief(await reportOn(withTests(text, hollow("prices a crate", 9))))).toEqual([
      "hollow-assertion tests/cart.test.ts prices a crate",
    ]);
  });

  it("of a rule about something else does not", async () => {
    const { findings } = await reportOn(
      withTests("// crucible-ignore sleep-sync: a slow clock\n", hollow("prices items")),
    );
    expect(findings.map(({ rule }) => rule)).toEqual(["unused-suppression", "hollow-assertion"]);
  });
});
