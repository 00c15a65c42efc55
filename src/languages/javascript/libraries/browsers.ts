import type { Api, Libraries, Meaning } from "../../../core/model/library.js";
import { expectApis } from "./expect.js";
import { all, check, declarer, does, giving, HARMLESS, hooks, leadsTo } from "./meanings.js";

/** Playwright, Cypress and Detox. */

const AWAITED = { expected: 0, pending: {} };

/** These retry until the page agrees, so they are lost unless awaited. */
const WEB_MATCHERS: Api = all(
  `toBeChecked toBeDisabled toBeEditable toBeEmpty toBeEnabled toBeFocused toBeHidden toBeInViewport
   toContainText toContainClass toHaveAccessible* toHaveAttribute toHaveClass toHaveCount toHaveCSS toHaveId
   toHaveJSProperty toHaveRole toHaveScreenshot toHaveText toHaveTitle toHaveURL toHaveValue toHaveValues
   toMatchAriaSnapshot toPass`,
  check("satisfies", AWAITED),
);

const SHOWN: Api = all("toBeAttached toBeVisible", check("satisfies", { ...AWAITED, shown: true }));

const LOCATOR = giving("locator", { gives: "playwright.page" });
const WAIT = check("satisfies", { expected: 0 });

/** A wait whose options, at that index, may ask for an element to be gone. */
function waitForState(at: number): Meaning {
  const gone = check("satisfies", { expected: 0, lastResort: true });
  return { ...WAIT, cases: { at, key: "state", of: all("hidden detached", gone) } };
}

const SKIP = leadsTo("playwright.test", { is: "mark", mark: "skip" });

const TEST: Api = {
  ...declarer("playwright.test", "test", "playwright.fixtures", "playwright"),
  fixme: SKIP,
  fail: leadsTo("playwright.test", { is: "mark", mark: "must-fail" }),
  describe: leadsTo("playwright.describe"),
  ...hooks("beforeAll beforeEach", "afterAll afterEach", "playwright.fixtures"),
  step: does({ is: "run" }),
  extend: { gives: "playwright.test" },
  expect: leadsTo("playwright.expect"),
  ...all("use slow setTimeout info", { gives: "plain" }),
};

export const BROWSER_GLOBALS: Api = {
  cy: leadsTo("cypress"),
  Cypress: leadsTo("plain"),
  ...all("element by device", leadsTo("plain")),
  waitFor: { gives: "detox.wait" },
};

export const BROWSERS: Libraries = {
  modules: {
    "@playwright/test": "playwright",
    "playwright/test": "playwright",
    "@playwright/experimental-ct-*": "playwright",
    detox: "detox",
  },
  apis: {
    playwright: {
      "()": TEST["()"] ?? HARMLESS,
      test: leadsTo("playwright.test"),
      expect: leadsTo("playwright.expect"),
      mergeTests: { gives: "playwright.test" },
      mergeExpects: { gives: "playwright.expect" },
      "*": leadsTo("playwright.page"),
    },
    "playwright.test": TEST,
    "playwright.describe": {
      ...declarer("playwright.describe", "suite", undefined, "playwright"),
      fixme: leadsTo("playwright.describe", { is: "mark", mark: "skip" }),
      configure: HARMLESS,
    },
    "playwright.fixtures": {
      ...all("page context browser request", leadsTo("playwright.page")),
      ...all("browserName baseURL isMobile viewport", leadsTo("plain")),
      mount: { gives: "playwright.page" },
    },
    // A locator finds nothing until it is used, so Playwright's `getBy…` is no check.
    "playwright.page": {
      ...all("waitForURL waitForFunction waitForResponse waitForRequest waitForEvent", WAIT),
      waitForSelector: waitForState(1),
      waitFor: waitForState(0),
      waitForTimeout: does({ is: "sleep" }),
      locator: { ...LOCATOR, cases: { at: -1, of: all("body html", giving("page", LOCATOR)) } },
      ...all("getBy* first last nth filter and or frameLocator", LOCATOR),
      ...all("newPage newContext launch", { gives: "playwright.page" }),
      ...all("isChecked isDisabled isEditable isEnabled isHidden isVisible innerHTML innerText inputValue title", {
        kind: { later: true },
      }),
      ...all("$ getAttribute textContent boundingBox", { kind: { is: "nullable", later: true } }),
      ...all("$$ allInnerTexts allTextContents", { kind: { is: "list", later: true } }),
      count: { kind: { is: "count", later: true } },
      "*": leadsTo("plain"),
    },
    ...expectApis("playwright", {}, { ...WEB_MATCHERS, ...SHOWN, toBeOK: check("status") }),
    // Queries fail when they find nothing, and a custom command may check anything.
    cypress: {
      ...all("should and contains get find *", {
        ...check("satisfies", { expected: 0 }),
        gives: "cypress",
      }),
      ...all("then each within spread", does({ is: "run" }, "cypress")),
      ...all(
        `visit click dblclick rightclick type clear check uncheck select selectFile submit focus blur trigger wait wrap
         its invoke as intercept fixture request task exec log viewport reload go url location title hash window document
         first last eq parent parents children closest next prev siblings filter not scrollTo scrollIntoView screenshot
         clock tick stub spy session origin mount readFile writeFile setCookie getCookie clearCookie* clearLocalStorage on`,
        { gives: "cypress" },
      ),
    },
    detox: { ...BROWSER_GLOBALS, expect: leadsTo("jest.expect") },
    "detox.wait": { "to*": { ...check("satisfies"), gives: "plain" }, not: leadsTo("detox.wait", { is: "negate" }) },
  },
};
