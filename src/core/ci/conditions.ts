import type { TestRun, Truth } from "../model/ci.js";
import type { Condition } from "../model/facts.js";
import { all, any, not } from "./truth.js";
import { isResolved, optionName, variableIn } from "./words.js";

export interface Setting {
  run: TestRun;
  /** The folder of the test's Cargo package, if that is known. */
  crate: string | undefined;
  ownVariables: readonly string[];
}

function among(given: string[], name: string): Truth {
  return any(given, (each) => (isResolved(each) ? each === name : undefined));
}

/** Whether the run meets the condition. */
export function isMet(condition: Condition, setting: Setting): Truth {
  const { run, crate, ownVariables } = setting;
  switch (condition.is) {
    case "environment": {
      const value = variableIn(run.environment, condition.name);
      if (ownVariables.includes(condition.name) || !isResolved(value ?? "")) return undefined;
      return condition.equals === undefined ? Boolean(value) : (value ?? "") === condition.equals;
    }
    case "tag":
      return among(run.tags, condition.name);
    case "option":
      return among(run.options, optionName(condition.name));
    case "feature": {
      const features = crate === undefined ? undefined : run.features[crate];
      if (features?.on.includes(condition.name)) return true;
      return features && !features.maybe.includes(condition.name) ? false : undefined;
    }
    case "not":
      return not(isMet(condition.of, setting));
    case "all":
    case "any":
      return (condition.is === "all" ? all : any)(condition.of, (each) => isMet(each, setting));
    case "unknown":
      return undefined;
  }
}

/** The parts of a condition that keep it from being `wanted` in that run, each as a clause about the run. */
export function obstacles(condition: Condition, setting: Setting, wanted = true): string[] {
  if (condition.is === "unknown" || isMet(condition, setting) !== !wanted) return [];
  const verb = (plain: string, third: string): string => (wanted ? `does not ${plain}` : third);
  switch (condition.is) {
    case "environment":
      return [
        `${verb("set", "sets")} \`${condition.name}${condition.equals === undefined ? "" : `=${condition.equals}`}\``,
      ];
    case "tag":
      return [`${verb("pass", "passes")} the build tag \`${condition.name}\``];
    case "option":
      return [`${verb("pass", "passes")} \`${condition.name}\``];
    case "feature":
      return [`${verb("enable", "enables")} the feature \`${condition.name}\``];
    case "not":
      return obstacles(condition.of, setting, !wanted);
    default:
      return condition.of.flatMap((each) => obstacles(each, setting, wanted));
  }
}
