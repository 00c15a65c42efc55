import { unaliased } from "../flow/origin.js";
import { outwards, type Region } from "../flow/regions.js";
import { constantOf, type Operation, type Setting, type Sourced, type Value } from "../flow/values.js";
import { negate, UNKNOWN } from "../model/conditions.js";
import type { Condition } from "../model/facts.js";

/** From the value that a skip depends on to a condition on how the runner is started. */

/** The setting that a value is, or that it is only tidied from, as by `lower()` or `unwrap_or_default()`. */
function settingOf(value: Value): { setting: Setting; exact: boolean } | undefined {
  const inner = unaliased(value);
  if (inner.kind === "setting") return { setting: inner, exact: true };
  if (inner.kind === "read" && /^\d$/.test(inner.key)) return settingOf(inner.object);
  if (inner.kind !== "operation" || (inner.op !== "compute" && inner.op !== "or")) return undefined;
  const [first, ...others] = inner.operands;
  const found = first && others.every((other) => isOff(other.value)) ? settingOf(first.value) : undefined;
  return found && { ...found, exact: false };
}

function isOff(value: Value | undefined): boolean {
  const known = value ? constantOf(unaliased(value)) : null;
  return known !== undefined && /^(|0|false|no|off|null)$/i.test(String(known));
}

function isSet({ of, name, fallback }: Setting): Condition {
  const unset = !fallback || !constantOf(fallback);
  return name === undefined || !unset || (fallback && !isOff(fallback)) ? UNKNOWN : { is: of, name };
}

function comparison(left: Value, right: Value): Condition {
  const [found, other] = settingOf(left) ? [settingOf(left), right] : [settingOf(right), left];
  const wanted = constantOf(unaliased(other));
  if (!found?.setting.name || wanted === undefined) return UNKNOWN;
  const { setting, exact } = found;
  if (wanted === "" || wanted === null || wanted === false) return negate(isSet(setting));
  if (wanted === true) return isSet(setting);
  if (!isOff(setting.fallback) || (isOff(other) && (setting.fallback || !exact))) return UNKNOWN;
  const name = setting.name as string;
  if (setting.of === "environment" && exact) return { is: "environment", name, equals: String(wanted) };
  return { is: "all", of: [{ is: setting.of, name }, UNKNOWN] };
}

function ofOperation({ op, operands }: Operation): Condition {
  const [left, right] = operands.map((operand) => operand.value) as [Value, Value | undefined];
  switch (op) {
    case "not":
    case "empty":
      return negate(conditionOf(left));
    case "and":
    case "or":
      return { is: op === "and" ? "all" : "any", of: operands.map((operand) => conditionOf(operand.value)) };
    case "length":
    case "present":
    case "succeeded":
      return conditionOf(left);
    case "==":
    case "is":
      return comparison(left, right as Value);
    case "!=":
      return negate(comparison(left, right as Value));
    case "contains": {
      const holder = unaliased(left);
      const name = constantOf(right);
      if (holder.kind === "setting" && holder.name === undefined && typeof name === "string")
        return { is: "environment", name };
      if (holder.kind !== "structure" || holder.items.length === 0 || !right) return UNKNOWN;
      return { is: "any", of: holder.items.map((item) => comparison(right, item)) };
    }
    default:
      return UNKNOWN;
  }
}

export function conditionOf(value: Value): Condition {
  const inner = unaliased(value);
  if (inner.kind === "choice" && inner.condition && inner.options.length === 2) {
    // `enabled ? false : "reason"`
    const [first, second] = inner.options.map(constantOf);
    const known = first !== undefined && second !== undefined && Boolean(first) !== Boolean(second);
    return known ? holding(inner.condition, Boolean(first)) : UNKNOWN;
  }
  const found = settingOf(inner);
  if (found) return found.exact ? isSet(found.setting) : { is: "all", of: [isSet(found.setting), UNKNOWN] };
  return inner.kind === "operation" && inner.operands.length > 0 ? ofOperation(inner) : UNKNOWN;
}

export function holding(condition: Pick<Sourced, "value">, holds: boolean | undefined): Condition {
  return holds ? conditionOf(condition.value) : negate(conditionOf(condition.value));
}

/** The conditions under which the code in the region runs. None means always. */
export function conditionsOf(innermost: Region | undefined): Condition[] {
  return outwards(innermost).flatMap((region) => {
    if (region.kind === "inline" || region.kind === "attempt") return [];
    return [region.kind === "branch" ? holding(region.condition as Sourced, region.holds) : UNKNOWN];
  });
}

/** Whether it depends on anything that a run can set. */
export function isAboutTheRun(condition: Condition): boolean {
  if (condition.is === "not") return isAboutTheRun(condition.of);
  return condition.is === "all" || condition.is === "any"
    ? condition.of.some(isAboutTheRun)
    : condition.is !== "unknown";
}

export function allOf(conditions: Condition[]): Condition {
  return conditions.length === 1 ? (conditions[0] as Condition) : { is: "all", of: conditions };
}
