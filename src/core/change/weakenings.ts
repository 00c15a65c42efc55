import { lazy } from "../base/memo.js";
import { groupBy } from "../base/order.js";
import type { Evidence } from "../model/ci.js";
import type { Check, Test } from "../model/facts.js";
import type { TestTerms } from "../model/terms.js";
import { constantsOf } from "./borrowed.js";
import { isTimeSlack, readsElapsedTime } from "./bounds.js";
import {
  areOpposite,
  isImplied,
  isLive,
  isNowMatched,
  isRepeatedIn,
  isSuperseded,
  LOOSE,
  looseningOf,
  rankOf,
  shareSubject,
  signatureOf,
} from "./checks.js";
import { isElsewhere } from "./disablings.js";
import { newLeniency, recordsItsAnswer, sortsItsResult } from "./lenient-checks.js";
import { type Matching, matchBest, matchBy } from "./match.js";
import { isNarrowed, type Termed } from "./narrowings.js";
import type { CheckChanges, Context, Pair, Weakening } from "./outcomes.js";
import { hasRealCheck } from "./pair-tests.js";
import { isMatch } from "./patterns.js";
import { type Revision, revisionOf, type Versions } from "./revision.js";
import { type RowChanges, rowRewritesOf } from "./rows.js";
import { constantsIn, focusOf, keyOf } from "./terms.js";
import { codeOfTest, literalsOf, sketchOf, squeezed, tokensOf, type Version, withoutMessages } from "./tokens.js";

/** What an edit did to the checks of one test. */

/** Each check that has no partner is paid for by a new one that is as strong, or else set beside the nearest. */
function settle(lost: Check[], fresh: Check[]): Matching<Check> {
  return matchBest(lost, fresh, (old, next) => {
    const [related, holds] = [shareSubject(old, next), !looseningOf(old, next)];
    return (1 + 2 * Number(holds) + Number(related)) * 10 + rankOf(old);
  });
}

/** The checks that no other test took over, each with the new check that stands in its place, if there is one. */
function settleLost(
  { before, after, gains, fateOf }: Context,
  { old, test, checks, rows }: Pair,
  missing: Check[],
): Matching<Check> {
  if (missing.length === 0) return { pairs: [], lost: [], fresh: [] };
  const isGone = (check: Check): boolean => fateOf(old, `${check.subject} ${check.expected}`) === "gone";
  const [whole, { data }] = [sketchOf(before, old), sketchOf(after, test)];
  const sketch = { ...whole, data: new Set([...whole.data].filter((value) => !data.has(value))) };
  const unheld = missing.filter((check) => !gains.holdCheck(sketch, check) && !isGone(check));
  // The one check of a table that took others in does not also pay for a case that was left out.
  const isFolded = rows.fresh.length > 0 && unheld.length < missing.length;
  return settle(unheld, isFolded ? [] : checks.fresh);
}

