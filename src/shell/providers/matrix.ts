import { UNRESOLVED } from "../../core/model/ci.js";
import { isTable, listOf, tableOf } from "../../repo/formats/document.js";
import { MAX_MATRIX_LEGS } from "../limits.js";

export type Leg = Record<string, unknown>;

/** Every combination of the axes. An axis that would make too many is left unresolved. */
export function combinations(axes: Record<string, unknown>): Leg[] {
  let legs: Leg[] = [{}];
  for (const [name, axis] of Object.entries(axes)) {
    const values = legs.length * listOf(axis).length > MAX_MATRIX_LEGS ? [UNRESOLVED] : listOf(axis);
    legs = legs.flatMap((leg) => values.map((value) => ({ ...leg, [name]: value })));
  }
  return legs;
}

/** Whether the value has everything that the pattern has. */
export function fits(value: unknown, pattern: unknown): boolean {
  if (!isTable(pattern)) return value !== UNRESOLVED && String(value) === String(pattern);
  return Object.entries(pattern).every(([key, item]) => fits(tableOf(value)[key], item));
}

/** GitHub's legs: `exclude` comes first, and an `include` entry extends each leg whose own values it leaves alone. */
export function legsOf(matrix: unknown): Leg[] {
  if (matrix === undefined) return [{}];
  if (!isTable(matrix)) return [{ [UNRESOLVED]: true }];
  const { include, exclude, ...axes } = matrix;
  const originals =
    Object.keys(axes).length > 0
      ? combinations(axes).filter((leg) => !listOf(exclude).some((entry) => fits(leg, entry)))
      : [];
  const added: Leg[] = [];
  for (const entry of listOf(include)) {
    const shared = Object.fromEntries(Object.entries(tableOf(entry)).filter(([key]) => Object.hasOwn(axes, key)));
    const extended = isTable(entry) ? originals.filter((leg) => fits(leg, shared)) : [];
    for (const leg of extended) Object.assign(leg, entry);
    if (extended.length === 0) added.push(isTable(entry) ? entry : { [UNRESOLVED]: true });
  }
  return [...originals, ...added];
}
