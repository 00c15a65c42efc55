import type * as Es from "oxc-parser";
import { isTable } from "../../../repo/formats/document.js";
import { keyOf } from "../lower/context.js";
import { type Callable, invoke, memberOf } from "./builtins.js";
import { append, either, OPEN, put, spreadInto, type Table, UNKNOWN } from "./values.js";

/** Works out what a configuration file's code comes to, without running any of it. */

export interface Frame {
  file: string;
  /** Inner scopes inherit from outer ones. */
  scope: Table;
  /** Shared by a file and all that it imports. Past zero everything is unknown, so recursion ends. */
  budget: { steps: number; depth: number };
  /** This code may or may not run, so what it writes is uncertain. */
  maybe: boolean;
}

const MAX_TEXT = 10_000;

function inner(frame: Frame, maybe = frame.maybe): Frame {
  return { ...frame, scope: Object.create(frame.scope), maybe };
}

export function bind(frame: Frame, pattern: Es.Node | null, value: unknown): void {
  switch (pattern?.type) {
    case "Identifier":
      put(frame.scope, pattern.name, value, undefined);
      return;
    case "AssignmentPattern":
      bind(frame, pattern.left, value === undefined ? evaluate(frame, pattern.right) : value);
      return;
    case "RestElement":
      bind(frame, pattern.argument, value);
      return;
    case "ArrayPattern":
      pattern.elements.forEach((item, index) => {
        bind(frame, item, item?.type === "RestElement" ? UNKNOWN : memberOf(value, index));
      });
      return;
    case "ObjectPattern": {
      const rest = spreadInto({}, value);
      for (const item of pattern.properties) {
        const key = item.type === "Property" ? keyOf(item.key, item.computed) : undefined;
        bind(
          frame,
          item.type === "Property" ? item.value : item,
          item.type === "Property" ? memberOf(value, key) : rest,
        );
        if (key !== undefined) delete rest[key];
      }
    }
  }
}

function closure(frame: Frame, node: Es.Function | Es.ArrowFunctionExpression): Callable {
  return (...args) => {
    const own = inner(frame);
    node.params.forEach((param, index) => {
      bind(own, param, param.type === "RestElement" ? args.slice(index) : args[index]);
    });
    if (!node.body) return UNKNOWN;
    return node.body.type === "BlockStatement" ? execute(own, node.body.body)?.value : evaluate(own, node.body);
  };
}

function list(frame: Frame, elements: (Es.Argument | null)[]): unknown[] {
  const items: unknown[] = [];
  for (const element of elements) {
    if (element?.type === "SpreadElement") append(items, evaluate(frame, element.argument));
    else if (element) put(items, items.length, evaluate(frame, element), { file: frame.file, at: element.start });
  }
  return items;
}

function table(frame: Frame, node: Es.ObjectExpression): Table {
  const result: Table = {};
  for (const item of node.properties) {
    if (item.type === "SpreadElement") spreadInto(result, evaluate(frame, item.argument));
    else {
      const key = keyOf(item.key, item.computed) ?? evaluate(frame, item.key);
      if (typeof key === "string")
        put(result, key, evaluate(frame, item.value), { file: frame.file, at: item.value.start });
      else result[OPEN] = UNKNOWN;
    }
  }
  return result;
}

function joinText(parts: unknown[]): unknown {
  if (!parts.every((part) => typeof part === "string" || typeof part === "number")) return UNKNOWN;
  const text = parts.join("");
  return text.length > MAX_TEXT ? UNKNOWN : text;
}

function binary(operator: string, left: unknown, right: unknown): unknown {
  if (left === UNKNOWN || right === UNKNOWN) return UNKNOWN;
  if (operator === "===" || operator === "!==") return (left === right) === (operator === "===");
  if (operator !== "+") return UNKNOWN;
  return typeof left === "number" && typeof right === "number" ? left + right : joinText([left, right]);
}

function keyIn(frame: Frame, node: Es.MemberExpression): unknown {
  return keyOf(node.property, node.computed) ?? evaluate(frame, node.property);
}

function write(frame: Frame, target: Es.Node, value: unknown, at: number): void {
  let holder: unknown = frame.scope;
  let key: unknown;
  if (target.type === "Identifier") {
    key = target.name;
    while (holder && !Object.hasOwn(holder, target.name)) holder = Object.getPrototypeOf(holder);
  } else if (target.type === "MemberExpression") {
    holder = evaluate(frame, target.object);
    key = keyIn(frame, target);
  }
  if (!isTable(holder)) return;
  if (typeof key !== "string") holder[OPEN] = UNKNOWN;
  else put(holder, key, frame.maybe ? either(holder[key], value) : value, { file: frame.file, at });
}

function callOf(frame: Frame, node: Es.CallExpression | Es.NewExpression): unknown {
  const callee = evaluate(frame, node.callee);
  const adds =
    node.callee.type === "MemberExpression" && /^(push|unshift)$/.test(keyOf(node.callee.property, false) ?? "");
  const args = adds && frame.maybe ? [UNKNOWN] : list(frame, node.arguments);
  return invoke(callee, args);
}

