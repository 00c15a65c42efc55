import { readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { loadLanguage } from "../../../src/languages/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { PROJECT_ROOT } from "../../support/repository.js";

export async function workspaceOf(files, options = {}) {
  return (await loadLanguage("javascript", options)).open(memorySnapshot(files));
}

/** A project of fixtures/javascript, as path -> text. */
export function fixture(name) {
  const cwd = join(PROJECT_ROOT, "fixtures", "javascript", name);
  return Object.fromEntries(
    glob.sync("**", { cwd, dot: true }).map((path) => [path, readFileSync(join(cwd, path), "utf8")]),
  );
}

const list = (nodes) => nodes.map(show).join(", ");
const body = (nodes) => `{${nodes.map(show).join("; ")}}`;
const entries = (all) =>
  all.map(({ key, value }) => (key === undefined ? show(value) : `${key}: ${show(value)}`)).join(", ");

/** A tree as one line of text. */
export function show(node) {
  switch (node.kind) {
    case "literal":
      return JSON.stringify(node.value);
    case "name":
      return node.name;
    case "member":
      return typeof node.key === "string"
        ? `${show(node.object)}.${node.key}`
        : `${show(node.object)}[${show(node.key)}]`;
    case "call":
      return `${show(node.callee)}(${list(node.args)})`;
    case "operator":
      return `<${node.op}>(${list(node.operands)})`;
    case "collection":
      return `[${entries(node.entries)}]`;
    case "function":
      return `fn(${list(node.params.map(({ target }) => target))})${body(node.body)}`;
    case "class":
      return `class(${list(node.bases)})[${entries(node.members)}]`;
    case "import":
      return `import(${node.specifier})`;
    case "assign":
      return `${show(node.target)} ${node.declares ? ":=" : "="} ${show(node.value)}`;
    case "block":
      return body(node.body);
    case "branch":
      return `if ${show(node.condition)} ${body(node.consequent)} else ${body(node.otherwise)}`;
    case "loop":
      return `loop(${list([node.index, node.target, node.over, node.condition].filter(Boolean))})${body(node.body)}`;
    case "try":
      return `try ${body(node.body)} catch ${node.handlers.map((handler) => body(handler.body))} finally ${body(node.finalizer)}`;
    case "exit":
      return node.value ? `${node.how} ${show(node.value)}` : node.how;
    default:
      return `?(${node.reason ?? list(node.children)})`;
  }
}
