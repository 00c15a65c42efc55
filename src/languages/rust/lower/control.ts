import { assign, block, branch, call, exit, literal, name, opaque, operator } from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { after, functionOf, loopOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { builtAs, converted, lowerExpression } from "./expressions.js";
import { isItem, lowerItems } from "./items.js";
import { lowerArmPattern, lowerCondition, lowerPattern, lowerTarget, once } from "./patterns.js";
import { type Scope, textOf } from "./scope.js";
import { typeNote } from "./types.js";

/** The statements of a block. With `tail`, its value is the function's result. */
export function lowerBlock(outer: Scope, node: Syntax | undefined, tail: boolean): Node[] {
  if (!node) return [];
  let scope = outer;
  let body: Node[] = [];
  const statements = node.children.filter(
    (child) => !isItem(child) && !/^(label|empty_statement|(inner_)?attribute_item)$/.test(child.type),
  );
  if (node.children.some(isItem)) {
    scope = { ...outer, paths: new Map(outer.paths), aliases: new Map(outer.aliases) };
    body = lowerItems(scope, node.children, isItem);
  }
  for (const statement of statements) {
    const returned = tail && statement === statements.at(-1) && scope.code[statement.end - 1] !== ";";
    const inner = statement.type === "expression_statement" ? statement.children[0] : statement;
    if (statement.type === "let_declaration") body.push(...lowerLet(scope, statement));
    else if (returned) body.push(...lowerBody(scope, inner, true));
    else body.push(configured(scope, node, statement, lowerExpression(scope, inner)));
  }
  return body;
}

/** A statement under `#[cfg(…)]` may be left out, so what follows a `return` in it is still reached. */
function configured(scope: Scope, parent: Syntax, statement: Syntax, lowered: Node): Node {
  if (!/\]\s*$/.test(scope.code.slice(Math.max(0, statement.start - 80), statement.start))) return lowered;
  const before = parent.children[parent.children.indexOf(statement) - 1];
  const conditional = before?.type === "attribute_item" && textOf(scope, before).startsWith("#[cfg(");
  return conditional ? branch(statement, opaque(before), [lowered], []) : lowered;
}

/** An expression in the place of a block: an arm, an `else`, the body of a closure. */
export function lowerBody(scope: Scope, node: Syntax | undefined, tail: boolean): Node[] {
  if (!node) return [];
  if (node.type === "block") return lowerBlock(scope, node, tail);
  const control = node.type === "async_block" ? undefined : lowerControl(scope, node, tail);
  if (control) return [control];
  const value = lowerExpression(scope, node);
  if (node.type === "unit_expression") return [];
  if (!tail || value.kind === "exit" || value.kind === "assign" || diverges(value)) return [value];
  return scope.outcome === "verdict" && isSuccess(value) ? [] : [lowerResult(scope, node, value)];
}

function diverges(value: Node): boolean {
  return (
    value.kind === "call" &&
    value.callee.kind === "name" &&
    /^(panic|unreachable|todo|unimplemented)!$/.test(value.callee.name)
  );
}

/** `Ok(())` */
function isSuccess(value: Node): boolean {
  const [payload] = value.kind === "operator" && value.op === "same" ? value.operands : [];
  return payload?.kind === "literal" && payload.value === null;
}

/** Leaves the function with a value, which for a test may be its verdict. */
export function lowerResult(scope: Scope, span: Span, value: Node | undefined): Node {
  const { outcome } = scope;
  if (!value || outcome === "value") return exit(span, "return", value);
  if (outcome === "compared")
    return exit(span, "return", call(span, name(span, "assert_eq!"), [value, name(span, "$expected")]));
  const isError = value.kind === "collection" && value.type?.kind === "name" && value.type.name === "Err";
  const fails = isError || (value.kind === "member" && /\bExitCode::FAILURE$/.test(textOf(scope, value)));
  return exit(span, fails ? "throw" : "return", value);
}

