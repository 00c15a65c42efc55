import { withinLimits } from "../../../core/base/errors.js";
import { exit, name, opaque } from "../../../core/model/build.js";
import type { ClassNode, FunctionNode, Node, Parameter, TypeNote } from "../../../core/model/tree.js";
import { classOf, deferredFunction, functionOf, type Signature } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { typeNote } from "./annotations.js";
import { type Context, TEST_INSTANCE, textOf } from "./context.js";
import { lowerExpression, lowerField } from "./expressions.js";
import { bindingsIn, lastName, memberKey } from "./nodes.js";
import { lowerBody, lowerStatement } from "./statements.js";

const RESTS: Record<string, Parameter["rest"]> = {
  list_splat_pattern: "positional",
  dictionary_splat_pattern: "named",
};

export function annotationOf(context: Context, node: Syntax, key: string): TypeNote | undefined {
  const annotation = field(node, key);
  return annotation && typeNote(annotation, textOf(context, annotation));
}

export function lowerFunction(context: Context, node: Syntax, decorators: Node[] | undefined): FunctionNode {
  const params = lowerParameters(context, node);
  const isDecorated = (pattern: RegExp): boolean => decorators?.some((each) => pattern.test(lastName(each))) ?? false;
  const isMethod = context.classScope !== undefined && !isDecorated(/^staticmethod$/) && !params[0]?.rest;
  const receiver = isMethod ? params.shift()?.target : undefined;
  const inFixture = !isMethod && isDecorated(/^fixture$/);
  const block = field(node, "body");
  const placeholder = block?.children[0];
  const { hidden } = context;
  const signature: Signature = {
    name: textOf(context, field(node, "name") ?? node),
    params,
    receiver: receiver?.kind === "name" ? receiver.name : inFixture ? TEST_INSTANCE : undefined,
    returns: annotationOf(context, node, "return_type"),
    decorators,
    async: context.text.startsWith("async", node.start),
    getter: isMethod && isDecorated(/property$/),
  };
  if (!hidden || !placeholder || !hidden.starts.has(placeholder.start)) {
    return functionOf(node, signature, lowerBody(functionContext(context, inFixture), block));
  }
  const unknown = [exit(node, "return", opaque(node, [], "it runs code that has a syntax error"))];
  const read = (): Node[] => {
    const body = hidden.parse(placeholder);
    return body ? lowerBody(functionContext(context), body) : unknown;
  };
  return deferredFunction(node, signature, () => withinLimits(read, () => unknown));
}

export function lowerLambda(context: Context, node: Syntax): FunctionNode {
  const value = lowerField(functionContext(context), node, "body");
  return functionOf(node, { params: lowerParameters(context, node) }, [exit(value, "return", value)]);
}

function functionContext(context: Context, inFixture = false): Context {
  return { ...context, inFixture, outer: undefined, classScope: undefined };
}

function lowerParameters(context: Context, node: Syntax): Parameter[] {
  const params: Parameter[] = [];
  for (const parameter of field(node, "parameters")?.children ?? []) {
    if (parameter.type.endsWith("_separator")) continue;
    const pattern = parameter.type.endsWith("_parameter") ? (parameter.children[0] ?? parameter) : parameter;
    const identifier = pattern.children[0] ?? pattern;
    const fallback = field(parameter, "value");
    params.push({
      target: name(identifier, textOf(context, identifier)),
      type: annotationOf(context, parameter, "type"),
      fallback: fallback && lowerExpression(context, fallback),
      rest: RESTS[pattern.type],
    });
  }
  return params;
}

export function lowerClass(context: Context, node: Syntax, decorators: Node[] | undefined): ClassNode {
  const classScope = new Map<string, Node>();
  const inside = { ...context, classScope };
  const members: ClassNode["members"] = [];
  const fields: NonNullable<ClassNode["fields"]> = [];
  for (const statement of field(node, "body")?.children ?? []) {
    const [assignment] = statement.children;
    const type = assignment?.type === "assignment" ? annotationOf(context, assignment, "type") : undefined;
    if (type && assignment?.children[0]) fields.push({ name: textOf(context, assignment.children[0]), type });
    const lowered: Node[] = [];
    lowerStatement(inside, statement, lowered);
    for (const { name: key, value } of bindingsIn(lowered)) {
      if (value.kind === "function" && value.decorators?.some(isAccessory)) continue;
      members.push({ key: memberKey(key), value });
      classScope.set(key, value);
    }
  }
  const title = textOf(context, field(node, "name") ?? node);
  const bases = lowerBases(context, node);
  return classOf(node, title, { bases, members, fields, decorators: withMetaclass(context, node, decorators) });
}

/** A definition that adds to the one of the same name, and does not replace it. */
function isAccessory(decorator: Node): boolean {
  return /^(setter|deleter|overload)$/.test(lastName(decorator));
}

function lowerBases(context: Context, node: Syntax): Node[] {
  return (field(node, "superclasses")?.children ?? [])
    .filter((base) => base.type !== "keyword_argument" && textOf(context, base) !== "object")
    .map((base) => (base.type === "subscript" ? lowerField(context, base, "value") : lowerExpression(context, base)));
}

/** A metaclass can change all that a decorator can. */
function withMetaclass(context: Context, node: Syntax, decorators: Node[] | undefined): Node[] | undefined {
  const given = field(node, "superclasses")?.children.find((base) => /^metaclass\s*=/.test(textOf(context, base)));
  return given ? [...(decorators ?? []), lowerField(context, given, "value")] : decorators;
}
