import { lazy, memoize } from "../base/memo.js";
import { groupBy } from "../base/order.js";
import type { Check, Test } from "../model/facts.js";
import type { Term } from "../model/terms.js";
import { demandKey, looseningOf, rankOf } from "./checks.js";
import { holdersByToken } from "./match.js";
import { constantsIn, isLiteral, keyOf, shapeOf, within } from "./terms.js";
import { literalsOf, type Sketch, shareIn, sketchOf, tokensOf, type Version } from "./tokens.js";

/** What a change adds to its tests. A check or row that left its place may live on there: split, merged or folded. */

export interface Gain {
  test: Test;
  /** The checks and rows that the test did not have. */
  checks: Check[];
  rows: string[];
}

/** Messages and labels need not survive, so most of the data is enough. */
const MOST = 0.75;

export const textOfRow = (row: string): string => row.slice(row.indexOf(" ") + 1);
export const digestOfRow = (row: string): string => row.slice(0, row.indexOf(" "));
const textOfCheck = ({ subject, expected = "" }: Check): string => `${subject}\n${expected}`;
/** A quotation that was cut short ends in part of a token. */
const uncut = (text: string): string => text.replace(/("[^"\n]*|'[^'\n]*|[\w.]*)…$/gm, "");

/** The expected value as tokens, wherever it is written. */
function resolvedValues({ terms }: Check): string[] {
  return within(terms?.expected && isLiteral(terms.expected) ? terms.expected : undefined).flatMap(({ value }) =>
    typeof value === "number"
      ? [String(Math.abs(value))]
      : typeof value === "string" && /^[\w .,:-]+$/.test(value)
        ? [`"${value}`]
        : [],
  );
}

interface Holder extends Sketch {
  rank: number;
  hasNewCheck: boolean;
  /** For each run of it that has the value: all the values of that run. */
  casesWith(value: string): Set<string>[];
}

function holderOf(after: Version, inFile: (file: string) => string[], { test, checks, rows }: Gain): Holder {
  const sketch = sketchOf(after, test);
  const inChecks = test.checks.flatMap((check) => [...literalsOf(textOfCheck(check)), ...resolvedValues(check)]);
  const inRows = new Set(test.rows.flatMap((row) => literalsOf(textOfRow(row))));
  const unseen = test.uncountedRows || rows.some((row) => row.endsWith("…"));
  // The title of a subtest may have become that of a test.
  const data = new Set([
    `"${test.name}`,
    ...sketch.data,
    ...inChecks,
    ...inRows,
    ...(unseen ? inFile(test.location.file) : []),
  ]);
  const shared = [...inChecks, ...[...sketch.data].filter((value) => !inRows.has(value))];
  const perRow = rows.map((row) => new Set([...shared, ...literalsOf(textOfRow(row))]));
  return {
    ...sketch,
    hasNewCheck: checks.length > 0,
    data,
    rank: (rows.length > 0 ? test.checks : checks).reduce((best, check) => Math.max(best, rankOf(check)), 0),
    casesWith: rows.length > 0 && !unseen ? holdersByToken(perRow, (values) => values) : () => [data],
  };
}

function shareTarget(a: Test, b: Test): boolean {
  return (
    a.targets.length === 0 ||
    b.targets.length === 0 ||
    b.targets.some((one) => a.targets.some(({ name }) => name === one.name))
  );
}

const isNear = (test: Test, rank: number, holder: Holder): boolean =>
  holder.rank >= rank && holder.test.language === test.language && shareTarget(test, holder.test);

/** An item that has all of some tokens has the rarest of them. */
function byRarest<Item>(holders: (token: string) => Item[], tokens: string[]): Item[] {
  return tokens.map(holders).sort((a, b) => a.length - b.length)[0] ?? [];
}

export class Gains {
  readonly #withValue: () => (value: string) => Holder[];
  readonly #withToken: () => (token: string) => Holder[];
  readonly #withTarget: () => (name: string) => Holder[];
  readonly #withInput: () => (value: string) => Check[];
  readonly #holders: () => Holder[];
  readonly #fields: () => Set<string>;
  readonly #rows: Set<string>;
  readonly #uncounted: Set<string>;
  readonly #demands: Map<string, Check[]>;

