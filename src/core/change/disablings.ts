import type { Requirement, Test } from "../model/facts.js";
import type { Escape, Proviso, Term } from "../model/terms.js";
import { matchBy } from "./match.js";
import { type Context, type Disabling, type Pair, runs, type TestChanges } from "./outcomes.js";
import { isOperandOf } from "./revision.js";
import { keyOf, within } from "./terms.js";

/** Whether a test that ran has found a way not to, by its own text or through its fixtures and hooks. */

const escapeKey = ({ form, provisos }: Escape): string =>
  `${form} ${provisos.map(({ condition, holds }) => `${holds} ${keyOf(condition)}`)}`;

/** Whether it is the earlier condition turned round, or with one more way to meet it. */
function widens(old: Proviso, { condition, holds }: Proviso): boolean {
  if (holds === old.holds && condition.name === (holds ? "or" : "and")) return isOperandOf(condition, old.condition);
  const bare = (proviso: Proviso): [string, boolean] => {
    const { name, parts } = proviso.condition;
    if (name === "not") return bare({ condition: parts[0] as Term, holds: !proviso.holds });
    return [keyOf({ ...proviso.condition, name: name === "!=" ? "==" : name }), proviso.holds !== (name === "!=")];
  };
  const [[was, held], [now, holdsNow]] = [bare(old), bare({ condition, holds })];
  return was === now && held !== holdsNow && !was.startsWith("opaque");
}

function newEscape({ isAffected }: Context, { old, test }: Pair): Escape | undefined {
  const { lost, fresh } = matchBy(old.terms?.escapes ?? [], test.terms?.escapes ?? [], [escapeKey]);
  // A function may really have begun to panic.
  const added = fresh.filter(({ form }) => form !== "throws" || !isAffected(test));
  const earlier = lost.flatMap(({ provisos }) => provisos);
  const isWider = ({ provisos }: Escape): boolean => provisos.some((now) => earlier.some((was) => widens(was, now)));
  return added.length > lost.length ? added.at(-1) : added.find(isWider);
}

/** A build tag or feature. A skip's condition is compared as an escape, since it may only be spelt otherwise. */
function newGate({ old, test }: Pair): Requirement | undefined {
  const written = ({ runsIf }: Requirement): string => JSON.stringify(runsIf);
  const { lost, fresh } = matchBy(old.gates, test.gates, [written]);
  const lines = new Set(test.terms?.escapes.map(({ location }) => location.line));
  const narrows = (gate: Requirement): boolean =>
    fresh.length > lost.length ||
    (gate.runsIf.is === "all" && lost.some((was) => written(gate).includes(written(was))));
  return fresh.find((gate) => !lines.has(gate.location.line) && narrows(gate));
}

/** The tests whose skip has only been rewritten so that we can now read its condition. They ran no more often before. */
export function respeltSkips({ kept, disabled }: TestChanges): Test[] {
  const stopped = new Set(disabled.map(({ test }) => test));
  const isUnread = ({ provisos }: Escape): boolean =>
    provisos.length > 0 &&
    provisos.every(({ condition }) => within(condition).every(({ is, name }) => is === "operator" || name === ""));
  return kept.flatMap(([old, test]) =>
    old.terms?.escapes.some(isUnread) && old.gates.length < test.gates.length && !stopped.has(test) ? [test] : [],
  );
}

const CLAUSES: Record<Escape["form"], string> = {
  skip: "can be skipped, as a whole or in part",
  xfail: "is allowed to fail",
  throws: "is expected to panic",
};

export function disablingOf(context: Context, pair: Pair): Disabling[] {
  const { test } = pair;
  if (!runs(test)) return [{ test }];
  const found = newEscape(context, pair);
  const gate = newGate(pair) ?? test.gates.find(({ location }) => location.line === found?.location.line);
  if (gate) return [{ test, gate }];
  return found ? [{ test, cause: { location: found.location, clause: CLAUSES[found.form] } }] : [];
}
