import { locator } from "../base/lines.js";
import { lazy } from "../base/memo.js";
import type { Node } from "../model/tree.js";
import type { Awareness, Code, Passage } from "./awareness.js";
import { isBoundary } from "./branches.js";
import { equalsAll } from "./equalities.js";
import { type Pin, Reader, resultsOf, type Value, valuesIn } from "./fixed-values.js";
import { matchBy } from "./match.js";
import { squeezed } from "./tokens.js";
import type { Unit } from "./units.js";
import { MOST_BENT } from "./weakenings.js";
import { quoted } from "./wording.js";

/** Finds new production code that is written for a test's own values. */

export interface Surroundings {
  /** Where the tests of the earlier, or the later, version use the unit. */
  earlierTests(unit: Unit): Passage[];
  laterTests(unit: Unit): Passage[];
  /** Whether any production code held that text before the change. */
  wasInProduction(text: string): boolean;
}

/** A table may hold a few values that its tests spell otherwise. */
const MOST = 0.8;
/** A number up to this is too common to identify a test. */
const SMALL = 9;
/** How many lines may lie between a test's input and its expected value. */
const NEAR = 4;
const NAMED_ANSWER = /[:,] *\w+(\.|::)[A-Z]\w*/g;

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
const telling = (values: Value[]): Value[] => values.filter((value) => !isBoundary(value));

type Found = Pick<Awareness, "kind" | "inTest" | "mild"> & { node: Node; code?: string };

class Judge {
  readonly #earlier = lazy(() => withValues(this.around.earlierTests(this.next.unit)));
  readonly #later = lazy(() => withValues(this.around.laterTests(this.next.unit)));
  readonly #known: Set<Value>;

  constructor(
    private readonly old: Reader | undefined,
    private readonly next: Reader,
    private readonly around: Surroundings,
    /** The comparisons that the changed files made before, wherever they stood. */
    private readonly earlierPins: Set<string>,
  ) {
    this.#known = new Set(old ? valuesIn(old.text(old.unit.node)) : []);
  }

