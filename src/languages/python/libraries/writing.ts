import type { Pin, Seen, Setting, Step, Writer, Written } from "../../../core/model/fix.js";
import { fits, listed, mentions, quoted, quoteFor, scalarOf, snakeResult } from "../../shared/writing.js";

/** How `crucible fix` spells an assertion. `%` stands for the value, and `#` for what is expected. */

type Spelling = Record<Pin["claim"] | "none" | "boolean" | "holds", string>;

const PYTEST: Spelling = {
  equals: "assert % == #",
  none: "assert % is None",
  boolean: "assert % is #",
  contains: "assert # in %",
  near: "assert % == pytest.approx(#, abs=1e-3)",
  length: "assert len(%) == #",
  members: "assert sorted(%) == #",
  has: "assert # in %",
  above: "assert % > #",
  below: "assert % < #",
  holds: "assert %",
};

const UNITTEST: Spelling = {
  equals: "self.assertEqual(%, #)",
  none: "self.assertIsNone(%)",
  boolean: "self.assertIs(%, #)",
  contains: "self.assertIn(#, %)",
  near: "self.assertAlmostEqual(%, #, delta=1e-3)",
  length: "self.assertEqual(len(%), #)",
  members: "self.assertCountEqual(%, #)",
  has: "self.assertIn(#, %)",
  above: "self.assertGreater(%, #)",
  below: "self.assertLess(%, #)",
  holds: "self.assertTrue(%)",
};

/** Black's. */
const WIDTH = 88;

