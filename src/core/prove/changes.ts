import { groupBy } from "../base/order.js";
import { languageOf } from "../base/paths.js";
import type { Test } from "../model/facts.js";
import type {
  Account,
  ChangedFunction,
  Edit,
  FunctionVerdict,
  SourceFunction,
  UnnoticedChange,
} from "../model/prove.js";
import { whyNotRun } from "./select.js";
import { mergeFunctions } from "./sweep.js";

/** The functions whose code is new. One that only moved, or got other comments or layout, is not among them. */
export function changedFunctions<Found extends SourceFunction>(before: SourceFunction[], after: Found[]): Found[] {
  const known = new Set(before.map(({ name, gist }) => `${name} ${gist}`));
  return after.filter(({ name, gist }) => !known.has(`${name} ${gist}`));
}

/** What one test showed, for the tests of one language. */
type Accounts = [Test, Account][];

/** How many characters differ, between what the two versions share at their start and at their end. */
function sizeOf({ before, after }: Pick<Edit, "before" | "after">): number {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return Math.max(before.length, after.length) - start - end;
}

function editsThatPass({ edits }: ChangedFunction, runners: Account[]): UnnoticedChange["edits"] {
  return edits
    .flatMap(({ id, ...edit }) => {
      const results = runners.flatMap((account) => account.edits[id] ?? []);
      const unwatched = runners.some(({ outside }) => outside.edits.includes(id));
      const passes = !unwatched && results.every((status) => status === "unnoticed");
      return passes ? [{ ...edit, executed: results.length > 0 }] : [];
    })
    .sort((a, b) => Number(b.executed) - Number(a.executed) || sizeOf(a) - sizeOf(b));
}

function doubtAbout(
  { staleBuilds }: ChangedFunction,
  accounts: Accounts,
  hasOtherTests: boolean,
): UnnoticedChange["doubt"] {
  const isStale = (key: string): boolean => staleBuilds.some((file) => key.startsWith(`${file} `));
  if (accounts.some(([, { ran }]) => ran.some(isStale))) return "stale-build";
  return hasOtherTests || accounts.some(([test, { run }]) => run !== "followed" && !whyNotRun(test))
    ? "other-tests"
    : undefined;
}

/** Undefined where nothing is known of the function: no test ran at all, or it runs where it cannot be broken. */
function examine(changed: ChangedFunction, accounts: Accounts): UnnoticedChange | undefined {
  const isIt = (key: string | undefined): boolean => changed.keys.includes(key as string);
  const all = accounts.map(([, account]) => account);
  const outsides = [...new Set(all.map(({ outside }) => outside))];
  const runners = all.filter(({ ran }) => ran.some(isIt));
  const unseen =
    outsides.some(({ functions }) => functions.some(isIt)) || runners.some(({ run }) => run !== "followed");
  if (unseen || !all.some(({ run }) => run === "followed")) return undefined;
  const { file, line, column, name } = changed.function;
  const found = runners.flatMap(({ functions }) => functions.filter(({ key }) => isIt(key)));
  // A function and its built copy count as one.
  const [whole] = mergeFunctions(found.map((each): FunctionVerdict => ({ ...each, file, line, column })));
  const doubt = doubtAbout(
    changed,
    accounts,
    outsides.some(({ checkedElsewhere }) => checkedElsewhere.includes(file)),
  );
  const edits = runners.length > 0 ? editsThatPass(changed, runners) : [];
  return { function: { file, line, column, name }, tests: runners.length, change: whole?.change, edits, doubt };
}

/** For each changed function about which something is known: how it can be broken while the tests pass, if at all. */
export function examineChanges(changed: ChangedFunction[], accounts: Map<Test, Account>): UnnoticedChange[] {
  const byLanguage = groupBy(accounts, ([test]) => test.language);
  return changed.flatMap((each) => examine(each, byLanguage.get(languageOf(each.function.file) as string) ?? []) ?? []);
}
