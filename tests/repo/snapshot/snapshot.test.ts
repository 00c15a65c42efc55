import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MAX_FILE_BYTES } from "../../../src/core/base/limits.js";
import { commitOf } from "../../../src/repo/git/revisions.js";
import { openSnapshot } from "../../../src/repo/snapshot/open.js";
import { changedPaths, describeIndex, describeRevision } from "../../../src/repo/snapshot/revision.js";
import { describeWorkTree } from "../../../src/repo/snapshot/work-tree.js";
import { commit, folder, git, repository, writeFiles } from "../../support/repository.js";

const workTree = async (root) => openSnapshot(await describeWorkTree(root));
const index = (root) => openSnapshot(describeIndex(root));
const revision = (root, ref) => openSnapshot(describeRevision(root, commitOf(root, ref)));
const contents = (snapshot) => Object.fromEntries(snapshot.paths.map((path) => [path, snapshot.read(path)]));

function untracked(files) {
  const root = folder(files);
  git(root, "init");
  return root;
}

describe.each([
  ["tracked by git", repository],
  ["not yet added to git", untracked],
  ["without git", folder],
])("a work tree %s", (_, make) => {
  it("honours nested .gitignore files and leaves out dependencies", async () => {
    const names = [
      "a.log",
      "pkg/keep.log",
      "pkg/gen/x.ts",
      "pkg/deep/gen/x.ts",
      "pkg/deep/tmp/x.ts",
      "tmp/x.ts",
      "[id]/out.ts",
      "node_modules/m/i.js",
      "py311/pyvenv.cfg",
      "py311/bin/test_tool.py",
    ];
    const root = make({
      ...Object.fromEntries(names.map((name) => [name, ""])),
      ".gitignore": "\uFEFF*.log\r\n",
      "pkg/.gitignore": "# built\n!keep.log\n/gen\ntmp/\n",
      "[id]/.gitignore": "out.ts\n",
    });
    expect((await workTree(root)).paths.filter((path) => !path.endsWith(".gitignore"))).toEqual([
      "pkg/deep/gen/x.ts",
      "pkg/keep.log",
      "tmp/x.ts",
    ]);
  });

  it("reads the same text however it was saved, under any name", async () => {
    const wide = Buffer.from("\uFEFFé = 1\r\n", "utf16le");
    const root = make({ "a b/прайс.py": "\uFEFFé = 1\r\n", "le.py": wide, "be.py": Buffer.from(wide).swap16() });
    expect(contents(await workTree(root))).toEqual({
      "a b/прайс.py": "é = 1\n",
      "be.py": "é = 1\n",
      "le.py": "é = 1\n",
    });
  });

  it("keeps a link to a file inside, and no loop, broken link or link that leaves", async () => {
    const root = make({ "a.py": "1" });
    const links = {
      "in.py": "a.py",
      "loop.py": "loop.py",
      self: ".",
      "broken.py": "none",
      "out.py": join(folder({ s: "2" }), "s"),
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
    if (make === repository) commit(root, {});
    expect(contents(await workTree(root))).toEqual({ "a.py": "1", "in.py": "1" });
  });
});

it("says why a file has no text, on disk and in git", async () => {
  const root = repository({
    "big.py": "#".repeat(MAX_FILE_BYTES + 1),
    "blob.py": Buffer.alloc(99),
    "nul.py": `${"#".repeat(99)}\0`,
  });
  const reasons = (snapshot) => ["big.py", "blob.py", "none.py", "nul.py"].map(snapshot.whyUnreadable);
  const expected = ["it is larger than 8 MB", "it is a binary file", "it does not exist", "it is readable"];
  expect(reasons(await workTree(root))).toEqual(expected);
  for (const name of ["big.py", "blob.py", "nul.py"]) rmSync(join(root, name));
  expect(reasons(revision(root, "HEAD"))).toEqual(expected);
});

describe("the three states of a repository", () => {
  it("each have their own content, and survive being sent to a thread", async () => {
    const root = repository({ "edited.py": "head", "deleted.py": "head", "same.py": "same" });
    writeFiles(root, { "edited.py": "index", "added.py": "index" });
    git(root, "add", ".");
    writeFiles(root, { "edited.py": "disk", "loose.py": "disk" });
    rmSync(join(root, "deleted.py"));
    const reopened = (snapshot) => contents(openSnapshot(structuredClone(snapshot.description)));
    expect(reopened(revision(root, "HEAD"))).toEqual({ "edited.py": "head", "deleted.py": "head", "same.py": "same" });
    expect(reopened(index(root))).toEqual({
      "added.py": "index",
      "edited.py": "index",
      "deleted.py": "head",
      "same.py": "same",
    });
    expect(reopened(await workTree(root))).toEqual({
      "added.py": "index",
      "edited.py": "disk",
      "loose.py": "disk",
      "same.py": "same",
    });
    expect(changedPaths(revision(root, "HEAD"), index(root))).toEqual(["added.py", "edited.py"]);
  });

  it("agree on links and submodules, so that neither counts as a change", async () => {
    const root = repository({ "a.py": "1" });
    symlinkSync("a.py", join(root, "link.py"));
    git(root, "clone", "-q", repository({ "inner.py": "2" }), "sub");
    commit(root, {});
    expect(contents(revision(root, "HEAD"))).toEqual({ "a.py": "1", "link.py": "1" });
    expect(changedPaths(revision(root, "HEAD"), await workTree(root))).toEqual([]);
  });

  it("take from git what a sparse checkout or assume-unchanged hides", async () => {
    const root = repository({ "in/a.py": "1", "out/b.py": "2" });
    git(root, "sparse-checkout", "set", "in");
    git(root, "update-index", "--assume-unchanged", "in/a.py");
    writeFiles(root, { "in/a.py": "edited" });
    expect(contents(await workTree(root))).toEqual({ "in/a.py": "edited", "out/b.py": "2" });
    expect(contents(index(root))).toEqual({ "in/a.py": "1", "out/b.py": "2" });
  });

  it("are read without writing the index or running what the repository configures", async () => {
    const root = repository({ "a.py": "1", ".gitattributes": "*.py filter=mark\n" });
    for (const key of ["core.fsmonitor", "filter.mark.clean"]) git(root, "config", key, "touch ran; cat");
    git(root, "config", "filter.mark.required", "true");
    utimesSync(join(root, "a.py"), 1, 1);
    const before = readFileSync(join(root, ".git/index"));
    expect([await workTree(root), index(root), revision(root, "HEAD")].map(({ read }) => read("a.py"))).toEqual([
      "1",
      "1",
      "1",
    ]);
    expect(existsSync(join(root, "ran"))).toBe(false);
    expect(readFileSync(join(root, ".git/index"))).toEqual(before);
  });
});
