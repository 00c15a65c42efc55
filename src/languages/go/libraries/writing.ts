import type { Pin, Seen, Setting, Step, Writer, Written } from "../../../core/model/fix.js";
import { quoted, scalarOf } from "../../shared/writing.js";

/** How `crucible fix` spells an assertion, with the `testing` package alone or with testify. */

/** The types that a constant has when nothing says otherwise. */
const DEFAULT_TYPES = ["int", "string", "bool"];
const BASIC_TYPE = /^(u?int(8|16|32|64)?|float(32|64)|string|bool)$/;
/** The minor version of Go that brought the package `slices`. */
const SLICES_SINCE = 21;
const TESTIFY = "github.com/stretchr/testify/";

function handleOf({ before }: Setting): string {
  const handle = [...before.matchAll(/(\w+) \*testing\.T\b/g)].at(-1)?.[1];
  return handle ?? `${/^func \((\w+) /m.exec(before)?.[1]}.T()`;
}

function reach(subject: string, path: Step[], value: Seen): string {
  const part = path.reduce((code, step) => {
    if (step.by === "field") return `${code}.${step.name}`;
    return `${code}[${step.by === "key" ? quoted(step.name, '"') : step.name}]`;
  }, subject);
  if (value.is === "text" && value.type === "[]byte") return `string(${part})`;
  return value.is === "text" && value.isRendered ? `${part}.String()` : part;
}

function literalOf(seen: Seen): string {
  if (seen.is === "list") return `${seen.type}{${seen.items.map(literalOf).join(", ")}}`;
  if (seen.is === "map")
    return `${seen.type}{${seen.entries.map(([key, part]) => `${quoted(key, '"')}: ${literalOf(part)}`).join(", ")}}`;
  return seen.is === "text" || seen.is === "error" ? quoted(seen.value, '"') : scalarOf(seen);
}

/** The literal as a value of its own type, which matters once it is compared as an `any`. */
function typedLiteralOf(seen: Seen): string {
  const { type = "" } = seen;
  if (type === "float64") return /\./.test(scalarOf(seen)) ? scalarOf(seen) : `${scalarOf(seen)}.0`;
  return BASIC_TYPE.test(type) && !DEFAULT_TYPES.includes(type) ? `${type}(${literalOf(seen)})` : literalOf(seen);
}

/** A collection is written as one literal only if its type can be: a slice or map of a basic type. */
function isWritable(seen: Seen): boolean {
  return BASIC_TYPE.test(String(seen.type).replace(/^(\[\]|map\[string\])/, ""));
}

/** The same claims, part by part. */
function apart(pin: Pin): Pin[] {
  const { path, claim, value } = pin;
  if (value.is !== "list" && value.is !== "map") return [pin];
  const parts: [Step, Seen][] =
    value.is === "list"
      ? value.items.map((item, name) => [{ by: "index", name }, item])
      : value.entries.map(([name, part]) => [{ by: "key", name }, part]);
  const length: Pin = { path, claim: "length", value: { is: "number", value: String(parts.length) } };
  return [
    length,
    ...(claim === "members"
      ? []
      : parts.flatMap(([step, part]) => apart({ path: [...path, step], claim, value: part }))),
  ];
}

function failure(condition: string, call: string, format: string, args: string[]): string[] {
  return [`if ${condition} {`, `\t${call}(${[quoted(format, '"'), ...args].join(", ")})`, "}"];
}

function hasSlices({ minor = SLICES_SINCE }: Setting): boolean {
  return minor >= SLICES_SINCE;
}

/** The lines that look for an item of a slice, and the condition that it is missing. */
function search(part: string, literal: string, setting: Setting): [lines: string[], misses: string] {
  if (hasSlices(setting)) return [[], `!slices.Contains(${part}, ${literal})`];
  const found = `in${part.replace(/\W*\b(\w)|\W+/g, (_, start = "") => start.toUpperCase())}`;
  return [
    [`${found} := false`, `for _, item := range ${part} {`, `\t${found} = ${found} || item == ${literal}`, "}"],
    `!${found}`,
  ];
}

