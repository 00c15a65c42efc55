import { assign, block, collection, literal, member, name, operator } from "../../../core/model/build.js";
import type { Entry, Node, Span } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { lowerExpression } from "./expressions.js";
import { isTypeName, pathNode, segmentsOf } from "./paths.js";
import { type Scope, textOf, wordOf } from "./scope.js";

/** What a pattern asks of a value (nothing, if it always fits), and the variables that it makes. */
export interface Match {
  condition?: Node;
  bindings: Node[];
}

function all(span: Span, conditions: (Node | undefined)[]): Node | undefined {
  const present = conditions.filter((condition) => condition !== undefined);
  return present.length > 0 ? present.reduce((left, right) => operator(span, "and", [left, right])) : undefined;
}

/** A value that can be looked at many times, after `setup` has worked it out once. */
export function once(value: Node, setup: Node[], index = 0): Node {
  const variable = name(value, `$${index}`);
  setup.push(assign(value, variable, value, true));
  return variable;
}

function partsOf(pattern: Syntax): Syntax[] {
  return pattern.children.filter((child) => child.field !== "type" && child.type !== "mutable_specifier");
}

function isRest(scope: Scope, pattern: Syntax): boolean {
  return textOf(scope, pattern).endsWith("..") && pattern.type !== "range_pattern";
}

/** The target of a `let`, a loop or a parameter, whose pattern always fits. */
export function lowerTarget(scope: Scope, pattern: Syntax): Node {
  switch (pattern.type) {
    case "identifier":
    case "shorthand_field_identifier":
    case "self":
      return name(pattern, wordOf(scope, pattern));
    case "mut_pattern":
    case "ref_pattern":
    case "reference_pattern":
    case "captured_pattern":
    case "or_pattern":
      return lowerTarget(scope, partsOf(pattern)[0] as Syntax);
    case "tuple_pattern":
    case "tuple_struct_pattern":
    case "slice_pattern":
    case "struct_pattern":
      return collection(
        pattern,
        partsOf(pattern).flatMap((part) => targetEntry(scope, part, pattern)),
      );
    default:
      return name(pattern, "_");
  }
}

function targetEntry(scope: Scope, part: Syntax, whole: Syntax): Entry[] {
  const key = field(part, "name");
  if (key) return [{ key: wordOf(scope, key), value: lowerTarget(scope, field(part, "pattern") ?? key) }];
  if (!isRest(scope, part)) return [{ value: lowerTarget(scope, part) }];
  return whole.type === "struct_pattern" ? [] : [{ value: operator(part, "spread", [lowerTarget(scope, part)]) }];
}

export function lowerPattern(scope: Scope, pattern: Syntax, value: Node): Match {
  const bindings: Node[] = [];
  return { condition: test(scope, pattern, value, bindings), bindings };
}

/** A `match_pattern`: a pattern and perhaps a guard, which sees the pattern's variables. */
export function lowerArmPattern(scope: Scope, arm: Syntax, value: Node): Match {
  const { condition, bindings } = lowerPattern(scope, arm.children[0] as Syntax, value);
  const guard = field(arm, "condition");
  if (!guard) return { condition, bindings };
  const setup: Node[] = [];
  const extra = lowerCondition(scope, guard, setup, 1);
  const body = [...bindings, ...setup, ...extra.bindings, ...(extra.condition ? [extra.condition] : [])];
  return { condition: all(arm, [condition, block(guard, body)]), bindings: [...bindings, ...setup, ...extra.bindings] };
}

/** The condition of an `if` or `while`, which may hold `let`s. */
export function lowerCondition(scope: Scope, condition: Syntax, setup: Node[], index = 0): Match {
  if (condition.type === "let_condition") {
    const value = once(lowerExpression(scope, field(condition, "value")), setup, index);
    return lowerPattern(scope, field(condition, "pattern") as Syntax, value);
  }
  if (condition.type !== "let_chain") return { condition: lowerExpression(scope, condition), bindings: [] };
  const links = condition.children.map((link, position) => {
    const found = lowerCondition(scope, link, setup, index + position);
    setup.push(...found.bindings);
    return found.condition;
  });
  return { condition: all(condition, links), bindings: [] };
}

