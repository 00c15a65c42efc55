import type { Filter, Truth } from "../model/ci.js";
import type { Placement, Test } from "../model/facts.js";
import { all, any, not } from "./truth.js";
import { matches } from "./words.js";

/** The label of a test that carries `#[ignore]` and that CI runs all the same. */
export const REVIVED = "#[ignore]";

/** What a filter is asked about. Without a test, it is asked about any test of the file. */
export interface Subject {
  path: string;
  runner?: string;
  placement?: Placement;
  test?: Test;
}

export function keeps(filter: Filter, subject: Subject): Truth {
  const { path, runner, placement, test } = subject;
  switch (filter.is) {
    case "all":
    case "any":
      return (filter.is === "all" ? all : any)(filter.of, (each) => keeps(each, subject));
    case "not":
      return not(keeps(filter.of, subject));
    case "unknown":
      return undefined;
    case "path":
      return matches(filter, path);
    case "runner":
      return [placement?.runner, runner].includes(filter.name) || (placement ? false : undefined);
    case "project":
      return placement?.project === undefined ? undefined : matches(filter, placement.project);
    case "config":
      return placement && matches(filter, placement.config ?? "");
    case "target":
      return placement?.target && matches(filter, `${placement.target.kind}:${placement.target.name}`);
    default:
      return test && keepsTest(filter, test);
  }
}

function keepsTest(filter: Filter & { pattern?: string }, test: Test): Truth {
  if (filter.is === "ignored") return test.skip?.form === "ignored" || test.labels.includes(REVIVED);
  if (filter.is === "name") return matches(filter, test.name);
  const title = [...test.suite, test.name].join(" ");
  const isKept =
    filter.is === "label"
      ? test.labels.some((label) =>
          filter.loosely ? label.toLowerCase().includes(filter.name) : label === filter.name,
        )
      : matches({ ...filter, pattern: String(filter.pattern) }, title);
  // A row of its table may have a name or a marker of its own; Go selects by the function alone.
  const hasRows = test.language !== "go" && (test.rows.length > 0 || test.uncountedRows || /\$\{/.test(title));
  return isKept || (hasRows ? undefined : false);
}