function withTesting(subject: string, { path, claim, value }: Pin, setting: Setting, isLast: boolean): string[] {
  const t = handleOf(setting);
  const part = reach(subject, path, value);
  const shown = part.replaceAll("%", "%%");
  const [literal, errorf] = [literalOf(value), `${t}.Errorf`];
  const unless = (differs: string, format: string, ...more: string[]): string[] =>
    failure(differs, errorf, `${shown} = ${format}`, [part, ...more]);
  // What follows may not be safe to evaluate.
  const stop = isLast ? errorf : `${t}.Fatalf`;
  if (value.is === "success") return failure(`${part} != nil`, stop, "unexpected error: %v", [part]);
  if (value.is === "error" || value.is === "text") {
    const [text, absent, verb] =
      value.is === "text" ? [part, "", "%q"] : [`${part}.Error()`, `${part} == nil || `, "%v"];
    if (claim === "equals") return unless(`${absent}${text} != ${literal}`, `${verb}, want %q`, literal);
    if (claim === "contains")
      return unless(`${absent}!strings.Contains(${text}, ${literal})`, `${verb}, want it to contain %q`, literal);
    const [lines, misses] = search(part, literal, setting);
    return [...lines, ...unless(misses, "%v, want it to contain %q", literal)];
  }
  if (claim === "length")
    return failure(`len(${part}) != ${literal}`, stop, `len(${shown}) = %d, want ${literal}`, [`len(${part})`]);
  if (claim === "above" || claim === "below")
    return unless(`${part} ${claim === "above" ? "<=" : ">="} ${literal}`, `%v, want it ${claim} %v`, literal);
  if (value.is === "list") return unless(`want := ${literal}; !slices.Equal(${part}, want)`, "%v, want %v", "want");
  const far = `math.Abs(float64(${part})-(${literal})) > 0.001`.replace(/\(([\d.]+)\)\)/, "$1)");
  const differs =
    value.is === "boolean" && !value.boxed
      ? `${value.value ? "!" : ""}${part}`
      : `${part} != ${value.boxed ? typedLiteralOf(value) : literal}`;
  return unless(claim === "near" ? far : differs, `%v, want ${literal}`);
}

function withTestify(subject: string, { path, claim, value }: Pin, setting: Setting, isLast: boolean): string[] {
  const part = reach(subject, path, value);
  const has = (name: string): boolean => setting.source.includes(`"${TESTIFY}${name}"`);
  const call = (name: string, args: string[], stops = false): string[] => {
    const library = has("require") && (stops || !has("assert")) ? "require" : "assert";
    return [`${library}.${name}(${[handleOf(setting), ...args].join(", ")})`];
  };
  const literal = literalOf(value);
  if (value.is === "success") return call("NoError", [part], !isLast);
  if (value.is === "error") return call(claim === "equals" ? "EqualError" : "ErrorContains", [part, literal]);
  if (value.is === "nothing") return call("Nil", [part]);
  if (claim === "length") return literal === "0" ? call("Empty", [part]) : call("Len", [part, literal], !isLast);
  if (literal === '""' && !value.boxed) return call("Empty", [part]);
  if (claim === "contains" || claim === "has") return call("Contains", [part, literal]);
  if (claim === "above" || claim === "below") return call(claim === "above" ? "Greater" : "Less", [part, literal]);
  if (claim === "near") return call("InDelta", [literal, part, "0.001"]);
  if (claim === "members") return call("ElementsMatch", [literal, part]);
  if (value.is === "boolean" && !value.boxed) return call(value.value ? "True" : "False", [part]);
  return call(isWritable(value) || value.type === "[]byte" ? "Equal" : "EqualValues", [typedLiteralOf(value), part]);
}

function usesTestify({ source }: Setting): boolean {
  return new RegExp(`^\\s*(import )?"${TESTIFY}(assert|require)"`, "m").test(source);
}

function assertions(subject: string, pins: Pin[], setting: Setting): Written[] {
  const testify = usesTestify(setting);
  const isEmpty = ({ value }: Pin): boolean =>
    (value.is === "list" ? value.items : value.is === "map" ? value.entries : [value]).length === 0;
  const isComparable = ({ claim, value }: Pin): boolean =>
    testify || (claim === "equals" && value.is === "list" && hasSlices(setting) && subject !== "want");
  const all = pins.flatMap((pin) => (isComparable(pin) && isWritable(pin.value) && !isEmpty(pin) ? pin : apart(pin)));
  const lines = all.flatMap((pin, index) => {
    // Assertions on the other results follow that on the error.
    const isLast = index === all.length - 1 && pin.value.is !== "success";
    return testify ? withTestify(subject, pin, setting, isLast) : withTesting(subject, pin, setting, isLast);
  });
  const imports = ["strings", "slices", "math"].filter((name) =>
    lines.some((line) => new RegExp(`^if .*\\b${name}\\.(Contains|Equal|Abs)\\(`).test(line)),
  );
  return [{ lines, imports }];
}

