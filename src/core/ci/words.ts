import { memoize } from "../base/memo.js";
import { type Environment, UNRESOLVED } from "../model/ci.js";

export const compiled = memoize((pattern) => new RegExp(pattern));

const caseless = memoize((pattern) => new RegExp(pattern, "i"));

export function matches({ pattern, ignoreCase }: { pattern: string; ignoreCase?: boolean }, text: string): boolean {
  return (ignoreCase ? caseless : compiled)(pattern).test(text);
}

export function isResolved(text: string): boolean {
  return !text.includes(UNRESOLVED);
}

/** The variable's value: undefined when it is unset, and `UNRESOLVED` when that is not known. */
export function variableIn({ values, unsure }: Environment, name: string): string | undefined {
  if (Object.hasOwn(values, name)) return values[name];
  return unsure.some((pattern) => compiled(pattern).test(name)) ? UNRESOLVED : undefined;
}

/** One spelling for `-short`, `-test.short=true`, `--run-slow` and `run_slow`. */
export function optionName(option: string): string {
  return option.replace(/^-*(test\.)?|=.*$/gs, "").replaceAll("_", "-");
}
