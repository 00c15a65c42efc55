import type { Test } from "../model/facts.js";
import type { FunctionNode } from "../model/tree.js";

const HARNESS = /(^|\/)(common|helpers?|support|harness|test_?utils?)(\/|(_test)?\.(go|rs)$)/;

/**
 * A test of a helper is no test of a copy: nothing is replaced. A function is a helper if its file is the harness, or
 * if a test that reaches production code uses it too.
 */
export function clearTestsOfHelpers(path: string, tests: Test[], entered: Map<Test, FunctionNode[]>): void {
  const onCopies = tests.filter((test) =>
    test.checks.some(({ strength, why }) => strength === "mocked" && why?.includes("test file")),
  );
  if (onCopies.length === 0) return;
  const functionsOf = (test: Test): FunctionNode[] => entered.get(test) as FunctionNode[];
  const helpers = new Set(
    tests.filter((test) => test.targets.length > 0 && !onCopies.includes(test)).flatMap(functionsOf),
  );
  for (const test of onCopies) {
    const named = functionsOf(test).filter((node) => node.name !== undefined && node.name !== test.name);
    if (!HARNESS.test(path) && !(named.length > 0 && named.every((node) => helpers.has(node)))) continue;
    for (const check of test.checks.filter(({ strength }) => strength === "mocked"))
      Object.assign(check, { strength: "real", why: undefined });
  }
}
