import * as build from "../../../core/model/build.js";
import type { Node } from "../../../core/model/tree.js";
import { after, loopOf } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { lowerAssignment, lowerDiscarded, lowerStep, lowerTargets, tuple } from "./assignments.js";
import { lowerConstants, lowerTypes, lowerVariables } from "./declarations.js";
import { lowerAll, lowerExpression, lowerField } from "./expressions.js";
import { fieldsOf, type Source } from "./source.js";
import { lowerSelect, lowerSwitch, lowerTypeSwitch } from "./switches.js";

/** The statements of a block or a case. */
export function lowerBody(source: Source, node: Syntax | undefined): Node[] {
  const body: Node[] = [];
  for (const list of node?.children ?? []) {
    if (list.type === "ERROR") body.push(lowerExpression(source, list));
    if (list.type !== "statement_list") continue;
    for (const statement of list.children) body.push(...lowerStatement(source, statement));
  }
  return body;
}

export function lowerInitializer(source: Source, node: Syntax): Node[] {
  const initializer = field(node, "initializer");
  return initializer ? lowerStatement(source, initializer) : [];
}

function lowerIf(source: Source, node: Syntax): Node {
  const setup = lowerInitializer(source, node);
  const condition = lowerField(source, node, "condition");
  const consequent = lowerBody(source, field(node, "consequence"));
  const other = field(node, "alternative");
  const otherwise = other?.type === "if_statement" ? [lowerIf(source, other)] : lowerBody(source, other);
  return after(node, setup, build.branch(node, condition, consequent, otherwise));
}

function lowerFor(source: Source, node: Syntax): Node {
  const body = lowerBody(source.inSwitch ? { ...source, inSwitch: false } : source, field(node, "body"));
  const clause = node.children.find((child) => child.field !== "body");
  if (clause?.type === "range_clause") {
    const [index, target] = lowerTargets(source, clause);
    return loopOf(node, { over: lowerField(source, clause, "right"), target, index, body });
  }
  if (clause?.type !== "for_clause") {
    return loopOf(node, { condition: clause && lowerExpression(source, clause), body });
  }
  const [condition] = lowerAll(source, fieldsOf(clause, "condition"));
  for (const update of fieldsOf(clause, "update")) body.push(...lowerStatement(source, update));
  return after(node, lowerInitializer(source, clause), loopOf(node, { condition, body }));
}

function lowerReturn(source: Source, node: Syntax): Node {
  const given = node.children[0];
  const values = given ? lowerAll(source, given.children) : source.results.map((name) => build.name(node, name));
  return build.exit(node, "return", values.length > 0 ? tuple(given ?? node, values) : undefined);
}

export function lowerStatement(source: Source, node: Syntax): Node[] {
  switch (node.type) {
    case "expression_statement":
      return node.children.map((child) => lowerDiscarded(source, child));
    case "go_statement":
      return [build.operator(node, "background", lowerAll(source, node.children))];
    case "short_var_declaration":
    case "assignment_statement":
      return [lowerAssignment(source, node)];
    case "if_statement":
      return [lowerIf(source, node)];
    case "for_statement":
      return [lowerFor(source, node)];
    case "return_statement":
      return [lowerReturn(source, node)];
    case "defer_statement":
      return [build.operator(node, "defer", lowerAll(source, node.children))];
    case "var_declaration":
      return lowerVariables(source, node, "local");
    case "const_declaration":
      return lowerConstants(source, node);
    case "type_declaration":
      return lowerTypes(source, node);
    case "inc_statement":
      return [lowerStep(source, node, 1)];
    case "dec_statement":
      return [lowerStep(source, node, -1)];
    case "send_statement": {
      const send = build.member(node, lowerField(source, node, "channel"), "$send");
      return [build.call(node, send, [lowerField(source, node, "value")])];
    }
    case "block":
      return [build.block(node, lowerBody(source, node))];
    case "expression_switch_statement":
      return [lowerSwitch(source, node)];
    case "type_switch_statement":
      return [lowerTypeSwitch(source, node)];
    case "select_statement":
      return [lowerSelect(source, node)];
    case "labeled_statement":
      return node.children.slice(1).flatMap((child) => lowerStatement(source, child));
    case "break_statement":
      // A branch chain has nothing to break out of, and the loop around it must go on.
      return source.inSwitch && node.children.length === 0 ? [] : [build.exit(node, "break")];
    case "goto_statement":
      return [build.exit(node, "break")];
    case "continue_statement":
      return [build.exit(node, "continue")];
    case "empty_statement":
    case "fallthrough_statement":
      return [];
    default:
      return [lowerExpression(source, node)];
  }
}
