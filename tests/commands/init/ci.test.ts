import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { testFile } from "../../support/cart.js";
import { BIN, commit, crucible, folder, git } from "../../support/repository.js";
import { ONE, PATH, shop } from "../hook/support.js";

const SOURCE = "git+https://example.com/crucible.git#v1";
const WORKFLOW = ".github/workflows/crucible.yml";
const read = (root, path) => readFileSync(join(root, path), "utf8");

function initialised(files, ...args) {
  const root = shop(files);
  const { status, stdout } = crucible(root, ["init", "--hook", "none", ...args]);
  expect(status).toBe(0);
  commit(root, {});
  return { root, stdout, yaml: (path) => parse(read(root, path)) };
}

/** Runs a job's script, after its install, on a branch that deletes a test. The audit finds nothing there. */
function statusOn(root, script, variables) {
  git(root, "switch", "-C", "topic", "main");
  commit(root, { [PATH]: testFile(ONE) });
  const bin = folder();
  symlinkSync(BIN, join(bin, "crucible"));
  const env = { PATH: bin + delimiter + process.env.PATH, CRUCIBLE_CACHE_DIR: folder(), ...variables };
  return spawnSync("bash", ["-ec", script], { cwd: root, env }).status;
}

describe("the GitHub workflow", () => {
  it("fails a pull request that deletes a test, which the audit passes", () => {
    const { root, yaml } = initialised({});
    const [checkout, , , audit, gate] = yaml(WORKFLOW).jobs.crucible.steps;
    const env = { GITHUB_BASE_REF: "main", GITHUB_STEP_SUMMARY: join(folder(), "summary.md") };
    expect([checkout.with["fetch-depth"], statusOn(root, audit.run, env), statusOn(root, gate.run, env)]).toEqual([
      0, 0, 1,
    ]);
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("test-removed");
  });

  it("installs the copy that the project asks for, and reads no variable, which a fork would lack", () => {
    const manifest = { "package.json": JSON.stringify({ devDependencies: { "crucible-audit": SOURCE, vitest: "4" } }) };
    expect(initialised(manifest).yaml(WORKFLOW).jobs.crucible.steps[2].env).toEqual({
      CRUCIBLE_SOURCE: `crucible-audit@${SOURCE}`,
    });
    const { root, stdout, yaml } = initialised({});
    const { run, env } = yaml(WORKFLOW).jobs.crucible.steps[2];
    expect([read(root, WORKFLOW).includes("vars."), stdout]).toEqual([
      false,
      expect.stringContaining("CRUCIBLE_SOURCE"),
    ]);
    expect(spawnSync("bash", ["-ec", run], { env: { ...process.env, ...env }, encoding: "utf8" }).stderr).toContain(
      "write the git URL of crucible",
    );
  });

  it("is only the gate where a workflow audits already", () => {
    const own = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: crucible audit\n";
    const { root, yaml } = initialised({ [WORKFLOW]: own });
    const { on, jobs } = yaml(".github/workflows/crucible-gate.yml");
    expect([read(root, WORKFLOW), Object.keys(on)]).toEqual([own, ["pull_request"]]);
    expect(jobs["crucible-gate"].steps.slice(3)).toMatchObject([{ name: "Run the gate" }]);
    expect(crucible(root, ["init", "--hook", "none"]).stdout).toContain("There was nothing to write.");
  });
});

describe("the GitLab job", () => {
  it("gates a branch, and only audits the default branch", () => {
    const { root, yaml } = initialised({}, "--ci", "gitlab", "--source", SOURCE);
    const { script, variables } = yaml(".gitlab-ci.yml").crucible;
    const statusFor = (CI_COMMIT_BRANCH) =>
      statusOn(root, script.slice(1).join("\n"), { CI_COMMIT_BRANCH, CI_DEFAULT_BRANCH: "main" });
    expect([variables, statusFor("topic"), statusFor("main")]).toEqual([
      { GIT_DEPTH: 0, CRUCIBLE_SOURCE: SOURCE },
      1,
      0,
    ]);
  });

  it.each([
    ["", "test"],
    ["stages: [build, test]\n", "test"],
    ["stages: [.pre, build, verify]\n", "build"],
    ["include:\n  - local: stages.yml\n", ".pre"],
  ])("is included in a pipeline that starts with %j, in the stage %s", (head, stage) => {
    const { yaml } = initialised({ ".gitlab-ci.yml": `${head}check:\n  script: npm test\n` });
    expect(yaml(".gitlab/crucible.yml").crucible.stage).toBe(stage);
    expect(yaml(".gitlab-ci.yml").include).toContainEqual({ local: ".gitlab/crucible.yml" });
  });

  it("is left for the user to include where `include` is not a list", () => {
    const own = "include: other.yml\n";
    const { root, stdout } = initialised({ ".gitlab-ci.yml": own });
    expect([read(root, ".gitlab-ci.yml"), stdout]).toEqual([
      own,
      expect.stringContaining("- local: .gitlab/crucible.yml"),
    ]);
  });
});
