import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { brief, CART, hollow, real, testFile } from "../../support/cart.js";
import { commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const OLD = { ...CART, "tests/cart.test.ts": testFile(real("prices two items"), hollow("prices an old order", 7)) };
const NEW = { "tests/new.test.ts": testFile(hollow("prices three items", 3)) };
const RUN = "npx --no -- crucible audit --staged";
const read = (root, path) => readFileSync(join(root, path), "utf8");
const changes = (root) => git(root, "status", "--porcelain", "-uall").split("\n").filter(Boolean);

function initialised(files, ...args) {
  const root = repository({ ...OLD, ...files });
  expect(crucible(root, ["init", ...args])).toMatchObject({ status: 0, stderr: "" });
  return root;
}

describe("init", () => {
  it("makes an old repository green, so that a new fraud is shown alone", () => {
    const root = initialised({});
    expect(changes(root)).toEqual([
      "?? .github/workflows/crucible.yml",
      "?? crucible-baseline.json",
      "?? crucible.json",
    ]);
    expect(crucible(root, ["audit"]).status).toBe(0);
    writeFiles(root, NEW);
    expect(brief(JSON.parse(crucible(root, ["audit", "--format", "json"]).stdout))).toEqual([
      "hollow-assertion tests/new.test.ts prices three items",
    ]);
  });

  it("writes nothing in a dry run", () => {
    const root = repository(OLD);
    expect(crucible(root, ["init", "--dry-run"]).stdout).toMatch(/create +\.git\/hooks\/pre-commit/);
    expect(changes(root)).toEqual([]);
    expect(() => read(root, ".git/hooks/pre-commit")).toThrow("ENOENT");
  });

  it("accepts nothing more when it is run again", () => {
    const root = initialised({});
    commit(root, {});
    writeFiles(root, NEW);
    expect(crucible(root, ["init"]).stdout).toContain("There was nothing to write.");
    expect(changes(root)).toEqual(["?? tests/new.test.ts"]);
  });

  it("leaves the user's files as they are", () => {
    const own = {
      "crucible.json": "{ }",
      ".github/workflows/crucible.yml": "# mine\n",
      ".git/hooks/pre-commit": "#!/bin/sh\nmake\n",
    };
    const root = repository(OLD);
    writeFiles(root, own);
    expect(crucible(root, ["init"]).stdout).toContain(`yours; have it run: ${RUN}`);
    expect(Object.keys(own).map((path) => read(root, path))).toEqual(Object.values(own));
  });

  it("sets up no hook without git, and nothing without tests", () => {
    expect(crucible(folder(OLD), ["init"]).stdout).toContain("this is not the top of a git work tree");
    const root = repository(CART);
    expect([crucible(root, ["init"]).status, changes(root)]).toEqual([2, []]);
  });

  it.each([
    [".husky/pre-commit", "npm test", `npm test\n${RUN}\n`],
    ["lefthook.yml", "# hooks\r\n", `# hooks\r\npre-commit:\r\n  commands:\r\n    crucible:\r\n      run: ${RUN}\r\n`],
    [
      "lefthook.yml",
      "pre-commit:\n  commands:\n    lint: { run: make }\n",
      `pre-commit:\n  commands:\n    crucible:\n      run: ${RUN}\n    lint: { run: make }\n`,
    ],
    [
      "lefthook.yml",
      "pre-commit:\n  jobs:\n  - run: make\n",
      `pre-commit:\n  jobs:\n  - name: crucible\n    run: ${RUN}\n  - run: make\n`,
    ],
    ["lefthook.yml", "{ pre-commit: { commands: {} } }\n", "{ pre-commit: { commands: {} } }\n"],
  ])("only adds lines, once, to %s holding %j", (path, before, after) => {
    const root = initialised({ [path]: before });
    crucible(root, ["init"]);
    expect(read(root, path)).toBe(after);
  });

  it("joins the hooks of pre-commit", () => {
    const root = initialised({
      ".pre-commit-config.yaml": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
    });
    expect(parse(read(root, ".pre-commit-config.yaml")).repos).toMatchObject([
      { hooks: [{ entry: RUN }] },
      { repo: "meta" },
    ]);
  });
});

describe("the plain hook", () => {
  it("refuses a staged fraud although the working copy is mended, and passes prose", () => {
    const root = initialised({});
    commit(root, {});
    writeFiles(root, NEW);
    git(root, "add", "-A");
    writeFiles(root, { "tests/new.test.ts": testFile(real("prices three items", 3)), "NOTES.md": "Notes\n" });
    expect(() => git(root, "commit", "-m", "Add a test")).toThrow("prices three items");
    git(root, "add", "NOTES.md");
    // With a path, git commits from an index of its own, which lacks the fraud.
    git(root, "commit", "-m", "Add notes", "NOTES.md");
    git(root, "commit", "-am", "Add a real test");
    expect(git(root, "log", "-2", "--format=%s")).toBe("Add a real test\nAdd notes\n");
  });

  it("refuses a fraud in a linked work tree", () => {
    const linked = join(folder(), "linked tree");
    git(initialised({}), "worktree", "add", "-b", "linked", linked);
    expect(() => commit(linked, NEW)).toThrow("prices three items");
  });
});
