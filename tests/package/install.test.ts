import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { CART, FRAUD_FILES, fourFrauds, hollow, real, testFile } from "../support/cart.js";
import { commit, folder, git, PROJECT_ROOT, repository, writeFiles } from "../support/repository.js";
import { hasTool } from "../support/toolchains.js";

const NEW = { "tests/new.test.ts": testFile(hollow("prices three items", 3)) };
const OLD = { ...CART, "tests/cart.test.ts": testFile(real("prices two items")) };

/** Our sources in a repository of their own. Packing the checkout would rebuild `dist` under the other tests. */
function publishedSources() {
  const root = folder();
  const needed = [
    "bin",
    "scripts",
    "src",
    "package.json",
    "package-lock.json",
    "crucible.schema.json",
    "tsconfig.json",
  ];
  for (const name of [...needed, ".gitignore", ".pre-commit-hooks.yaml"]) {
    cpSync(join(PROJECT_ROOT, name), join(root, name), { recursive: true });
  }
  git(root, "init", "-b", "main");
  commit(root, {});
  return root;
}

/** An environment in which only node, npm and a shell can be found. */
function withoutCompiler() {
  const PATH = folder();
  for (const tool of ["node", "npm", "sh"]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim(), join(PATH, tool));
  }
  return { ...process.env, PATH };
}

it("the tarball installs with no compiler, and finds a fraud in each language", () => {
  const sources = publishedSources();
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(sources, "node_modules"));
  const tarball = execFileSync("npm", ["pack", "--silent"], { cwd: sources, encoding: "utf8" }).trim();
  const options = { cwd: folder(fourFrauds()), env: withoutCompiler(), encoding: "utf8" };
  const prefix = folder({ "package.json": "{}" });
  execFileSync("npm", ["install", "--prefer-offline", join(sources, tarball)], {
    ...options,
    cwd: prefix,
    stdio: "pipe",
  });
  const { status, stdout } = spawnSync(
    join(prefix, "node_modules/.bin/crucible"),
    ["audit", "--format", "json", "--fail-on", "warning"],
    options,
  );
  expect([status, JSON.parse(stdout).findings.map(({ file }) => file)]).toEqual([1, FRAUD_FILES]);
});

describe.runIf(hasTool("pre-commit", "--version"))("the pre-commit framework", () => {
  it("installs us from git, refuses a staged fraud that is mended on disk, and passes prose", {
    timeout: 600_000,
  }, () => {
    const repo = publishedSources();
    const repos = [{ repo, rev: git(repo, "rev-parse", "HEAD").trim(), hooks: [{ id: "crucible" }] }];
    const root = repository({ ...OLD, ".pre-commit-config.yaml": JSON.stringify({ repos }) });
    const options = { cwd: root, env: { ...process.env, PRE_COMMIT_HOME: folder() }, encoding: "utf8" };
    const tryCommit = () =>
      spawnSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.invalid", "commit", "-m", "Try"], options);
    execFileSync("pre-commit", ["install"], options);
    writeFiles(root, NEW);
    git(root, "add", "-A");
    writeFiles(root, { "tests/new.test.ts": testFile(real("prices three items", 3)), "NOTES.md": "Notes\n" });
    expect(tryCommit()).toMatchObject({ status: 1, stderr: expect.stringContaining("prices three items") });
    git(root, "reset");
    git(root, "add", "NOTES.md");
    expect(tryCommit()).toMatchObject({ status: 0, stderr: expect.stringContaining("Passed") });
  });
});

const scriptOf = (step) =>
  parse(readFileSync(join(PROJECT_ROOT, "action.yml"), "utf8")).runs.steps.find(({ name }) => name === step).run;

it("the GitHub action gates a pull request from a shallow checkout", () => {
  const origin = repository(OLD);
  git(origin, "switch", "-c", "topic");
  commit(origin, { "tests/cart.test.ts": testFile() });
  commit(origin, NEW);
  const cwd = folder();
  git(cwd, "clone", "--depth=1", "--branch=topic", `file://${origin}`, ".");
  const env = {
    PATH: process.env.PATH,
    CRUCIBLE_CACHE_DIR: folder(),
    CRUCIBLE: join(PROJECT_ROOT, "bin/crucible.js"),
    FAIL_ON: "error",
    GITHUB_BASE_REF: "main",
    GITHUB_STEP_SUMMARY: join(folder(), "summary.md"),
  };
  const { status, stdout } = spawnSync("bash", ["-eo", "pipefail", "-c", scriptOf("Gate")], {
    cwd,
    env,
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([1, expect.stringContaining("prices two items")]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("prices two items");
});

it("the GitHub action's script annotates, summarises and fails", () => {
  const run = scriptOf("Audit");
  const cwd = repository({ ...OLD, "my tests/a.test.ts": NEW["tests/new.test.ts"], ...NEW });
  const inputs = { PATHS: "my tests\nsrc\n", SINCE: "", FAIL_ON: "error", COVERAGE: "", SARIF: "out.sarif" };
  const env = {
    ...process.env,
    ...inputs,
    CRUCIBLE: join(PROJECT_ROOT, "bin/crucible.js"),
    GITHUB_STEP_SUMMARY: "summary.md",
  };
  const { status, stdout } = spawnSync("bash", ["-eo", "pipefail", "-c", run], { cwd, env, encoding: "utf8" });
  expect([status, stdout.match(/^::error file=[^,]*/gm)]).toEqual([1, ["::error file=my tests/a.test.ts"]]);
  expect(readFileSync(join(cwd, "summary.md"), "utf8")).toContain("Failed: 1 error");
  expect(JSON.parse(readFileSync(join(cwd, "out.sarif"), "utf8")).runs[0].results).toHaveLength(1);
});
