import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { treemap } from "../../src/report/html/treemap.js";
import { CART, hollow, real, testFile } from "../support/cart.js";
import { rendered, reportOn } from "../support/report.js";
import { folder } from "../support/repository.js";
import { hasTool } from "../support/toolchains.js";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
const MARKUP = '</script><img src=x onerror="document.title=1"><!--';
const FILES = {
  ...CART,
  "tests/a.test.ts": testFile(real("prices one item", 1), hollow(MARKUP), 'it.todo("refunds an item");\n'),
  '"><b>/b.test.ts': testFile(hollow("prices a crate", 9)),
};

it("the picture of folders accounts for every test, in a bounded number of tiles", () => {
  const folders = Array.from({ length: 900 }, (_, n) => ({
    path: `packages/p${n % 30}/f${n}`,
    tests: 10,
    weak: n % 30 === 7 ? 5 : 0,
  }));
  const tiles = treemap([{ path: "", tests: 1000, weak: 0 }, ...folders]);
  expect(tiles.length).toBeLessThanOrEqual(60);
  expect(tiles.reduce((sum, { tests }) => sum + tests, 0)).toBe(10_000);
  expect(tiles.filter(({ width, height, tests }) => Math.abs(width * height - tests) > 1e-6)).toEqual([]);
  expect(tiles.filter(({ weak }) => weak > 0)).toHaveLength(30);
});

describe.runIf(hasTool(CHROMIUM, "--version"))("the HTML report in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());

  async function open(report) {
    const root = folder({ "report.html": await rendered("html", report, FILES) });
    const page = await browser.newPage();
    const events = [];
    page.on("request", (request) => events.push(request.resourceType()));
    page.on("pageerror", (error) => events.push(error.message));
    await page.goto(pathToFileURL(join(root, "report.html")).href);
    return { page, events, titles: () => page.locator("article h3").allTextContents() };
  }

  it("loads nothing else, and shows names, folders and source as text", async () => {
    const { page, events, titles } = await open(await reportOn(FILES));
    expect(await titles()).toEqual(["prices a crate", MARKUP, "refunds an item"]);
    expect(await page.locator("#map b").allTextContents()).toEqual(['"><b>', "tests"]);
    expect(await page.locator(".marked").first().textContent()).toBe("4  expect(total(9)).toBeDefined();");
    expect(events).toEqual(["document"]);
  });

  it("filters by severity, rule, text, folder and pattern", async () => {
    const { page, titles } = await open(await reportOn(FILES));
    await page.selectOption("#severity", "warning");
    expect(await titles()).toEqual(["refunds an item"]);
    await page.selectOption("#severity", "");
    await page.selectOption("#rule", "hollow-assertion");
    await page.fill("#search", "CRATE");
    expect(await titles()).toEqual(["prices a crate"]);
    await page.fill("#search", "");
    await page.click('[data-path="tests"]');
    expect(await titles()).toEqual([MARKUP]);
    await page.selectOption("#rule", "");
    await page.click('[data-label="dead tests"]');
    expect(await titles()).toEqual(["refunds an item"]);
  });

  it("builds only a page of 20,000 findings at a time, and searches them all", async () => {
    const report = await reportOn(FILES);
    const [sample] = report.findings;
    const findings = Array.from({ length: 20_000 }, (_, n) => ({
      ...sample,
      test: { ...sample.test, name: `case-${n}` },
    }));
    const { page, titles } = await open({ ...report, findings });
    await page.click("#more");
    expect(await titles()).toHaveLength(200);
    await page.fill("#search", "case-19999");
    expect([await titles(), await page.textContent("#count")]).toEqual([["case-19999"], "1 of 20,000"]);
  });
});
