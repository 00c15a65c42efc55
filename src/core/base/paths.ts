import type { LanguageId } from "../model/snapshot.js";

/** Paths here are relative to the root and use `/`; "" is the root. */

export function directoryOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Joins and resolves `.` and `..`. A path that leaves the root keeps its leading `..`. */
export function joinPath(...parts: string[]): string {
  const segments: string[] = [];
  for (const segment of parts.join("/").split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

/** Whether `path` is `directory` or lies below it. */
export function isWithin(path: string, directory: string): boolean {
  return directory === "" || path === directory || path.startsWith(`${directory}/`);
}

/** `path` as seen from a `directory` that holds it. */
export function relativeTo(path: string, directory: string): string {
  return directory === "" ? path : path.slice(directory.length + 1);
}

/** The folders that hold `path`, nearest first, ending with the root. */
export function ancestorsOf(path: string): string[] {
  const directory = directoryOf(path);
  return directory === "" ? [""] : [directory, ...ancestorsOf(directory)];
}

const EXTENSIONS: [RegExp, LanguageId][] = [
  [/\.[cm]?[jt]sx?$/, "javascript"],
  [/\.py$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
];

export function languageOf(path: string): LanguageId | undefined {
  return EXTENSIONS.find(([extension]) => extension.test(path))?.[1];
}

const DEPENDENCY =
  /(^|\/)(node_modules|bower_components|_?vendor(ed)?|third[_-]party|site-packages|\.?venv|\.tox|\.yarn)\//i;
const BUILD_OUTPUT =
  /(^|\/)(dist|\.next|\.nuxt|\.svelte-kit|target\/(debug|release))\/|^(build|out|coverage)\/|\.min\.js$/;
const SAMPLE_INPUT = /(^|\/)(_*fixtures?_*|test[_-]?data|test[_-]fixtures|__snapshots__)\//i;
const TEST_FOLDER =
  /^t\/|(^|\/)(_*tests?_*|specs?|e2e|cypress|testing|_*mocks?_*|fakes?|test[_-]?(utils?|helpers?|support|kit|lib)|[\w.]+[_-]tests?)\//i;
const TEST_FILE =
  /(^|\/)(tests?|conftest|test[_-][^/]*|test_?(utils?|helpers?)|setupTests|[^/]*[._-](tests?|spec|test-d|cy))\.\w+$/i;

/** Dependencies and build output: not the repository's own source. */
export function isForeign(path: string): boolean {
  return DEPENDENCY.test(path) || BUILD_OUTPUT.test(path);
}

/** Fixture and testdata trees hold input for tests. A helper may live there, but no test of the repository does. */
export function isSampleInput(path: string): boolean {
  return SAMPLE_INPUT.test(path);
}

/** Whether the path alone says that this is a test or test support. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path) || isSampleInput(path);
}

/** Source in one of our languages that is the repository's own. */
export function isOwnSource(path: string): boolean {
  return languageOf(path) !== undefined && !isForeign(path) && !isSampleInput(path);
}
