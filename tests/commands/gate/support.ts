import { rmSync } from "node:fs";
import { join } from "node:path";
import { commit, crucible, git, repository, writeFiles } from "../../support/repository.js";
import { edited } from "../../support/shops.js";

/** The tests may themselves run in a pull request. */
const OUTSIDE_CI = {
  CI: "",
  GITHUB_ACTIONS: "",
  GITHUB_EVENT_NAME: "",
  GITHUB_EVENT_PATH: "",
  GITHUB_SHA: "",
  GITLAB_CI: "",
  CI_COMMIT_SHA: "",
  CI_COMMIT_BEFORE_SHA: "",
  GITHUB_BASE_REF: "",
  CI_MERGE_REQUEST_DIFF_BASE_SHA: "",
  CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "",
  CI_DEFAULT_BRANCH: "",
  CI_MERGE_REQUEST_LABELS: "",
};

/** Writes files over the working tree. One that is `null` is deleted. */
export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) rmSync(join(root, path));
    else writeFiles(root, { [path]: text });
  }
}

/** A repository with `files` on `main`, and the edits committed on a branch. */
export function branch(files, edits, message = "Change") {
  const root = repository(files);
  git(root, "checkout", "-b", "work");
  write(root, Array.isArray(edits) ? edited(files, edits) : edits);
  commit(root, {}, message);
  return root;
}

export function gate(root, args = [], env = {}) {
  return crucible(root, ["gate", ...args], { env: { ...OUTSIDE_CI, ...env } });
}

export function gateJson(root, args = [], env = {}) {
  const { status, stdout, stderr } = gate(root, ["--format", "json", ...args], env);
  const report = stdout === "" ? { findings: [] } : JSON.parse(stdout);
  const errors = report.findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
  return { status, stderr, report, errors };
}