function compute(frame: Frame, node: Es.Node): unknown {
  switch (node.type) {
    case "Literal":
      return node.value;
    case "Identifier":
      return node.name in frame.scope ? frame.scope[node.name] : UNKNOWN;
    case "MetaProperty":
      return frame.scope["import.meta"];
    case "TemplateLiteral":
      return joinText(
        node.quasis.flatMap(({ value }, index) => {
          const expression = node.expressions[index];
          return [value.cooked, expression ? evaluate(frame, expression) : ""];
        }),
      );
    case "ArrayExpression":
      return list(frame, node.elements);
    case "ObjectExpression":
      return table(frame, node);
    case "MemberExpression":
      return memberOf(evaluate(frame, node.object), keyIn(frame, node));
    case "CallExpression":
    case "NewExpression":
      return callOf(frame, node);
    case "ImportExpression":
      return invoke(frame.scope.import, [evaluate(frame, node.source)]);
    case "ArrowFunctionExpression":
    case "FunctionExpression":
    case "FunctionDeclaration":
      return closure(frame, node);
    case "AwaitExpression":
      return evaluate(frame, node.argument);
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "ChainExpression":
      return evaluate(frame, node.expression);
    case "UnaryExpression": {
      const value = evaluate(frame, node.argument);
      if (node.operator === "-" && typeof value === "number") return -value;
      return node.operator === "!" && value !== UNKNOWN ? !value : UNKNOWN;
    }
    case "BinaryExpression":
      return binary(node.operator, evaluate(frame, node.left), evaluate(frame, node.right));
    case "LogicalExpression": {
      const left = evaluate(frame, node.left);
      if (left === UNKNOWN) {
        const right = evaluate(inner(frame, true), node.right);
        // Spread into a table, `flag && { a: 1 }` leaves only `a` in doubt.
        return node.operator === "&&" && isTable(right) ? either({}, right) : UNKNOWN;
      }
      const settled =
        node.operator === "??" ? left !== undefined && left !== null : Boolean(left) === (node.operator === "||");
      return settled ? left : evaluate(frame, node.right);
    }
    case "ConditionalExpression": {
      const test = evaluate(frame, node.test);
      if (test !== UNKNOWN) return evaluate(frame, test ? node.consequent : node.alternate);
      return either(evaluate(inner(frame, true), node.consequent), evaluate(inner(frame, true), node.alternate));
    }
    case "AssignmentExpression": {
      const value = node.operator === "=" ? evaluate(frame, node.right) : UNKNOWN;
      write(frame, node.left, value, node.right.start);
      return value;
    }
    default:
      return UNKNOWN;
  }
}

function evaluate(frame: Frame, node: Es.Node): unknown {
  const { budget } = frame;
  const value = --budget.depth < 0 || --budget.steps < 0 ? UNKNOWN : compute(frame, node);
  budget.depth++;
  // Making a list or table is as much work as it has items.
  const isMade = node.type === "ArrayExpression" || node.type === "ObjectExpression" || node.type === "CallExpression";
  if (isMade && typeof value === "object" && value !== null) budget.steps -= Object.keys(value).length >> 2;
  return typeof value === "string" && value.length > MAX_TEXT ? UNKNOWN : value;
}

/** What a function returns. It is not `certain` when a path goes on to the next statement. */
type Outcome = { value: unknown; certain: boolean } | undefined;

function joinOutcomes(first: Outcome, second: Outcome, certain: boolean): Outcome {
  if (!first && !second) return undefined;
  return { value: first && second ? either(first.value, second.value) : (first ?? second)?.value, certain };
}

function executeOne(frame: Frame, node: Es.Node | null | undefined): Outcome {
  switch (node?.type) {
    case "VariableDeclaration":
      for (const { id, init } of node.declarations) bind(frame, id, init ? evaluate(frame, init) : undefined);
      return undefined;
    case "ExpressionStatement":
      evaluate(frame, node.expression);
      return undefined;
    case "ReturnStatement":
      return { value: node.argument ? evaluate(frame, node.argument) : undefined, certain: true };
    case "BlockStatement":
      return execute(inner(frame), node.body);
    case "ExportNamedDeclaration":
      return executeOne(frame, node.declaration);
    case "ExportDefaultDeclaration":
      put(frame.scope, "default", evaluate(frame, node.declaration), undefined);
      return undefined;
    case "TSExportAssignment":
      put(frame.scope.module as Table, "exports", evaluate(frame, node.expression), undefined);
      return undefined;
    case "IfStatement": {
      const test = evaluate(frame, node.test);
      if (test !== UNKNOWN) return executeOne(frame, test ? node.consequent : node.alternate);
      const [first, second] = [node.consequent, node.alternate].map((arm) => executeOne(inner(frame, true), arm));
      return joinOutcomes(first, second, Boolean(first?.certain && second?.certain));
    }
    case "ForOfStatement":
    case "ForInStatement":
    case "ForStatement":
    case "WhileStatement":
    case "TryStatement":
    case "SwitchStatement": {
      const arms =
        "cases" in node ? node.cases.flatMap((arm) => arm.consequent) : ["block" in node ? node.block : node.body];
      const outcomes = arms.map((arm) => executeOne(inner(frame, true), arm));
      return outcomes.some(Boolean) ? { value: UNKNOWN, certain: false } : undefined;
    }
    default:
      return undefined;
  }
}

export function execute(frame: Frame, statements: Es.Statement[]): Outcome {
  for (const statement of statements) {
    const node = "declaration" in statement ? statement.declaration : statement;
    if (node?.type === "FunctionDeclaration") bind(frame, node.id, closure(frame, node));
  }
  let outcome: Outcome;
  for (const statement of statements) {
    const next = executeOne(frame, statement);
    outcome = joinOutcomes(outcome, next, next?.certain ?? false);
    if (outcome?.certain) break;
  }
  return outcome;
}
