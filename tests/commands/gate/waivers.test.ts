import { describe, expect, test } from "vitest";
import { commit, git, repository, writeFiles } from "../../support/repository.js";
import { edited, SHOPS } from "../../support/shops.js";
import { branch, gate, gateJson, write } from "./support.js";

const { files, tests, code, cheats } = SHOPS.python;
const DELETE_BULK = cheats["a deleted test"][1];
const DELETE_TWO = [...DELETE_BULK, [tests, "def test_keeps_a_fee():\n    assert cart.refund(100) == 70\n", ""]];
const ALLOW = "Drop it\n\nCrucible-Allow: test-removed the rate is going away";
const BY_LABEL = { ...files, "crucible.json": '{ "waivers": "labels" }' };

test("a waiver that names a test lets no other test go, and the verdict line counts it", () => {
  const root = branch(files, DELETE_TWO, 'Drop\n\nCrucible-Allow: test-removed test="test_bulk_rate" it is going away');
  const { status, stdout, stderr } = gate(root, ["--base", "main"]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  expect(stdout).toMatch(/Failed: 1 error .*1 finding allowed by 1 waiver/);
  expect(stdout).toContain('test-removed for the test "test_bulk_rate": it is going away');
});

describe("where the base accepts waivers only as labels", () => {
  test("a trailer is refused, even if the change drops the setting, and the fix names the label", () => {
    const root = branch(BY_LABEL, [...DELETE_BULK, ["crucible.json", "labels", "anywhere"]], ALLOW);
    const { status, errors, report } = gateJson(root, ["--base", "main"]);
    expect({ status, errors }).toEqual({ status: 1, errors: ["gate-loosened", "test-removed"] });
    expect(report.waivers[0].refused).toContain("only as labels");
    expect(report.findings[1].fix).toContain("the label `crucible-allow: test-removed`");
  });

  test("a label counts on GitHub and on GitLab", () => {
    const root = branch(BY_LABEL, DELETE_BULK);
    const labels = [{ name: "bug" }, { name: "crucible-allow: test-removed" }];
    writeFiles(root, { ".git/event.json": JSON.stringify({ pull_request: { labels } }) });
    const statuses = [
      { GITHUB_BASE_REF: "main", GITHUB_EVENT_PATH: `${root}/.git/event.json` },
      { CI_MERGE_REQUEST_LABELS: "bug,crucible-allow:test-removed" },
      { CI_MERGE_REQUEST_LABELS: "bug" },
    ].map((env) => gate(root, ["--base", "main"], env).status);
    expect(statuses).toEqual([0, 0, 1]);
  });
});

describe("while git is in the middle of", () => {
  /** Both branches edit the same line of the notes, so that git stops. */
  function diverged(onMain, onWork, message) {
    const root = repository({ ...files, "notes.md": "a\n" });
    git(root, "checkout", "-b", "work");
    write(root, edited(files, onWork));
    commit(root, { "notes.md": "work\n" }, message);
    git(root, "checkout", "main");
    write(root, edited(files, onMain));
    commit(root, { "notes.md": "main\n" }, "On main");
    git(root, "checkout", "work");
    return root;
  }
  const stop = (root, ...args) => expect(() => git(root, ...args)).toThrow(/git/);
  const COMMENT = [[tests, "import pytest", "import pytest  # the runner"]];

  test("a merge of main, what main did is not held against the branch, and what the branch does is", () => {
    const root = diverged(DELETE_BULK, COMMENT, "Comment");
    stop(root, "merge", "main");
    git(root, "add", "-A");
    expect(gateJson(root).status).toBe(0);
    expect(gateJson(root, ["--staged", "--base", "HEAD"]).status).toBe(0);
    write(root, edited(files, DELETE_TWO));
    expect(gateJson(root).report.findings.map(({ test }) => test.name)).toEqual(["test_keeps_a_fee"]);
  });

  test("a rebase, the waiver of the commit that is being applied counts", () => {
    const root = diverged([], DELETE_BULK, ALLOW);
    stop(root, "rebase", "main");
    const { status, report } = gateJson(root);
    expect({ status, waived: report.counts.waived }).toEqual({ status: 0, waived: 1 });
  });

  test("a cherry-pick, the waiver of the picked commit counts", () => {
    const root = diverged([], DELETE_BULK, ALLOW);
    git(root, "checkout", "-b", "other", "main");
    stop(root, "cherry-pick", "work");
    const { status, report } = gateJson(root);
    expect({ status, waived: report.counts.waived }).toEqual({ status: 0, waived: 1 });
  });

  test("a cherry-pick from main, a file that main has in the same form is no change", () => {
    const root = diverged(DELETE_BULK, [[code, "", "# Cents.\n"]], "Comment");
    stop(root, "cherry-pick", "main");
    const { status, report } = gateJson(root);
    expect({ status, findings: report.findings }).toEqual({ status: 0, findings: [] });
  });
});
