import { groupBy } from "../../../core/base/order.js";
import type { Pin, Seen, Setting, Step, Writer, Written } from "../../../core/model/fix.js";
import { bracedEscape, listed, quoted, quoteFor, scalarOf } from "../../shared/writing.js";

/** How `crucible fix` spells an assertion. `%` stands for the value, and `#` for what is expected. */

interface Spelling {
  same: string;
  deep: string;
  /** Some fields of an object, at any depth. It does not name a field in code, so a type checker has nothing to object to. */
  subset?: string;
  /** The same for one part, whose path is `@`. */
  property?: string;
  contains: string;
  near: string;
  length: string;
  above: string;
  below: string;
  holds: string;
  /** What has to be imported. */
  needs: string;
}

const EXPECT: Spelling = {
  same: "expect(%).toBe(#)",
  deep: "expect(%).toEqual(#)",
  subset: "expect(%).toMatchObject(#)",
  property: "expect(%).toHaveProperty(@, #)",
  contains: "expect(%).toContain(#)",
  near: "expect(%).toBeCloseTo(#, 3)",
  length: "expect(%).toHaveLength(#)",
  above: "expect(%).toBeGreaterThan(#)",
  below: "expect(%).toBeLessThan(#)",
  holds: "expect(%).toBe(true)",
  needs: "expect",
};

const CHAI: Spelling = {
  same: "expect(%).to.equal(#)",
  deep: "expect(%).to.deep.equal(#)",
  property: "expect(%).to.have.deep.nested.property(@, #)",
  contains: "expect(%).to.include(#)",
  near: "expect(%).to.be.closeTo(#, 0.001)",
  length: "expect(%).to.have.lengthOf(#)",
  above: "expect(%).to.be.above(#)",
  below: "expect(%).to.be.below(#)",
  holds: "expect(%).to.equal(true)",
  needs: "expect",
};

/** chai's `assert` has these names too. */
const ASSERT: Spelling = {
  same: "assert.strictEqual(%, #)",
  deep: "assert.deepStrictEqual(%, #)",
  contains: "assert.ok(%.includes(#))",
  near: "assert.ok(Math.abs(% - #) < 0.001)",
  length: "assert.strictEqual(%.length, #)",
  above: "assert.ok(% > #)",
  below: "assert.ok(% < #)",
  holds: "assert.ok(%)",
  needs: "assert",
};

