import MagicString from "magic-string";
import { locator } from "../../../core/base/lines.js";
import { parseWithOxc } from "../../../languages/javascript/source.js";
import { withoutComments } from "../../../languages/scan.js";
import { functionId } from "../../agents/protocol.js";
import { type PlacedEdit, wrapped, wrap as wrapSpan } from "../probes.js";
import { DIALECTS } from "../source/dialects.js";
import type { Mark } from "../source/routes.js";

/** An ESTree node, read loosely. */
// biome-ignore lint/suspicious/noExplicitAny: the tree is walked without regard to node types
type Node = { type: string; start: number; end: number } & Record<string, any>;

const PROBE = "globalThis.__crucible";

function childrenOf(node: Node): Node[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}

function boundNames(pattern: Node | null): string[] {
  if (!pattern) return [];
  if (pattern.type === "Identifier") return pattern.name === "this" ? [] : [pattern.name];
  const parts = pattern.elements ??
    pattern.properties ?? [pattern.parameter ?? pattern.left ?? pattern.argument ?? pattern.value];
  return parts.flatMap(boundNames);
}

function keyName(key: Node): string {
  return key.type === "MemberExpression" ? keyName(key.property) : String(key.name ?? key.value ?? "");
}

/** What a function or class is called. Inside a function, one that is only handed on has no name. */
function nameOf(node: Node, parent: Node, owner: string): string {
  if (parent.kind === "constructor") return `new ${owner}`;
  const key = parent.key ?? parent.left ?? (parent.type === "VariableDeclarator" ? parent.id : undefined);
  const own = node.id?.name ?? (key && key !== node ? keyName(key) : "");
  const isMember = parent.type === "MethodDefinition" || parent.type === "PropertyDefinition";
  return isMember && owner ? `${owner}.${own}` : own;
}

/** In a block, unlike a function body, a function cannot share its name with a `var` or another function. */
function redeclares(statements: Node[], variables: string[]): boolean {
  const names = statements.filter(({ type }) => type === "FunctionDeclaration").map(({ id }) => id.name);
  return names.some((name, at) => variables.includes(name) || names.indexOf(name) !== at);
}

/** Where the part of a body that can be wrapped begins: after directives and, in a derived class, after `super()`. */
function openingOf(body: Node, derived: boolean): number | undefined {
  const statements: Node[] = body.body;
  if (derived) return statements.find(({ expression }) => expression?.callee?.type === "Super")?.end;
  return statements.findLast(({ directive }) => directive)?.end ?? body.start + 1;
}

/**
 * Makes every function report to the probe, which may replace its result or skip it. No stack frame, promise or
 * inferred type is added, and without a probe the code runs as before. Undefined if the file does not parse.
 * `watched` gets the line of each such function.
 */
