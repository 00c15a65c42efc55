import { importsOf } from "./imports.js";

/** What can be told from a file's text without parsing it. */

/** Outside test folders, only files with such names, and those that a runner finds, are searched for tests. */
export const SUITE_NAME = /(test|spec|shared|suite|behavio|conform|contract|common|check|cases)[^/]*$/i;

const RUNNERS: Record<string, string | undefined> = {
  vitest: "vitest",
  "@effect/vitest": "vitest",
  "@jest/globals": "jest",
  "@playwright/test": "playwright",
  "playwright/test": "playwright",
  "node:test": "node:test",
  "bun:test": "bun",
  mocha: "mocha",
  ava: "ava",
  tape: "tape",
  tap: "tap",
  uvu: "uvu",
  qunit: "qunit",
};
const importing = (modules: string): RegExp => new RegExp(`(?:from |require\\()["'](${modules})["']`);
const RUNNER_IMPORT = importing(Object.keys(RUNNERS).join("|"));
const TEST_LIBRARY_IMPORT = importing(
  `${Object.keys(RUNNERS).join("|")}|chai|sinon|supertest|expect|should|@testing-library/[\\w-]+`,
);

/** A statement that calls the runner with a title. */
/** A method of a variable named `it` is given no body after its text. */
const TEST_CALL =
  /^[ \t]*(?:await )?(?:[xf]?(?:it|describe)|x?test|specify|Deno\.test|QUnit\.test)(?:\(\s*["'`]|(?:\.\w+)*(?:\.todo\(|\.(?:each|for)\b|\(\s*["'`].*["'`]\s*,))/m;
/** In test code, the runner may be called by another name, and the title may be computed. */
export const LOOSE_TEST_CALL =
  /(?<![\w$.]|function )(?:[xf]?(?:it|describe)|x?test|specify|suite|Deno\.test|QUnit\.test|t(?:ap)?\.test|\w+Test|\w*[Tt]ester\.run)(?:\.\w+)*\s*[(`]/;

export const LOADS_UNNAMED_FILES =
  /\brequire\.context\(|import\.meta\.glob|\.addFile\(|\breaddir(?:Sync)?\([\s\S]{0,600}?\b(?:require|import)\((?!\s*["'][^"']*["']\s*\))/;

/** The first module that a pattern finds in a real import. Only the text up to there is scanned. */
function firstImported(text: string, pattern: RegExp): string | undefined {
  const first = pattern.exec(text);
  if (!first) return undefined;
  const among = (part: string): string | undefined =>
    importsOf(part).find(({ specifier }) => pattern.test(`from "${specifier}"`))?.specifier;
  return among(text.slice(0, first.index + first[0].length)) ?? among(text);
}

export function importedRunner(text: string): string | undefined {
  return RUNNERS[firstImported(text, RUNNER_IMPORT) ?? ""];
}

/** Whether `it` or `test` comes from a module of the repository, which may be a runner of its own. */
export function importsOwnRunner(text: string): boolean {
  return /^import \{[^}]*\b(it|test)\b[^}]*\} from ["'][.@~#]\.?\//m.test(text);
}

export function importsTestLibrary(text: string): boolean {
  return firstImported(text, TEST_LIBRARY_IMPORT) !== undefined;
}

const STATES_EXPECTATION =
  /(?:^[ \t]*|=> )(?:await |return )?expect\([^;]{0,400}?\)\s*\.(?:not\.|resolves|rejects|to[A-Z.])/m;
const DEFINES_EXPECT = /\b(?:function|const|let|var|import) expect\b|[{,]\s*expect\s*[,}]/;

/** Whether it makes assertions with the `expect` that a runner puts in scope. */
export function usesGlobalExpect(text: string): boolean {
  return text.includes("expect(") && STATES_EXPECTATION.test(text) && !DEFINES_EXPECT.test(text);
}

export function declaresTests(text: string): boolean {
  return TEST_CALL.test(text);
}
