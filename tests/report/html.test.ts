import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { compareReports } from "../../src/core/findings/comparison.js";
import type { Report } from "../../src/core/findings/report.js";
import { CART, hollow, real, testFile } from "../support/cart.js";
import { assessed, rendered, reportOn } from "../support/report.js";
import { folder } from "../support/repository.js";
import { hasTool } from "../support/toolchains.js";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
const MARKUP = '</script><img src=x onerror="document.title=1"><!--';
const deep = (text) => text.replace("../src", "../../../src");
const FILES = {
  ...CART,
  "tests/a.test.ts": testFile(real("prices one item", 1), hollow(MARKUP), 'it.todo("refunds an item");\n'),
  "tests/unit/tax/c.test.ts": deep(
    testFile('describe("tax", () => {\n', hollow("rounds up", 3), hollow("rounds down", 4), "});\n"),
  ),
  '"><b>/b.test.ts': testFile(hollow("prices a crate", 9)),
};
const ALL = ["rounds up", "rounds down"]
  .map((name) => `tax › ${name}`)
  .concat("prices a crate", MARKUP, "refunds an item");
const ORIGIN = { repository: "acme/<i>shop", commit: "0123456789abcdef", date: "2026-03-04" };

describe.runIf(hasTool(CHROMIUM, "--version"))("the HTML report in Chromium", () => {
  let browser: Browser;
  let report: Report;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
    report = await reportOn(FILES);
  });
  afterAll(() => browser.close());

  async function open(shown = report, { hash = "", width = 1200 } = {}) {
    const root = folder({ "report.html": await rendered("html", shown, FILES, { origin: ORIGIN }) });
    const page = await browser.newPage({ viewport: { width, height: 700 } });
    page.setDefaultTimeout(120_000);
    onTestFinished(() => page.close());
    const events = [];
    page.on("request", (request) => events.push(request.resourceType()));
    page.on("pageerror", (error) => events.push(error.message));
    await page.goto(pathToFileURL(join(root, "report.html")).href + hash);
    const texts = (selector) => page.locator(selector).allTextContents();
    /** For a step that changes the address, after which the page draws itself. */
    const go = async (step) => {
      await page.evaluate(
        "void (window.moved = new Promise((done) => addEventListener('hashchange', () => done(), { once: true })))",
      );
      await (typeof step === "string" ? page.click(step) : step());
      await page.evaluate("window.moved");
    };
    const rows = () =>
      page.$$eval("#rows tr, #total tr", (all) =>
        all.map((row) => [...row.children].map((cell) => cell.textContent).join(" ")),
      );
    return { page, events, texts, go, rows, titles: () => texts("article h3") };
  }

  function withFindings(count) {
    const [sample] = report.findings;
    const findings = Array.from({ length: count }, (_, n) => ({
      ...sample,
      fingerprint: String(n),
      file: `packages/a_very_long_folder_name_that_goes_on_and_on_${n % 30}/file${n % 900}.test.ts`,
      line: 1_234_567,
      test: { ...sample.test, name: `case-${n}` },
    }));
    return { ...report, findings };
  }

  it("loads nothing else, names what was audited, and shows names, folders and source as text", async () => {
    const { page, events, titles, texts } = await open();
    expect(await titles()).toEqual(ALL);
    expect(await texts("#origin")).toEqual([
      "acme/<i>shop · commit 0123456789ab · 2026-03-04 · all paths · crucible 1.2.3",
    ]);
    expect(await texts("#rows .words")).toEqual(["tests/", '"><b>/']);
    expect(await page.locator(".marked").first().textContent()).toBe("5  expect(total(3)).toBeDefined();");
    expect(events).toEqual(["document"]);
  });

  it("keeps text from the address as text, and shows an empty state that can be cleared", async () => {
    const keys = ["q", "rule", "severity", "path", "pattern", "cause", "change", "at"];
    const hash = `#${new URLSearchParams(keys.map((key) => [key, MARKUP]))}&%E0%A4%A`;
    const { page, events, texts, titles, go } = await open(report, { hash });
    expect([await page.locator("img").count(), events, await page.inputValue("#rule")]).toEqual([
      0,
      ["document"],
      MARKUP,
    ]);
    expect(await texts("#chips a")).toContain(`path: ${MARKUP} ✕`);
    expect([await page.isVisible("#empty"), await texts("#count")]).toEqual([true, ["0 of 5"]]);
    await go("#clear");
    expect([await titles(), await page.inputValue("#search")]).toEqual([ALL, ""]);
    expect([await page.isVisible("#empty"), await page.isVisible("#clear")]).toEqual([false, false]);
  });

  it("leads with the top causes, each of which opens its findings and moves the focus there", async () => {
    const { page, texts, titles, go } = await open();
    expect((await texts("h2"))[0]).toBe("Start here");
    expect(await texts("#start li > a")).toEqual([ALL[0], ...ALL.slice(2)]);
    await go("#start li > a");
    expect([await titles(), await texts(":focus")]).toEqual([ALL.slice(0, 2), ["Findings, worst first"]]);
    await go(() => page.goBack());
    expect([await titles(), await texts(":focus")]).toEqual([ALL, ["Failed: 4 errors and 1 warning"]]);
  });

  it("shows the same controls and list after a reload and after Back", async () => {
    const { page, titles, go } = await open();
    const view = async () => [await page.inputValue("#severity"), await page.inputValue("#search"), await titles()];
    await go(() => page.selectOption("#severity", "error"));
    await page.locator("#search").pressSequentially("CRATE");
    expect(page.url()).toMatch(/#q=CRATE&severity=error&at=findings$/);
    await page.reload();
    expect(await view()).toEqual(["error", "CRATE", ["prices a crate"]]);
    await go(() => page.goBack());
    expect(await view()).toEqual(["error", "", ALL.slice(0, 4)]);
    await go(() => page.goBack());
    expect(await view()).toEqual(["", "", ALL]);
  });

  it("ranks the folders, opens each into its own, and says what weak means", async () => {
    const { texts, titles, rows, go } = await open();
    expect((await texts("#folders p"))[0]).toContain("A test is weak when it does not run");
    expect(await rows()).toEqual(["tests/ 3 1 4 5", '"><b>/ 1 0 1 1', "total 4 1 5 6"]);
    await go("#rows a");
    expect(await rows()).toEqual(["unit/tax/ 2 0 2 2", "a.test.ts 1 1 2 3", "total 3 1 4 5"]);
    expect(await texts(":focus")).toEqual(["Worst folders and files"]);
    await go("#rows >> text=a.test.ts");
    expect(await titles()).toEqual([MARKUP, "refunds an item"]);
    await go("#trail a");
    expect(await titles()).toEqual(ALL);
  });

  it("opens a folder that holds nearly all of many findings", async () => {
    const { findings } = withFindings(40);
    const placed = findings.map((each, n) => ({
      ...each,
      file: n > 0 ? `app/test/${"abb"[n % 3]}/x.test.ts` : "y.test.ts",
    }));
    const { rows } = await open({ ...report, scorecard: undefined, findings: placed });
    expect(await rows()).toEqual([
      "app/test/b/ 26 0 – –",
      "app/test/a/ 13 0 – –",
      "y.test.ts 1 0 – –",
      "total 40 0 – –",
    ]);
  });

  it("counts the same in the scorecard, the folders, the choices and the list", async () => {
    const { texts, rows, go } = await open();
    expect(await texts(".figure b")).toEqual(["6", "1", "5", "0"]);
    await go('a.card:has-text("hollow assertions"):has-text("4 found")');
    expect([await texts("#count"), (await rows()).at(-1)]).toEqual([["4 of 5"], "total 4 0 5 6"]);
    await go("#rows .number a");
    expect(await texts("#count, option")).toEqual([
      ...["All rules (3)", "hollow-assertion (3)", "skipped-test (0)"],
      ...["All levels (3)", "error (3)", "warning (0)", "3 of 5"],
    ]);
  });

  it("finds any text that a finding shows", async () => {
    const { page, titles } = await open();
    for (const [query, found] of [
      ["toBeDefined", ALL.slice(0, 4)],
      ["tax > rounds up", [ALL[0]]],
      ["tax › rounds down", [ALL[1]]],
      ["Fix: Write it", ["refunds an item"]],
      ["warning a.test.ts:9:1", ["refunds an item"]],
    ]) {
      await page.fill("#search", query);
      expect([query, await titles()]).toEqual([query, found]);
    }
  });

  it("explains a report in which the baseline accepts every finding", async () => {
    const baseline = (await assessed(FILES)).open.map(({ identity }) => identity);
    const { texts, events } = await open(await reportOn(FILES, { baseline }));
    expect((await texts("#left-out"))[0]).toMatch(
      /no findings to list. The baseline accepts 5 findings.*--no-baseline/,
    );
    expect([await texts("#filters, #start"), events]).toEqual([[], ["document"]]);
  });

  it("shows what got worse since an earlier report, and lists only that", async () => {
    const { '"><b>/b.test.ts': _, ...before } = FILES;
    const comparison = compareReports(report, await reportOn(before), "old.json");
    const { texts, titles, go } = await open({ ...report, comparison });
    expect(await texts("tr:has(.worse)")).toContain("errors34worse");
    await go("text=Show the new findings");
    expect(await titles()).toEqual(["prices a crate"]);
  });

  it("builds only a page of 20,000 findings, searches them all, and scrolls to the first match", async () => {
    const { page, titles, texts, rows } = await open(withFindings(20_000), { hash: "#path=packages" });
    await page.click("#more");
    expect([(await titles()).length, await texts(":focus h3"), (await rows()).length]).toEqual([100, ["case-50"], 12]);
    await page.fill("#search", "case-199");
    const [filters, first] = [
      await page.locator("#filters").boundingBox(),
      await page.locator("article").first().boundingBox(),
    ];
    expect([first.y >= filters.y + filters.height, first.y < 350]).toEqual([true, true]);
    expect([(await titles())[0], await texts("#count"), await page.locator("#search:focus").count()]).toEqual([
      "case-199",
      ["111 of 20,000"],
      1,
    ]);
  });

  it("at 390 px scrolls nothing sideways and breaks no number", async () => {
    const cells = ["a".repeat(80), "a long sentence about 1,234,567 tests", "1,234,567", "12", "13", "14"];
    const sections = [
      { title: "Wide", table: { columns: [..."abcdef"], rows: [cells] }, lines: [`${"x".repeat(38)}1,234,567`] },
    ];
    const big = withFindings(3000);
    const { page } = await open({ ...big, findings: [...report.findings, ...big.findings], sections }, { width: 390 });
    const faults = await page.evaluate(`{
      const faults = [...document.querySelectorAll("html, pre, table, section")]
        .filter((node) => node.scrollWidth > Math.min(390, node.clientWidth + 1)).map((node) => node.tagName);
      const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) for (const { 0: number, index } of walker.currentNode.data.matchAll(/\\d[\\d,]*\\d/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + number.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) faults.push(number);
      }
      faults;
    }`);
    expect(faults).toEqual([]);
  });
});
