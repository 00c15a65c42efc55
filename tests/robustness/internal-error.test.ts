import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commit, crucible, folder, git, repository } from "../support/repository.js";

const HOLLOW = "from fares import fare\n\n\ndef test_fare():\n    assert fare(5) is not None\n";
const PROJECT = { "fares.py": "def fare(km):\n    return 250 + km * 40\n", "test_fares.py": HOLLOW };

/** Breaks a built-in method while a test file is examined, on the threads for which `where` holds. */
function withFault(where = "true") {
  const script = `
    const { toReversed } = Array.prototype;
    Error.stackTraceLimit = 100;
    Array.prototype.toReversed = function () {
      if (${where} && new Error().stack.includes("examineFile")) throw new TypeError("injected");
      return toReversed.call(this);
    };`;
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(folder({ "fault.cjs": script }), "fault.cjs"))}` };
}

describe("a fault of crucible's own", () => {
  it.each(["audit", "list"])("ends %s with status 2, and names the file", (command) => {
    expect(crucible(folder(PROJECT), [command], { env: withFault() })).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("internal error: TypeError: injected (while examining test_fares.py)"),
    });
  });

  it("does not let the gate pass", () => {
    const root = repository(PROJECT);
    git(root, "checkout", "-b", "work");
    commit(root, { "test_fares.py": `${HOLLOW}\n\ndef test_more():\n    assert fare(6)\n` });
    const { status, stdout, stderr } = crucible(root, ["gate", "--base", "main"], { env: withFault() });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain("(while examining test_fares.py)");
  });

  it("ends the run when it happens on another thread", () => {
    // A file this large is left to a worker thread.
    const root = folder({ ...PROJECT, "test_fares.py": `${HOLLOW}${"# padding\n".repeat(250_000)}` });
    const env = withFault('!require("node:worker_threads").isMainThread');
    const { status, stdout, stderr } = crucible(root, ["audit"], { env });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain("TypeError: injected (while examining test_fares.py)");
  });

  it("is not remembered as a verdict", () => {
    const root = folder(PROJECT);
    crucible(root, ["audit"], { env: withFault() });
    expect(crucible(root, ["audit"])).toMatchObject({ status: 1, stdout: expect.stringContaining("hollow-assertion") });
  });
});
