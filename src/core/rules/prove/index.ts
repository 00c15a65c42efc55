import { SURVIVED } from "./survived.js";
import { UNEXECUTED_CHECK } from "./unexecuted-check.js";
import { UNREACHED } from "./unreached.js";
import type { ProveRule } from "./verdicts.js";

/** The rules of `crucible prove`. */
export const PROVE_RULES: ProveRule[] = [SURVIVED, UNREACHED, UNEXECUTED_CHECK];
