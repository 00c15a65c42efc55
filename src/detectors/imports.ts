import { isBuiltin } from "node:module";
import { ancestorsOf, directoryOf, joinPath, languageOf, relativeTo } from "../core/base/paths.js";
import type { GuardReaders, Imported } from "../core/guards/guard.js";
import type { LanguageId, Snapshot } from "../core/model/snapshot.js";
import { parseGuarded } from "../languages/javascript/syntax/guarded.js";
import type { Parser } from "../languages/javascript/syntax/parsed.js";
import { codeOf, withoutComments } from "../project/coverage/code-text.js";
import { valueAt } from "../repo/formats/document.js";

/** What a file imports, types included, under the names that a guard's patterns are matched against. */

function scriptImport(specifier: string, path: string, at: number): Imported {
  if (/^\.\.?(\/|$)/.test(specifier)) return { names: [`./${joinPath(directoryOf(path), specifier)}`], at };
  const bare = specifier.replace(/^node:/, "");
  return { names: isBuiltin(specifier) ? [specifier, bare, `node:${bare}`] : [specifier], at };
}

function specifierOf(node: Record<string, unknown>): unknown {
  if (node.type === "CallExpression")
    return valueAt(node, "callee", "name") === "require" && valueAt(node, "arguments", 0);
  if (node.type === "TSExternalModuleReference") return node.expression;
  return node.source;
}

function inScript(parser: Parser, path: string, text: string): Imported[] | undefined {
  const parsed = parseGuarded(parser, path, text);
  if (!("program" in parsed)) return undefined;
  const found: Imported[] = [];
  const pending: object[] = [parsed.program];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const written = specifierOf(node as Record<string, unknown>);
    const isPlainTemplate = valueAt(written, "quasis", 0, "tail");
    const specifier = isPlainTemplate ? valueAt(written, "quasis", 0, "value", "cooked") : valueAt(written, "value");
    if (typeof specifier === "string") found.push(scriptImport(specifier, path, valueAt(written, "start") as number));
    for (const child of Object.values(node)) if (typeof child === "object" && child) pending.push(child);
  }
  return found;
}

const PYTHON_IMPORT = /(?:\bfrom[ \t]+([\w.]+)[ \t]+)?\bimport\b[ \t]*(\([^()]*\)|(?:\\\n|[^\n;])*)/g;

function inPython(snapshot: Snapshot, path: string, text: string): Imported[] {
  const folders = ancestorsOf(path);
  const top = folders.find((folder) => !snapshot.has(joinPath(folder, "__init__.py"))) ?? "";
  const absolute = (name: string): string =>
    name.replace(/^\.+/, (dots) => {
      const folder = relativeTo(folders[dots.length - 1] ?? "", top);
      return folder && `${folder.replaceAll("/", ".")}.`;
    });
  return [...codeOf(text, "python").matchAll(PYTHON_IMPORT)].flatMap(({ 1: from, 2: list = "", index }) =>
    (list.replace(/\bas\s+\w+/g, "").match(/[\w.*]+/g) ?? []).map((name): Imported => {
      const whole = from ? `${from}${from.endsWith(".") ? "" : "."}${name}` : name;
      return { names: [absolute(whole)], at: index };
    }),
  );
}

function inGo(text: string): Imported[] {
  const plain = withoutComments(text, "go");
  return [...codeOf(text, "go").matchAll(/^[ \t]*import\b[ \t]*(\([^()]*\)|.*)/gm)].flatMap(({ 0: clause, index }) =>
    [...plain.slice(index, index + clause.length).matchAll(/["`]([^"`]+)["`]/g)].map(
      (match): Imported => ({ names: [match[1] as string], at: index + match.index }),
    ),
  );
}

/** Each path of a `use` tree: `a::{b, c::d}` gives `a::b` and `a::c::d`. */
function pathsOfTree(tree: string): string[] {
  const paths: string[] = [];
  const prefixes = [""];
  for (const [token] of tree.replace(/\bas\s+\w+|\br#/g, "").matchAll(/[\w:*]+\s*\{?|[{}]/g)) {
    const path = prefixes.at(-1) + token.replace(/^::|[\s{]+$/g, "");
    if (token === "}") prefixes.pop();
    else if (token.endsWith("{")) prefixes.push(path);
    else paths.push(path.replace(/::self$/, ""));
  }
  return paths;
}

/** The standard library needs no `use`, so its full paths count too. */
const RUST_IMPORT = /\b(?:use|extern\s+crate)\s+([^;]{1,10000});|\b((?:std|core|alloc)(?:::\w+)+)/g;

function inRust(text: string): Imported[] {
  return [...codeOf(text, "rust").matchAll(RUST_IMPORT)].flatMap((match) =>
    pathsOfTree(match[1] ?? (match[2] as string)).map((path): Imported => ({ names: [path], at: match.index })),
  );
}

/** The parser of scripts is loaded only if `needsParser`. */
export async function guardReaders(snapshot: Snapshot, needsParser: boolean): Promise<GuardReaders> {
  const parser = needsParser ? (await import("../languages/javascript/syntax/oxc.js")).parseWithOxc : undefined;
  const readers: Record<LanguageId, GuardReaders["importsOf"]> = {
    javascript: (path, text) => parser && inScript(parser, path, text),
    python: (path, text) => inPython(snapshot, path, text),
    go: (_, text) => inGo(text),
    rust: (_, text) => inRust(text),
  };
  return {
    importsOf(path, text) {
      const language = languageOf(path);
      return language && readers[language](path, text);
    },
    codeOf(path, text) {
      const language = languageOf(path);
      return language ? codeOf(text, language) : text;
    },
  };
}