export function instrument(
  file: string,
  text: string,
  edits: PlacedEdit[] = [],
  watched = new Set<number>(),
): string | undefined {
  const parsed = parseWithOxc(file, text);
  if (!("program" in parsed) || parsed.damaged.length > 0) return undefined;
  const code = new MagicString(text);
  for (const edit of edits) wrapSpan(code, edit, [`(${PROBE}?.at(${edit.id}) ? (${edit.after}) : (`, "))"]);
  const locate = locator(file, text);
  const typed = /\.[cm]?tsx?$/.test(file);
  const giveValue = `return __crucibleCall.value${typed ? " as never" : ""}`;
  // The comma keeps an anonymous function from being named after the variable.
  const keep = (node: Node): void =>
    void code.prependRight(node.start, " __crucibleResult = (0, ").appendLeft(node.end, ")");

  interface Own {
    exits: Node[];
    variables: string[];
  }

  function wrap(node: Node, parent: Node, name: string, derived: boolean, { exits, variables }: Own): void {
    const { body } = node;
    const constructs = parent.kind === "constructor";
    const concise = body.type !== "BlockStatement";
    const opening = concise ? body.start : openingOf(body, constructs && derived);
    if (opening === undefined || (!concise && redeclares(body.body, variables))) return;
    const traits = (constructs ? "c" : "") + (node.generator ? "g" : "") + (concise || exits.length > 0 ? "r" : "");
    const { line, column } = locate((parent.key ?? node).start);
    watched.add(line);
    const id = JSON.stringify(functionId(traits, line, column, name, file));
    const names = node.params.flatMap(boundNames).join(", ");
    const self = node.type === "ArrowFunctionExpression" ? "void 0" : "this";
    const begin = `[${names}] = __crucibleCall.begin(${self}, [${names}]); if (__crucibleCall.skips) ${giveValue};`;
    const head = `;const __crucibleCall = ${PROBE}?.(${id}); let __crucibleResult${constructs ? " = this" : ""}; if (__crucibleCall?.watching) { ${begin} } try {`;
    const tail = `} catch (__crucibleError) { __crucibleCall?.threw(__crucibleError); throw __crucibleError; } finally { if (__crucibleCall?.end(__crucibleResult)) ${giveValue}; }`;
    for (const exit of exits) {
      if (exit.type === "ReturnStatement") keep(exit.argument);
      else
        code
          .prependRight(exit.argument.start, " (__crucibleResult = (0, ")
          .appendLeft(
            exit.argument.end,
            "), __crucibleCall ? __crucibleCall.yielded(__crucibleResult) : __crucibleResult)",
          );
    }
    if (!concise) {
      code.appendLeft(opening, head).appendLeft(body.end - 1, tail);
      return;
    }
    // The body's own span leaves out any parentheses around it.
    const before = withoutComments(text.slice(node.start, body.start), "javascript");
    code
      .appendLeft(node.start + before.lastIndexOf("=>") + 2, `{${head} return __crucibleResult = (0, `)
      .appendLeft(node.end, `)${tail}}`);
  }

  function visit(
    node: Node,
    parent: Node,
    owner: Node | undefined,
    ownerName: string,
    own: Own | undefined,
    hint: string,
  ): void {
    if (node.type.startsWith("TS") && !node.expression && !/Module|ParameterProperty/.test(node.type)) return;
    if (DIALECTS.javascript.function.test(node.type)) {
      if (!node.body) return;
      const inner: Own = { exits: [], variables: [] };
      for (const child of childrenOf(node)) visit(child, node, undefined, "", inner, "");
      // At the top of a module, `const get = memoize(() => …)` and `app.get("/", () => …)` are the product too.
      const name = nameOf(node, parent, ownerName) || (own ? "" : hint || "(anonymous)");
      wrap(node, parent, name, Boolean(owner?.superClass), inner);
      return;
    }
    const isClass = DIALECTS.javascript.owner.test(node.type);
    const nextHint = node.type === "VariableDeclarator" ? keyName(node.id) : hint;
    for (const child of childrenOf(node)) {
      visit(child, node, isClass ? node : owner, isClass ? nameOf(node, parent, "") : ownerName, own, nextHint);
    }
    if (/^(ReturnStatement|YieldExpression)$/.test(node.type) && node.argument && !node.delegate) own?.exits.push(node);
    if (node.kind === "var") own?.variables.push(...node.declarations.flatMap(({ id }: Node) => boundNames(id)));
  }

  const root = parsed.program as Node;
  visit(root, root, undefined, "", undefined, "");
  const first = root.body.find(({ directive }: Node) => !directive);
  if (!first) return undefined;
  const decorated = (first.declaration ?? first).decorators?.[0]?.start ?? first.start;
  code.appendLeft(Math.min(first.start, decorated), `;${PROBE}?.loading(1);`).append(`\n;${PROBE}?.loading(-1);\n`);
  const result = code.toString();
  return typed ? result.replace(/^(#!.*\n)?/, "$1// @ts-nocheck\n") : result;
}

/** Makes a test file report the marks that it passes. Its lines stay, and it still passes the type checker. */
export function withMarks(file: string, text: string, marks: Mark[]): string {
  const probe = /\.[cm]?tsx?$/.test(file) ? "(globalThis as any).__crucible" : PROBE;
  return wrapped(text, marks, ({ id, form }) => {
    const call = `${probe}?.at(${id})`;
    if (form === "result") return [`(${call}, `, ")"];
    return form === "body" ? [`{${call};`, "}"] : [`;${call};`, ""];
  });
}
