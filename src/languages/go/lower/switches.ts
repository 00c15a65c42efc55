import * as build from "../../../core/model/build.js";
import type { Node, Span } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { held, lowerBinding, lowerTargets } from "./assignments.js";
import { lowerAll, lowerExpression, lowerField } from "./expressions.js";
import { fieldsOf, type Source, textOf } from "./source.js";
import { lowerBody, lowerInitializer, lowerStatement } from "./statements.js";
import { typeExpression } from "./types.js";

interface Arm extends Span {
  /** Absent for `default`. */
  condition: Node | undefined;
  body: Node[];
}

function anyOf(span: Span, conditions: Node[]): Node {
  if (conditions.length < 2) return conditions[0] ?? build.opaque(span);
  const half = conditions.length >> 1;
  return build.operator(span, "or", [anyOf(span, conditions.slice(0, half)), anyOf(span, conditions.slice(half))]);
}

function armsOf(source: Source, node: Syntax, conditionsOf: (arm: Syntax) => Node[]): Arm[] {
  const inside = { ...source, inSwitch: true };
  const arms: Arm[] = [];
  for (const arm of node.children.filter(({ type }) => type.endsWith("_case")).reverse()) {
    const body = lowerBody(inside, arm);
    const fallsThrough = arm.children.at(-1)?.children.at(-1)?.type === "fallthrough_statement";
    const next = arms.at(-1);
    if (fallsThrough && next) body.push(build.block(next, next.body));
    const condition = arm.type === "default_case" ? undefined : anyOf(arm, conditionsOf(arm));
    arms.push({ start: arm.start, end: arm.end, condition, body });
  }
  return arms.reverse();
}

function chain(arms: Arm[]): Node[] {
  return arms.reduceRight(
    (otherwise, arm) => (arm.condition ? [build.branch(arm, arm.condition, arm.body, otherwise)] : otherwise),
    arms.find(({ condition }) => !condition)?.body ?? [],
  );
}

export function lowerSwitch(source: Source, node: Syntax): Node {
  const setup = lowerInitializer(source, node);
  const value = field(node, "value");
  const subject = value && held(lowerExpression(source, value), setup);
  const arms = armsOf(source, node, (arm) =>
    lowerAll(source, field(arm, "value")?.children ?? []).map((option) =>
      subject ? build.operator(option, "==", [subject, option]) : option,
    ),
  );
  return build.block(node, [...setup, ...chain(arms)]);
}

export function lowerTypeSwitch(source: Source, node: Syntax): Node {
  const setup = lowerInitializer(source, node);
  const subject = held(lowerField(source, node, "value"), setup);
  for (const alias of lowerAll(source, field(node, "alias")?.children ?? [])) {
    setup.push(build.assign(alias, alias, subject, true));
  }
  const arms = armsOf(source, node, (arm) =>
    fieldsOf(arm, "type").map((type) =>
      textOf(source, type) === "nil"
        ? build.operator(type, "==", [subject, build.literal(type, null)])
        : build.operator(type, "instance-of", [subject, typeExpression(source, type)]),
    ),
  );
  return build.block(node, [...setup, ...chain(arms)]);
}

function lowerCommunication(source: Source, node: Syntax): Node[] {
  if (node.type !== "receive_statement") return lowerStatement(source, node);
  const [left, right] = [field(node, "left"), field(node, "right")];
  if (!left || !right) return [lowerField(source, node, "right")];
  const declares = source.text.slice(left.end, right.start).includes(":=");
  return [lowerBinding(source, node, lowerTargets(source, node), [right], declares)];
}

export function lowerSelect(source: Source, node: Syntax): Node {
  const arms = armsOf(source, node, (arm) =>
    fieldsOf(arm, "communication").map((step) => build.opaque(step, lowerCommunication(source, step))),
  );
  const last = arms.at(-1);
  // With no default, it waits until some case is taken.
  if (last?.condition && arms.every(({ condition }) => condition)) {
    last.body = [last.condition, ...last.body];
    last.condition = undefined;
  }
  return build.block(node, chain(arms));
}
