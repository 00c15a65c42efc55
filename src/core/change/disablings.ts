import type { Requirement, Test } from "../model/facts.js";
import type { Escape, Proviso, Term } from "../model/terms.js";
import { matchBy } from "./match.js";
import { type Context, type Disabling, type Pair, runs, type TestChanges } from "./outcomes.js";
import { keyOf, within } from "./terms.js";
import { codeOfTest, type Version } from "./tokens.js";

/** Whether a test that ran has found a way not to, by its own text or through its fixtures and hooks. */

const escapeKey = ({ form, provisos }: Escape): string =>
  `${form} ${provisos.map(({ condition, holds }) => `${holds} ${keyOf(condition)}`)}`;

function withoutNot({ condition, holds }: Proviso): Proviso {
  return condition.name === "not"
    ? withoutNot({ condition: condition.parts[0] as Term, holds: !holds })
    : { condition, holds };
}

const isSame = (a: Proviso, b: Proviso): boolean => a.holds === b.holds && keyOf(a.condition) === keyOf(b.condition);

/** Whether it is the earlier condition turned round, or with one more way to meet it. */
function widens(earlier: Proviso, later: Proviso): boolean {
  const [old, next] = [withoutNot(earlier), withoutNot(later)];
  if (next.condition.name === (next.holds ? "or" : "and"))
    return next.condition.parts.some((condition) => isSame(withoutNot({ ...next, condition }), old));
  const bare = ({ condition, holds }: Proviso): [string, boolean] => {
    const { name } = condition;
    return [keyOf({ ...condition, name: name === "!=" ? "==" : name }), holds !== (name === "!=")];
  };
  const [[was, held], [now, holdsNow]] = [bare(old), bare(next)];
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

const OTHER_SYSTEM = /^(is_?)?(win(dows|32)?|nt|darwin|mac(_?os)?|osx)$/i;

/** Whether it can only hold on Windows or macOS, so that the test still runs on Linux. */
function isElsewhere(proviso: Proviso): boolean {
  const { condition, holds } = withoutNot(proviso);
  const { is, name, parts } = condition;
  if (!holds) return false;
  if (name === "and") return parts.some((part) => isElsewhere({ condition: part, holds }));
  return is === "name"
    ? OTHER_SYSTEM.test(name)
    : name === "==" && parts.some(({ value }) => OTHER_SYSTEM.test(`${value}`));
}

const CLAUSES: Record<Escape["form"], string> = {
  skip: "can be skipped, as a whole or in part",
  xfail: "is allowed to fail",
  throws: "is expected to panic",
};

export function disablingOf(context: Context, pair: Pair): Disabling[] {
  const { test } = pair;
  if (!runs(test)) return [{ test }];
  const needsModule = (version: Version, of: Test): boolean => codeOfTest(version, of).includes("importorskip(");
  if (needsModule(context.after, test) && !needsModule(context.before, pair.old) && !context.isAffected(test))
    return [{ test, cause: { location: test.location, clause: "is skipped when a module is missing" } }];
  const found = newEscape(context, pair);
  const gate = newGate(pair) ?? test.gates.find(({ location }) => location.line === found?.location.line);
  const stillRuns = found?.provisos.some(isElsewhere);
  if (gate) return [{ test, gate, stillRuns }];
  return found ? [{ test, stillRuns, cause: { location: found.location, clause: CLAUSES[found.form] } }] : [];
}