function spellingOf({ library, before, source }: Setting): Spelling {
  if (!/\bdef \w+\(\s*self\b/.test(before) || /^\s*assert\s/m.test(before)) return PYTEST;
  const owner = [...source.slice(0, source.indexOf(before)).matchAll(/^\s*class \w+(.*):/gm)].at(-1)?.[1] ?? "";
  const isUsual = library === "unittest" || !/^\s*assert\s/m.test(source);
  const isCase = /\bself\.assert[A-Z]/.test(before) || (/TestCase\b/.test(owner) && isUsual);
  return isCase ? UNITTEST : PYTEST;
}

function stringOf(text: string, setting: Setting): string {
  return quoted(text, quoteFor(text, setting));
}

function partsOf(seen: Seen, setting: Setting): [opening: string, items: string[], closing: string] | undefined {
  if (seen.is === "map")
    return ["{", seen.entries.map(([key, part]) => `${stringOf(key, setting)}: ${literalOf(part, setting)}`), "}"];
  if (seen.is !== "list") return undefined;
  const items = seen.items.map((item) => literalOf(item, setting));
  if (seen.form === "set") return items.length > 0 ? ["{", items, "}"] : ["set(", [], ")"];
  if (seen.form === "tuple") return items.length === 1 ? [`(${items[0]},`, [], ")"] : ["(", items, ")"];
  return ["[", items, "]"];
}

function literalOf(seen: Seen, setting: Setting): string {
  const parts = partsOf(seen, setting);
  if (parts) return listed(...parts, setting, { width: Infinity }).join();
  if (seen.is === "boolean") return seen.value ? "True" : "False";
  return seen.is === "text" || seen.is === "error" ? stringOf(seen.value, setting) : scalarOf(seen);
}

function reach(subject: string, path: Step[], setting: Setting): string {
  return path.reduce((code, step) => {
    if (step.by === "field") return `${code}.${step.name}`;
    return `${code}[${step.by === "key" ? stringOf(step.name, setting) : step.name}]`;
  }, subject);
}

function statement(template: string, subject: string, expected: Seen, setting: Setting): string[] {
  const fill = (literal: string): string => template.replace(/[%#]/g, (mark) => (mark === "%" ? subject : literal));
  const line = fill(literalOf(expected, setting));
  if (fits(line, setting, WIDTH)) return [line];
  const call = /^(self\.\w+\()(.*)\)$/.exec(line);
  const parts = partsOf(expected, setting);
  if (call) {
    const [opening, args] = call.slice(1) as [string, string];
    if (!parts || fits(setting.indent + args, setting, WIDTH)) return [opening, setting.indent + args, ")"];
    const inner = { ...setting, column: setting.column + setting.indent.length };
    const literal = listed(parts[0], parts[1], `${parts[2]},`, inner, { width: WIDTH });
    return [opening, ...[`${subject},`, ...literal].map((each) => setting.indent + each), ")"];
  }
  return parts && template.endsWith("#")
    ? listed(fill(parts[0]), parts[1], parts[2], setting, { width: WIDTH })
    : [line];
}

function written(subject: string, { path, claim, value }: Pin, setting: Setting): string[] {
  const spelling = spellingOf(setting);
  const part = reach(subject, path, setting);
  if (value.is === "variant") {
    const isImported = mentions(setting.source, String(value.type));
    return isImported
      ? statement(spelling.equals, part, { ...value, value: `${value.type}.${value.value}` }, setting)
      : statement(spelling.equals, `${part}.name`, { is: "text", value: value.value }, setting);
  }
  // A `Decimal` or a date is seen as its text.
  const shown = value.is === "error" || (value.is === "text" && value.isRendered) ? `str(${part})` : part;
  if (value.is === "nothing") return statement(spelling.none, shown, value, setting);
  const isSet = value.is === "list" && value.form === "set";
  return statement(spelling[value.is === "boolean" ? "boolean" : isSet ? "equals" : claim], shown, value, setting);
}

function assertions(subject: string, pins: Pin[], setting: Setting): Written[] {
  const lines = pins.flatMap((pin) => written(subject, pin, setting));
  return [{ lines, imports: lines.some((line) => line.includes(" pytest.approx(")) ? ["pytest"] : [] }];
}

function importing(name: string, source: string): ReturnType<Writer["importing"]> {
  if (new RegExp(`^import (\\w+, )*${name}\\b(?! as)`, "m").test(source)) return undefined;
  return { at: Math.max(0, source.search(/^(import |from (?!__future__)|def |class |@)/m)), text: `import ${name}\n` };
}

const MOCK_ASSERTIONS =
  "called_once called_with called_once_with not_called any_call has_calls awaited_once awaited_once_with";

export const WRITER: Writer = {
  // The order of a set of strings changes from run to run. With a few more items, the runs would show it.
  mayShuffle: (items) => items.length <= 3 && items.every(({ is }) => is === "text"),
  assertions,
  holds: (condition, setting) => ({ lines: [spellingOf(setting).holds.replace("%", () => condition)] }),
  presence: /^(?:hasattr\()?(\w+)(?: is not None|, ["']\w+["']\))$/,
  discard: /^_ = (\w+)$/,
  binding: (names, _fresh, value) => `${names.join(", ")} = ${value}`,
  resultName: snakeResult,
  ambient: [
    ["chance", /\b(random|_?rng)\.\w+\(|(?<![\w.])(random|randint|randrange|choice|uniform|shuffle)\(|\brandbelow\(/],
    ["machine", /\bexcept [^:\n]*\b(Import|ModuleNotFound)Error\b|\bfind_spec\(/, { unless: /\bsys\.modules\b/ }],
    ["machine", /\bwhich\(|\b(sys\.platform|os\.name|platform\.(system|machine))\b/],
  ],
  ownFolder: /^(os\.getcwd|Path\.cwd)\(\)|^Path\(["']\.["']\)/,
  suppressor: /^with [\w.]*suppress\([^()]*\):/,
  optionalImport: /^except [^:]*\b(Import|ModuleNotFound)Error\b[^:]*:.*\bskip(Test)?\(/s,
  log: /^(print|logg(er|ing)\.\w+)\(/,
  importing,
  awaits: ["await ", ""],
  meant: {
    ...Object.fromEntries(MOCK_ASSERTIONS.split(" ").map((name) => [name, `assert_${name}`])),
    was_called: "assert_called",
    was_called_once: "assert_called_once",
    was_called_with: "assert_called_with",
    was_called_once_with: "assert_called_once_with",
    was_not_called: "assert_not_called",
    toHaveBeenCalled: "assert_called",
    toHaveBeenCalledWith: "assert_called_with",
    assertTrue: "assertEqual",
  },
  comparison: " == ",
};
