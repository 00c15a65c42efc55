import { assign, block, branch, call, exit, name, opaque, operator } from "../../../core/model/build.js";
import type { Handler, Loop, Node } from "../../../core/model/tree.js";
import { loopOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { type Context, textOf } from "./context.js";
import { annotationOf, lowerClass, lowerFunction } from "./definitions.js";
import { arithmetic, bind, declares, lowerAll, lowerExpression, lowerField, lowerSequence } from "./expressions.js";
import { lowerImport } from "./imports.js";
import { lowerMatch } from "./match.js";

export function lowerBody(context: Context, body: Syntax | undefined): Node[] {
  const out: Node[] = [];
  for (const statement of body?.children ?? []) lowerStatement(context, statement, out);
  return out;
}

export function lowerStatement(context: Context, node: Syntax, out: Node[]): void {
  const lowered = statementOf(context, node, out);
  if (lowered) out.push(lowered);
}

/** A statement that amounts to several puts the earlier ones in `out`. */
function statementOf(context: Context, node: Syntax, out: Node[]): Node | undefined {
  switch (node.type) {
    case "expression_statement":
      return lowerExpressionStatement(context, node, out);
    case "assert_statement":
      // A message is evaluated only once the test has failed, so only a number, which may be a slip, is kept.
      return call(
        node,
        name(node, "$assert"),
        lowerAll(context, node.children.slice(0, node.children[1]?.type === "integer" ? 2 : 1)),
      );
    case "function_definition":
    case "class_definition":
    case "decorated_definition":
      return lowerDefinition(context, node);
    case "with_statement":
      return lowerWith(context, node);
    case "if_statement":
      return lowerIf(context, node);
    case "for_statement":
    case "while_statement":
      return lowerLoop(context, node, out);
    case "try_statement":
      return lowerTry(context, node);
    case "return_statement":
      return exit(node, "return", lowerAll(context, node.children)[0]);
    case "raise_statement":
      return exit(node, "throw", lowerAll(context, node.children)[0]);
    case "break_statement":
      return exit(node, "break");
    case "continue_statement":
      return exit(node, "continue");
    case "match_statement":
      lowerMatch(context, node, out);
      return undefined;
    case "import_statement":
    case "import_from_statement":
      lowerImport(context, node, out);
      return undefined;
    case "global_statement":
    case "nonlocal_statement":
      context.outer ??= new Set();
      for (const identifier of node.children) context.outer.add(textOf(context, identifier));
      return undefined;
    case "pass_statement":
    case "future_import_statement":
      return undefined;
    case "ERROR":
      return block(node, lowerBody(context, node));
    default:
      return lowerExpression(context, node);
  }
}

function lowerExpressionStatement(context: Context, node: Syntax, out: Node[]): Node | undefined {
  const [only] = node.children;
  if (!only || node.children.length > 1) return lowerSequence(context, node);
  switch (only.type) {
    case "assignment":
      return lowerAssignment(context, only, out);
    case "augmented_assignment": {
      const target = lowerField(context, only, "left");
      const symbol = field(only, "operator")?.type.slice(0, -1) ?? "";
      return assign(only, target, arithmetic(only, symbol, [target, lowerField(context, only, "right")]), false);
    }
    case "ellipsis":
      return undefined;
    case "string":
      if (only.children.length > 0) break;
      context.comments.push({ start: only.start, end: only.end });
      return undefined;
  }
  return lowerExpression(context, only);
}

function lowerAssignment(context: Context, node: Syntax, out: Node[]): Node | undefined {
  const right = field(node, "right");
  if (!right) return undefined;
  const target = lowerField(context.classScope ? { ...context, classScope: undefined } : context, node, "left");
  let value: Node;
  if (right.type === "assignment") {
    const inner = lowerAssignment(context, right, out);
    if (inner?.kind !== "assign") return undefined;
    out.push(inner);
    value = context.classScope ? inner.value : inner.target;
  } else value = lowerExpression(context, right);
  return assign(node, target, value, declares(context, target), annotationOf(context, node, "type"));
}

function lowerDefinition(context: Context, node: Syntax): Node {
  const definition = field(node, "definition") ?? node;
  const decorators =
    definition === node
      ? undefined
      : node.children.flatMap((child) => (child.type === "decorator" ? lowerAll(context, child.children) : []));
  const lower = definition.type === "class_definition" ? lowerClass : lowerFunction;
  const identifier = field(definition, "name") ?? definition;
  const value = lower(context, definition, decorators);
  // As a decorator, pytest-benchmark's fixture runs the function on the spot.
  const benchmark = decorators?.find((each) => each.kind === "name" && each.name === "benchmark");
  return bind(
    context,
    node,
    name(identifier, textOf(context, identifier)),
    benchmark ? call(node, benchmark, [value]) : value,
  );
}

function lowerWith(context: Context, node: Syntax): Node {
  const items = (node.children[0]?.children ?? []).flatMap((item) => {
    const value = field(item, "value") ?? item;
    return value.type === "parenthesized_expression" || value.type === "tuple" ? value.children : [value];
  });
  const nested = items.reduceRight(
    (body, item): Node[] => {
      const [manager, target] = lowerAll(context, item.type === "as_pattern" ? item.children : [item]);
      return [block(node, body, manager, target)];
    },
    lowerBody(context, field(node, "body")),
  );
  return nested[0] ?? opaque(node);
}

function lowerIf(context: Context, node: Syntax): Node {
  const arm = (clause: Syntax, otherwise: Node[]): Node =>
    branch(
      clause,
      lowerField(context, clause, "condition"),
      lowerBody(context, field(clause, "consequence")),
      otherwise,
    );
  const alternatives = node.children.filter((child) => child.field === "alternative");
  const otherwise = alternatives.reduceRight(
    (rest: Node[], clause) => (clause.type === "else_clause" ? clauseBody(context, clause) : [arm(clause, rest)]),
    [],
  );
  return arm(node, otherwise);
}

function clauseBody(context: Context, clause: Syntax | undefined): Node[] {
  return lowerBody(context, clause?.children.at(-1));
}

function lowerLoop(context: Context, node: Syntax, out: Node[]): Node {
  const loop = loopOf(node, { body: lowerBody(context, field(node, "body")) });
  if (node.type === "while_statement") loop.condition = lowerField(context, node, "condition");
  else {
    loop.over = lowerField(context, node, "right");
    loop.target = lowerField(context, node, "left");
  }
  const alternative = field(node, "alternative");
  if (!alternative) return loop;
  out.push(loop);
  return branch(alternative, neverBroke(loop), clauseBody(context, alternative), []);
}

/** A loop's `else` runs when no turn met the condition of its `break`. */
function neverBroke(loop: Loop): Node {
  for (const statement of loop.body) {
    const last = statement.kind === "branch" ? statement.consequent.at(-1) : undefined;
    if (statement.kind === "branch" && last?.kind === "exit") return operator(statement, "not", [statement.condition]);
  }
  return opaque(loop);
}

function lowerTry(context: Context, node: Syntax): Node {
  const clause = (type: string): Node[] =>
    clauseBody(
      context,
      node.children.find((child) => child.type === type),
    );
  return {
    kind: "try",
    start: node.start,
    end: node.end,
    body: lowerBody(context, field(node, "body")),
    handlers: node.children.filter(({ type }) => type === "except_clause").map((each) => lowerHandler(context, each)),
    otherwise: clause("else_clause"),
    finalizer: clause("finally_clause"),
  };
}

function lowerHandler(context: Context, clause: Syntax): Handler {
  const header = clause.children.slice(0, -1).flatMap((part) => (part.type === "as_pattern" ? part.children : [part]));
  const alias = header.find((part) => part.field === "alias");
  const caught = header.flatMap((part) => (part === alias ? [] : part.type === "tuple" ? part.children : [part]));
  return {
    start: clause.start,
    end: clause.end,
    catches: lowerAll(context, caught),
    target: alias && lowerExpression(context, alias),
    body: clauseBody(context, clause),
  };
}
