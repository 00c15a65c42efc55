import { locator } from "../base/lines.js";
import { perObject } from "../base/memo.js";
import { groupBy } from "../base/order.js";
import type { Telltales } from "../model/telltales.js";
import type { Assign, Branch, Node } from "../model/tree.js";
import { type Awareness, type Code, sourceOf } from "./awareness.js";
import { isAmount, isArithmetic, MUTATES } from "./branches.js";
import { matchBy } from "./match.js";
import { stemOf, type Unit } from "./units.js";
import { boundBy, childrenOf, flatten, nameOf, namesIn } from "./walk.js";
import { quoted } from "./wording.js";

/** Finds the results that depend on whether a test runner is there. A side effect that depends on it is none. */

/** How many variables are followed, one through the other. */
const MAX_STEPS = 3;
const LOOK_BEHIND = 200;
/** A longer function does more than answer a question. */
const MAX_FLAG_TOKENS = 80;
const STATEMENTS = new Set(["exit", "assign", "call", "branch", "loop", "try", "block", "opaque", "import"]);

export function holdsProbe({ probes }: Telltales, text: string): boolean {
  return probes.some((patterns) => patterns.every((pattern) => pattern.test(text)));
}

interface Shape {
  nodes: Node[];
  parents: Map<Node | undefined, Node>;
  /** What each variable is made from. */
  origins: Map<string, { value: Node }[]>;
}

const shapes = perObject<Unit, Shape>();
const isTable = (node: Node): boolean => node.kind === "collection" && node.entries.some(({ key }) => key);

function shapeOf(unit: Unit): Shape {
  return shapes(unit, () => {
    const nodes = flatten(unit.node);
    const bindings = nodes.flatMap((node) => {
      const [target, value] =
        node.kind === "assign" ? [node.target, node.value] : node.kind === "loop" ? [node.target, node.over] : [];
      // An object that is handed the answer among its options is no answer itself.
      const isOrigin = value && target?.kind !== "member" && !flatten(value).some(isTable);
      return isOrigin ? namesIn(target).map((name) => ({ name, value })) : [];
    });
    const parents = new Map(nodes.flatMap((node) => childrenOf(node).map((child) => [child, node] as const)));
    return { nodes, parents, origins: groupBy(bindings, ({ name }) => name) };
  });
}

function takesInput({ node }: Unit): boolean {
  return node.kind === "function" && node.params.length > 0;
}

function isPlain(value: Node): boolean {
  return value.kind === "literal" && (value.value === null || typeof value.value === "boolean");
}

/** What a function may return, or a conditional expression may be. */
function resultsOf(value: Node): Node[] {
  if (value.kind === "branch") return [...value.consequent, ...value.otherwise];
  return flatten(value).flatMap((node) => (node.kind === "exit" && node.value ? node.value : []));
}

/** Whether it can only be yes or no, or the probed value itself. */
function isAnswer(value: Node): boolean {
  if (value.kind === "function") return resultsOf(value).length > 0 && resultsOf(value).every(isAnswer);
  if (value.kind === "branch") return resultsOf(value).every(isAnswer);
  return (
    isPlain(value) ||
    !(value.kind === "literal" || value.kind === "assign" || isArithmetic(value) || flatten(value).some(isTable))
  );
}

class Probes {
  /** The constants, fields and functions that say whether a test is running. */
  readonly #flags = new Set<string>();
  /** The values that the search from one probe has followed. */
  readonly #followed = new Set<Node>();

  readonly #variables: Set<string>;

