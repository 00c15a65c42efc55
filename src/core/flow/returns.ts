import type { Node, OperatorName, TypeNote } from "../model/tree.js";
import { typed } from "./assign.js";
import { classMember, lineage, methodNames } from "./classes.js";
import { evaluate } from "./evaluate.js";
import { invoke } from "./invoke.js";
import { define, definitionsOf, moduleScope, topLevelName, wholeOf } from "./link.js";
import { apart, type Machine, type Scope } from "./machine.js";
import { contentsOf, rootOf } from "./origin.js";
import { newTrace } from "./trace.js";
import {
  type Class,
  type Closure,
  type Operation,
  OUTSIDE,
  PRODUCTION,
  type Read,
  structure,
  unknown,
  type Value,
} from "./values.js";

/** What production code returns, as declared or as evident from its body. This is what opens production files. */

export interface Shape extends Pick<TypeNote, "shape" | "optional" | "fallible"> {
  type?: () => Value;
  parts?: Shape[];
  /** It is a function, class or module itself. */
  definition?: boolean;
  /** A constructor has just made it. */
  constructed?: boolean;
  /** It is a literal that holds functions. */
  methods?: boolean;
}

const MAX_DEPTH = 6;

const OF_OPERATOR: Partial<Record<OperatorName, Shape["shape"]>> = {
  length: "unsigned",
  concat: "text",
  "type-of": "text",
  "+": "number",
  "*": "number",
};
const PASSES_ON = new Set<OperatorName>(["same", "reference", "spread"]);
const OPAQUE = new Set<OperatorName>(["compute", "lookup", "yield", "defer", "await", "type-check"]);

export function shapeOf(m: Machine, value: Value): Shape | undefined {
  return apart(m, newTrace(), "inspect", () => shape(m, value, 0));
}

/** The production function that a callee stands for. */
export function functionOf(m: Machine, callee: Value): Closure | undefined {
  const found = apart(m, newTrace(), "inspect", () => definitionOf(m, callee, 0));
  return found?.kind === "closure" ? found : undefined;
}

function noted({ shape, name, optional, fallible, parts }: TypeNote, m: Machine, scope: Scope): Shape {
  const type = name && ((): Value => define(m, evaluate(m, name, scope)));
  return { shape, optional, fallible, type, parts: parts?.map((part) => noted(part, m, scope)) };
}

function shape(m: Machine, value: Value, depth: number): Shape | undefined {
  if (depth > MAX_DEPTH) return undefined;
  switch (value.kind) {
    case "constant":
      if (value.value === null) return value.origin === 0 ? { shape: "nothing" } : undefined;
      return { shape: typeof value.value === "string" ? "text" : (typeof value.value as "number" | "boolean") };
    case "structure": {
      const { type } = value;
      return type
        ? { shape: "named", type: () => define(m, type) }
        : { shape: "collection", methods: contentsOf(value).some(({ kind }) => kind === "closure") };
    }
    case "closure":
    case "class":
    case "module":
      return { shape: "named", definition: true };
    case "reference": {
      const defined = define(m, value);
      if (defined.kind !== "reference") return shape(m, defined, depth + 1);
      return defined.path.length === 0 || defined.path.at(-1) === "default"
        ? { shape: "named", definition: true }
        : undefined;
    }
    case "operation":
      return shapeOfOperation(m, value, depth);
    case "choice":
      return unified(
        value.options.map((option) =>
          option.kind === "constant" && option.value === null ? { shape: "nothing" } : shape(m, option, depth + 1),
        ),
      );
    case "result":
      return returnedBy(m, definitionOf(m, value.callee, depth), depth);
    case "read":
      return shapeOfMember(m, value, depth);
    case "unknown":
      return value.note && noted(value.note.type, m, value.note.scope);
    default:
      return undefined;
  }
}

function shapeOfOperation(m: Machine, { op, operands }: Operation, depth: number): Shape | undefined {
  const inner = (): (Shape | undefined)[] => operands.map((operand) => shape(m, operand.value, depth + 1));
  if (op === "and" || op === "or") return unified(inner());
  if (PASSES_ON.has(op)) return inner()[0];
  if (op === "unwrap" || op === "payload") {
    const [wrapped] = inner();
    return wrapped && { ...wrapped, fallible: false, optional: wrapped.fallible && wrapped.optional };
  }
  return OPAQUE.has(op) ? undefined : { shape: OF_OPERATOR[op] ?? "boolean" };
}

/** What several returns have in common. One that is unknown, or a boolean, may make the whole a predicate. */
function unified(shapes: (Shape | undefined)[]): Shape | undefined {
  const present = shapes.filter((one) => one?.shape !== "nothing");
  if (present.length === 0) return { shape: "nothing" };
  const predicate = present.find((one) => one?.shape === "boolean");
  if (predicate || present.includes(undefined)) return predicate;
  const [first, ...others] = present as [Shape, ...Shape[]];
  const same = others.every((other) => other.shape === first.shape && other.type?.() === first.type?.());
  return { ...(same ? first : { shape: "abstract" }), optional: first.optional || present.length < shapes.length };
}

