import { belongsToTools, isTestPath } from "../../core/base/file-kinds.js";
import { lazy } from "../../core/base/memo.js";
import { ancestorsOf, directoryOf, isWithin, joinPath, languageOf } from "../../core/base/paths.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import { textIn } from "../runners/compiled.js";
import type { Scratch } from "../runners/scratch.js";

/**
 * Which files may be broken: all but tests, their support and dependencies. Build output counts, since a workspace
 * package is often imported through it. So does a file in a folder named like `testing` that the audit takes for product.
 */
export function productionAmong(files: TestFile[]): (path: string) => boolean {
  const testFiles = new Set(files.filter((file) => file.tests.length > 0).map((file) => file.path));
  const targets = new Set(files.flatMap((file) => file.tests.flatMap((test) => test.targets.map(({ file }) => file))));
  // Rust keeps tests in the file that they test.
  const holdsOnlyTests = (path: string): boolean => testFiles.has(path) && !path.endsWith(".rs");
  return (path) => !belongsToTools(path) && !holdsOnlyTests(path) && (targets.has(path) || !isTestPath(path));
}

const PATH_LITERAL = /(?<=["'`])[\w./-]*\w[\w./-]*(?=["'`])/g;

/**
 * Whether a test that called no production function may be about a part of the product that is not broken: a file that
 * it names, or a helper in one of the product's packages, such as `shop/testing`, that it imports from outside.
 */
export function unbrokenProduct(
  scratch: Scratch,
  isProduction: (path: string) => boolean,
): (test: Test, file: TestFile) => boolean {
  const packages = lazy(
    () => new Set(scratch.files.filter((file) => languageOf(file) && isProduction(file)).map(directoryOf)),
  );
  const paths = lazy(
    () => new Set(scratch.files.flatMap((file) => (isTestPath(file) ? [] : [file, ...ancestorsOf(file)]))),
  );
  return ({ startLine, endLine, checks }, { path, imports }) => {
    const holders = imports.flatMap((file) => (isProduction(file) ? [] : directoryOf(directoryOf(file))));
    if (holders.some((holder) => packages().has(holder) && !isWithin(path, holder))) return true;
    const body = textIn(scratch, path)
      .split("\n")
      .slice(startLine - 1, endLine);
    // The terms hold the literals of the constants that a check uses.
    const values = JSON.stringify(checks.map(({ terms }) => terms?.subject)).match(/"value":"[^"]*"/g);
    const names = `${body} ${values?.map((value) => value.slice(8))}`.match(PATH_LITERAL) ?? [];
    return names.some((name) => ancestorsOf(path).some((folder) => paths().has(joinPath(folder, name))));
  };
}
