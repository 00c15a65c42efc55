import { createHash } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { crucible, folder, PROJECT_ROOT } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";

export const HAS_PYTEST = hasTool("python3", "-m", "pytest", "--version");

const SCRIPTS = { vitest: "vitest run --globals", jest: "jest", mocha: "mocha", "node:test": "node --test" };
export const JS_RUNNERS = Object.keys(SCRIPTS);

function pathsIn(root) {
  return readdirSync(root, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? pathsIn(join(root, entry.name)) : entry.isFile() ? [join(root, entry.name)] : [],
  );
}

export function fixture(name) {
  const root = join(PROJECT_ROOT, "fixtures", "prove", name);
  return Object.fromEntries(
    pathsIn(root).map((path) => [relative(root, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]),
  );
}

/** Every file's name and content, to show that a tree was not written to. */
export function fingerprint(root) {
  return pathsIn(root).map((path) => `${path} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`);
}

/** CommonJS files whose tests use the globals `describe` and `it`, as a project of that runner. */
export function forRunner(runner, files) {
  const devDependencies = runner === "node:test" ? {} : { [runner]: "*" };
  const imports = runner === "node:test" ? 'const { beforeEach, describe, it } = require("node:test"); ' : "";
  const entries = Object.entries(files).map(([path, text]) => [
    path,
    path.endsWith(".test.js") ? imports + text : text,
  ]);
  return {
    ...Object.fromEntries(entries),
    "package.json": JSON.stringify({ scripts: { test: SCRIPTS[runner] }, devDependencies }),
  };
}

/** A folder with these files, in which our own vitest, jest and mocha are installed. */
export function installed(files) {
  const root = folder(files);
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"), "junction");
  return root;
}

/** Runs `crucible prove`. `outcomes` maps each test's name to its outcome, with the reason if it has one. */
export function prove(root, args = [], options = {}) {
  const { status, stdout, stderr } = crucible(root, ["prove", "--format", "json", ...args], options);
  const report = JSON.parse(stdout);
  const outcomes = report.tests.map(({ name, outcome, reason }) => [name, reason ? `${outcome}: ${reason}` : outcome]);
  return { status, stderr, report, outcomes: Object.fromEntries(outcomes) };
}