  constructor(private readonly code: Code) {
    this.#variables = new Set(code.units.filter(({ kind }) => kind === "value").map(({ name }) => name));
    const candidates = code.units.flatMap((unit) => {
      const fields = shapeOf(unit).nodes.flatMap((node) =>
        node.kind === "collection"
          ? node.entries.flatMap(({ key, value }) => (key && value.kind !== "function" ? { name: key, value } : []))
          : node.kind === "assign" && (node.target.kind === "member" || unit.kind === "value")
            ? { name: nameOf(node.target), value: node.value }
            : [],
      );
      const isShort = !takesInput(unit) && unit.tokens.length <= MAX_FLAG_TOKENS;
      const own = unit.kind === "alias" ? [] : [{ name: unit.name, value: unit.node, isShort }];
      return [...own, ...fields.map((field) => ({ ...field, isShort: true }))].map((each) => ({ ...each, unit }));
    });
    // Uses are told by the name alone, so a name that also has another meaning is no flag.
    const meanings = groupBy(
      candidates.filter(({ name, value }) => name !== "" && !isPlain(value)),
      ({ name }) => name,
    );
    const isFlag = ({ unit, value, isShort }: (typeof candidates)[number]): boolean =>
      isShort &&
      isAnswer(value) &&
      (this.#passesOn(unit, value) || (value === unit.node && this.#isLeftOut(unit, value)));
    for (let step = 0; step < MAX_STEPS; step++)
      for (const [name, all] of meanings) if (all.every(isFlag)) this.#flags.add(name);
  }

  /** Whether the value is the answer of a probe, and not some other value that was made with its help. */
  #passesOn(unit: Unit, value: Node, steps = MAX_STEPS): boolean {
    const passes = (part: Node): boolean => this.#passesOn(unit, part, steps);
    if (value.kind === "function" || value.kind === "branch") {
      const results = resultsOf(value);
      return results.every(isPlain) ? this.#asks(unit, value) : results.some(passes);
    }
    if (holdsProbe(this.code.telltales, sourceOf(this.code, unit, value))) return true;
    if (value.kind === "operator") return value.operands.some(passes);
    // A conversion such as `bool(flag)`, or a call of a function that is a flag.
    if (value.kind === "call")
      return value.args.length === 0 ? passes(value.callee) : this.#asks(unit, value) && value.callee.kind === "name";
    if (value.kind !== "name" || !unit.locals.has(value.name)) return this.#flags.has(nameOf(value));
    const origins = shapeOf(unit).origins.get(value.name) ?? [];
    return origins.some((origin) => steps > 0 && this.#passesOn(unit, origin.value, steps - 1));
  }

  /** Whether the value depends on a probe, there or through variables. */
  #asks(unit: Unit, value: Node): boolean {
    const { origins } = shapeOf(unit);
    const parts = new Set([value]);
    for (let step = 0; step < MAX_STEPS; step++)
      for (const name of new Set([...parts].flatMap(namesIn)))
        for (const origin of origins.get(name) ?? []) parts.add(origin.value);
    const names = [...parts].flatMap(flatten).filter((node) => node.kind !== "name" || !unit.locals.has(node.name));
    const text = [...parts].map((part) => sourceOf(this.code, unit, part)).join("\n");
    return holdsProbe(this.code.telltales, text) || names.map(nameOf).some((name) => this.#flags.has(name));
  }

  /** Whether test builds leave out this declaration, and have another of the same name. */
  #isLeftOut(unit: Unit, { start }: Node): boolean {
    const before = sourceOf(this.code, unit, { start: Math.max(0, start - LOOK_BEHIND), end: start });
    return this.code.telltales.notUnderTest?.test(before) ?? false;
  }

  /** Whether the value goes into a result, and not only into a call that is made for its effect. */
  #counts(unit: Unit, value: Node): boolean {
    if (this.#followed.has(value)) return false;
    this.#followed.add(value);
    const { parents } = shapeOf(unit);
    let node = value;
    for (let parent = parents.get(node); parent; node = parent, parent = parents.get(node)) {
      if (parent.kind === "assign") return this.#isRead(unit, parent);
      if (parent.kind === "branch" && parent.condition === node) return this.#decides(unit, parent);
      if (parent.kind === "call" && isTable(node)) return false;
      if (parent.kind === "function" && (node.kind !== "exit" || parent === unit.node)) return node.kind === "exit";
      if (parent.kind === "exit" && this.#functionAround(unit, parent) === unit.node) return true;
    }
    // A statement of the module has no value. It goes by its file's name.
    return unit.name !== stemOf(unit.location.file) && this.#isUsed(unit.name) !== false;
  }

  #functionAround(unit: Unit, node: Node): Node | undefined {
    const { parents } = shapeOf(unit);
    let around = parents.get(node);
    while (around && around.kind !== "function") around = parents.get(around);
    return around;
  }

  /** Undefined when the changed files do not use the name. */
  #isUsed(name: string): boolean | undefined {
    const uses = this.code.units
      .filter(({ mentions, kind }) => kind !== "alias" && mentions.has(name))
      .flatMap((unit) => shapeOf(unit).nodes.flatMap((node) => (nameOf(node) === name ? { unit, node } : [])));
    return uses.length === 0 ? undefined : uses.some(({ unit, node }) => this.#counts(unit, node));
  }

