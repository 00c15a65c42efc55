/** What can be told from a file's text without parsing it. */

/** Outside test folders, only files with such names, and those that a runner finds, are searched for tests. */
export const SUITE_NAME = /(test|spec|shared|suite|behavio|conform|contract|common|check|cases)[^/]*$/i;

const SPECIFIER = /(?:\bfrom|\bimport|\b(?:import|require)\s*\()\s*["'`]([^"'`\n]+)["'`]/g;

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
const TEST_CALL =
  /^[ \t]*(?:await )?(?:[xf]?(?:it|describe)|x?test|specify|Deno\.test|QUnit\.test)(?:\.\w+)*(?:\(\s*["'`]|\.(?:each|for)\b)/m;
/** In test code, the runner may be called by another name, and the title may be computed. */
export const LOOSE_TEST_CALL =
  /(?<![\w$.])(?:[xf]?(?:it|describe)|x?test|specify|suite|Deno\.test|QUnit\.test|t(?:ap)?\.test|\w+Test|\w*[Tt]ester\.run)(?:\.\w+)*\s*[(`]/;

export const LOADS_UNNAMED_FILES =
  /\brequire\.context\(|import\.meta\.glob|\.addFile\(|\breaddir(?:Sync)?\([\s\S]{0,600}?\b(?:require|import)\((?!\s*["'][^"']*["']\s*\))/;

export function specifiersIn(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), (match) => match[1] as string);
}

export function importedRunner(text: string): string | undefined {
  return RUNNERS[RUNNER_IMPORT.exec(text)?.[1] ?? ""];
}

/** Whether `it` or `test` comes from a module of the repository, which may be a runner of its own. */
export function importsOwnRunner(text: string): boolean {
  return /^import \{[^}]*\b(it|test)\b[^}]*\} from ["'][.@~#]\.?\//m.test(text);
}

export function importsTestLibrary(text: string): boolean {
  return TEST_LIBRARY_IMPORT.test(text);
}

export function declaresTests(text: string): boolean {
  return TEST_CALL.test(text);
}
