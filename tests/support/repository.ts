import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(PROJECT_ROOT, "bin", "crucible.js");

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A scratch folder with these files, removed when the running test ends. */
export function folder(files = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "crucible-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

export function git(root, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" });
}

export function commit(root, files, message = "Change") {
  writeFiles(root, files);
  git(root, "add", "-A");
  git(root, "commit", "--allow-empty", "-m", message);
}

/** A scratch git repository with these files committed on `main`. */
export function repository(files) {
  const root = folder();
  git(root, "init", "-b", "main");
  commit(root, files, "Start");
  return root;
}

/** Runs the built binary. */
export function crucible(cwd, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 30,
    ...options,
    env: { ...process.env, NO_COLOR: "1", ...options.env },
  });
  return { status, stdout, stderr };
}
