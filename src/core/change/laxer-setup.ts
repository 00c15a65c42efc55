import type { Effect } from "../model/telltales.js";
import { disabledExamples } from "./doc-examples.js";
import { matchBy } from "./match.js";
import type { Laxity, Side } from "./model.js";
import type { Switch } from "./setup.js";

/** The ways in which a test runner's configuration, and the steps and hooks that start crucible, can grow laxer. */

const EFFECTS: Record<Effect, string> = {
  "passes-empty": "lets a run pass when it finds no tests",
  "updates-snapshots": "accepts any output in place of the stored snapshots",
  "rewrites-outcome": "changes the outcome of tests or the exit status of their run",
  "ignores-errors": "lets a run pass in spite of errors that would have failed it",
  selects: "runs only some of the tests",
  retries: "runs a failed test again until it passes",
};

export function laxityOf({ location, text, effect }: Switch): Laxity {
  return { location, what: `\`${text}\` is new, and ${EFFECTS[effect]}`, key: text, mild: effect === "retries" };
}

export function newSwitches(before: Side, after: Side): Switch[] {
  return matchBy(before.setup.switches, after.setup.switches, [
    ({ location, text }) => `${location.file} ${text}`,
    ({ text }) => text,
    ({ location, effect }) => `${location.file} ${effect}`,
  ]).fresh;
}

function inStarts(before: Side, after: Side): Laxity[] {
  const found = before.setup.starts.flatMap(({ location, what, kind, demands }): Laxity[] => {
    const heirs = after.setup.starts
      .filter((start) => start.kind === kind || start.alsoServes === kind)
      .map((start) => ({
        ...start,
        lacks: demands.filter((demand) => !start.demands.includes(demand) && !start.meets?.test(demand)),
      }))
      .sort((a, b) => a.lacks.length - b.lacks.length);
    const [heir] = heirs;
    if (!heir) return [{ location: after.find(location.file, "crucible"), what: `${what} is gone`, key: kind }];
    return heir.lacks
      .slice(0, 1)
      .map((lack) => ({ location: heir.location, what: `${what} no longer ${lack}`, key: kind }));
  });
  return [...new Map(found.map((each) => [each.what, each])).values()];
}

export function laxerSetup(before: Side, after: Side): Laxity[] {
  return [
    ...newSwitches(before, after).map(laxityOf),
    ...inStarts(before, after),
    ...disabledExamples(before.setup.examples, after.setup.examples),
  ];
}
