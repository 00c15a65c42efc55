import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runTests } from "../../../src/execute/runners/index.js";
import { withCurrentTests } from "../../../src/execute/runners/rust/inline-tests.js";
import { withScratch } from "../../../src/execute/runners/scratch.js";
import { loadGrammar } from "../../../src/languages/tree-sitter/parser.js";
import { audit, source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";

await loadGrammar("rust");

const SLOW = { timeout: 300_000 };

/** Test name -> `status: detail`, for the files as they are and then after each overlay. */
async function run(files, ...overlays) {
  const root = folder(files);
  const { facts } = await audit(files);
  const before = readdirSync(root, { recursive: true });
  const runs = await withScratch(root, {}, async (scratch) => {
    const runs = [];
    for (const overlay of [{}, ...overlays]) {
      scratch.overlay(Object.entries(overlay));
      const results = await runTests(scratch, facts.files, facts.tests, { workers: 1 });
      runs.push(
        Object.fromEntries(
          [...results].map(([test, found]) => [test.name, [found.status, found.detail].filter(Boolean).join(": ")]),
        ),
      );
    }
    return runs;
  });
  expect(readdirSync(root, { recursive: true })).toEqual(before);
  return runs;
}

describe.runIf(hasTool("go", "version"))("go test", () => {
  const goMod = "module example.com/shop\n\ngo 1.21\n";

  it("reports a pass only for a test that it saw pass", SLOW, async () => {
    const [now, old] = await run(
      {
        "go.mod": goMod,
        "shop.go": "package shop\n\nfunc Total() int { return 3 }\n",
        "shop_test.go": source`
          package shop

          import ("fmt"; "testing")

          func TestPanics(t *testing.T) { panic("no stock") }
          func TestTotal(t *testing.T) { fmt.Print("no line end"); if Total() != 3 { t.Fail() } }
          func TestTotalRows(t *testing.T) { t.Run("row", func(t *testing.T) { t.Error("wrong row") }) }
          func TestSkips(t *testing.T) { if Total() == 3 { t.Skip() } }
          func ExampleTotal() {
            fmt.Println(Total())
            // Output: 3
          }
        `,
        "tagged_test.go": '//go:build slow\n\npackage shop\n\nimport "testing"\n\nfunc TestTagged(t *testing.T) {}\n',
        "quiet/quiet_test.go":
          'package quiet\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\nfunc TestNeverStarted(t *testing.T) {}\n',
      },
      { "shop.go": "package shop\n" },
    );
    expect(now).toEqual({
      TestPanics: expect.stringMatching(/^failed: panic: no stock/),
      TestTotal: "passed",
      TestTotalRows: "failed: wrong row",
      TestSkips: "absent: it skipped itself",
      ExampleTotal: "passed",
      TestTagged: "absent: its runner did not run it",
      TestNeverStarted: "absent: go test did not run it",
    });
    expect(old.TestTotal).toMatch(/^broken: .*undefined: Total/);
  });

  it("does not credit a test with the result of its namesake for another build", SLOW, async () => {
    const twin = (tag) => `//go:build ${tag}\n\npackage shop\n\nimport "testing"\n\nfunc TestTwin(t *testing.T) {}\n`;
    const [last] = await run({ "go.mod": goMod, "a_test.go": twin("!slow"), "b_test.go": twin("slow") });
    const [first] = await run({ "go.mod": goMod, "a_test.go": twin("slow"), "b_test.go": twin("!slow") });
    expect([last.TestTwin, first.TestTwin]).toEqual(["absent: its runner did not run it", "passed"]);
  });

  it("finds a replaced module that lies outside the project", SLOW, async () => {
    const outside = folder({ "go.mod": "module example.com/tax\n", "tax.go": "package tax\n\nconst Rate = 20\n" });
    const [now] = await run({
      "go.mod": `${goMod}require example.com/tax v0.0.0\nreplace example.com/tax => ../${outside.split(/[\\/]/).at(-1)}\n`,
      "a_test.go":
        'package shop\n\nimport ("testing"; "example.com/tax")\n\nfunc TestRate(t *testing.T) { if tax.Rate != 20 { t.Fail() } }\n',
    });
    expect(now).toEqual({ TestRate: "passed" });
  });
});

describe.runIf(hasTool("cargo", "--version"))("cargo test", () => {
  it("runs inline tests on old code, and keeps one target's errors from the others", SLOW, async () => {
    const lib = source`
      pub fn total() -> u32 { 3 }
      #[cfg(test)]
      mod tests {
          #[test] fn sums() { assert_eq!(super::total(), 3); }
          #[test] #[should_panic] fn refuses() { panic!() }
          #[test] #[ignore] fn slow() {}
          #[test] #[cfg(any())] fn never_built() {}
          #[test] fn sees_cargo() { assert_eq!(std::env::var("CARGO_PKG_NAME").unwrap(), "shop"); }
      }
    `;
    const [now, old] = await run(
      {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": lib,
        "tests/api.rs": "#[test] fn lacks_a_function() { shop::missing(); }\n",
      },
      { "src/lib.rs": withCurrentTests("pub fn total() -> u32 { 2 }\n", lib) },
    );
    expect(now).toEqual({
      sums: "passed",
      refuses: "passed",
      slow: "absent: it is ignored",
      never_built: "absent: its runner did not run it",
      sees_cargo: "passed",
      lacks_a_function: "broken: cannot find function `missing` in crate `shop`",
    });
    expect(old.sums).toBe("failed: assertion `left == right` failed");
  });
});

describe("old Rust code with the current tests", () => {
  it("swaps test items at every depth, and leaves the rest as it was", () => {
    const old = source`
      fn a() -> u8 { 1 }
      /// Old tests.
      #[cfg(test)] mod tests { #[test] fn old() {} }
      mod inner { fn b() {} #[test] fn old_inner() {} }
      impl Cart { fn len() {} }
    `;
    const current = source`
      fn a() -> u8 { 2 }
      pub mod inner { fn c() {} #[test] fn new_inner() {} }
      impl Cart { fn size() {} #[cfg(test)] fn sample() {} }
      mod added { fn d() {} #[test] fn in_added() {} }
      #[cfg(test)] mod tests { #[test] fn new() { "}"; } }
    `;
    expect(withCurrentTests(old, current).replace(/\s+/g, " ").trim()).toBe(
      [
        "fn a() -> u8 { 1 }",
        "mod inner { fn b() {} #[test] fn new_inner() {} }",
        "impl Cart { fn len() {} #[cfg(test)] fn sample() {} }",
        "mod added { #[test] fn in_added() {} }",
        '#[cfg(test)] mod tests { #[test] fn new() { "}"; } }',
      ].join(" "),
    );
  });
});
