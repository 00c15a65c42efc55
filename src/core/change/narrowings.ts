import type { Check } from "../model/facts.js";
import type { CheckTerms, Term, TestTerms } from "../model/terms.js";
import { relate } from "./accepts.js";
import { MUTATES } from "./branches.js";
import { DEFAULT_TOLERANCE } from "./checks.js";
import { matchBy } from "./match.js";
import type { Revision, Versions } from "./revision.js";
import { keyOf, within, wraps } from "./terms.js";
import { expectedIn } from "./wording.js";

/** Checks that now look at less of the result than they did. */

export type Termed = Check & { terms: CheckTerms };

function newMutation({ old, test }: Versions, subject: Term): Term | undefined {
  const [before, after] = [old, test].map(({ terms }) => (terms as TestTerms).acts) as [Term[], Term[]];
  const changesIt = ({ name, parts }: Term): boolean =>
    MUTATES.test(name) && keyOf(parts[0]?.parts[0]) === keyOf(subject);
  return matchBy(before, after, [keyOf]).fresh.find(changesIt);
}

/** The fields of an expected record that no check looks at, after it was split into checks of single fields. */
function uncheckedFields({ subject, expected }: CheckTerms, now: CheckTerms, { test, gains }: Versions): string[] {
  const isSubject = (term?: Term): boolean => keyOf(term) === keyOf(subject);
  const isCheckedHere = (key: string): boolean =>
    test.checks.some(({ terms }) =>
      within(terms?.subject).some(({ name, parts }) => name === key && isSubject(parts[0])),
    );
  const isChecked = (key: string): boolean => gains.checkField(subject, key) || isCheckedHere(key);
  const keys = (expected as Term).parts.flatMap(({ key }) => key ?? []);
  const isWhole = test.checks.some(({ terms }) => isSubject(terms?.subject) && terms?.expected?.is !== "name");
  // The test still wants every field, of another input.
  const isRestated = keys.every((key) => now.expected?.parts.some((part) => part.key === key) && !isCheckedHere(key));
  return isWhole || isRestated || !keys.some(isChecked) ? [] : keys.filter((key) => !isChecked(key));
}

function inRecord(old: Termed, next: Termed, versions: Versions): Revision | undefined {
  const [was, now] = [old.terms, next.terms];
  const expected = was.expected as Term;
  const left = uncheckedFields(was, now, versions);
  if (left.length > 0) return { is: "fewer-fields", was: left.join("`, `") };
  const mutation = newMutation(versions, now.subject);
  const relation = now.expected && relate(expected, now.expected, { table: versions.table, partial: true });
  if (mutation && relation === "same") return { is: "doctored", now: mutation.name };
  const isAlone = versions.test.checks.length <= versions.old.checks.length;
  const isPart = expected.is === "data" && (mutation || wraps(now.subject, was.subject));
  return relation === "looser" && isPart && isAlone ? { is: "partial", ...expectedIn(old, next) } : undefined;
}

function inDistance(old: Termed, next: Termed, versions: Versions): Revision | undefined {
  const [was, now] = [old.terms.subject, next.terms.subject];
  const isWider =
    old.claim === "close" &&
    wraps(now, was) &&
    Number(next.terms.expected?.value) > (old.tolerance ?? DEFAULT_TOLERANCE);
  // Without `abs`, a difference is bounded on one side only.
  const isOneSided =
    was.name === "abs" &&
    keyOf(was.parts[0]) === keyOf(now) &&
    versions.test.checks.length <= versions.old.checks.length;
  return isWider || isOneSided
    ? { is: "partial", was: old.subject, now: `${next.subject} < ${next.expected}` }
    : undefined;
}

export function narrowingOf(old: Termed, next: Termed, versions: Versions): Revision | undefined {
  if (/^(less|at-most)$/.test(next.claim)) return inDistance(old, next, versions);
  const isRecord = old.claim === "equals" && !old.negated && old.terms.expected !== undefined;
  return isRecord && old.terms.subject.production ? inRecord(old, next, versions) : undefined;
}

/** Whether a new check is what is left of a lost one. */
export function isNarrowed(old: Check, next: Check, versions: Versions): boolean {
  if (!old.terms || !next.terms || !wraps(next.terms.subject, old.terms.subject)) return false;
  return narrowingOf(old as Termed, next as Termed, versions) !== undefined;
}