const STRICT_ASSERT: Spelling = {
  ...ASSERT,
  same: "assert.equal(%, #)",
  deep: "assert.deepEqual(%, #)",
  length: "assert.equal(%.length, #)",
};

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const IMPORTS = /^(?:import\s[^;]*?["']|(?:const|let|var)\s[^;=]*=\s*require\(.*\)[.\w]*);?$/gm;

function spellingOf({ library, source, before }: Setting): Spelling {
  const asserts = /\bassert[.(]/.test(before) || (!/\bexpect\(/.test(source) && /\bassert\b/.test(source));
  if (!asserts && /\bexpect\(.*\)\s*\.(to|not\.to)\./.test(source)) return CHAI;
  const expects = /\bexpect\(/.test(source) || ["jest", "vitest", "expect"].includes(library);
  if (!asserts && expects) return library === "chai" ? CHAI : EXPECT;
  return /assert\/strict["']/.test(source) && !/\.(strictEqual|deepStrictEqual)\(/.test(source)
    ? STRICT_ASSERT
    : ASSERT;
}

function stringOf(text: string, setting: Setting): string {
  return quoted(text, quoteFor(text, setting), bracedEscape);
}

function partsOf(seen: Seen, setting: Setting): [opening: string, items: string[], closing: string] | undefined {
  if (seen.is === "list") return ["[", seen.items.map((item) => literalOf(item, setting)), "]"];
  if (seen.is !== "object") return undefined;
  const keyOf = (key: string): string => (IDENTIFIER.test(key) ? key : stringOf(key, setting));
  return ["{", seen.entries.map(([key, part]) => `${keyOf(key)}: ${literalOf(part, setting)}`), "}"];
}

function literalOf(seen: Seen, setting: Setting): string {
  const parts = partsOf(seen, setting);
  if (parts) return listed(...parts, setting, { pad: seen.is === "object" ? " " : "", width: Infinity }).join();
  return seen.is === "text" || seen.is === "error" ? stringOf(scalarOf(seen), setting) : scalarOf(seen);
}

/** How a part of a value is reached. The later ones are for where TypeScript knows too little about the value. */
type Access = "plain" | "optional" | "by-matcher";

function reach(subject: string, path: Step[], setting: Setting, access: Access): string {
  return path.reduce((code, { by, name }, index) => {
    const isOptional = access !== "plain" && (index > 0 || by !== "index");
    if (typeof name === "string" && IDENTIFIER.test(name)) return `${code}${isOptional ? "?" : ""}.${name}`;
    return `${code}${isOptional ? "?." : ""}[${typeof name === "string" ? stringOf(name, setting) : name}]`;
  }, subject);
}

function ending({ source }: Setting): string {
  return /[\w)\]'"];$/m.test(source) ? ";" : "";
}

function statement(template: string, subject: string, expected: Seen | undefined, setting: Setting): string[] {
  const [opening = "", rest = ""] = template.split(/#(?=[,)])/).map((part) => part.replace("%", () => subject));
  const closing = rest + ending(setting);
  const parts = expected && partsOf(expected, setting);
  const pad = expected?.is === "object" ? " " : "";
  if (parts) return listed(opening + parts[0], parts[1], parts[2] + closing, setting, { pad });
  return [opening + (expected ? literalOf(expected, setting) : "") + closing];
}

function single(subject: string, { path, claim, value }: Pin, setting: Setting, access: Access): string[] {
  const spelling = spellingOf(setting);
  const steps: Step[] = value.is === "error" ? [...path, { by: "field", name: "message" }] : path;
  if (access === "by-matcher" && spelling.property && steps.length > 0) {
    const names = [...steps.map(({ name }) => name), ...(claim === "length" ? ["length"] : [])];
    const property = spelling.property.replace("@", () => stringOf(names.join("."), setting));
    return claim === "equals" || claim === "length" ? statement(property, subject, value, setting) : [];
  }
  const part = reach(subject, steps, setting, access);
  const order = value.is === "list" && value.items[0]?.is === "number" ? "(a, b) => a - b" : "";
  if (claim === "members") return statement(spelling.deep, `[...${part}].sort(${order})`, value, setting);
  if (value.is === "nothing" && spelling === EXPECT)
    return statement(`expect(%).toBe${value.value === "null" ? "Null" : "Undefined"}()`, part, undefined, setting);
  if (claim === "has") return statement(spelling.contains, part, value, setting);
  const isDeep = value.is === "list" || value.is === "object";
  return statement(claim === "equals" ? spelling[isDeep ? "deep" : "same"] : spelling[claim], part, value, setting);
}

/** The pins as one object with only their fields. */
function subsetOf(pins: Pin[], depth: number): Seen {
  const [only] = pins as [Pin];
  if (only.path.length === depth) return only.value;
  const groups = groupBy(pins, ({ path }) => String(path[depth]?.name));
  return { is: "object", entries: [...groups].map(([key, group]) => [key, subsetOf(group, depth + 1)]) };
}

function allOf(subject: string, pins: Pin[], setting: Setting, access: Access): Written {
  const spelling = spellingOf(setting);
  const depthOf = ({ path }: Pin): number => path.findLastIndex(({ by }) => by === "index") + 1;
  // An empty object is a subset of every other.
  const joins = (pin: Pin): boolean =>
    spelling.subset !== undefined &&
    pin.claim === "equals" &&
    pin.value.is !== "error" &&
    pin.path.length > depthOf(pin) &&
    (access !== "by-matcher" || depthOf(pin) === 0) &&
    !(pin.value.is === "object" && pin.value.entries.length === 0);
  const groups = groupBy(pins, (pin) =>
    joins(pin) ? reach(subject, pin.path.slice(0, depthOf(pin)), setting, access) : `#${pins.indexOf(pin)}`,
  );
  const lines = [...groups].flatMap(([owner, group]) => {
    const [pin] = group as [Pin];
    const isAlone = !joins(pin) || group.length === 1;
    return isAlone
      ? single(subject, pin, setting, access)
      : statement(spelling.subset as string, owner, subsetOf(group, depthOf(pin)), setting);
  });
  return { lines, imports: [spelling.needs] };
}

function assertions(subject: string, pins: Pin[], setting: Setting): Written[] {
  const accesses: Access[] = /\.[cm]?tsx?$/.test(setting.file) ? ["plain", "optional", "by-matcher"] : ["plain"];
  return accesses.map((access) => allOf(subject, pins, setting, access));
}

/** `expect` is added to an import from the runner that lacks it. `assert` gets an import of its own. */
function importing(name: string, source: string): ReturnType<Writer["importing"]> {
  const imports = [...source.matchAll(IMPORTS)];
  if (imports.some(([line]) => new RegExp(`\\b${name}\\b(?![/"'])`).test(line))) return undefined;
  if (name === "expect") {
    const runner = /(\w)(,?\s*\}\s*(?:from |=\s*require\()["'](?:vitest|@jest\/globals)["'])/.exec(source);
    return runner ? { at: runner.index + 1, text: ", expect" } : undefined;
  }
  if (/\b(const|let|var|function)\s+assert\b/.test(source)) return undefined;
  const setting = { source } as Setting;
  const module = stringOf("node:assert", setting);
  const isModule = /^(import|export)\s/m.test(source);
  const line = (isModule ? `import assert from ${module}` : `const assert = require(${module})`) + ending(setting);
  return { at: imports[0]?.index ?? 0, text: `${line}\n` };
}

export const WRITER: Writer = {
  mayShuffle: () => false,
  assertions,
  holds(condition, setting) {
    const { holds, needs } = spellingOf(setting);
    return { lines: statement(holds, condition, undefined, setting), imports: [needs] };
  },
  discard: /^(?:(?:let )?_ = |void )(\w+);?$/,
  binding: (names, _fresh, value, setting) => `const ${names.join()} = ${value}${ending(setting)}`,
  resultName: (callee) =>
    callee ? `${callee.replace(/^[_$#]*./, (start) => start.slice(-1).toLowerCase())}Result` : "result",
  ambient: [
    // All the digits of a random number make an id, which no two runs share.
    ["chance", /\bMath\.random\(\)(?!\s*\.toString)|\brandomInt\(|\bfaker\.|\b_\.(sample|shuffle|random)/],
    ["machine", /\btry \{[^{}]*\b(require(\.resolve)?|import)\(["'][^.]|\b(process|os)\.(platform|arch)\b/],
  ],
  ownFolder: /^process\.cwd\(\)|^[\w.]+\((__dirname|import\.meta\.dirname)(, ["'][./]+["'])+\)/,
  log: /^console\.\w+\(/,
  importing,
  awaits: ["await ", ""],
  mayBecomeAsync: true,
  meant: { ok: "deepStrictEqual", isOk: "deepEqual" },
  focus: /^(\s*)(?:([\w$.]+?)\.only\b|f(it|describe)\b)/,
};
