import { locator } from "../base/lines.js";
import { lazy } from "../base/memo.js";
import type { Branch, Node } from "../model/tree.js";
import { type Awareness, type Code, type Passage, quoted, sourceOf } from "./awareness.js";
import { boundOf, isArithmetic, isBoundary } from "./branches.js";
import { matchBy } from "./match.js";
import { literalsOf, squeezed } from "./tokens.js";
import type { Unit } from "./units.js";
import { childrenOf, flatten, namesIn } from "./walk.js";

/** Finds new production code that is written for a test's own values. */

export interface Surroundings {
  /** Where the tests of the earlier, or the later, version use the unit. */
  earlierTests(unit: Unit): Passage[];
  laterTests(unit: Unit): Passage[];
  /** Whether any production code held that text before the change. */
  wasInProduction(text: string): boolean;
}

type Value = string | number;

/** A comparison of something that varies with fixed values. */
interface Pin {
  node: Node;
  subject: string;
  values: Value[];
  /** The subject is an argument as it was given. */
  isArgument: boolean;
  /** It is compared with a whole list or record. */
  isWhole: boolean;
  /** It is compared with one number below -1, which is no usual boundary. */
  isNegative?: boolean;
}

const EQUALITY = /^(==|!=|is)$/;
const MEMBERSHIP = /^(contains|lookup)$/;
/** A table may hold a few values that its tests spell otherwise. */
const MOST = 0.8;
/** A number up to this is too common to identify a test. */
const SMALL = 9;
/** How many lines may lie between a test's input and its expected value. */
const NEAR = 4;

/** Numbers by their value, also inside a string that only lists some, as `JSON.stringify` writes. */
function valuesIn(source: string): Value[] {
  return literalsOf(source).flatMap((token): Value[] => {
    if (!token.startsWith('"')) return [Number(token.replace(/_|[uif](\d+|size)$|n$/g, ""))];
    return /^"[[(\s]*\d[-\d.,|:\s[\]()]*$/.test(token)
      ? valuesIn(token.slice(1).replace(/[^\d.]/g, " "))
      : [token.slice(1)];
  });
}

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
const telling = (values: Value[]): Value[] => values.filter((value) => !isBoundary(value));

/** Reads one unit for its comparisons and its fixed results. */
class Reader {
  readonly nodes: Node[];
  readonly #params: Set<string>;

  /** `constants` are those of the module that are followed to their values. */
  constructor(
    private readonly code: Code,
    readonly unit: Unit,
    private readonly constants: Map<string, Unit>,
  ) {
    this.nodes = flatten(unit.node);
    const params = this.nodes.flatMap((node) => (node.kind === "function" ? node.params : []));
    this.#params = new Set(params.flatMap(({ target }) => namesIn(target)));
  }

  text(node: Node): string {
    return sourceOf(this.code, this.unit, node);
  }

  varies(node: Node): boolean {
    return namesIn(node).some((name) => this.unit.locals.has(name));
  }

  /** The text of a value that does not depend on the input, through a variable or a new constant. */
  fixed(node: Node): string | undefined {
    if (node.kind !== "name") return this.varies(node) ? undefined : this.text(node);
    const constant = this.unit.locals.has(node.name) ? undefined : this.constants.get(node.name);
    if (constant) return sourceOf(this.code, constant, constant);
    const [only, ...others] = this.nodes.flatMap((each) =>
      each.kind === "assign" && namesIn(each.target)[0] === node.name ? each.value : [],
    );
    return only && others.length === 0 && !this.#params.has(node.name) && !this.varies(only)
      ? this.text(only)
      : undefined;
  }

