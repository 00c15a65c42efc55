import { spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { BIN, commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const FILES = { ...CART, "tests/a.test.ts": testFile(hollow("prices items")) };
const audited = (root, ...args) =>
  /^Audited: (.*)$/m.exec(crucible(root, ["audit", "--format", "markdown", ...args]).stdout)[1].split(" · ");
const head = (root) => `commit ${git(root, "rev-parse", "HEAD").slice(0, 12)}`;

describe("what was audited", () => {
  it("names today's commit when the findings come from the cache, and no password of the remote", () => {
    const root = repository(FILES);
    git(root, "remote", "add", "origin", "https://ci:hunter2@git.example.invalid/acme/shop.git");
    expect(audited(root)).toEqual(["acme/shop", head(root), expect.stringMatching(/^\d{4}-\d\d-\d\d$/), "all paths"]);
    commit(root, {});
    writeFiles(root, { "report.html": "<!doctype html>" });
    expect(audited(root)[1]).toBe(head(root));
    writeFiles(root, { "tests/b.test.ts": testFile(real("prices a pair")) });
    expect(audited(root, "tests")).toMatchObject({ 1: `${head(root)} with uncommitted changes`, 3: "only tests" });
  });

  it("does not give an ignored folder the commit of the repository around it", () => {
    const root = repository({ ".gitignore": "download\n" });
    writeFiles(join(root, "download"), FILES);
    expect(audited(root, "download").slice(0, 2)).toEqual(["download", "no commit"]);
  });
});

describe("--compare", () => {
  it("shows what got better, also when the new report replaces the earlier one", () => {
    const root = folder(FILES);
    crucible(root, ["audit", "--format", "json", "--output", "old.json"]);
    writeFiles(root, { "tests/a.test.ts": testFile(real("prices items")) });
    const { status, stdout, stderr } = crucible(root, ["audit", "--format", "markdown", "--compare", "old.json"]);
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toContain(`Audited: ${basename(root)}`);
    expect(stdout).toMatch(/### Since old.json[\s\S]*\| errors \| 1 \| 0 \| better \|[\s\S]*Gone: tests\/a.test.ts:4/);
    expect(crucible(root, ["audit", "-f", "json", "-o", "old.json", "--compare", "old.json"]).status).toBe(0);
  });

  it("refuses a report on other paths, and a file that is no report", () => {
    const root = folder(FILES);
    crucible(root, ["audit", "tests", "--format", "json", "--output", "old.json"]);
    for (const [file, why] of [
      ["old.json", "it covers tests, but this audit covers the whole repository"],
      ["package.json", "it is not a report"],
    ]) {
      expect(crucible(root, ["audit", "--compare", file])).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringContaining(why),
      });
    }
  });
});

it("folds warnings only in a terminal, unless they fail the run or an option says otherwise", () => {
  const todos = Array.from({ length: 6 }, (_, n) => `it.todo("refunds ${n} items");\n`);
  const root = folder({ ...CART, "tests/a.test.ts": testFile(...todos) });
  const inTerminal = (...args) =>
    spawnSync("python3", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", process.execPath, BIN, "audit", ...args], {
      cwd: root,
      encoding: "utf8",
    });
  const runs = [
    inTerminal(),
    inTerminal("--warnings", "all"),
    inTerminal("--fail-on", "warning"),
    crucible(root, ["audit"]),
    crucible(root, ["audit", "--warnings", "folded"]),
  ];
  expect(runs.map(({ stdout }) => stdout.includes("refunds 5 items"))).toEqual([false, true, true, true, false]);
  expect(runs[0].stdout).toContain("6 warnings, folded by rule");
});