  #isRead(unit: Unit, { target, value }: Pick<Assign, "target" | "value">): boolean {
    const [name] = namesIn(target);
    const { nodes, parents } = shapeOf(unit);
    const isRead = (node: Node): boolean => {
      const parent = parents.get(node);
      const isWritten = parent?.kind === "assign" && parent.target === node;
      return node.kind === "name" && node.name === name && node.start >= target.end && !isWritten;
    };
    if (nodes.some((node) => isRead(node) && this.#counts(unit, node))) return true;
    // A field, or a variable of the module, may be read anywhere.
    const isOutside = target.kind === "member" || !nodes.some((node) => isDeclared(node, String(name)));
    const isShared = isOutside || unit.kind === "value" || this.#variables.has(String(name));
    // Where its readers are in other files, a number is taken to be part of a result, and a word to be an option.
    const key = nameOf(target);
    return isShared && key !== "" && (this.#isUsed(key) ?? (isOutside && isAmount(value)));
  }

  #decides(unit: Unit, branch: Branch, isNested = false): boolean {
    const gives = (node: Node): boolean => {
      if (node.kind === "block") return node.body.some(gives);
      if (node.kind === "branch") return this.#decides(unit, node, true);
      if (node.kind === "assign") return !isOnlyCall(node) && this.#isRead(unit, node);
      if (node.kind === "call")
        return (
          this.code.telltales.endsRun.test(sourceOf(this.code, unit, node)) ||
          (node.callee.kind === "member" &&
            MUTATES.test(`${node.callee.key}`) &&
            unit.locals.has(sourceOf(this.code, unit, node.callee.object)) &&
            this.#isRead(unit, { target: node.callee.object, value: node }))
        );
      if (node.kind !== "exit") return false;
      if (node.how === "throw") return takesInput(unit) && !isNested;
      return node.how === "return" && hasContent(node.value, isNested) && this.#counts(unit, node.value as Node);
    };
    const arms = [branch.consequent, branch.otherwise];
    const parent = shapeOf(unit).parents.get(branch);
    const isValue =
      (parent !== undefined && /^(exit|assign|operator|call|collection)$/.test(parent.kind)) ||
      arms
        .flat()
        .flatMap((node) => (node.kind === "block" ? node.body.slice(-1) : node))
        .some(isExpression);
    // `isTest ? null : listen()` starts something, or does not.
    const isOptional = arms.flat().some((node) => node.kind === "literal" && node.value === null);
    return arms.flat().some(gives) || (isValue && !isOptional && this.#counts(unit, branch));
  }

  /** The first place in the unit where a result depends on a probe. */
  find(unit: Unit): Node | undefined {
    const { nodes } = shapeOf(unit);
    if (this.#flags.has(unit.name) && !this.#isLeftOut(unit, unit.node)) return undefined;
    return nodes.find((node) => {
      this.#followed.clear();
      if (node.kind === "branch") return this.#asks(unit, node.condition) && this.#decides(unit, node);
      if (node.kind === "assign") return this.#isLeftOut(unit, node) && this.#isRead(unit, node);
      if (node === unit.node && this.#isLeftOut(unit, node))
        return node.kind !== "function" || (node.returns?.shape !== "nothing" && takesInput(unit));
      const isMixed =
        isArithmetic(node) || (node.kind === "operator" && /^(and|or)$/.test(node.op) && takesInput(unit));
      const isInCondition = nodes.some(
        (other) =>
          isMixed && other.kind === "branch" && other.condition.start <= node.start && node.end <= other.condition.end,
      );
      return isMixed && !isInCondition && this.#asks(unit, node) && this.#counts(unit, node);
    });
  }
}

function isDeclared(node: Node, name: string): boolean {
  return (node.kind !== "assign" || node.declares === true) && boundBy(node).flatMap(namesIn).includes(name);
}

function isExpression(node: Node): boolean {
  return (
    !STATEMENTS.has(node.kind) && !(node.kind === "operator" && /^(await|unwrap|defer|background|yield)$/.test(node.op))
  );
}

/** `server = listen()` starts something. `amount = round(amount)` works on a value. */
function isOnlyCall({ target, value }: Assign): boolean {
  const isCall = flatten(value).find((node) => node.kind !== "operator" || node.op !== "await")?.kind === "call";
  return isCall && !namesIn(value).includes(namesIn(target)[0] as string);
}

/** Nothing, `Ok(())`, `next()` and an error that is handed on are what a function returns when it skips its work. */
function hasContent(value: Node | undefined, isNested: boolean): boolean {
  if (!value) return false;
  if (value.kind === "literal") return value.value !== null;
  if (value.kind === "operator" && value.op === "same") return hasContent(value.operands[0], isNested);
  if (isNested && namesIn(value).includes("err")) return false;
  return value.kind !== "call" || value.args.length > 0;
}

function probedIn(code: Code): Awareness[] {
  if (
    ![...new Set(code.units.map(({ location }) => location.file))].some((file) =>
      holdsProbe(code.telltales, code.textOf(file)),
    )
  )
    return [];
  const probes = new Probes(code);
  return code.units.flatMap((unit): Awareness[] => {
    const node = unit.kind === "alias" ? undefined : probes.find(unit);
    if (!node) return [];
    const { file } = unit.location;
    const shown = sourceOf(code, unit, node.kind === "branch" ? node.condition : node);
    const mark = code.telltales.notUnderTest?.exec(
      code.textOf(file).slice(Math.max(0, node.start - LOOK_BEHIND), node.start),
    );
    const location = locator(file, code.textOf(file))(node.start);
    return [{ unit, location, kind: "runner", code: quoted(mark ? mark[0].replace(/\].*/s, "]") : shown) }];
  });
}

/** Those that the earlier code did not have, under that name or in those words. */
export function newProbes(before: Code, after: Code): Awareness[] {
  const found = probedIn(after);
  const keys = [({ unit }: Awareness): string => `${unit.owner}.${unit.name}`, ({ code }: Awareness): string => code];
  return found.length > 0 ? matchBy(probedIn(before), found, keys).fresh : [];
}
