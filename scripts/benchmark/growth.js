// Repositories that are made in two sizes, to see how the time grows.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FORMS } from "./hostile.js";
import { crucible, git, scratchFolder } from "./measure.js";

const AUDIT = crucible("audit", "--no-cache");
const { file, test } = FORMS.python;
const range = (count) => Array.from({ length: count }, (_, at) => at);
const testsOf = (count, value = (at) => `total(${at})`) =>
  file(
    range(count)
      .map((at) => test(`prices_${at}`, value(at)))
      .join(""),
  );
const filesOf = (count) => range(count).map((at) => [`tests/test_ride${at}.py`, testsOf(5)]);
const workflowOf = (at) => [
  `.github/workflows/ride${at}.yml`,
  `on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest tests/test_ride${at}.py\n`,
];

/** For each thing that grows: the smaller count, the command, the files that are committed, and an edit of them. */
export const GROWING = {
  "test files": [300, AUDIT, filesOf],
  "tests in one file": [1000, AUDIT, (count) => [["tests/test_rides.py", testsOf(count)]]],
  "workflows, each with its test file": [100, AUDIT, (count) => [...filesOf(count), ...range(count).map(workflowOf)]],
  "rewritten tests, in `gate`": [
    500,
    crucible("gate", "--base", "HEAD", "--no-cache"),
    (count) => [["tests/test_rides.py", testsOf(count)]],
    (count) => [["tests/test_rides.py", testsOf(count, (at) => `total(${at}, 2) + 1`)]],
  ],
};

export function repositoryOf(committed, edited = []) {
  const root = scratchFolder();
  function write(files) {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }
  write([["shop.py", "def total(count, tax=1):\n    return count * 5 * tax\n"], ...committed]);
  git(root, "init");
  git(root, "add", "-A");
  git(root, "commit", "--no-gpg-sign", "-m", "Start");
  write(edited);
  return root;
}