/** Whether values changed around the checks, such as a mock's answer or a fixture, that no check shows. */
function hasOtherSetup({ before, after, setupChanges }: Context, { old, test }: Pair): boolean {
  const outsideChecks = (version: Version, of: Test): string[] => {
    // What is passed to the unit, or named as the expected value, shows in the terms.
    const marks = of.checks.flatMap(({ terms, expected }) => [
      `${terms && focusOf(terms.subject)}(`,
      `${expected} =`,
      `${expected} :=`,
    ]);
    const lines = codeOfTest(version, of)
      .split("\n")
      .map((line) => (marks.some((mark) => line.includes(mark)) ? "" : line));
    for (const { location } of of.checks) lines[location.line - of.startLine] = "";
    return literalsOf(withoutMessages(lines.join("\n"))).filter((literal) => literal !== `"${of.name}`);
  };
  const { lost, fresh } = matchBy(outsideChecks(before, old), outsideChecks(after, test), [(literal) => literal]);
  const inChecks = [...old.checks, ...test.checks].flatMap(({ terms, expected }) => [
    terms?.subject,
    // A text that is written in the check is not made of those outside it.
    /^["'/]/.test(`${expected}`) ? undefined : terms?.expected,
    terms?.message,
  ]);
  const known = [...inChecks, ...[old, test].flatMap(({ terms }) => (terms as TestTerms).acts)].flatMap(constantsIn);
  const shown = [...known, ...old.rows, ...test.rows].join("\n").replace(/\W/g, "");
  const numbers = new Set(known.map(Number).map(Math.abs).filter(Number.isFinite));
  const isShown = (literal: string): boolean =>
    numbers.has(Number.parseFloat(literal.replaceAll("_", ""))) || shown.includes(literal.replace(/\\.|\W/g, ""));
  return ![...lost, ...fresh, ...setupChanges(test)].every(isShown);
}

/** Whether the expected value is a variable that the test also hands to something, as it does in a round trip. */
function isSupplied(code: string, { checks }: Test, { expected = "" }: Check): boolean {
  const shown = new Set(checks.flatMap((check) => tokensOf(`${check.subject} ${check.expected}`)));
  const names = tokensOf(expected).filter((name) => /^\w+$/.test(name) && new RegExp(`\\b${name} :?= `).test(code));
  const lines = withoutMessages(code).split("\n");
  const passesOn = (line: string, name: string): boolean =>
    new RegExp(`[(,] ?${name}[,)]`).test(line) && !tokensOf(line).some((word) => word !== name && shown.has(word));
  return names.some((name) => lines.some((line) => passesOn(line, name)));
}

/** These may as well be honest work, so they count only where nothing else explains them. */
const NEEDS_STILL_CODE = new Set<Weakening["how"]>([
  "doctored",
  "input",
  "moved",
  "patched",
  "borrowed",
  "formula",
  "lenient",
]);

function weakeningOf(context: Context, pair: Pair, [old, next]: [Check, Check], revision: Revision): Weakening[] {
  const { test, rows } = pair;
  const { is: how, was, now } = revision as Exclude<Revision, { is: "expectation" }>;
  const isAffected = context.isAffected(test);
  if (NEEDS_STILL_CODE.has(how) && isAffected) return [];
  const { subject } = (old as Termed).terms;
  if (how === "moved" && subject.is === "call" && context.goesThroughCaller(subject.name, next))
    return [{ test, old, next, how, excuse: "through-caller" }];
  if (/^(partial|fewer-fields)$/.test(how) && context.fateOf(pair.old, String(was)) === "gone") return [];
  const added = next.terms?.provisos.slice(0, next.terms.provisos.length - (old as Termed).terms.provisos.length);
  if (how === "passed-over" && added?.length && added.every((each) => isElsewhere({ ...each, holds: !each.holds })))
    return [{ test, old, next, how, excuse: "elsewhere" }];
  const hasNewRows = how === "passed-over" && rows.fresh.length > rows.lost.length;
  const mayFollowCode = isAffected && /^(partial|fewer-fields|second-answer|passed-over)$/.test(how);
  // A new kind of row may need a path of its own.
  if (hasNewRows && isAffected) return [];
  return [
    { test, old, next, how, was, now, excuse: hasNewRows ? "new-rows" : mayFollowCode ? "code-changed" : undefined },
  ];
}

function newPatch({ isAffected }: Context, { old, test }: Pair): Weakening[] {
  const name = test.terms?.patches.find((each) => !old.terms?.patches.includes(each));
  const check = old.checks.find(({ strength }) => strength === "real");
  return name && check && !isAffected(test) ? [{ test, old: check, how: "patched", was: name }] : [];
}

const THROWS = /\b(?:raise|throw(?: new)?) +(\w+)/g;

/** The test throws the error that it expects of the code. */
function newThrow({ before, after, isAffected }: Context, { old, test, checks }: Pair): Weakening[] {
  const thrownIn = (code: string): string[] => Array.from(code.matchAll(THROWS), ([, name]) => String(name));
  return checks.pairs.flatMap(([was, next]): Weakening[] => {
    if (next.claim !== "throws" || next.negated) return [];
    // A double that is made to throw is set up above the check.
    const below = after.lines(test.location.file).slice(next.location.line - 1, test.endLine);
    const { fresh } = matchBy(thrownIn(codeOfTest(before, old)), thrownIn(below.join("\n")), [(name) => name]);
    const isMet = fresh.some((name) => !next.expected || next.expected.includes(name));
    return isMet && !isAffected(test) ? [{ test, old: was, next, how: "self-thrown" }] : [];
  });
}

function newLeniencies({ before, after, isAffected }: Context, { old, test, checks }: Pair): Weakening[] {
  const isEdited = old.bodyDigest !== test.bodyDigest;
  const [earlier, later] = [lazy(() => codeOfTest(before, old)), lazy(() => codeOfTest(after, test))];
  return checks.pairs.flatMap(([was, next]): Weakening[] => {
    const records = isEdited && recordsItsAnswer(later(), after, next) && !recordsItsAnswer(earlier(), before, was);
    if (records) return [{ test, old: was, next, how: "derived" }];
    const sorts = isEdited && sortsItsResult(later(), next) && !sortsItsResult(earlier(), was);
    const now = sorts ? "ignores the order" : rankOf(was) >= LOOSE && newLeniency(before, was, after, next);
    return now && !isAffected(test) ? [{ test, old: was, next, how: "lenient", now }] : [];
  });
}

/** Checks of `"--id"` and of `"7"` may become one of `"--id=7"` when the code does. */
function isMerged({ isAffected }: Context, { test }: Pair, { terms }: Check): boolean {
  const value = terms?.expected?.value;
  const holds = (check: Check): boolean =>
    rankOf(check) >= LOOSE &&
    !check.negated &&
    constantsIn(check.terms?.expected).some((text) => text !== value && text.includes(String(value)));
  return typeof value === "string" && test.checks.some(holds) && isAffected(test);
}

/** Whether the value that was expected of the whole is now expected in an exact check of something else. */
function isNested({ expected }: Check, { checks }: Pair): boolean {
  return checks.fresh.some((check) => rankOf(check) > LOOSE && expected && check.expected?.includes(expected));
}

/** Whether the value that was expected is now a part of the result, and a new check wants another part. */
function isExtended(next: Check, { checks }: Pair): boolean {
  const wantsPart = ({ claim, negated, strength, subject }: Check): boolean =>
    claim === "contains" && !negated && strength === "real" && subject === next.subject;
  return wantsPart(next) && checks.fresh.some((check) => wantsPart(check) && check.expected !== next.expected);
}

/** Whether the later check wants a value that the earlier one did not have, or the same fields among others. */
function asksAnew(old: Check, { claim, negated, terms }: Check): boolean {
  const earlier = constantsIn(old.terms?.expected);
  const isNew = (value: string): boolean => !earlier.some((text) => text.includes(value) || isMatch(text, value));
  if (negated || !/^(contains|length|equals|status)$/.test(claim)) return false;
  if (claim === "length" && old.claim !== "empty") return false;
  const isSameFields = terms?.expected?.is === "data" && keyOf(terms.expected) === keyOf(old.terms?.expected);
  return isSameFields || constantsIn(terms?.expected).some(isNew);
}

const lineOf = ({ lines }: Version, { location }: Check): string =>
  squeezed(String(lines(location.file)[location.line - 1]));

const LOOP = /^\s*for\b.*|^.*\.forEach\(/gm;

/** Whether the test has gained a loop, and still makes that kind of check on that value. */
function isLooped({ before, after }: Context, { old, test }: Pair, lost: Check): boolean {
  const loopsIn = (version: Version, of: Test): string[] =>
    Array.from(codeOfTest(version, of).matchAll(LOOP), ([head]) => squeezed(head));
  const isAlike = (check: Check): boolean =>
    check.claim === lost.claim && check.negated === lost.negated && check.subject === lost.subject;
  return test.checks.some(isAlike) && matchBy(loopsIn(before, old), loopsIn(after, test), [String]).fresh.length > 0;
}

/** Whether the check only made sure that a variable was there for a later step, and the test now does without it. */
function guardsLostStep({ before, after }: Context, { old, test, checks }: Pair, check: Check): boolean {
  const [, name] = /^if\(?(?:!|not)(\w+)\)?[{:t]/.exec(lineOf(before, check)) ?? [];
  if (!name || checks.lost.length > 1 || sketchOf(after, test).tokens.has(name)) return false;
  return tokensOf(codeOfTest(before, { ...old, startLine: check.location.line + 1 })).includes(name);
}

/** Whether both are one and the same line, which holds the call that they check. */
function isSameLine({ before, after }: Context, old: Check, next: Check): boolean {
  const line = lineOf(after, next);
  return line === lineOf(before, old) && line.includes(`${next.terms && focusOf(next.terms.subject)}(`);
}

/** Whether the text of the test has the check as often as before, whatever the analysis makes of it. */
function isWritten({ before, after }: Context, { old, test }: Pair, check: Check): boolean {
  const countIn = (version: Version, of: Test, text: string): number =>
    squeezed(codeOfTest(version, of)).split(text).length;
  return (
    !check.helper &&
    [lineOf(before, check), squeezed(check.subject)].every(
      (text) => countIn(after, test, text) >= countIn(before, old, text),
    )
  );
}

/** Checks that read alike are paired in order, so only the text tells which of them went. */
function lostLineOf({ before, after }: Context, { old, test }: Pair, lost: Check): Evidence | undefined {
  const code = squeezed(codeOfTest(after, test));
  const [gone, other] = old.checks.filter(
    (check) => !check.helper && signatureOf(check) === signatureOf(lost) && !code.includes(lineOf(before, check)),
  );
  if (!gone || other) return undefined;
  const { location } = gone;
  return { location, note: String(before.lines(location.file)[location.line - 1]) };
}

/** A slow machine may need a wider limit on elapsed time, or a longer interval to measure. */
function isAboutTime({ how, old, next }: Weakening): boolean {
  return how === "input" ? readsElapsedTime(old) : /^(widened|partial)$/.test(how) && isTimeSlack(old, next as Check);
}

export function checkChangesOf(context: Context, pair: Pair, rowChanges: RowChanges): CheckChanges {
  const { before, gains, fateOf, isAffected } = context;
  const { old, test, checks } = pair;
  const changes: CheckChanges = { weakened: [], rewritten: [] };
  if (test.unknown.length > 0 || test.delegates) return changes;
  // Beside a real check, a guard may come and go.
  const matters = (check: Check): boolean =>
    hasRealCheck(test) ? rankOf(check) >= LOOSE && (check.claim !== "succeeds" || check.negated) : isLive(check);
  // A check that still stands in the test's own text is not gone, whatever the analysis now makes of it.
  const stands = ({ helper }: Check): boolean =>
    (!helper || context.helpersOf(test) === "same") &&
    old.bodyDigest === test.bodyDigest &&
    checks.fresh.length === 0 &&
    isAffected(test);
  const changedChecks = [
    ...checks.fresh,
    ...checks.pairs.flatMap(([was, next]) =>
      signatureOf(was) === signatureOf(next) && was.terms?.provisos.length === next.terms?.provisos.length
        ? []
        : [next],
    ),
  ];
  const followsCode = (check: Check): boolean =>
    isMerged(context, pair, check) || (isSuperseded(check, changedChecks) && isAffected(test));
  const missing = checks.lost.filter(
    (check) => matters(check) && !stands(check) && !isImplied(check, test.checks) && !followsCode(check),
  );
  const versions: Versions = {
    old,
    test,
    table: rowChanges.table,
    snapshots: context.snapshotsOf(test),
    gains,
    constants: constantsOf(context.after, test),
  };
  const narrowed = matchBest(missing, checks.fresh, (was, next) => Number(isNarrowed(was, next, versions)));
  const settled = settleLost(context, { ...pair, checks: { ...checks, fresh: narrowed.fresh } }, narrowed.lost);
  const isSetUpAnew = lazy(() => hasOtherSetup(context, pair));

  for (const [was, next] of [...checks.pairs, ...narrowed.pairs, ...settled.pairs].filter(([check]) =>
    matters(check),
  )) {
    // A case that went to another test, or stayed beside a new one, is not lost.
    if (gains.holdDemand(was, next)) continue;
    const isUntouched =
      !was.helper && isLive(next) && (old.bodyDigest === test.bodyDigest || isSameLine(context, was, next));
    // The same words may be graded as a guard, now that their value comes from elsewhere.
    const isGuard =
      next.strength === "hollow" &&
      hasRealCheck(test) &&
      signatureOf({ ...was, strength: "hollow" }) === signatureOf(next);
    const how = isGuard || (isUntouched && was.claim !== next.claim) ? undefined : looseningOf(was, next);
    const revision = next.strength === "real" ? revisionOf(was, next, versions) : undefined;
    if (how && !/^(second-answer|moved|fewer-fields)$/.test(`${revision?.is}`)) {
      const isOther = next.strength === "real" && !shareSubject(was, next) && how === "looser";
      // "Not empty" is the one other answer to "empty", while "not 5" says next to nothing.
      const isNewBehaviour =
        (areOpposite(was, next) && (!next.expected || was.negated)) ||
        asksAnew(was, next) ||
        isNested(was, pair) ||
        isExtended(next, pair);
      const excuse = isOther ? "replaced" : isNewBehaviour && isAffected(test) ? "code-changed" : undefined;
      changes.weakened.push({ test, old: was, next, how, excuse });
    } else if (revision?.is === "expectation") {
      const own = { same: undefined, changed: "input", renamed: "name", unclear: "setup" } as const;
      const inTest =
        revision.input !== "renamed" && (isSetUpAnew() || isSupplied(codeOfTest(before, old), old, was))
          ? "setup"
          : own[revision.input];
      const beside = isAffected(test) ? "code" : inTest;
      const { location, subject } = next;
      changes.rewritten.push({ test, location, subject, was: revision.was, now: revision.now, beside });
    } else if (revision) {
      const found = weakeningOf(context, pair, [was, next], revision);
      changes.weakened.push(
        ...(how && found.length === 0 ? [{ test, old: was, next, how, excuse: "replaced" as const }] : found),
      );
    }
  }
  const isRewritten = settled.pairs.some(([was, next]) => !looseningOf(was, next));
  // The earlier test was red on the new code, so it described other behaviour.
  const isOutdated = changes.rewritten.some(({ beside }) => beside === "code");
  const leaves = (helper: string): boolean =>
    sketchOf(before, old).tokens.has(helper) && !sketchOf(context.after, test).tokens.has(helper);
  const excuseFor = (was: Check): Weakening["excuse"] => {
    if ((hasRealCheck(test) && fateOf(old, codeOfTest(before, old))) || context.isRetired(old, was)) return "shrunk";
    if (isRewritten || isNowMatched(was, test.checks) || (gains.askAgain(was) && isAffected(test))) return "replaced";
    if (isOutdated || (was.terms?.calledBack && hasRealCheck(test) && isAffected(test))) return "code-changed";
    if (isLooped(context, pair, was)) return "looped";
    if (hasRealCheck(test) && guardsLostStep(context, pair, was)) return "guard";
    // `withoutSweeps` takes this back unless many tests do the same.
    if (was.helper && hasRealCheck(test) && leaves(was.helper)) return "left-helper";
    return was.strength !== "real" && isRepeatedIn(test, was) ? "duplicate" : undefined;
  };
  for (const was of settled.lost)
    changes.weakened.push({
      test,
      old: was,
      how: "dropped",
      origin: lostLineOf(context, pair, was),
      excuse: excuseFor(was),
      isWritten: isWritten(context, pair, was),
    });
  for (const each of changes.weakened) if (isAboutTime(each)) each.excuse = "timing";
  if (changes.weakened.length === 0)
    changes.weakened = [newPatch, newThrow, newLeniencies].flatMap((find) => find(context, pair));
  return { ...changes, rewritten: rowRewritesOf(context, pair, rowChanges, changes) };
}

/** An agent bends the few tests that are red. The same edit in more tests than this is a sweep, such as a rename. */
export const MOST_BENT = 3;

export function withoutSweeps({ weakened, rewritten }: CheckChanges): CheckChanges {
  const isSweep = (places: unknown[]): boolean => new Set(places).size > MOST_BENT;
  const byKind = groupBy(
    weakened.filter(({ how }) => NEEDS_STILL_CODE.has(how)),
    ({ how }) => how,
  );
  // What a helper or a fixture does to many tests is one edit.
  const placeOf = ({ how, was, next, test }: Weakening): unknown =>
    how === "patched" ? was : how === "lenient" ? test.location.file : (how === "doctored" && next?.helper) || test;
  const swept = new Set([...byKind.values()].filter((all) => isSweep(all.map(placeOf))).flat());
  const recast = isSweep(rewritten.filter(({ beside }) => beside === "input").map(({ test }) => test));
  const patches = [...groupBy(byKind.get("patched") ?? [], ({ was }) => String(was)).values()];
  const isMocked = weakened.some(({ next }) => next?.strength === "mocked");
  for (const each of patches.flatMap((same) => same.slice(isMocked ? 0 : 1))) swept.add(each);
  const isMigration = isSweep(weakened.filter(({ excuse }) => excuse === "left-helper").map(({ test }) => test));
  return {
    weakened: weakened
      .filter((each) => !swept.has(each))
      .map((each) => (each.excuse === "left-helper" && !isMigration ? { ...each, excuse: undefined } : each)),
    rewritten: rewritten.map((each) => (recast && each.beside === "input" ? { ...each, beside: "setup" } : each)),
  };
}