/** In its place among the imports of the standard library, as `gofmt` sorts them. */
function importing(name: string, source: string): ReturnType<Writer["importing"]> {
  if (new RegExp(`^(import |\\t)"${name}"`, "m").test(source)) return undefined;
  const block = /^import \(\n((?:\t.*\n)*)/m.exec(source);
  if (!block) return { at: source.search(/^import /m), text: `import "${name}"\n` };
  const before = (block[1] as string).split(/(?<=\n)/).filter((line) => (/"(.*)"/.exec(line)?.[1] ?? "") < name);
  return { at: block.index + "import (\n".length + before.join("").length, text: `\t"${name}"\n` };
}

export const WRITER: Writer = {
  // A small map is nearly always walked in the same order, so no number of runs would show that a list came from one.
  mayShuffle: () => true,
  assertions,
  holds: (condition, setting) => ({
    lines: failure(`!(${condition})`, `${handleOf(setting)}.Error`, `want ${condition}`, []),
  }),
  guard: (subject, setting) =>
    setting.source.includes(`"${TESTIFY}require"`)
      ? [`require.NotNil(${handleOf(setting)}, ${subject})`]
      : failure(`${subject} == nil`, `${handleOf(setting)}.Fatal`, `${subject} is nil`, []),
  stopping: { Error: "Fatal", Errorf: "Fatalf" },
  conditions: { success: "% == nil", absence: "% == nil" },
  presence: /^(\w+) != nil$/,
  discard: /^_ = (\w+)$/,
  abridged: (code) => code.replace(/^((?:if|for) .*) \{\n(?:\t.*\n)+\}/gm, "$1 { … }"),
  binding: (names, fresh, value) => `${names.join(", ")} ${fresh.length > 0 ? ":=" : "="} ${value}`,
  resultName: (callee = "") =>
    `got${callee.replace(/^[gG]et(?=[A-Z])/, "").replace(/^./, (start) => start.toUpperCase())}`,
  privateField: /^[^\p{Lu}]/u,
  ambient: [
    ["chance", /\brand\.(?!Read|Text)\w+\(/],
    ["date", /\btime\.(Date|Unix\w*)\(\d|"(?!2006)\d{4}-\d\d-\d\d/, { beside: /\btime\.(Now|Since|Until)\(/ }],
    // The time since the start of the same function is a stopwatch.
    ["clock", /\btime\.(Until|Since)\(([\w.]+)\b(?<!\2 :?= time\.Now\(\).*)/s],
    ["clock", /(?<!\btime)\.(After|Before|Sub|Year\w*|Month|Day|Weekday|Hour)\(/, { beside: /\btime\.Now\(/ }],
    ["clock", /\.Unix\w*\(\) ?[-<>]|[<>]=? [\w.()]+\.Unix/, { beside: /\btime\.Now\(/ }],
    ["machine", /\b(exec\.(Command|LookPath)|os\.(User\w+Dir|Hostname|Gete?uid)|user\.Current|runtime\.GO(OS|ARCH)\b)/],
    ["network", /\b(net|tls|grpc)\.(Dial|Lookup)|\bsql\.Open\(/, { unless: /\bnet\.Listen\(|":memory:"/ }],
    ["network", /\bhttp\.(Get|Post|Head)\(|[cC]lient\.(Get|Post|Do)\(/, { unless: /\bhttptest\.New\w*Server/ }],
  ],
  errorName: "err",
  suppressor: /^defer func\(\) \{\s*(_ = )?recover\(\)\s*\}\(\)$/,
  log: /^\w+\.(Logf?|Print(f|ln)?)\(/,
  importing,
  meant: { Log: "Error", Logf: "Errorf" },
  focus: /^(\s*(?:var _ = )?(?:\w+\.)?)F(It|Describe|Context|When|Specify|Entry|DescribeTable)\b/,
};
