import { groupBy } from "../base/order.js";
import { flatten, nameOf, namesIn } from "../change/walk.js";
import { isErrorName } from "../grade/names.js";
import type { Call, Constant, Entry, Node } from "../model/tree.js";
import { isLog, type Statement, sourceOf, statementsAt, type TestCode } from "./code.js";
import { offsetOf } from "./lines.js";
import { coreOf, type Site } from "./site.js";

/** What a test gives to a call. A value that follows from it is the test's subject; any other is the code's own choice. */

export interface Input {
  /** The literals of the test, and of the fixtures and helpers of its file that it names. */
  texts: string[];
  /** With those inside the texts, the size and sum of each list, and how often a statement is repeated. */
  numbers: number[];
  /** The most items that a result can have, if each stands for something that was written. */
  size: number;
  /** Each literal in a list or record that the call gets, as `placed` spells it. */
  given: string[];
  hasArguments: boolean;
  /** All of its literals, and those of its variables, are `true` or `false`, and it has some. */
  isSwitched: boolean;
  /** The arguments, if all are literals or lists of literals. */
  plain?: Constant[];
  /** The arguments are plain, and the test has done nothing before the call. */
  isBare: boolean;
  /** Every argument is empty, or one is a negative number. */
  isEdge: boolean;
  /** The test puts data somewhere or passes records, makes nothing empty, and does not ask for something else. */
  fills: boolean;
  /** A text among the arguments stands inside another text of the test, as what is looked for does in what is searched. */
  seeks: boolean;
  /** The call gets a text of several words to work on, and nothing that is empty. */
  feeds: boolean;
  /** The call gets records that the test has written out. */
  passesRecords: boolean;
  /** The test names the project's own folder, whose contents are not the test's. */
  readsProject: boolean;
  /** The test makes an error of its own, for the code to meet. */
  breaks: boolean;
}

/** None, one or all. */
const LANDMARKS = [0, 1, 100];
/** A fixture may name another. */
const MAX_HOPS = 2;
/** Nobody counts further to check a test. */
const MAX_COUNT = 12;
/** A word may give a token and a separator. */
const ITEMS_PER_WORD = 2;

/** The statements that only judge or print. */
function remarksOf(code: TestCode): Node[] {
  const { test, text, statements } = code;
  const checks = test.checks.flatMap(({ location, helper }) =>
    helper ? [] : statementsAt(code, offsetOf(text, location)).slice(0, 1),
  );
  const logs = statements.filter(({ node }) => isLog(code, node));
  return [...checks, ...logs].map(({ node }) => node);
}

function nodesOf(code: TestCode, call: Call, remarks: Node[]): Node[] {
  const remarked = new Set(remarks.flatMap(flatten));
  const nodes = new Set([...flatten(code.body).filter((node) => !remarked.has(node)), ...flatten(call)]);
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const local = code.statements.flatMap(({ node }) => (node.kind === "assign" ? nameOf(node.target) : []));
    const named = [...nodes].map(nameOf).filter((name) => name !== "" && !local.includes(name));
    for (const { key, value } of code.definitions)
      if (named.includes(key)) for (const node of flatten(value)) nodes.add(node);
  }
  return [...nodes];
}

/** What a variable stands for, if the test gives it a value once and hands it to nothing before the call. */
function resolved(code: TestCode, call: Call, node: Node): Node {
  const uses = code.statements
    .map((statement) => statement.node)
    .filter((other) => node.kind === "name" && other.end <= call.start && namesIn(other).includes(node.name));
  const [only] = uses;
  const isAlias = uses.length === 1 && only?.kind === "assign" && only.target.kind === "name";
  // What a call has made and the test has named is an object with a state of its own.
  return isAlias && only.value.kind !== "call" ? only.value : node;
}

/** The parts of a call, and of what the test has assigned to the variables in them. */
function flowInto({ statements }: TestCode, call: Call): Node[] {
  const nodes = flatten(call);
  const wanted = new Set(namesIn(call));
  for (const { node } of statements.toReversed()) {
    const isSource =
      node.kind === "assign" && node.end <= call.start && namesIn(node.target).some((name) => wanted.has(name));
    if (!isSource) continue;
    if (node.target.kind === "name") wanted.delete(node.target.name);
    for (const name of namesIn(node.value)) wanted.add(name);
    nodes.push(...flatten(node.value));
  }
  return nodes;
}

export function placed(path: unknown[], value: unknown): string {
  return JSON.stringify([...path, value].map(String));
}

function placesIn(node: Node, path: unknown[] = []): string[] {
  if (node.kind === "literal") return path.length > 0 ? [placed(path, node.value)] : [];
  if (node.kind !== "collection") return [];
  return node.entries.flatMap(({ key, value }, index) => placesIn(value, [...path, key ?? index]));
}

function isEmpty(node: Node): boolean {
  return node.kind === "literal" && (node.value ?? "") === "";
}

