import type { Condition } from "./facts.js";

export const UNKNOWN: Condition = { is: "unknown" };

export function negate(condition: Condition): Condition {
  if (condition.is === "unknown") return condition;
  return condition.is === "not" ? condition.of : { is: "not", of: condition };
}