function test(scope: Scope, pattern: Syntax, value: Node, bindings: Node[]): Node | undefined {
  const parts = partsOf(pattern);
  switch (pattern.type) {
    case "_":
    case "remaining_field_pattern":
      return undefined;
    case "identifier":
    case "shorthand_field_identifier":
    case "scoped_identifier":
    case "generic_pattern":
      return testPath(scope, pattern, value, bindings);
    case "mut_pattern":
    case "ref_pattern":
    case "reference_pattern":
    case "captured_pattern":
      return all(
        pattern,
        parts.map((part) => test(scope, part, value, bindings)),
      );
    case "or_pattern": {
      const options = parts.map((part, index) => test(scope, part, value, index === 0 ? bindings : []));
      if (options.includes(undefined)) return undefined;
      return (options as Node[]).reduce((left, right) => operator(pattern, "or", [left, right]));
    }
    case "range_pattern": {
      const upper = textOf(scope, pattern).includes("..=") ? "<=" : "<";
      const ends = parts.filter((end) => end.field && !end.type.startsWith("."));
      return all(
        pattern,
        ends.map((end) => operator(pattern, end.field === "left" ? ">=" : upper, [value, lowerExpression(scope, end)])),
      );
    }
    case "tuple_pattern":
      return testParts(scope, pattern, value, bindings);
    case "slice_pattern": {
      const fixed = parts.filter((part) => !isRest(scope, part)).length;
      const size = literal(pattern, fixed);
      const fits = operator(pattern, fixed < parts.length ? ">=" : "==", [operator(value, "length", [value]), size]);
      return all(pattern, [fits, testParts(scope, pattern, value, bindings)]);
    }
    case "tuple_struct_pattern":
    case "struct_pattern":
      return testVariant(scope, pattern, value, bindings);
    default:
      return operator(pattern, "==", [value, lowerExpression(scope, pattern)]);
  }
}

function testPath(scope: Scope, pattern: Syntax, value: Node, bindings: Node[]): Node | undefined {
  const segments = segmentsOf(textOf(scope, pattern));
  const last = segments.at(-1) as string;
  if (segments.length === 1 && !/^[A-Z]/.test(last)) {
    bindings.push(assign(pattern, name(pattern, last), value, true));
    return undefined;
  }
  if (last === "None" && (segments.at(-2) ?? "Option") === "Option") {
    return operator(pattern, "not", [operator(pattern, "present", [value])]);
  }
  return operator(pattern, isTypeName(last) ? "variant" : "==", [value, pathNode(scope, pattern, segments)]);
}

function testVariant(scope: Scope, pattern: Syntax, value: Node, bindings: Node[]): Node | undefined {
  const type = field(pattern, "type") as Syntax;
  const segments = segmentsOf(textOf(scope, type));
  const wrapper = /^(?:.*\b(?:Option|Result)::)?(Some|Ok|Err)$/.exec(segments.join("::"))?.[1];
  if (!wrapper) {
    const variant = operator(pattern, "variant", [value, pathNode(scope, type, segments)]);
    return all(pattern, [variant, testParts(scope, pattern, value, bindings)]);
  }
  const holds = operator(pattern, wrapper === "Some" ? "present" : "succeeded", [value]);
  const [inner] = partsOf(pattern);
  const content = inner && test(scope, inner, operator(value, "payload", [value]), bindings);
  return all(pattern, [wrapper === "Err" ? operator(pattern, "not", [holds]) : holds, content]);
}

function testParts(scope: Scope, pattern: Syntax, value: Node, bindings: Node[]): Node | undefined {
  const parts = partsOf(pattern);
  // Brackets around one pattern only group it.
  if (pattern.type === "tuple_pattern" && parts.length === 1 && !/,\s*\)$/.test(textOf(scope, pattern))) {
    return test(scope, parts[0] as Syntax, value, bindings);
  }
  let counted = true;
  const conditions = parts.map((part, index) => {
    const key = field(part, "name");
    if (key) return test(scope, field(part, "pattern") ?? key, member(value, value, wordOf(scope, key)), bindings);
    counted &&= !isRest(scope, part);
    return test(
      scope,
      part,
      counted ? member(value, value, String(index)) : operator(value, "compute", [value]),
      bindings,
    );
  });
  return all(pattern, conditions);
}
