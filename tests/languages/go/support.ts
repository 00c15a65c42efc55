import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { openWorkspace } from "../../../src/languages/go/workspace.js";
import { loadGrammar } from "../../../src/languages/tree-sitter/parser.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { PROJECT_ROOT } from "../../support/repository.js";

await loadGrammar("go");

export const GO_MOD = { "go.mod": "module example.com/fare\n\ngo 1.22\n" };

export function open(files) {
  return openWorkspace(memorySnapshot({ ...GO_MOD, ...files }));
}

/** A project of fixtures/go, as path -> text. */
export function fixture(name) {
  const root = join(PROJECT_ROOT, "fixtures", "go", name);
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(root, path), "utf8")]));
}
