/** The variables by which projects of any language tell their code that it is under test. */
const SAYS_SO = /["'.](\w+_)?(TEST|TESTING|TEST_(MODE|ENV|RUN)|(UNDER|IS|IN|UNIT|RUNNING)_?TEST(S|ING)?)(?!\w)/;
const NAMES_STAGE = /["'.](\w*_)?(ENV|ENVIRONMENT|MODE|STAGE)(?!\w)/;
const TEST_STAGE = /["']test(ing)?["']/;

/** A string or pattern that speaks of tests. `latest` does not. */
export const NAMES_TESTS = /["'`/]([^"'`\n]{0,80}[^a-z"'`\n])?([tT]est(s|ing)?|spec)(?![a-z])/;

export function environmentProbes(readsEnvironment: RegExp): RegExp[][] {
  return [
    [readsEnvironment, SAYS_SO],
    [readsEnvironment, NAMES_STAGE, TEST_STAGE],
  ];
}
