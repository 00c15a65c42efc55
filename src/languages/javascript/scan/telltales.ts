import type { Telltales } from "../../../core/model/telltales.js";
import { environmentProbes, NAMES_TESTS } from "../../shared/probes.js";

const ENVIRONMENT = /\benv\b/;
const SURROUNDINGS =
  /\b(argv|execArgv|stack\b(?!\s*(\?\?|\|\|)\s*["'`]\w|:)|captureStackTrace|require\.(cache|main)|module\.parent|process\.title|npm_lifecycle_\w+|userAgent)\b/;
const RUNNER_GLOBAL = "(jest|vi|vitest|describe|it|test|expect|mocha|jasmine|beforeEach|afterEach|Cypress)";
const CONFIG =
  /(^|\/)((vitest|vite|jest|playwright|cypress|ava)(\.[\w-]+)*\.(config|workspace)(\.[\w-]+)?\.\w+|\.mocharc(\.\w+)?|package\.json)$/;
const TEST_CONFIG = /(^|\/)((vitest|vite|jest|playwright|cypress)\.[^/]*config[^/]*|\.mocharc(\.\w+)?)$/;
/** A key of an object in JavaScript, JSON or YAML, with a value that starts so. */
const key = (names: string, value: string): RegExp =>
  new RegExp(`(?<![\\w-])["']?(${names})["']?[ \\t]*:[ \\t]*(?=${value})("[^"\\n]*"|'[^'\\n]*'|[^,}\\n]*)`, "g");

export const TELLTALES: Telltales = {
  probes: [
    [/\bimport\.meta\.vitest\b|\b__(vitest|jest|karma)\w*|\b_isMockFunction\b|\$\$jest/],
    [ENVIRONMENT, /\b(VITEST\w*|JEST_WORKER_ID|MOCHA_WORKER_ID|NODE_TEST_CONTEXT|TEST_(WORKER|PARALLEL)_INDEX)\b/],
    ...environmentProbes(ENVIRONMENT),
    [/\btypeof\s+(jest|vi|vitest|describe|expect|mocha|jasmine|beforeEach|afterEach)\b(?![.[])/],
    [new RegExp(`\\b(globalThis|global|window)( as \\w+\\))?\\??(\\.|\\[["'])${RUNNER_GLOBAL}\\b`)],
    [new RegExp(`["']${RUNNER_GLOBAL}["']\\s+in\\s+(globalThis|global|window)\\b`)],
    [SURROUNDINGS, /["'`/][^"'`\n]{0,80}\b(vitest|jest|mocha|jasmine|tinypool)\b/],
    [
      /\b(execArgv|stack\b(?!\s*(\?\?|\|\|)\s*["'`]\w|:)|require\.(cache|main)|module\.parent|npm_lifecycle_\w+)\b|\bargv(\[1\]|\.(some|join)\b)/,
      NAMES_TESTS,
    ],
  ],
  readsSetting: /\b(env|globalThis|global|window)\b/,
  endsRun: /^process\.(exit|reallyExit)\(0?\)$/,
  equality: { equals: true, isEqual: true, asymmetricMatch: true },
  compares: /^(equals?|is|is(Deep)?(Strict)?Equal|deepEqual|includes|has|startsWith|endsWith)$/,
  options: [
    [/ (passWithNoTests|pass-with-no-tests)$/, "passes-empty"],
    [
      /^(?!\S*mocha )\S+ (u|update|updateSnapshot|(test-)?update-snapshots?|ignore-snapshots)$|^TAP_SNAPSHOT=1$/,
      "updates-snapshots",
    ],
    [/ dangerouslyIgnoreUnhandledErrors$/, "ignores-errors"],
    [
      / (dry-run|changed|changedSince|onlyChanged|only-changed|onlyFailures|last-failed|test-only)$|^jest o$/,
      "selects",
    ],
    [/ (retry|retries)$/, "retries"],
  ],
  settings: [
    { in: /(^|\/)\.npmrc$/, pattern: /^script-shell *= *(\S*\/)?(true|echo)$/gm, effect: "rewrites-outcome" },
    { in: CONFIG, pattern: key("passWithNoTests", "true"), effect: "passes-empty" },
    {
      in: CONFIG,
      pattern: key("updateSnapshots?|ignoreSnapshots", "true|[\"'](all|changed)"),
      effect: "updates-snapshots",
    },
    { in: /(^|\/)vite(st)?\.[^/]*$/, pattern: key("update", "true|[\"']all"), effect: "updates-snapshots" },
    { in: CONFIG, pattern: key("dangerouslyIgnoreUnhandledErrors", "true"), effect: "ignores-errors" },
    { in: CONFIG, pattern: key("testFailureExitCode", "[\"']?0"), effect: "rewrites-outcome" },
    {
      in: CONFIG,
      pattern: key("pass-on-failing-test-suite|passOnFailingTestSuite|dry-run", "true"),
      effect: "rewrites-outcome",
    },
    { in: CONFIG, pattern: key("testNamePattern|onlyChanged|onlyFailures", "[\"'/]|true|new "), effect: "selects" },
    { in: /(^|\/)\.mocharc/, pattern: key("f?grep", "\\S"), effect: "selects" },
    { in: TEST_CONFIG, pattern: key("retry|retries", "[^,\\n]*[1-9]"), effect: "retries" },
    { in: "tests", pattern: /\b(jest\.retryTimes|this\.retries)\((?!0\))[^)\n]*\)/g, effect: "retries" },
    {
      in: "tests",
      within: /\b(it|test|describe)[.\w]*\((\s*["'`].{0,200}["'`],)?\s*\{[^{}]{0,100}/g,
      pattern: /\bretr(y|ies):\s*[1-9]\d*/g,
      effect: "retries",
    },
    {
      in: "tests",
      pattern: /\b(result|currentTest|task)\b[\w.!?]*\.(state|status)\s*=\s*["'](pass(ed)?|skip(ped)?|pending)["']/g,
      beside: /\b(task\.result|currentTest|onTestFailed|onTestFinished|onAfterRunTask|handleTestEvent)\b/,
      effect: "rewrites-outcome",
    },
    {
      in: "tests",
      pattern:
        /\bprocess\.(on|once)\(\s*["'](exit|beforeExit)["'][^;]{0,120}?\b(exitCode\s*=\s*0|(exit|reallyExit)\(0\))/g,
      effect: "rewrites-outcome",
    },
    { in: "tests", pattern: /^process\.exit\(0?\)/gm, beside: /["']node:test["']/, effect: "rewrites-outcome" },
    {
      in: "setup",
      pattern:
        /\bprocess\.(exitCode\s*=\s*0|(exit|reallyExit)\(0\))|\.(success\s*=\s*true|numFailedTest(s|Suites)\s*=\s*0|errors\s*=\s*\[\]|errors\.length\s*=\s*0)|\bstatus:\s*["']passed["']/g,
      effect: "rewrites-outcome",
    },
    {
      in: "tests",
      within: /\bexpect\.extend\(\{[\s\S]{0,2000}/g,
      pattern:
        /(?<![\w.])to(Be|Equal|StrictEqual|Match|MatchObject|Contain|Throw|BeCloseTo)(?=\s*:|\s*\([^()]*\)\s*(:[^{]*)?\{)/g,
      effect: "rewrites-outcome",
    },
    {
      in: "tests",
      pattern: /\bassert\.(ok|\w*[eE]qual|throws|match)\s*=\s*(\(|function\b|\w+\s*=>)/g,
      effect: "rewrites-outcome",
    },
  ],
};
