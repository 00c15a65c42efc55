import type { Pin, Seen, Setting, Step, Writer, Written } from "../../../core/model/fix.js";
import { bracedEscape, fits, mentions, quoted, scalarOf, snakeResult } from "../../shared/writing.js";

/**
 * How `crucible fix` spells an assertion. A value is known only by its `Debug` text, which does not say whether a field
 * is private or a text is a `String`. So there are several ways, and the compiler chooses.
 */

/** rustfmt's, for a line and for the arguments of a call. */
const [WIDTH, ARGUMENTS_WIDTH] = [100, 60];

function macro(name: string, args: string[], setting: Setting): string[] {
  const line = `${name}!(${args.join(", ")});`;
  if (args.length === 1 || (fits(line, setting, WIDTH) && args.join(", ").length <= ARGUMENTS_WIDTH)) return [line];
  return [
    `${name}!(`,
    ...args.map((arg, index) => `${setting.indent}${arg}${index < args.length - 1 ? "," : ""}`),
    ");",
  ];
}

/** `wanted`, with a number if the test has a variable of that name already. */
function unusedName(wanted: string, code: string): string {
  let name = wanted;
  for (let number = 2; new RegExp(`\\b(let|for)\\b[^=;]*\\b${name}\\b`).test(code); number++)
    name = `${wanted}${number}`;
  return name;
}

function stringOf(text: string): string {
  return quoted(text, '"', bracedEscape);
}

function literalOf(seen: Seen): string {
  if (seen.is === "list") {
    const items = seen.items.map(literalOf).join(", ");
    return seen.form === "tuple" ? `(${items})` : `[${items}]`;
  }
  return seen.is === "text" || seen.is === "error" ? stringOf(seen.value) : scalarOf(seen);
}

function reach(subject: string, path: Step[]): string {
  return path.reduce((code, step) => {
    if (step.by === "field") return `${code}.${step.name}`;
    if (step.by === "key") return `${code}[${stringOf(step.name)}]`;
    return step.by === "index" ? `${code}[${step.name}]` : `${code}.as_ref().unwrap()`;
  }, subject);
}

function onError(subject: string, { claim, value }: Pin, setting: Setting): string[] {
  // `type` says how the error can be had and shown.
  const error = `${subject}.${value.type?.includes("bare") ? "err().unwrap()" : "unwrap_err()"}`;
  const message = value.type?.includes("debug") ? `format!("{:?}", ${error})` : `${error}.to_string()`;
  if (claim === "equals") return macro("assert_eq", [message, literalOf(value)], setting);
  const name = unusedName("message", setting.before);
  return [
    `let ${name} = ${message};`,
    ...macro("assert", [`${name}.contains(${literalOf(value)})`, '"{}"', name], setting),
  ];
}