function lowerLet(scope: Scope, node: Syntax): Node[] {
  const pattern = field(node, "pattern");
  const given = field(node, "value");
  const declared = field(node, "type");
  const lowered = given ? lowerExpression(scope, given) : opaque(node);
  const value = declared ? builtAs(scope, lowered, declared) : lowered;
  const alternative = field(node, "alternative");
  if (!pattern) return [value];
  const type = typeNote(scope, declared);
  // `let _: &dyn Trait = &value;` is there for the compiler alone.
  if (type && pattern.type === "_" && given && value.kind !== "call" && !/[)?]$|await$/.test(textOf(scope, given))) {
    return [operator(node, "type-check", [value])];
  }
  if (!alternative) return [assign(node, lowerTarget(scope, pattern), converted(value, type?.name), true, type)];
  const setup: Node[] = [];
  const { condition = literal(node, true), bindings } = lowerPattern(scope, pattern, once(value, setup));
  return [
    ...setup,
    branch(node, operator(pattern, "not", [condition]), lowerBlock(scope, alternative, false), []),
    ...bindings,
  ];
}

/** Undefined when the node is no block, branch or loop. */
export function lowerControl(scope: Scope, node: Syntax, tail: boolean): Node | undefined {
  switch (node.type) {
    case "block":
      return block(node, lowerBlock(scope, node, tail));
    case "unsafe_block":
    case "const_block":
    case "try_block":
      return block(node, lowerBlock(scope, node.children.at(-1), tail));
    case "async_block":
      return lowerAsync(scope, node);
    case "if_expression": {
      const setup: Node[] = [];
      const { condition = literal(node, true), bindings } = lowerCondition(
        scope,
        field(node, "condition") ?? (node.children[0] as Syntax),
        setup,
      );
      const consequent = [...bindings, ...lowerBlock(scope, field(node, "consequence"), tail)];
      // Each use of a macro takes the branch that its argument chooses, and the other is not dead.
      const test = scope.expansion && condition.kind === "literal" ? opaque(condition) : condition;
      return after(
        node,
        setup,
        branch(node, test, consequent, lowerBody(scope, field(node, "alternative")?.children[0], tail)),
      );
    }
    case "match_expression":
      return lowerMatch(scope, node, tail);
    case "for_expression": {
      const pattern = field(node, "pattern");
      const over = lowerExpression(scope, field(node, "value"));
      return loopOf(node, {
        over,
        target: pattern && lowerTarget(scope, pattern),
        body: lowerBlock(scope, field(node, "body"), false),
      });
    }
    case "while_expression": {
      const setup: Node[] = [];
      const { condition, bindings } = lowerCondition(
        scope,
        field(node, "condition") ?? (node.children[0] as Syntax),
        setup,
      );
      const body = [...bindings, ...lowerBlock(scope, field(node, "body"), false)];
      return after(node, setup, loopOf(node, { condition, body }));
    }
    case "loop_expression":
      return loopOf(node, { body: lowerBlock(scope, field(node, "body"), false) });
    default:
      return undefined;
  }
}

/** An `async` block that is handed on is a function for its receiver to run; `return` and `?` stop at its edge. */
function lowerAsync(scope: Scope, node: Syntax): Node {
  const body = lowerBlock({ ...scope, outcome: "value" }, node.children.at(-1), true);
  const task = functionOf(node, { params: [], async: true }, body);
  const spawned = /\bspawn\w*\s*\(\s*$/.test(scope.code.slice(Math.max(0, node.start - 60), node.start));
  return spawned ? task : call(node, task, []);
}

function lowerMatch(scope: Scope, node: Syntax, tail: boolean): Node {
  const setup: Node[] = [];
  const value = once(lowerExpression(scope, field(node, "value")), setup);
  const arms = (field(node, "body")?.children ?? []).filter((arm) => field(arm, "pattern")?.children.length);
  let rest: Node[] = [];
  for (const arm of arms.toReversed()) {
    const { condition, bindings } = lowerArmPattern(scope, field(arm, "pattern") as Syntax, value);
    const body = [...bindings, ...lowerBody(scope, field(arm, "value"), tail)];
    // A match is exhaustive, so its last arm takes all that is left.
    rest = condition && arm !== arms.at(-1) ? [branch(arm, condition, body, rest)] : body;
  }
  return block(node, [...setup, ...rest]);
}
