import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";
import { gate, gateJson } from "./support.js";

const ZEROS = "0".repeat(40);
const withTests = (...tests) => ({ ...CART, "tests/cart.test.ts": testFile(...tests) });
const [ONE, TWO] = [real("prices one item", 1), real("prices a crate", 12)];
const headOf = (root) => git(root, "rev-parse", "HEAD").trim();

function onGithub(before, branch = "main") {
  const event = JSON.stringify({ before, repository: { default_branch: branch } });
  return { GITHUB_ACTIONS: "true", GITHUB_EVENT_NAME: "push", GITHUB_EVENT_PATH: join(folder({ event }), "event") };
}
const onGitlab = (before, branch = "main") => ({
  GITLAB_CI: "true",
  CI_DEFAULT_BRANCH: branch,
  CI_COMMIT_BEFORE_SHA: before,
});

/** A test is deleted on main, and then so many harmless commits follow. */
function pushed(later = 1) {
  const root = repository(withTests(ONE, TWO));
  const before = headOf(root);
  commit(root, withTests(ONE));
  for (let count = 0; count < later; count++) commit(root, { "NOTES.md": `Note ${count}` });
  return { root, before };
}

describe.each([
  ["GitHub", onGithub],
  ["GitLab", onGitlab],
])("a push to the default branch on %s", (_, service) => {
  test("is judged whole, with or without --base, whatever the job left behind", () => {
    const { root, before } = pushed();
    git(root, "branch", "-m", "develop");
    writeFiles(root, { "package.json": `${CART["package.json"]}\n` });
    const results = [[], ["--base", "develop"]].map((args) => gateJson(root, args, service(before, "develop")));
    const expected = { status: 1, errors: ["test-removed"], report: { base: { commit: before } } };
    expect(results).toMatchObject([expected, expected]);
  });

  test("that is forced is compared with what it replaced", () => {
    const root = repository(withTests(ONE));
    commit(root, withTests(ONE, TWO));
    const before = headOf(root);
    git(root, "reset", "--hard", "HEAD~");
    expect(gateJson(root, [], service(before)).errors).toEqual(["test-removed"]);
  });

  test("with no commit before it is compared with its parent", () => {
    expect(gateJson(pushed(0).root, [], service(ZEROS))).toMatchObject({
      errors: ["test-removed"],
      report: { base: { ref: "HEAD~1" } },
    });
  });

  test("in a shallow clone is refused with a command that works", () => {
    const [{ root, before }, clone] = [pushed(), folder()];
    git(clone, "clone", "--depth=1", pathToFileURL(root).href, ".");
    expect(gate(clone, [], service(ZEROS))).toMatchObject({ status: 2, stderr: expect.stringContaining("shallow") });
    const { status, stderr } = gate(clone, [], service(before));
    git(clone, .../git (fetch .*)/.exec(stderr)[1].split(" "));
    expect([status, gateJson(clone, [], service(before)).errors]).toEqual([2, ["test-removed"]]);
  });
});

test("a push to another branch is still compared with the default branch", () => {
  const root = repository(withTests(ONE, TWO));
  git(root, "checkout", "-b", "work");
  commit(root, withTests(ONE));
  const before = headOf(root);
  commit(root, { "NOTES.md": "Note" });
  expect(gateJson(root, [], onGithub(before)).errors).toEqual(["test-removed"]);
});

test("a commit is compared with itself on a developer's machine, and in CI only if files were edited", () => {
  const { root } = pushed();
  writeFiles(root, { "results.json": "{}" });
  expect(gate(root).status).toBe(0);
  expect(gate(root, [], { CI: "true" })).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("--base") });
  writeFiles(root, withTests());
  expect(gateJson(root, [], { CI: "true" }).errors).toEqual(["test-removed"]);
});

test("audit --since the branch that was pushed to reports what the push introduced", () => {
  const root = repository(withTests(ONE));
  const before = headOf(root);
  commit(root, withTests(ONE, hollow("prices two items")));
  const env = { ...onGithub(before), GITHUB_BASE_REF: "", GITHUB_SHA: headOf(root) };
  expect(crucible(root, ["audit", "--since", "main"], { env }).stdout).toContain(
    `1 error introduced since ${before.slice(0, 12)}`,
  );
});
