import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { FORMATS } from "../../../src/report/formats.js";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { BIN, commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const FILES = { ...CART, "tests/cart.test.ts": testFile(real("prices one item", 1), hollow("prices two items")) };
const read = (...path) => readFileSync(join(...path), "utf8");
const refusal = (words) => ({ status: 2, stdout: "", stderr: expect.stringContaining(words) });

describe("--output refuses", () => {
  it.each([
    ["crucible.json", "settings", []],
    ["crucible-baseline.json", "settings", []],
    ["tests/cart.test.ts", "source or test file", []],
    ["package.json", "not an earlier report", []],
    ["notes.md", "not an earlier report", []],
    [".git/config", "not an earlier report", []],
    ["untracked.yml", "not an earlier report", []],
    ["coverage.xml", "this run reads it", ["--coverage", "coverage.xml"]],
  ])("to replace %s", (path, words, args) => {
    const settings = { "crucible.json": "{}", "crucible-baseline.json": '{ "version": 1, "files": {} }' };
    const root = repository({ ...FILES, ...settings, "notes.md": "Mine" });
    writeFiles(root, { "untracked.yml": "on: push", "coverage.xml": "<coverage/>" });
    const before = read(root, path);
    expect(crucible(root, ["audit", "-o", path, ...args])).toEqual(refusal(words));
    expect(read(root, path)).toBe(before);
  });

  it.each([
    ["a file", "report.json", (outside) => join(outside, "kept.txt"), "report.json"],
    ["a missing file", "report.json", (outside) => join(outside, "new.txt"), "report.json"],
    ["a folder", "out", (outside) => outside, "out/kept.txt"],
    ["git's own folder", "report.json", () => ".git/hooks/pre-push", "report.json"],
  ])("a link to %s outside the repository", (_, link, target, output) => {
    const [root, outside] = [repository(FILES), folder({ "kept.txt": "keep" })];
    symlinkSync(target(outside), join(root, link));
    expect(crucible(root, ["list", "-o", output])).toEqual(refusal("leads out of the repository"));
    expect([readdirSync(outside), read(outside, "kept.txt")]).toEqual([["kept.txt"], "keep"]);
  });

  it("a link to an untracked file of the user's", () => {
    const root = repository(FILES);
    writeFiles(root, { "ideas.txt": "keep" });
    symlinkSync("ideas.txt", join(root, "report.txt"));
    expect(crucible(root, ["audit", "-o", "report.txt"])).toEqual(refusal("not an earlier report"));
  });

  it("before any work is done", () => {
    const root = repository(FILES);
    expect(crucible(root, ["audit", "--update-baseline", "-o", "src"])).toEqual(refusal("it is a folder"));
    expect(existsSync(join(root, "crucible-baseline.json"))).toBe(false);
  });
});

describe("--output writes", () => {
  it("over a committed report of any format", () => {
    const root = repository(FILES);
    const runs = [...Object.keys(FORMATS).map((format) => ["audit", "-f", format]), ["list"], ["list", "-f", "json"]];
    const write = () => runs.map((args, at) => crucible(root, [...args, "-o", `docs/${at}.report`]).status);
    const first = write();
    commit(root, {});
    expect([first.includes(2), write()]).toEqual([false, first]);
  });

  it("over an untracked file in one step, and keeps its mode", () => {
    const root = repository(FILES);
    writeFiles(root, { "out/report.txt": "old" });
    chmodSync(join(root, "out/report.txt"), 0o640);
    linkSync(join(root, "out/report.txt"), join(root, "out/opened.txt"));
    crucible(root, ["audit", "-o", "out/report.txt"]);
    expect(read(root, "out/report.txt")).toContain("Failed: 1 error");
    expect([read(root, "out/opened.txt"), statSync(join(root, "out/report.txt")).mode & 0o777]).toEqual(["old", 0o640]);
    expect(readdirSync(join(root, "out"))).toEqual(["opened.txt", "report.txt"]);
  });

  it("outside the repository, also through the user's own link", () => {
    const [root, outside] = [repository(FILES), folder({ "real/summary": "old" })];
    symlinkSync("real", join(outside, "link"));
    crucible(root, ["audit", "-f", "markdown", "-o", join(outside, "link/summary")]);
    expect(read(outside, "real/summary")).toMatch(/^## crucible/);
  });

  it("to standard output, /dev/null, an open descriptor and a FIFO", () => {
    const [root, outside] = [repository(FILES), folder({ log: "first\n" })];
    expect(crucible(root, ["list", "-o", "/dev/stdout"]).stdout).toContain("2 tests: ");
    expect(crucible(root, ["list", "-o", "/dev/null"])).toEqual({ status: 0, stdout: "", stderr: "" });
    const script = 'node "$0" list -o /dev/fd/3 3>>"$1/log"; mkfifo pipe; node "$0" list -o pipe & cat pipe; wait';
    expect(execFileSync("sh", ["-c", script, BIN, outside], { cwd: root, encoding: "utf8" })).toContain("2 tests: ");
    expect(read(outside, "log")).toMatch(/^first\n.*2 tests: /s);
  });
});

describe("init", () => {
  it("leaves the settings behind a linked folder alone, and says so", () => {
    const [root, home] = [repository(FILES), folder({ "settings.json": "{}" })];
    symlinkSync(home, join(root, ".claude"));
    expect(crucible(root, ["init"]).stdout).toMatch(/skip +cannot write .claude\/settings.json: .claude is a link/);
    expect([read(home, "settings.json"), existsSync(join(root, "crucible.json"))]).toEqual(["{}", true]);
  });

  it("puts the hook of a linked work tree in the common folder", () => {
    const [root, linked] = [repository(FILES), folder()];
    git(root, "worktree", "add", linked);
    crucible(linked, ["init"]);
    expect(statSync(join(root, ".git/hooks/pre-commit")).mode & 0o100).toBe(0o100);
  });
});

it("--update-baseline refuses a link that leads out of the repository", () => {
  const [root, outside] = [repository(FILES), folder()];
  symlinkSync(join(outside, "new.json"), join(root, "crucible-baseline.json"));
  expect(crucible(root, ["audit", "--update-baseline"])).toEqual(refusal("leads out of the repository"));
  expect(readdirSync(outside)).toEqual([]);
});

describe("a name never becomes a command to a CI runner", () => {
  const NAME = "##[error]a ##vso[task.complete]b";
  const named = () => folder({ ...CART, "\u00a0::error::x/a.test.ts": testFile(hollow(NAME)) });

  it.each([
    [["list"]],
    [["audit"]],
    [["audit", "-f", "markdown"]],
    [["audit", "-f", "junit"]],
    [["audit", NAME]],
    [["explain", NAME]],
    [[`--${NAME}`]],
  ])("in %j", (args) => {
    const { stdout, stderr } = crucible(named(), args);
    expect(stdout + stderr).toContain("[error]a");
    expect(stdout + stderr).not.toMatch(/^\s*::|##(vso)?\[/m);
  });

  it("and JSON still holds the name", () => {
    const { stdout } = crucible(named(), ["list", "-f", "json"]);
    expect([stdout.includes("##["), JSON.parse(stdout).tests[0].name]).toEqual([false, NAME]);
  });
});
