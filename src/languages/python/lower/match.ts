import { assign, branch, literal, name, opaque, operator } from "../../../core/model/build.js";
import type { Node } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { type Context, textOf } from "./context.js";
import { bind, lowerAll, lowerDottedName, lowerExpression } from "./expressions.js";
import { lowerBody } from "./statements.js";

const CONSTANT = /^(string|concatenated_string|true|false|none)$/;

export function lowerMatch(context: Context, node: Syntax, out: Node[]): void {
  const written = node.children.filter((child) => child.field === "subject");
  const values = lowerAll(context, written);
  const subject = name(values[0] ?? node, "$subject");
  out.push(
    assign(subject, subject, values.length === 1 ? (values[0] as Node) : operator(node, "compute", values), true),
  );
  const arms = (field(node, "body")?.children ?? []).map((clause) => {
    const patterns = clause.children.filter((child) => child.type === "case_pattern");
    const tests = patterns.map((pattern) => testOf(context, pattern, subject, out));
    const guard = lowerAll(context, field(clause, "guard")?.children ?? []);
    const conditions = [...(tests.length > 1 ? [structural(clause, subject, tests)] : tests), ...guard];
    return { clause, conditions: conditions.filter((condition) => condition !== undefined) };
  });
  const chain = arms.reduceRight((otherwise: Node[], { clause, conditions }) => {
    const body = lowerBody(context, field(clause, "consequence"));
    if (conditions.length === 0) return body;
    return [
      branch(
        clause,
        conditions.reduce((left, right) => operator(clause, "and", [left, right])),
        body,
        otherwise,
      ),
    ];
  }, []);
  for (const statement of chain) out.push(statement);
}

/** The condition under which a pattern matches, or nothing if it always does. Its captures are bound in `out`. */
function testOf(context: Context, pattern: Syntax, subject: Node, out: Node[]): Node | undefined {
  const text = textOf(context, pattern);
  const [first, ...others] = pattern.children;
  if (text === "_") return undefined;
  if (/^-?[\d.]+$/.test(text)) return operator(pattern, "==", [subject, literal(pattern, Number(text))]);
  if (CONSTANT.test(pattern.type)) return operator(pattern, "==", [subject, lowerExpression(context, pattern)]);
  const part = operator(pattern, "compute", [subject]);
  const testsOf = (patterns: Syntax[], of: Node): (Node | undefined)[] =>
    patterns.map((each) => testOf(context, each, of, out));
  switch (pattern.type) {
    case "case_pattern":
    case "as_pattern":
      return testsOf(pattern.children, subject)[0];
    case "identifier":
    case "dotted_name":
      if (text.includes(".")) return operator(pattern, "==", [subject, lowerDottedName(context, pattern)]);
      out.push(bind(context, pattern, name(pattern, text), subject));
      return undefined;
    case "keyword_pattern":
      return testsOf(others, part)[0];
    case "class_pattern": {
      const isInstance = operator(pattern, "instance-of", [
        subject,
        first ? lowerDottedName(context, first) : opaque(pattern),
      ]);
      const inner = testsOf(others, part).filter((test) => test !== undefined);
      return inner.reduce((left, right) => operator(pattern, "and", [left, right]), isInstance);
    }
    default:
      return structural(pattern, subject, testsOf(pattern.children, part));
  }
}

/** A sequence, mapping or choice of patterns: a comparison with a value that is not spelt out. */
function structural(pattern: Syntax, subject: Node, tests: (Node | undefined)[]): Node {
  return operator(pattern, "==", [
    subject,
    opaque(
      pattern,
      tests.filter((test) => test !== undefined),
    ),
  ]);
}
