import type { Branch, Constant, Node } from "../model/tree.js";
import { flatten } from "./walk.js";

/** Tells a branch that computes something from one that only checks its input, falls back or gives up. */

const ARITHMETIC = new Set(["+", "*", "compute"]);

/** The values at which ordinary code has its special cases. */
export function isBoundary(value: Constant): boolean {
  return typeof value === "number" ? Math.abs(value) <= 1 : typeof value !== "string" || !/[\p{L}\p{N}]/u.test(value);
}

export function isArithmetic(node: Node): boolean {
  return node.kind === "operator" && ARITHMETIC.has(node.op);
}

export function isAmount(node: Node): boolean {
  return node.kind === "literal" && typeof node.value === "number" && !isBoundary(node.value);
}

/** For `year < 1901`: its subject, the direction 1 of an upper bound, and the last whole number that passes, 1900. */
export function boundOf(node: Node): { subject: Node; direction: number; last: number } | undefined {
  if (node.kind !== "operator" || !/^[<>]/.test(node.op)) return undefined;
  const at = node.operands.findIndex(isAmount);
  const [limit, subject] = [node.operands[at], node.operands[1 - at]];
  if (limit?.kind !== "literal" || !subject) return undefined;
  const direction = node.op.startsWith("<") === (at === 1) ? 1 : -1;
  return { subject, direction, last: Number(limit.value) - (node.op.endsWith("=") ? 0 : direction) };
}

/** Whether these statements hand back, or store, a value that is worked out there. A call alone passes its work on. */
function worksOut(arm: Node[]): boolean {
  return arm.some((node) => {
    if (node.kind === "block") return worksOut(node.body);
    if (node.kind === "loop") return true;
    if (node.kind === "exit" && node.how !== "return") return false;
    const value = node.kind === "exit" || node.kind === "assign" ? node.value : node;
    return value !== undefined && isWorkedOut(value);
  });
}

function isWorkedOut(value: Node): boolean {
  if (value.kind === "collection") return value.entries.some((entry) => isWorkedOut(entry.value));
  if (value.kind === "operator" && value.op === "same") return value.operands.some(isWorkedOut);
  if (value.kind === "call") return value.args.some(isArithmetic);
  return isArithmetic(value) || isAmount(value);
}

/** Whether the condition tells one particular value from the others, and not just what is absent or wrong. */
function singlesOut(condition: Node): boolean {
  return flatten(condition).some(
    (node) =>
      node.kind === "operator" &&
      /^[=<>]/.test(node.op) &&
      !node.operands.some((operand) => operand.kind === "operator" && operand.op === "type-of") &&
      node.operands.some((operand) => operand.kind === "literal" && !isBoundary(operand.value)),
  );
}

function givesUp(arm: Node[]): boolean {
  const last = arm.at(-1);
  if (last?.kind === "call") return last.callee.kind === "name" && /^panic!?$/.test(last.callee.name);
  if (last?.kind !== "exit") return false;
  const isError = (value: Node): boolean =>
    value.kind === "collection" &&
    (value.type?.kind === "name"
      ? value.type.name === "Err"
      : value.entries.some(({ key, value: part }, at) => at > 0 && !key && part.kind === "call"));
  return (
    last.how !== "return" ||
    !last.value ||
    isError(last.value) ||
    (last.value.kind === "literal" && last.value.value === null)
  );
}

export function onlyGuards({ condition, consequent, otherwise }: Branch): boolean {
  if (givesUp(consequent) || givesUp(otherwise)) return true;
  if (singlesOut(condition)) return false;
  // Of two arms, one may be the code that was there before.
  return otherwise.length > 0 ? !(worksOut(consequent) && worksOut(otherwise)) : !worksOut(consequent);
}

/** Methods of the standard libraries that change a list or a map in place. */
export const MUTATES =
  /^(update|setdefault|pop|popitem|remove|delete|clear|(sort|dedup)(_\w+)?|reverse|append|push|insert|shift|splice|retain|truncate)$/;
