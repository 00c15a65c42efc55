import { belongsToTools, isTestPath } from "../../core/base/file-kinds.js";
import type { TestFile } from "../../core/model/facts.js";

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