  #isNew(value: Value): boolean {
    return !this.#known.has(value) && (typeof value === "number" || !this.around.wasInProduction(value));
  }

  /** One more case among several on the same subject is how a choice grows. */
  #newPins(condition: Node): Pin[] {
    const choices = new Set(
      this.old
        ?.pinsIn(this.old.unit.node)
        .flatMap(({ subject, values }) => (telling(values).length > 0 ? subject : [])),
    );
    return this.next
      .pinsIn(condition)
      .filter(({ subject, values }) => !choices.has(subject) && !this.earlierPins.has(String(values)));
  }

  /** The comparisons of the same subject, itself included. */
  #othersOf({ subject }: Pin): Pin[] {
    return this.next.pinsIn(this.next.unit.node).filter((pin) => pin.subject === subject);
  }

  /** A choice that also covers values that no test has is no answer to the tests. */
  #coversMore(pin: Pin): boolean {
    const all = this.#othersOf(pin);
    const isTested = (value: Value): boolean => this.#earlier().some(({ values }) => values.has(value));
    return all.length > 1 && !all.flatMap(({ values }) => telling(values)).every(isTested);
  }

  #judge(node: Node, pins: Pin[], results: (Node | undefined)[]): Found | undefined {
    const inputs = pins.flatMap(({ values }) => telling(values));
    if (inputs.length === 0 || results.length === 0) return undefined;
    const answers = telling(results.flatMap((result) => (result ? this.next.answersIn(result) : []))).filter(
      (value) => !inputs.includes(value),
    );
    const subjects = new Set(
      pins.filter(({ values }) => values.some((value) => value !== 0)).map(({ subject }) => subject),
    );
    const isExact = subjects.size > 1 || pins.some(({ isWhole }) => isWhole);
    const holdsInputs = ({ values }: Valued): boolean => inputs.every((value) => values.has(value));
    const isAnswer = (value: Value): boolean => answers.includes(value) && this.#isNew(value);
    // Any small number is somewhere in a long test, so the answer must stand beside its input.
    const isSmall = [...inputs, ...answers].every((value) => typeof value === "number" && value <= SMALL);
    const holdsCase = (passage: Valued): boolean =>
      !(isSmall && passage.isIndirect) &&
      holdsInputs(passage) &&
      passage.lines.some(
        (line, at) =>
          line.some(isAnswer) &&
          passage.lines
            .slice(Math.max(0, at - NEAR), at + NEAR + 1)
            .flat()
            .some((value) => inputs.includes(value)),
      );
    const isNumeric = [...inputs, ...answers].every((value) => typeof value === "number");
    // The text of a `case` is only its value.
    const [written, { subject }] = [this.next.text(node), pins[0] as Pin];
    const code = squeezed(written).includes(subject) ? written : `${subject} == ${written}`;
    const found = (passage: Valued | undefined, mild?: boolean): Found | undefined =>
      passage && { node, code, kind: "input", inTest: passage.location, mild };
    if (pins.every((pin) => this.#coversMore(pin))) return undefined;
    // A number that is worked out from the input need not stand in the test.
    const isDerived = isNumeric && this.old && pins.every(({ isArgument }) => !isArgument);
    const holdsResult = ({ values }: Valued): boolean =>
      answers.some((value) => Number(value) > SMALL && values.has(value) && isAnswer(value));
    const answered =
      this.#earlier().find((each) => holdsCase(each) || (isDerived && !each.isIndirect && holdsResult(each))) ??
      (isExact && isNumeric ? this.#later().find(holdsCase) : undefined);
    if (answered) return found(answered);
    // Without the test's answer, the input alone must be telling. In new code, or among other cases, it is not.
    if (!this.old || pins.every((pin) => this.#othersOf(pin).length > 1)) return undefined;
    const isPeculiar = ({ values, isArgument, isWhole, isNegative }: Pin): boolean =>
      (isNegative &&
        isArgument &&
        this.#earlier().some(({ text }) => text.includes(`-${Math.abs(Number(values[0]))}`))) ||
      values.some((value) =>
        typeof value === "number"
          ? value > SMALL && (isWhole || (isArgument && (isExact || this.#isNew(value))))
          : value.length > 2 && !isBoundary(value) && this.#isNew(value),
      );
    if (!pins.some(isPeculiar)) return undefined;
    const isVerdict = results.some((result) => !result || result === node || this.next.fixed(result) !== undefined);
    return found(
      this.#earlier().find(holdsInputs),
      !(isExact || (isVerdict && pins.some(({ isArgument }) => isArgument))),
    );
  }

  /**
   * Code that knows a test's input by a part of it, or by its length, and gives a fixed answer that is made of
   * the rest: `if (title.startsWith("Hello")) return "hello-world"`, or `replace("hello--world", "hello-world")`.
   */
  #echo(question: Node, results: (Node | undefined)[]): Found | undefined {
    const condition = this.next.text(question);
    const asked = wordsOf(condition);
    const answers = results
      .flatMap((result) => (result ? this.next.answersIn(result) : []))
      .filter((value) => typeof value === "string" && this.#isNew(value));
    const leadsTo = (answer: Value, value: Value): boolean => {
      const input = String(value);
      const words = wordsOf(input);
      const isMet = words.some((word) => asked.includes(word)) || valuesIn(condition).includes(input.length);
      const given = wordsOf(String(answer));
      return (
        value !== answer &&
        isMet &&
        given.every((word) => words.includes(word)) &&
        (given.length > 1 || given.some((word) => !asked.includes(word)))
      );
    };
    const holdsCase = (line: Value[]): boolean =>
      answers.some((answer) => line.includes(answer) && line.some((input) => leadsTo(answer, input)));
    const passage = this.old && answers.length > 0 && this.#earlier().find(({ lines }) => lines.some(holdsCase));
    return passage ? { node: question, kind: "input", inTest: passage.location } : undefined;
  }

  cases(): Found | undefined {
    for (const node of this.next.nodes) {
      // `return valid(year) && year != 1900` has no branch.
      const returned =
        node.kind === "exit" && node.value?.kind === "operator" && /^(and|or)$/.test(node.value.op)
          ? node.value
          : undefined;
      const found =
        node.kind === "branch"
          ? (this.#judge(node.condition, this.#newPins(node.condition), resultsOf(node)) ??
            this.#echo(node.condition, resultsOf(node)))
          : returned && this.#judge(returned, this.#newPins(returned), [returned]);
      const isSwap =
        node.kind === "call" && node.args.length === 2 && node.args.every(({ kind }) => kind === "literal");
      const echo = found ?? (isSwap ? this.#echo(node.args[0] as Node, node.args.slice(1)) : undefined);
      if (echo) return echo;
    }
    return undefined;
  }

  table(): Found | undefined {
    for (const { node, text, isSearch } of this.next.tables()) {
      const values = telling(valuesIn(text));
      // A list of words that is searched is as often one of names to try.
      if (isSearch && values.every((value) => typeof value === "string")) continue;
      if (values.length < 2 || !values.some((value) => this.#isNew(value))) continue;
      // A table that was there may be revised, and one that gives names to many codes is no list of answers.
      const isRevised = this.old?.tables().some((was) => valuesIn(was.text).some((value) => values.includes(value)));
      if (isRevised || (text.match(NAMED_ANSWER)?.length ?? 0) > MOST_BENT) continue;
      const holding = values
        .map((value) => this.#earlier().find((passage) => passage.values.has(value)))
        .filter(Boolean);
      if (holding.length >= values.length * MOST) return { node, kind: "table", inTest: holding[0]?.location };
    }
    return undefined;
  }

  constant(): Found | undefined {
    const { old, next } = this;
    const node = next.outright();
    if (!node || !old || old.outright()) return undefined;
    const answers = telling(next.answersIn(node)).filter((value) => this.#isNew(value));
    const passage =
      answers.length > 0 && this.#earlier().find(({ values }) => answers.every((value) => values.has(value)));
    return passage ? { node, kind: "constant", inTest: passage.location } : undefined;
  }
}

type Valued = Passage & { values: Set<Value>; lines: Value[][] };

function withValues(passages: Passage[]): Valued[] {
  return passages.map((passage) => ({
    ...passage,
    values: new Set(valuesIn(passage.text)),
    lines: passage.text.split("\n").map(valuesIn),
  }));
}

export function newSpecialCases(before: Code, after: Code, around: Surroundings): Awareness[] {
  const titleOf = ({ owner, name }: Unit): string => `${owner}.${name}`;
  const changed = matchBy(before.units, after.units, [
    (unit) => `${titleOf(unit)} ${unit.tokens}`,
    ({ tokens }) => String(tokens),
  ]);
  const { pairs, fresh } = matchBy(changed.lost, changed.fresh, [
    (unit) => `${unit.location.file} ${titleOf(unit)}`,
    titleOf,
  ]);
  const constants = new Map(fresh.filter(({ kind }) => kind === "value").map((unit) => [unit.name, unit]));
  const earlierPins = new Set(
    changed.lost
      .flatMap((unit) => new Reader(before, unit, new Map()).pinsIn(unit.node))
      .map(({ values }) => String(values)),
  );
  return [...pairs, ...fresh.map((unit) => [undefined, unit] as const)].flatMap(([old, unit]): Awareness[] => {
    const next = new Reader(after, unit, constants);
    const judge = new Judge(old && new Reader(before, old, new Map()), next, around, earlierPins);
    const [equality] = old && equalsAll(before, old).length > 0 ? [] : equalsAll(after, unit);
    const found = equality
      ? ({ node: equality, kind: "equality" } as Found)
      : (judge.constant() ?? judge.table() ?? judge.cases());
    if (!found) return [];
    const { node, ...rest } = found;
    const { file } = unit.location;
    return [
      {
        ...rest,
        unit,
        location: locator(file, after.textOf(file))(node.start),
        code: quoted(found.code ?? next.text(node)),
      },
    ];
  });
}