  constructor(after: Version, gains: Gain[]) {
    const inFile = memoize((file) => literalsOf(after.lines(file).join("\n")));
    this.#holders = lazy(() => gains.map((gain) => holderOf(after, inFile, gain)));
    this.#withValue = lazy(() => holdersByToken(this.#holders(), ({ data }) => data));
    this.#withToken = lazy(() => holdersByToken(this.#holders(), ({ tokens }) => tokens));
    this.#withTarget = lazy(() =>
      holdersByToken(this.#holders(), ({ test }) =>
        test.targets.length > 0 ? test.targets.map(({ name }) => name) : [""],
      ),
    );
    this.#withInput = lazy(() =>
      holdersByToken(
        gains.flatMap(({ checks }) =>
          checks.filter(({ strength, terms }) => strength === "real" && terms?.subject.production),
        ),
        ({ terms }) => new Set(constantsIn(terms?.subject)),
      ),
    );
    this.#fields = lazy(() => {
      const read = gains.flatMap(({ checks }) => checks.flatMap(({ terms }) => within(terms?.subject)));
      return new Set(read.map(({ name, parts }) => `${name} ${keyOf(parts[0])}`));
    });
    this.#uncounted = new Set(gains.flatMap(({ test }) => (test.uncountedRows ? [test.location.file] : [])));
    this.#rows = new Set(gains.flatMap(({ rows }) => rows.map(digestOfRow)));
    this.#demands = groupBy(
      gains.flatMap(({ checks }) => checks),
      demandKey,
    );
  }

  #anyNear(test: Test, rank: number, holds: (holder: Holder) => boolean): boolean {
    const lists =
      test.targets.length > 0
        ? ["", ...test.targets.map(({ name }) => name)].map(this.#withTarget())
        : [this.#holders()];
    return lists.some((list) => list.some((holder) => isNear(test, rank, holder) && holds(holder)));
  }

  /** Whether one run of a test that is near has all the values. */
  #holdCase(test: Test, rank: number, values: string[], fits: (holder: Holder) => boolean = () => true): boolean {
    return byRarest(this.#withValue(), values).some(
      (holder) =>
        isNear(test, rank, holder) &&
        fits(holder) &&
        byRarest(holder.casesWith, values).some((held) => shareIn(values, held) === 1),
    );
  }

  /** Whether the tests that gained something as strong as `rank` hold most of the earlier test's data between them. */
  holdData({ test, data }: Sketch, rank: number): boolean {
    const held = [...data].filter((value) => this.#withValue()(value).some((holder) => isNear(test, rank, holder)));
    return held.length >= data.size * MOST && (held.length > 0 || this.#anyNear(test, rank, () => true));
  }

  /** The sketch's data is what the earlier test had, and has no more. */
  holdCheck(old: Sketch, check: Check): boolean {
    const text = uncut(textOfCheck(check));
    const [values, tokens, rank] = [literalsOf(text), tokensOf(text), rankOf(check)];
    const named = literalsOf(check.expected ?? "").length === 0 ? resolvedValues(check) : [];
    const isFirm = ({ test }: Holder): boolean => check.conditional || test.checks.some((each) => !each.conditional);
    if (values.length > 0) return this.#holdCase(old.test, rank, [...values, ...named], isFirm);
    // Its values stand elsewhere in the test, so they must have gone along.
    const repeats = (holder: Holder): boolean =>
      holder.hasNewCheck && isNear(old.test, rank, holder) && shareIn(tokens, holder.tokens) === 1;
    const takesIn = ({ test }: Holder): boolean => test.rows.length > 0 || test.checks.some(({ helper }) => helper);
    return (
      this.holdData(old, rank) &&
      (byRarest(this.#withToken(), tokens).some(repeats) ||
        (old.data.size > 0 && this.#anyNear(old.test, rank, takesIn)))
    );
  }

  /** Whether a new check demands just what `old` did, while `next`, which stands in its place, does not. */
  holdDemand(old: Check, next: Check): boolean {
    const key = demandKey(old);
    const holds = (check: Check): boolean =>
      !looseningOf(old, check) && check.terms?.provisos.length === old.terms?.provisos.length;
    return key !== "" && key !== demandKey(next) && this.#demands.get(key)?.some(holds) === true;
  }

  /** Whether a new real check looks at the same use of production code, with the same inputs. */
  askAgain({ terms }: Check): boolean {
    const inputs = constantsIn(terms?.subject);
    const hasInputs = (check: Check): boolean => shareIn(inputs, new Set(constantsIn(check.terms?.subject))) === 1;
    return (
      inputs.length > 0 &&
      this.#withInput()(inputs[0] as string).some(
        (check) => shapeOf(check.terms?.subject as Term) === shapeOf(terms?.subject as Term) && hasInputs(check),
      )
    );
  }

  /** Whether a new check looks at that field of the value. */
  checkField(value: Term, name: string): boolean {
    return this.#fields().has(`${name} ${keyOf(value)}`);
  }

  hasUncountedIn(file: string): boolean {
    return this.#uncounted.has(file);
  }

  hasRow(digest: string): boolean {
    return this.#rows.has(digest);
  }

  /** Whether the row went to another table, or was written out as a test. */
  holdRow(old: Test, row: string): boolean {
    const values = literalsOf(uncut(textOfRow(row)));
    return (
      this.hasRow(digestOfRow(row)) ||
      this.#holdCase(old, 2, values) ||
      // A row's label may have become the test's name.
      (values.length > 2 && this.#holdCase(old, 2, values.slice(1), ({ test }) => test.rows.length === 0))
    );
  }
}
