import type { Condition } from "../../core/model/facts.js";

export const UNKNOWN: Condition = { is: "unknown" };

export function negate(condition: Condition): Condition {
  return condition.is === "unknown" ? condition : { is: "not", of: condition };
}
