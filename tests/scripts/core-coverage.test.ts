import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, PROJECT_ROOT } from "../support/repository.js";

const WHOLE = { total: 2, covered: 2 };
const COVERED = { lines: WHOLE, statements: WHOLE, functions: WHOLE, branches: WHOLE };

function gate(sources, summary) {
  const cwd = folder({ "src/core/README": "", ...sources, "coverage/coverage-summary.json": JSON.stringify(summary) });
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(PROJECT_ROOT, "scripts/core-coverage.js")], {
    cwd,
    encoding: "utf8",
  });
  return { status, stdout, stderr: stderr.replaceAll("\\", "/") };
}

test("a core that is covered whole passes, and says how much that is", () => {
  expect(gate({ "src/core/a.ts": "" }, { "src/core/a.ts": COVERED })).toEqual({
    status: 0,
    stdout: "1 files of src/core are covered whole\n",
    stderr: "",
  });
});

test("one uncovered branch fails", () => {
  const summary = { "src/core/a.ts": { ...COVERED, branches: { total: 2, covered: 1 } } };
  expect(gate({ "src/core/a.ts": "" }, summary)).toEqual({
    status: 1,
    stdout: "",
    stderr: "src/core/a.ts: 1 of 2 branches\n",
  });
});

test("a file that the report lacks fails", () => {
  expect(gate({ "src/core/deep/b.ts": "" }, {})).toEqual({
    status: 1,
    stdout: "",
    stderr: "src/core/deep/b.ts: absent from the report\n",
  });
});

test("a core with no files fails", () => {
  expect(gate({}, {})).toEqual({ status: 1, stdout: "", stderr: "src/core holds no source file\n" });
});
