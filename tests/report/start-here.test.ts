import { expect, it } from "vitest";
import { CART, hollow, testFile } from "../support/cart.js";
import { rendered, reportOn } from "../support/report.js";

const SWALLOWED = 'it("prices a pair", () => {\n  try { expect(total(2)).toBe(10); } catch {}\n});\n';
const twelve = (make) => Array.from({ length: 12 }, (_, n) => make(`prices ${n} items`, n));
const FILES = {
  ...CART,
  "tests/a.test.ts": testFile(...twelve(hollow)),
  "tests/b.test.ts": testFile(...twelve((name) => `it.todo("${name}");\n`)),
  "tests/it's z.test.ts": testFile(SWALLOWED),
};
const show = async (format, view = {}, options = {}, files = FILES) =>
  rendered(format, await reportOn(files, options), files, view);

it("the text report ends with the top causes, a command that a shell can take, and the verdict", async () => {
  const ending = (await show("text", { root: "../shop" })).split("Start here\n")[1];
  expect(ending.match(/^ {2}\d\. .*/gm)).toEqual([
    "  1. inert-assertion (error) at tests/it's z.test.ts:4:9",
    "  2. hollow-assertion (error) at tests/a.test.ts:4:3",
    "  3. skipped-test (warning) at tests/b.test.ts:3:1",
  ]);
  expect(ending).toContain("12 findings have this cause. No test with a real check uses `total` directly.");
  expect(ending.split("\n").slice(-4)).toEqual([
    `  Next: crucible explain --root ../shop 'tests/it'"'"'s z.test.ts:3'`,
    "",
    "Failed: 13 errors and 12 warnings (25 tests examined).",
    "",
  ]);
});

it("offers no page for a rule that has none", async () => {
  expect(await show("text", { hasPage: (rule) => rule === "skipped-test" })).toContain(
    "Next: crucible explain skipped-test\n",
  );
  expect(await show("text", { hasPage: () => false })).not.toContain("Next:");
});

it("a short report on a change has no guide", async () => {
  const files = { ...CART, "tests/a.test.ts": testFile(SWALLOWED) };
  expect(await show("text", {}, { scope: "since main" }, files)).not.toContain("Start here");
  expect(await show("text", {}, { scope: "since main" })).toContain("Start here");
});

it("folded warnings are counted by rule, and every error is still shown in full", async () => {
  const text = await show("text", { foldWarnings: true });
  expect([text.match(/ {2}error {2}\w/g).length, text.match(/ {2}warning {2}\w/g)]).toEqual([13, null]);
  expect(text).toMatch(
    /12 warnings, folded by rule\n.*\n +12 +1 {2}skipped-test {2}tests\/b.test.ts:3\n\n.*--warnings all/,
  );
});

it("markdown leads with what was audited and the same causes", async () => {
  const origin = { repository: "acme/<shop>", commit: "0123456789abcdef", modified: true, date: "2026-03-04" };
  const [head, start] = (await show("markdown", { origin })).split("\n### ");
  expect(head).toContain("acme/&lt;shop&gt; · commit 0123456789ab with uncommitted changes · 2026-03-04 · all paths");
  expect(start.match(/^Start here|^\d\. `[\w-]+`/gm)).toEqual([
    "Start here",
    "1. `inert-assertion`",
    "2. `hollow-assertion`",
    "3. `skipped-test`",
  ]);
});

it("github's first ten annotations of a level hold the worst cause, each other cause and what a reviewer must see", async () => {
  const files = { ...FILES, "tests/y.test.ts": testFile(hollow("prices a crate", 99)) };
  const sections = [{ title: "Waivers", prominent: true, lines: ["obsolete"] }];
  const lines = (await show("github", {}, { sections }, files)).split("\n");
  expect(lines.slice(0, 4).map((line) => /^::error file=tests\/(.*?)\.test/.exec(line)[1])).toEqual([
    "it's z",
    "a",
    "y",
    "a",
  ]);
  expect(lines.find((line) => line.startsWith("::warning"))).toBe("::warning title=Waivers::obsolete");
});
