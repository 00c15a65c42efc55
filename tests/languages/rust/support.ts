import { readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { createLanguage } from "../../../src/languages/rust/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { PROJECT_ROOT } from "../../support/repository.js";

export function manifest(name, rest = "") {
  return `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;
}

/** The workspace of a package named `cab` with these files. */
export async function open(files) {
  return (await createLanguage()).open(memorySnapshot({ "Cargo.toml": manifest("cab"), "src/lib.rs": "", ...files }));
}

export function fixture(name) {
  const cwd = join(PROJECT_ROOT, "fixtures", "rust", name);
  return Object.fromEntries(glob.sync("**", { cwd }).map((path) => [path, readFileSync(join(cwd, path), "utf8")]));
}