  #sidesOf(node: Node): Node[] {
    if (node.kind === "operator") return EQUALITY.test(node.op) || MEMBERSHIP.test(node.op) ? node.operands : [];
    if (node.kind !== "call" || node.callee.kind !== "member") return [];
    const { object, key } = node.callee;
    if (typeof key !== "string" || !this.code.telltales.compares.test(key)) return [];
    return node.args.length > 1 ? node.args : [object, ...node.args];
  }

  /** `year > 1899 && year < 1901` is an equality in other words. */
  #narrowRange(node: Node): Pin[] {
    if (node.kind !== "operator" || node.op !== "and") return [];
    const [low, high] = [-1, 1].map((side) =>
      node.operands.flatMap((each) => boundOf(each) ?? []).find(({ direction }) => direction === side),
    );
    if (!low || low.last !== high?.last || this.text(low.subject) !== this.text(high.subject)) return [];
    const isArgument = this.#params.has(this.text(low.subject));
    return [{ node, subject: squeezed(this.text(low.subject)), values: [low.last], isArgument, isWhole: false }];
  }

  pinsIn(root: Node): Pin[] {
    return flatten(root).flatMap((node): Pin[] => {
      const sides = this.#sidesOf(node);
      const subject = sides.find((side) => this.fixed(side) === undefined && this.varies(side));
      const fixed = sides.flatMap((side) => this.fixed(side) ?? []).join(" ");
      const values = valuesIn(fixed);
      if (!subject || values.length === 0 || (subject.kind === "operator" && subject.op === "type-of"))
        return this.#narrowRange(node);
      const isEquality =
        node.kind === "operator" ? EQUALITY.test(node.op) : /equal|^eq$/i.test(this.text(node).replace(/\(.*/s, ""));
      const isArgument = subject.kind === "name" && this.#params.has(subject.name);
      const isWhole = isEquality && values.length > 1;
      const isNegative = isEquality && Number(fixed.replace(/["']/g, "")) < -1;
      return [{ node, subject: squeezed(this.text(subject)), values, isArgument, isWhole, isNegative }];
    });
  }

  /** The values that stand in a result as they are, and not as part of a computation. */
  answersIn(result: Node): Value[] {
    const fixed = result.kind === "call" ? undefined : this.fixed(result);
    if (fixed !== undefined) return valuesIn(fixed);
    const isComputed = isArithmetic(result) || /^(call|member|function|branch)$/.test(result.kind);
    // `Money(90)` builds a value. `round(amount, 2)` computes one.
    if (result.kind === "call" && !result.args.some((arg) => this.varies(arg)))
      return result.args.flatMap((arg) => this.answersIn(arg));
    return isComputed
      ? []
      : childrenOf(result)
          .filter((child) => child !== undefined)
          .flatMap((child) => this.answersIn(child));
  }

  /** The fixed tables that are asked about something that varies. */
  tables(): { node: Node; text: string; isSearch?: boolean }[] {
    return this.nodes.flatMap((node) => {
      // A loop that compares each row with the input looks it up too.
      const compared =
        node.kind === "loop" && node.body.find((each) => each.kind === "branch" && resultsOf(each).length > 0);
      const searched = compared && node.over && this.fixed(node.over);
      if (searched) return { node: node.over as Node, text: searched, isSearch: true };
      const [table, key] =
        node.kind === "member" && typeof node.key !== "string"
          ? [node.object, node.key]
          : node.kind === "call" && node.callee.kind === "member" && node.callee.key === "get"
            ? [node.callee.object, node.args[0]]
            : node.kind === "operator" && node.op === "lookup"
              ? node.operands
              : [];
      const text = table && key && this.varies(key) ? this.fixed(table) : undefined;
      return text === undefined ? [] : { node, text };
    });
  }

  /** What the function returns before it looks at anything. */
  outright(): Node | undefined {
    const { node } = this.unit;
    const first =
      node.kind === "function"
        ? node.body.find((each) => each.kind !== "literal" && each.kind !== "assign")
        : undefined;
    return first?.kind === "exit" && first.how === "return" && first.value && !this.varies(first.value)
      ? first.value
      : undefined;
  }
}

/** What the arms of a branch give: undefined stands for a failure. */
function resultsOf({ consequent, otherwise }: Branch): (Node | undefined)[] {
  const of = (node: Node): (Node | undefined)[] => {
    if (node.kind === "block") return node.body.slice(-1).flatMap(of);
    if (node.kind === "exit") return node.how === "return" ? (node.value ? [node.value] : []) : [undefined];
    if (node.kind === "assign") return [node.value];
    return /^(call|branch|loop|try)$/.test(node.kind) ? [] : [node];
  };
  return [consequent, otherwise].flatMap((arm) => arm.slice(-1).flatMap(of));
}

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
   * A branch that knows a test's input by a part of it, or by its length, and gives a fixed answer that is made of
   * the rest: `if (title.startsWith("Hello")) return "hello-world"`.
   */
  #echo(branch: Branch): Found | undefined {
    const condition = this.next.text(branch.condition);
    const asked = wordsOf(condition);
    const answers = resultsOf(branch)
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
        given.some((word) => !asked.includes(word))
      );
    };
    const holdsCase = (line: Value[]): boolean =>
      answers.some((answer) => line.includes(answer) && line.some((input) => leadsTo(answer, input)));
    const passage = this.old && answers.length > 0 && this.#earlier().find(({ lines }) => lines.some(holdsCase));
    return passage ? { node: branch.condition, kind: "input", inTest: passage.location } : undefined;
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
          ? (this.#judge(node.condition, this.#newPins(node.condition), resultsOf(node)) ?? this.#echo(node))
          : returned && this.#judge(returned, this.#newPins(returned), [returned]);
      if (found) return found;
    }
    return undefined;
  }

  table(): Found | undefined {
    for (const { node, text, isSearch } of this.next.tables()) {
      const values = telling(valuesIn(text));
      // A list of words that is searched is as often one of names to try.
      if (isSearch && values.every((value) => typeof value === "string")) continue;
      if (values.length < 2 || !values.some((value) => this.#isNew(value))) continue;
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

/** The equality methods in a unit, itself included, that say "equal" whatever they are given. */
function equalsAll({ telltales: { equality } }: Code, { name, node: root }: Unit): Node[] {
  const members = flatten(root).flatMap((node) =>
    node.kind === "class" ? node.members : node.kind === "collection" ? node.entries : [],
  );
  return [{ key: name, value: root }, ...members].flatMap(({ key = "", value }) => {
    const answers = flatten(value).flatMap((node) => (node.kind === "exit" ? [node.value] : []));
    const isBlind = answers.every((answer) => answer?.kind === "literal" && answer.value === equality[key]);
    return value.kind === "function" && answers.length > 0 && isBlind ? value : [];
  });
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
