import { SURVIVED } from "./survived.js";
import { UNEXECUTED_CHECK } from "./unexecuted-check.js";
import { UNNOTICED_CHANGE } from "./unnoticed-change.js";
import { UNREACHED } from "./unreached.js";
import type { ProveRule } from "./verdicts.js";

/** The rules of `crucible prove` about tests. */
export const VERDICT_RULES: ProveRule[] = [SURVIVED, UNREACHED, UNEXECUTED_CHECK];

export const PROVE_RULES: ProveRule<never[]>[] = [...VERDICT_RULES, UNNOTICED_CHANGE];
