import type * as Es from "oxc-parser";
import { assign, boundNames, exit, literal, member, name, opaque } from "../../../core/model/build.js";
import type { ClassNode, FunctionNode, Node, Parameter } from "../../../core/model/tree.js";
import { classOf, functionOf } from "../../shared/nodes.js";
import { type Context, isNamed, keyOf } from "./context.js";
import { lowerExpression } from "./expressions.js";
import { lowerPattern } from "./patterns.js";
import { lowerStatements } from "./statements.js";
import { typeNote } from "./types.js";

function lowerParameter(context: Context, node: Es.ParamPattern, prologue: Node[]): Parameter {
  if (node.type === "TSParameterProperty") {
    const parameter = lowerParameter(context, node.parameter, prologue);
    for (const field of boundNames(parameter.target)) {
      prologue.push(assign(node, member(node, name(node, "this"), field.name), field, false));
    }
    return parameter;
  }
  const declared = node.type === "AssignmentPattern" ? node.left : node;
  return {
    target: lowerPattern(context, declared.type === "RestElement" ? declared.argument : declared, prologue),
    type: typeNote(declared.typeAnnotation),
    fallback: node.type === "AssignmentPattern" ? lowerExpression(context, node.right) : undefined,
    rest: node.type === "RestElement" ? "positional" : undefined,
  };
}

/** A `var` in a block belongs to the whole function. */
export function declareVars({ vars }: Context, params: Parameter[]): Node[] {
  const taken = new Set(params.flatMap(({ target }) => boundNames(target).map((bound) => bound.name)));
  return vars
    .filter((bound) => !taken.has(bound.name))
    .map((bound) => assign(bound, bound, literal(bound, null), true));
}

export function lowerFunction(
  context: Context,
  node: Es.Function | Es.ArrowFunctionExpression,
  title?: string,
): FunctionNode {
  const { blocks, vars, inSwitch } = context;
  context.blocks = 0;
  context.vars = [];
  context.inSwitch = false;
  let body: Node[] = [];
  const params: Parameter[] = [];
  for (const param of node.params) if (!isNamed(param, "this")) params.push(lowerParameter(context, param, body));
  if (node.body?.type === "BlockStatement") lowerStatements(context, node.body.body, body);
  else if (node.body) body.push(exit(node.body, "return", lowerExpression(context, node.body)));
  if (context.vars.length > 0) body = declareVars(context, params).concat(body);
  context.blocks = blocks;
  context.vars = vars;
  context.inSwitch = inSwitch;
  const receiver = node.type === "ArrowFunctionExpression" ? undefined : "this";
  const returns = typeNote(node.returnType);
  const lowered = functionOf(
    node,
    { name: node.id?.name ?? title, params, receiver, returns, async: node.async, getter: false },
    body,
  );
  if (node.generator) lowered.stepwise = true;
  return lowered;
}

/** A function or class takes the name of the variable or key that it is given to. */
export function lowerNamed(context: Context, node: Es.Expression, title: string | undefined): Node {
  const value = lowerExpression(context, node);
  if (value.kind === "function") value.name ??= title;
  else if (value.kind === "class" && value.name === "") value.name = title ?? "";
  return value;
}

function lowerDecorators(context: Context, decorators: Es.Decorator[] | undefined): Node[] | undefined {
  return decorators?.length ? decorators.map(({ expression }) => lowerExpression(context, expression)) : undefined;
}

export function lowerClass(context: Context, node: Es.Class): ClassNode {
  const members: ClassNode["members"] = [];
  const fields: ClassNode["fields"] = [];
  // A field has no place for decorators of its own, and theirs change the class as much.
  const decorators = [...(node.decorators ?? [])];
  for (const element of node.body.body) {
    if (element.type === "StaticBlock" || element.type === "TSIndexSignature") continue;
    const key = keyOf(element.key, element.computed);
    if (key === undefined) continue;
    if (element.type === "MethodDefinition") {
      if (element.kind === "set" || !element.value.body) continue;
      const method = lowerFunction(context, element.value, key);
      method.getter = element.kind === "get";
      method.decorators = lowerDecorators(context, element.decorators);
      members.push({ key, value: method });
    } else if (element.type === "PropertyDefinition" || element.type === "AccessorProperty") {
      decorators.push(...(element.decorators ?? []));
      fields.push({ name: key, type: typeNote(element.typeAnnotation) });
      if (element.value) members.push({ key, value: lowerNamed(context, element.value, key) });
    } else members.push({ key, value: opaque(element) });
  }
  const bases = node.superClass ? [lowerExpression(context, node.superClass)] : [];
  return classOf(node, node.id?.name ?? "", {
    bases,
    members,
    fields,
    decorators: lowerDecorators(context, decorators),
  });
}