function returnedBy(m: Machine, callee: Value | undefined, depth: number): Shape | undefined {
  if (callee?.kind === "class") return { shape: "named", type: () => callee, constructed: true };
  if (callee?.kind !== "closure") return undefined;
  const { node, scope } = callee;
  if (node.returns) return noted(node.returns, m, scope);
  // A decorator may change what comes back.
  if (
    node.decorators?.length &&
    !node.getter &&
    !node.decorators.every((one) => one.kind === "name" && /method$/.test(one.name))
  )
    return undefined;
  const returned = shape(
    m,
    invoke(m, callee, [], undefined, { callback: true, supply: () => unknown(PRODUCTION) }),
    depth + 1,
  );
  return returned && returned.shape !== "nothing" && fallsOffTheEnd(node.body)
    ? { ...returned, optional: true }
    : returned;
}

function fallsOffTheEnd(body: Node[]): boolean {
  const last = body.at(-1);
  if (last?.kind === "branch") return fallsOffTheEnd(last.consequent) || fallsOffTheEnd(last.otherwise);
  if (last?.kind === "try")
    return [[...last.body, ...last.otherwise], ...last.handlers.map(({ body }) => body)].some(fallsOffTheEnd);
  return last?.kind === "block" ? fallsOffTheEnd(last.body) : last?.kind !== "exit";
}

/** Whether a value of this shape is something to call methods on, and not plain data. */
export function hasMethods(m: Machine, { methods, type }: Shape): boolean {
  return apart(m, newTrace(), "inspect", () => {
    const named = type?.();
    return methods === true || (named?.kind === "class" && (methodNames(named).length > 0 || named.bases.length > 0));
  });
}

function classOf(m: Machine, value: Value, depth: number): Class | undefined {
  const type = value.kind === "class" ? value : shape(m, value, depth + 1)?.type?.();
  return type?.kind === "class" ? type : undefined;
}

function memberOfClass(m: Machine, type: Class, key: string): Value | undefined {
  const self = { value: structure([], type), node: type.node, file: type.scope.module.file };
  self.value.origin = PRODUCTION;
  const lines = lineage(type).flatMap((base) => lineage(define(m, base)));
  for (const base of lines) {
    const member = base.kind === "class" && classMember(m, base, key, self, type.node, type.scope);
    if (member) return member;
  }
  return undefined;
}

function definitionOf(m: Machine, callee: Value, depth: number): Value | undefined {
  if (callee.kind === "reference") {
    const defined = define(m, callee);
    if (defined.kind === "reference" && defined.path.length === 0)
      return define(m, wholeOf(m, defined.modules[0] as string));
    return defined.kind === "read" ? definitionOf(m, defined, depth + 1) : defined;
  }
  if (callee.kind !== "read") return callee;
  const named = callee.object.kind === "class" ? callee.object : shape(m, callee.object, depth + 1)?.type?.();
  // A library's type has methods of its own, whatever ours are called.
  if (named?.kind === "read" && named.origin === OUTSIDE && m.project.language.dialect.errorValues) return undefined;
  const type = named?.kind === "class" ? named : undefined;
  const method = type && memberOfClass(m, type, callee.key);
  return method ? define(m, method) : rootOf(callee) && methodByName(m, callee, type);
}

/** With no class to look in, a method is known by its name, provided that only one in the repository has it. */
function methodByName(m: Machine, { key }: Read, type: Class | undefined): Value | undefined {
  if (key === "") return undefined;
  const found: Value[] = [];
  for (const id of m.project.workspace.findMethod(key, m.file)) {
    const scope = moduleScope(m, id);
    for (const [name, [definition]] of definitionsOf(scope.module)) {
      const isClass =
        definition?.value.kind === "class" && definition.value.members.some((member) => member.key === key);
      if (type ? name !== `${type.node.name}.${key}` : !isClass && !name.endsWith(`.${key}`)) continue;
      const value = topLevelName(m, scope, name) as Value;
      found.push(value.kind === "class" ? (memberOfClass(m, value, key) as Value) : value);
    }
  }
  return found.length === 1 ? found[0] : undefined;
}

function shapeOfMember(m: Machine, member: Read, depth: number): Shape | undefined {
  const { key, object } = member;
  if (member.argument) return undefined;
  if (/^\d+$/.test(key)) return shape(m, object, depth + 1)?.parts?.[Number(key)];
  const type = classOf(m, object, depth);
  if (!type) return undefined;
  const declared = type.node.fields?.find((field) => field.name === key)?.type;
  if (declared) return shape(m, typed(declared, type.scope, PRODUCTION), depth + 1);
  const defined = memberOfClass(m, type, key);
  if (defined?.kind === "closure" && defined.node.getter) return returnedBy(m, defined, depth + 1);
  const initial = defined ?? assignedByConstructor(m, type, key);
  // What starts as null is set somewhere else.
  return initial && !(initial.kind === "constant" && initial.value === null) ? shape(m, initial, depth + 1) : undefined;
}

function assignedByConstructor(m: Machine, type: Class, key: string): Value | undefined {
  const initialiser = memberOfClass(m, type, "constructor");
  if (initialiser?.kind !== "closure") return undefined;
  invoke(m, initialiser, [], undefined, { callback: true, supply: () => unknown(PRODUCTION) });
  return initialiser.self?.members?.get(key);
}
