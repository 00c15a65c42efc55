import { MAX_NESTING } from "../../../core/base/limits.js";
import { negate, UNKNOWN } from "../../../core/model/conditions.js";
import type { Condition } from "../../../core/model/facts.js";
import type { Span } from "../../../core/model/tree.js";
import { closing, firstString, inside, type Source, slice, split, trim } from "./mask.js";

export interface Attribute extends Span {
  /** Its path as written: `test`, `tokio::test`, `case::empty`. */
  name: string;
  /** What stands in its brackets or after its `=`. */
  args: Span;
  /** The first string among its arguments. */
  value?: string;
  /** For `cfg`: when the item is compiled in a test build. */
  condition?: Condition;
  /** For `cfg`: the item is compiled in test builds only. */
  testOnly?: boolean;
  /** The condition of the `cfg_attr` that applies it. */
  when?: Condition;
  /** Whether its `cfg` or `cfg_attr` holds in a plain `cargo test` on Linux. Undefined if that cannot be told. */
  byDefault?: boolean;
}

export const ALWAYS: Condition = { is: "all", of: [] };
const TEST_NAMES = "test|rstest|test_case|test_matrix|quickcheck|proptest|property_test|parameterized|gtest|\\w+_test";
const TEST_ATTRIBUTE = new RegExp(`^(?:\\w+::)*(?:${TEST_NAMES})$`);
/** Attributes that end in `_test` but only decorate one. */
const DECORATES = /(^|::)(traced|serial|logged|ignore|skip|no|not|cfg|flaky)_test$/;

/** Matches text that may declare a test. */
export const MENTIONS_TEST = new RegExp(
  `#\\s*\\[\\s*(?:cfg_attr\\s*\\([^\\]]{0,200},\\s*)?(?:::)?(?:\\w+::)*(?:${TEST_NAMES})\\s*[\\]()]|\\bquickcheck!`,
);

export function isTestAttribute({ name }: Attribute): boolean {
  return TEST_ATTRIBUTE.test(name) && !DECORATES.test(name) && !name.startsWith("case::");
}

export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf(":") + 1);
}

export function named(attributes: Attribute[], name: string): Attribute | undefined {
  return attributes.find((attribute) => lastSegment(attribute.name) === name);
}

/** Reads `#[…]` or `#![…]`. A `cfg_attr` gives the attributes that it applies. */
export function readAttribute(source: Source, span: Span): Attribute[] {
  return readMeta(source, span, { start: source.code.indexOf("[", span.start) + 1, end: span.end - 1 });
}

function readMeta(source: Source, whole: Span, meta: Span, when?: Condition): Attribute[] {
  const head = /^\s*(?:::)?([\w:]*)\s*/.exec(slice(source.code, meta)) as RegExpExecArray;
  const name = head[1] as string;
  const after = meta.start + head[0].length;
  const args = source.code[after] === "(" ? inside(source.code, after) : { start: after, end: meta.end };
  if (name === "cfg_attr" && !when) {
    const [predicate, ...applied] = split(source.code, args);
    return applied
      .flatMap((one) => readMeta(source, whole, one, conditionOf(source, predicate as Span, 0, true)))
      .map((one) => ({ ...one, byDefault: one.condition ? undefined : holdsByDefault(source, predicate as Span, 0) }));
  }
  const attribute: Attribute = {
    start: whole.start,
    end: whole.end,
    name,
    args,
    value: firstString(source, args),
    when,
  };
  if (name === "cfg") {
    attribute.condition = when ? UNKNOWN : conditionOf(source, trim(source.code, args), 0);
    attribute.byDefault = holdsByDefault(source, trim(source.code, args), 0);
    attribute.testOnly = /^\s*(test\s*$|all\s*\((?:(?:[^()]|\([^()]*\))*,)?\s*test\s*[,)])/.test(
      slice(source.code, args),
    );
  }
  return [attribute];
}

const BUILT_IN_KEY = /^(target(_\w+)?|panic|sanitize|relocation_model|fmt_debug)$/;

function conditionOf(source: Source, span: Span, depth: number, isNegated = false): Condition {
  const written = slice(source.code, span);
  if (written === "test") return ALWAYS;
  if (/^feature\s*=/.test(written)) return { is: "feature", name: firstString(source, span) ?? "" };
  // Tools set bare names such as `miri`, but the compiler's own are the only keys that have a value unasked.
  const key = written === "tests" ? written : /^(\w+)\s*=/.exec(written)?.[1];
  if (key && !BUILT_IN_KEY.test(key)) return isNegated ? UNKNOWN : { is: "option", name: `--cfg ${key}` };
  const group = groupOf(source, span);
  if (!group || depth > MAX_NESTING) return UNKNOWN;
  const of = group.parts.map((part) => conditionOf(source, part, depth + 1, isNegated || group.is === "not"));
  return group.is === "not" ? negate(of[0] ?? UNKNOWN) : { is: group.is, of };
}

function groupOf({ code }: Source, span: Span): { is: "all" | "any" | "not"; parts: Span[] } | undefined {
  const [head, is] = /^(all|any|not)\s*\(/.exec(slice(code, span)) ?? [];
  if (!head) return undefined;
  return { is: is as "all" | "any" | "not", parts: split(code, inside(code, span.start + head.length - 1)) };
}

const DEFAULT_NAME = /^(test|unix|debug_assertions|true)$/;
const DEFAULT_VALUES = new Map([
  ["target_os", "linux"],
  ["target_family", "unix"],
  ["target_arch", "x86_64"],
  ["target_env", "gnu"],
  ["target_vendor", "unknown"],
  ["target_endian", "little"],
  ["target_pointer_width", "64"],
  ["panic", "unwind"],
]);

function holdsByDefault(source: Source, span: Span, depth: number): boolean | undefined {
  const written = slice(source.code, span);
  if (/^\w+$/.test(written)) return DEFAULT_NAME.test(written);
  const value = DEFAULT_VALUES.get(/^(\w+)\s*=/.exec(written)?.[1] ?? "");
  if (value) return firstString(source, span) === value;
  const group = groupOf(source, span);
  if (!group || depth > MAX_NESTING) return undefined;
  const answers = group.parts.map((part) => holdsByDefault(source, part, depth + 1));
  if (group.is === "not") return answers[0] === undefined ? undefined : !answers[0];
  const deciding = group.is === "any";
  return answers.includes(deciding) ? deciding : answers.includes(undefined) ? undefined : !deciding;
}

/** The outer attributes that stand just before an offset. */
export function attributesBefore(source: Source, offset: number): Attribute[] {
  const { code } = source;
  const attributes: Attribute[] = [];
  for (let end = trim(code, { start: 0, end: offset }).end; code[end - 1] === "]"; ) {
    const start = code.lastIndexOf("#[", end);
    if (start < 0 || closing(code, start + 1) !== end - 1) break;
    attributes.unshift(...readAttribute(source, { start, end }));
    end = trim(code, { start: 0, end: start }).end;
  }
  return attributes;
}

/** The inner attributes with which a file or module body opens. */
export function attributesWithin(source: Source, body: Span): Attribute[] {
  const attributes: Attribute[] = [];
  for (let { start } = trim(source.code, body); source.code.startsWith("#![", start); ) {
    const end = closing(source.code, start + 2) + 1;
    attributes.push(...readAttribute(source, { start, end }));
    start = trim(source.code, { start: end, end: body.end }).start;
  }
  return attributes;
}
