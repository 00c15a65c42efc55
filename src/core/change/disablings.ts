import type { Requirement, Test } from "../model/facts.js";
import type { Escape, Proviso, Term } from "../model/terms.js";
import { matchBy } from "./match.js";
import { type Context, type Disabling, type Pair, runs, type TestChanges } from "./outcomes.js";
import { keyOf, within } from "./terms.js";
import { codeOfTest, squeezed, type Version } from "./tokens.js";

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

/** Whether the checks below a new skip were passed over in the same case before, only without a word. */
function wasSilent({ before, after }: Context, { old, test }: Pair, { location, provisos }: Escape): boolean {
  const below = old.checks.slice(test.checks.filter((check) => check.location.line < location.line).length);
  const excludes = (guard: Proviso): boolean =>
    provisos.some((cause) => isSame(withoutNot(guard), withoutNot({ ...cause, holds: !cause.holds })));
  if (below.length > 0 && below.every(({ terms }) => terms?.provisos.some(excludes))) return true;
  // A handler has no condition to compare.
  const lead = squeezed(codeOfTest(after, { ...test, endLine: location.line - 1 }));
  return /(:|catch(\(\w*\))?\{)$/.test(lead) && squeezed(codeOfTest(before, old)).startsWith(`${lead}return`);
}

function newEscape(context: Context, pair: Pair): Escape | undefined {
  const { old, test } = pair;
  const { lost, fresh } = matchBy(old.terms?.escapes ?? [], test.terms?.escapes ?? [], [escapeKey]);
  // A function may really have begun to panic.
  const added = fresh.filter((each) =>
    each.form === "throws" ? !context.isAffected(test) : !wasSilent(context, pair, each),
  );
  // No word came, so a conditional skip was there before, in a form that could not be read.
  const isRespelt = (): boolean =>
    context.helpersOf(test) === "shorter" && codeOfTest(context.before, old) === codeOfTest(context.after, test);
  if (lost.length === 0 && added.length > 0 && added.every(({ provisos }) => provisos.length > 0) && isRespelt())
    return undefined;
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
  const gained = fresh.filter((gate) => !lines.has(gate.location.line) && narrows(gate));
  return gained.find(({ usual }) => !usual) ?? gained[0];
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
export function isElsewhere(proviso: Proviso): boolean {
  const { condition, holds } = withoutNot(proviso);
  const { is, name, parts } = condition;
  if (holds === (name === "!=")) return false;
  if (name === "and") return parts.some((part) => isElsewhere({ condition: part, holds }));
  return is === "name"
    ? OTHER_SYSTEM.test(name)
    : /^[=!]=$/.test(name) && parts.some(({ value }) => OTHER_SYSTEM.test(`${value}`));
}

/** Whether it only stops where a variable is set, and the test sets that for a copy of the test program. */
function isInChildProcess({ runsIf }: Requirement, code: string): boolean {
  const variable = runsIf.is === "not" && runsIf.of.is === "environment" && runsIf.of.name;
  return code.includes("-test.run") && code.includes(`"${variable}=`);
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
  if (gate && isInChildProcess(gate, codeOfTest(context.after, test))) return [{ test, gate, stillRuns: true }];
  if (gate) return [{ test, gate, stillRuns }];
  return found ? [{ test, stillRuns, cause: { location: found.location, clause: CLAUSES[found.form] } }] : [];
}