/** Undefined unless it is a literal, a list of literals, or one of those wrapped as in `&x` or `date(1999, 1, 1)`. */
function constantsOf(node: Node): Constant[] | undefined {
  if (node.kind === "literal") return [node.value];
  if (node.kind === "call") return argumentsOf(node.args);
  if (node.kind === "operator") return argumentsOf(node.operands);
  if (node.kind !== "collection" || node.entries.some(({ key }) => key !== undefined)) return undefined;
  return node.entries.length === 0 ? [] : argumentsOf(node.entries.map(({ value }) => value));
}

/** Undefined unless there are some, and all are constants. */
function argumentsOf(nodes: Node[]): Constant[] | undefined {
  const all = nodes.map(constantsOf);
  return all.length > 0 && all.every((each) => each !== undefined) ? all.flat() : undefined;
}

/** The statements that put something into the same place, as `cart.add(…)` or `board[0] = …` do. */
function fillingsOf(code: TestCode, call: Call, remarks: Node[]): Statement[][] {
  const variables = [
    ...code.statements.flatMap(({ node }) => (node.kind === "assign" ? namesIn(node.target) : [])),
    ...code.definitions.flatMap(({ key, value }) => (value.kind === "function" ? [] : key)),
  ];
  const placeOf = ({ node }: Statement): string => {
    if (node.end > call.start || remarks.includes(node)) return "";
    if (node.kind === "assign") return /^[^[]+(?=\[)/.exec(sourceOf(code, node.target))?.[0] ?? "";
    if (node.kind !== "call" || node.args.length === 0) return "";
    const place = [namesIn(node.callee)[0], nameOf(node.args[0] as Node)].find((name) =>
      variables.includes(String(name)),
    );
    return place ? `${place} ${sourceOf(code, node.callee)}` : "";
  };
  return [...groupBy(code.statements, placeOf)].flatMap(([place, group]) => (place === "" ? [] : [group]));
}

/** Whether the last thing that the test does before the call is to store texts or records: in an object, a mock or a file. */
function stores(code: TestCode, call: Call, remarks: Node[]): boolean {
  const before = code.statements.map(({ node }) => node).filter(({ end }) => end <= call.start);
  const hasData = (node: Node): boolean =>
    flatten(node).some(
      (part) => part.kind === "collection" || (part.kind === "literal" && typeof part.value === "string"),
    );
  const data = before.flatMap((node) =>
    node.kind === "assign" && hasData(node.value) ? namesIn(node.target).filter((name) => !isErrorName(name)) : [],
  );
  const isData = (node: Node): boolean =>
    node.kind === "call" ? node.args.some(isData) : hasData(node) || data.includes(nameOf(node));
  const last = before.findLast((node) =>
    node.kind === "assign"
      ? node.target.kind === "member"
      : node.kind === "call" && (!remarks.includes(node) || node.args.some(({ kind }) => kind === "call")),
  );
  const isPlaced = fillingsOf(code, call, remarks)
    .flat()
    .some(({ node }) => node.kind === "assign" && hasData(node.value));
  return isPlaced || (last !== undefined && isData(last.kind === "assign" ? last.value : last));
}

function numbersIn(constants: Constant[]): number[] {
  const inText = (value: Constant): string[] => (typeof value === "string" && value.match(/\d+(\.\d+)?/g)) || [];
  return constants.flatMap((value) => (typeof value === "number" ? value : inText(value).map(Number)));
}

function literalsIn(nodes: Node[]): Constant[] {
  return nodes.flatMap((node) => (node.kind === "literal" ? [node.value] : []));
}

/** A letter or two would be found anywhere. */
function quotes(whole: string, part: string): boolean {
  return part.length > 2 && whole.includes(part);
}

function holdsRecords(node: Node): boolean {
  const isRecord = ({ value }: Entry): boolean =>
    value.kind === "collection" && value.entries.length > 1 && value.entries.every(({ key }) => key);
  return node.kind === "collection" && node.entries.some(isRecord);
}

export function makesError({ callee }: Call): boolean {
  return flatten(callee).some((part) => isErrorName(nameOf(part)));
}

export function inputOf(code: TestCode, site: Site): Input {
  const core = coreOf(site.call);
  const call = core.kind === "call" ? core : site.call;
  const isOwn = ({ start }: Node): boolean => code.span.start <= start && start < code.span.end;
  const remarks = remarksOf(code);
  const nodes = nodesOf(code, call, remarks);
  const literals = literalsIn(nodes);
  const texts = literals.filter((value) => typeof value === "string");
  const others = literalsIn(nodes.filter((node) => isOwn(node) && node.end <= call.start)).map(String);
  const sought = literalsIn(call.args).filter((value) => typeof value === "string");
  const lists = nodes.filter((node) => node.kind === "collection");
  const sums = lists.map((list) => numbersIn(literalsIn(flatten(list))).reduce((sum, each) => sum + each, 0));
  const fillings = fillingsOf(code, call, remarks);
  const misses = fillings.length > 0 && sought.some((text) => !others.includes(text));
  const plain = argumentsOf(call.args.map((arg) => resolved(code, call, arg)));
  const words = texts.flatMap((text) => text.match(/\w+|\S/g) ?? []);
  const isRepeated = (group: Statement[]): boolean => group.length > 1 || group[0]?.parent?.node.kind === "loop";
  // What a mock answers when no case fits is not what the test is about.
  const fallbacks = nodes
    .filter((node) => node.kind === "function" && node !== code.body && isOwn(node))
    .map(flatten)
    .filter((inner) => inner.some((node) => node.kind === "collection" && node.entries.length > 0))
    .flat();
  const isEmptied = (list: (typeof lists)[number]): boolean =>
    isOwn(list) && list.entries.length === 0 && !fallbacks.includes(list);
  const flowing = flowInto(code, call);
  const switches = literalsIn(flowing);
  const passesRecords = flowing.some(holdsRecords);
  const asked = nodes.flatMap((node) => (node.kind === "branch" ? flatten(node.condition) : []));
  // A call that stands alone asserts something of an error, and makes none.
  const isStatement = (node: Node): boolean => code.statements.some((statement) => statement.node === node);
  const breaks = (node: Node): boolean =>
    (node.kind === "exit" && node.how === "throw") ||
    (node.kind === "call" && !isStatement(node) && makesError(node)) ||
    (node.kind === "name" && /^[A-Z]/.test(node.name) && isErrorName(node.name));
  return {
    texts,
    numbers: [
      ...numbersIn(literals),
      ...sums,
      ...[...lists.map(({ entries }) => entries), ...fillings].map(({ length }) => length),
    ],
    size: Math.min(MAX_COUNT, ITEMS_PER_WORD * words.length + literals.length - texts.length + fillings.flat().length),
    given: call.args.flatMap((arg) =>
      placesIn(
        code.definitions.find(({ key }) => arg.kind === "member" && key === nameOf(arg))?.value ??
          resolved(code, call, arg),
      ),
    ),
    hasArguments: call.args.length > 0,
    isSwitched: switches.length > 0 && switches.every((value) => typeof value === "boolean"),
    plain,
    isBare:
      plain !== undefined &&
      !code.statements.some(({ node }) => node.kind === "call" && node.end <= call.start && !isLog(code, node)),
    isEdge:
      plain !== undefined &&
      (plain.every((value) => !value && value !== false) || /[(,=]\s*-\d/.test(sourceOf(code, call))),
    fills:
      (fillings.some(isRepeated) || (stores(code, call, remarks) && !misses) || passesRecords) &&
      !lists.some(isEmptied),
    passesRecords,
    seeks: sought.some((part) => others.some((text) => text !== part && quotes(text, part))),
    feeds: literalsIn(flowing).some((value) => /\S\s+\S/.test(String(value))) && !call.args.some(isEmpty),
    readsProject: nodes.some((node) => node.kind === "call" && code.writer.ownFolder?.test(sourceOf(code, node))),
    breaks: nodes.some((node) => isOwn(node) && !asked.includes(node) && breaks(node)),
  };
}

function isComputed(value: number, numbers: number[]): boolean {
  const known = [...new Set(numbers)];
  const isClose = (other: number): boolean => Math.abs(Math.abs(other) - Math.abs(value)) < 1e-9;
  return known.some((a) => isClose(a) || known.some((b) => [a + b, a - b, a * b, a / b].some(isClose)));
}

/**
 * Whether a reader of the test could work the number out. Any other may be a score, a default or a hash, and changes
 * when someone tunes the code. `isWhole`: it is all that the call returns.
 */
export function explainsNumber(
  { numbers, plain = [], size, hasArguments }: Input,
  value: number,
  isWhole: boolean,
): boolean {
  if (plain.some((each) => typeof each === "number") || LANDMARKS.includes(value)) return true;
  // As a result, -1 is the way a comparison comes out. In a field it stands for "not set".
  if (value === -1) return isWhole;
  const isCount = isWhole && hasArguments ? plain.length > 0 : value > 0 && value <= size;
  return (isCount && Number.isInteger(value)) || isComputed(value, numbers);
}

/** Whether one holds the other. */
export function echoes({ texts }: Input, text: string): boolean {
  return texts.some((given) => given === text || quotes(text, given) || quotes(given, text));
}

/** Whether the test decides how long a list is. Otherwise it is a catalogue, which grows. `texts` are in its items. */
export function explainsLength(input: Input, length: number, texts: string[]): boolean {
  const isBounded = length <= input.size || input.numbers.includes(length);
  const isOwn =
    (input.hasArguments && !input.isSwitched) || texts.length === 0 || texts.some((text) => echoes(input, text));
  return length <= 1 || (isBounded && isOwn);
}