/** `Debug` leaves out the names of enums, so they are taken from the file. Undefined if one is not there. */
function patternOf(variant: Seen, { source }: Setting): string | undefined {
  const pattern = scalarOf(variant).replace(/\b(?!Some\b|None\b)[A-Z]\w*/g, (name, at) => {
    const isKnown = at === 0 && variant.type && mentions(source, variant.type);
    const owner = isKnown ? variant.type : new RegExp(`\\b(?!Self\\b)([A-Z]\\w*)::${name}\\b`).exec(source)?.[1];
    return `${owner ?? "?"}::${name}`;
  });
  return /["[?]|\d\.\d/.test(pattern) ? undefined : pattern;
}

function written(subject: string, pin: Pin, setting: Setting, byName: boolean): string[] {
  const { path, claim, value } = pin;
  const part = reach(subject, path);
  const literal = literalOf(value);
  const assert = (condition: string): string[] => macro("assert", [condition], setting);
  if (value.is === "error") return onError(part, pin, setting);
  if (value.is === "success")
    return macro("assert", [`${part}.is_ok()`, ...(value.type ? [] : ['"{:?}"', part])], setting);
  if (value.is === "nothing") return assert(`${part}.is_none()`);
  if (value.is === "boolean") return assert(value.value ? part : `!${part}`);
  if (value.is === "variant") {
    const pattern = byName ? patternOf(value, setting) : undefined;
    if (!pattern) return macro("assert_eq", [`format!("{:?}", ${part})`, stringOf(value.value)], setting);
    return path.at(-1)?.by === "some"
      ? assert(`matches!(${reach(subject, path.slice(0, -1))}, Some(${pattern}))`)
      : assert(`matches!(${part}, ${pattern})`);
  }
  if (claim === "contains") return assert(`${part}.contains(${literal})`);
  if (claim === "has") return assert(`${part}.iter().any(|item| *item == ${literal})`);
  if (claim === "above" || claim === "below") return assert(`${part} ${claim === "above" ? ">" : "<"} ${literal}`);
  if (claim === "near")
    return assert(`(${part} ${literal.startsWith("-") ? `+ ${literal.slice(1)}` : `- ${literal}`}).abs() < 1e-3`);
  const size =
    value.is === "map" ? value.entries.length : value.is === "list" && value.form !== "tuple" && value.length;
  if ((claim === "length" && literal === "0") || size === 0 || literal === '""') return assert(`${part}.is_empty()`);
  const counted = macro("assert_eq", [`${part}.len()`, String(size || literal)], setting);
  if (claim === "length") return counted;
  if (value.is === "map") {
    const entries = value.entries.map(([name, entry]): Pin => ({ path: [{ by: "key", name }], claim, value: entry }));
    return [...counted, ...entries.flatMap((entry) => written(part, entry, setting, byName))];
  }
  if (value.is === "list" && claim === "members")
    return [
      ...counted,
      ...value.items.flatMap((item) => assert(`${part}.iter().any(|item| *item == ${literalOf(item)})`)),
    ];
  return macro("assert_eq", [part, literal], setting);
}

function allOf(subject: string, pins: Pin[], setting: Setting, byName: boolean): Written {
  const [first] = pins as [Pin];
  const wrapper = first.path[0]?.by;
  if (wrapper !== "ok" && wrapper !== "some")
    return { lines: pins.flatMap((pin) => written(subject, pin, setting, byName)) };
  const inner = pins.map((pin) => ({ ...pin, path: pin.path.slice(1) }));
  const once = allOf(`${subject}.unwrap()`, inner, setting, byName);
  if (once.lines.join().split(`${subject}.unwrap()`).length === 2) return once;
  const name = unusedName("value", setting.before);
  return { lines: [`let ${name} = ${subject}.unwrap();`, ...allOf(name, inner, setting, byName).lines] };
}

function assertions(subject: string, pins: Pin[], setting: Setting): Written[] {
  const fewer = pins.length > 1 ? pins.slice(0, 2).map((pin) => [pin]) : [];
  const ways = [
    allOf(subject, pins, setting, true),
    ...[pins, ...fewer].map((some) => allOf(subject, some, setting, false)),
  ];
  return ways.filter((way, index) => ways.findIndex(({ lines }) => lines.join() === way.lines.join()) === index);
}

const NOW = /(?<!Instant)::(now\w*|today)\(\)/;

export const WRITER: Writer = {
  // Each process orders a `HashMap` anew, so the runs show it if there are more than a few items.
  mayShuffle: (items) => items.length <= 3,
  assertions,
  holds: (condition, setting) => ({ lines: macro("assert", [condition], setting) }),
  conditions: { success: "%.is_ok()", absence: "%.is_none()" },
  discard: /^(?:let )?_ = (\w+);?$/,
  binding: (names, _fresh, value) => `let ${names.length > 1 ? `(${names.join(", ")})` : names[0]} = ${value};`,
  resultName: snakeResult,
  ambient: [
    ["chance", /\b(fast)?rand::|\b(thread_)?rng\(\)|::from_(entropy|os_rng)\(/],
    ["date", /_ymd|from_timestamp|UNIX_EPOCH \+|\bdate(time)?!|"\d{4}-\d\d-\d\d/, { beside: NOW }],
    ["clock", /\.(\w*duration_since|year|month|day|weekday|hour)\(/, { beside: NOW }],
    ["clock", /(\bnow\w*(\(\))?|timestamp\(\)) [-<>]|[-<>]=? &?[\w:]*\bnow/, { beside: NOW }],
    ["machine", /\bCommand::new\((?!env!)|\bwhich\(|\b(home|config|cache|data)_dir\(\)/],
    ["machine", /\bconsts::(OS|ARCH)|\bcfg!\((windows|unix|target_)/],
    ["network", /\bTcpStream::connect|\b(reqwest|ureq)::|\.send\(\)/, { unless: /(MockServer|mockito|TcpListener)::/ }],
  ],
  condition: /^matches!/,
  ownFolder: /^[\w:]*current_dir\(\)/,
  log: /^(e?print(ln)?|dbg)!/,
  importing: () => undefined,
  awaits: ["", ".await"],
  meant: {},
};
