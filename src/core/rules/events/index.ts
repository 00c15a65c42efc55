import type { EventRule } from "../../model/detector.js";
import { bypassedGate } from "./bypassed-gate.js";
import { noTestsRan } from "./no-tests-ran.js";

/** The rules that only `crucible hook` has. */
export const EVENT_RULES: EventRule[] = [bypassedGate, noTestsRan];
