import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { brief, CART, hollow, real, testFile } from "../../support/cart.js";
import { commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const OLD = { ...CART, "tests/cart.test.ts": testFile(real("prices two items"), hollow("prices an old order", 7)) };
const NEW = { "tests/new.test.ts": testFile(hollow("prices three items", 3)) };
const MENDED = { "tests/new.test.ts": testFile(real("prices three items", 3)) };
const FOUND = { status: 1, shown: ["hollow-assertion tests/new.test.ts prices three items"] };
const PASSED = { status: 0, shown: [] };

function audit(root, ...args) {
  const { status, stdout } = crucible(root, ["audit", "--format", "json", ...args]);
  return { status, shown: brief(JSON.parse(stdout)) };
}

function stage(root, files) {
  writeFiles(root, files);
  git(root, "add", "-A");
  return root;
}

describe("--staged", () => {
  it("judges the index, whichever of it and the disk is mended", () => {
    const root = stage(repository(OLD), NEW);
    writeFiles(root, MENDED);
    expect(audit(root, "--staged")).toEqual(FOUND);
    writeFiles(stage(root, MENDED), NEW);
    expect(audit(root, "--staged")).toEqual(PASSED);
  });

  it("works before the first commit", () => {
    const root = folder();
    git(root, "init");
    expect(audit(stage(root, { ...CART, ...NEW }), "--staged")).toEqual(FOUND);
  });

  it("follows a file that is renamed and edited", () => {
    const root = repository(OLD);
    git(root, "mv", "tests/cart.test.ts", "tests/new.test.ts");
    const edited = testFile(
      real("prices two items"),
      hollow("prices an old order", 8),
      hollow("prices three items", 3),
    );
    expect(audit(stage(root, { "tests/new.test.ts": edited }), "--staged")).toEqual(FOUND);
  });

  it("reads a linked work tree's own index", () => {
    const root = repository(OLD);
    const linked = join(folder(), "linked");
    git(root, "worktree", "add", linked);
    expect([audit(stage(linked, NEW), "--staged"), audit(root, "--staged")]).toEqual([FOUND, PASSED]);
  });

  it("says so when only prose changed", () => {
    expect(crucible(stage(repository(OLD), { "README.md": "# Shop\n" }), ["audit", "--staged"])).toEqual({
      status: 0,
      stdout: "Nothing relevant changed in the staged changes, so there was nothing to audit.\n",
      stderr: "",
    });
  });

  it("takes the configuration from the index too", () => {
    const root = stage(repository({ ...OLD, "crucible.json": "{}" }), NEW);
    writeFiles(root, { "crucible.json": '{ "rules": { "hollow-assertion": "off" } }' });
    expect(audit(root, "--staged")).toEqual(FOUND);
  });
});

describe("--since", () => {
  it("reports what the branch introduced, not what it inherited or what main has since mended", () => {
    const root = repository(OLD);
    git(root, "branch", "feature");
    commit(root, { "tests/cart.test.ts": testFile(real("prices two items")) });
    git(root, "checkout", "feature");
    commit(root, NEW);
    expect(audit(root, "--since", "main")).toEqual(FOUND);
  });

  it("reports a test that became hollow because its helper changed", () => {
    const helper = (matcher) => ({
      "tests/helpers.ts": `import { expect } from "vitest";\nexport function costs(got, want) {\n  expect(got).${matcher};\n}\n`,
    });
    const test = 'import { costs } from "./helpers";\nit("prices three items", () => {\n  costs(total(3), 15);\n});\n';
    const root = repository({ ...OLD, ...helper("toBe(want)"), "tests/new.test.ts": testFile(test) });
    writeFiles(root, helper("toBeDefined()"));
    expect(audit(root, "--since", "HEAD")).toEqual(FOUND);
  });

  it("does not take an old finding about the whole suite for a new one", () => {
    const root = repository({
      ...OLD,
      ...MENDED,
      "README.md": "![tests](https://img.shields.io/badge/tests-900%20passing-green)\n",
    });
    writeFiles(root, { "src/tax.ts": "export const RATE = 2;\n" });
    expect(audit(root).shown).toContain("badge-mismatch README.md");
    expect(audit(root, "--since", "HEAD")).toEqual(PASSED);
  });

  it("tells a shallow clone how to fetch the base, and that command works", () => {
    const origin = repository(OLD);
    git(origin, "checkout", "-b", "feature");
    commit(origin, NEW);
    const root = folder();
    git(root, "clone", "--depth=1", pathToFileURL(origin).href, ".");
    const { status, stderr } = crucible(root, ["audit", "--since", "origin/main"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("This is a shallow clone")]);
    git(root, .../git (fetch .*)/.exec(stderr)[1].split(" "));
    expect(audit(root, "--since", "origin/main")).toEqual(FOUND);
  });

  it("tells a partial clone how to fetch the base's files, and that command works", () => {
    const origin = repository({ ...OLD, ...MENDED });
    commit(origin, NEW);
    git(origin, "config", "uploadpack.allowFilter", "true");
    const root = folder();
    git(root, "clone", "--filter=blob:none", pathToFileURL(origin).href, ".");
    expect(crucible(root, ["audit", "--since", "HEAD~"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("git diff --stat"),
    });
    git(root, "diff", "--stat", "HEAD~");
    expect(audit(root, "--since", "HEAD~")).toEqual(FOUND);
  });

  it.each(["mian", "--all", ""])("refuses %j as a revision", (ref) => {
    const { status, stderr } = crucible(repository(OLD), ["audit", `--since=${ref}`]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`git knows no revision "${ref}"`)]);
  });
});
