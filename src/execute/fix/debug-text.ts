import type { Seen } from "../../core/model/fix.js";

/** Reads what Rust's derived `Debug` prints. Anything that a type prints in a way of its own is `other`. */

const OTHER: Seen = { is: "other" };
const TOKEN = /"(?:\\.|[^"\\])*"|-?\d+(?:\.\d+)?(?:e-?\d+)?(?![\w.])|[A-Za-z_]\w*|[^\s\w"]|\S+?\b/g;
const CLOSING: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "0": "\0" };
const MAX_TEXT = 200_000;
const MAX_DEPTH = 6;

function unquoted(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\u\{(\w+)\}|\\(.)/g, (_, code, letter) =>
      code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    );
}

/** Divides the tokens between two brackets at their own commas. */
function itemsOf(tokens: string[]): string[][] {
  const items: string[][] = [[]];
  let depth = 0;
  for (const token of tokens.slice(1, -1)) {
    depth += Number(Object.hasOwn(CLOSING, token)) - Number(/^[)\]}]$/.test(token));
    if (token === "," && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.filter((item) => item.length > 0);
}

function variantOf(tokens: string[], type?: string): Seen {
  const text = tokens
    .join("")
    .replace(/"(?:\\.|[^"\\])*"|[,:{}]/g, (mark) => ({ ",": ", ", ":": ": ", "{": " { ", "}": " }" })[mark] ?? mark);
  return { is: "variant", value: text, type };
}

/** `type` is the last name of the value's type, which is known only for the outermost one. */
function read(tokens: string[], depth: number, type?: string): Seen {
  const [first = "", second = ""] = tokens;
  const inner = (item: string[]): Seen => (depth < MAX_DEPTH ? read(item, depth + 1) : OTHER);
  if (tokens.length === 1) {
    if (first.startsWith('"')) return { is: "text", value: unquoted(first) };
    if (/^-?\d[\d.e-]*$/.test(first)) return { is: "number", value: first };
    if (first === "true" || first === "false") return { is: "boolean", value: first === "true" };
    if (first === "None") return { is: "nothing", value: first };
    return /^[A-Z]\w*$/.test(first) && first !== type && first !== "NaN" ? variantOf(tokens, type) : OTHER;
  }
  if (Object.hasOwn(CLOSING, first) && tokens.at(-1) === CLOSING[first]) {
    const items = itemsOf(tokens);
    if (first === "[") return { is: "list", length: items.length, items: items.map(inner) };
    if (first === "(")
      return items.length === 0
        ? OTHER
        : { is: "object", entries: items.map((item, index) => [String(index), inner(item)]) };
    const named = items.filter(([key, colon]) => key?.startsWith('"') && colon === ":");
    const entries = named.map((item): [string, Seen] => [unquoted(item[0] as string), inner(item.slice(2))]);
    return { is: "map", size: items.length, entries: entries.sort(([a], [b]) => (a < b ? -1 : 1)) };
  }
  if (!/^[A-Z]/.test(first) || tokens.at(-1) !== CLOSING[second]) return OTHER;
  const items = itemsOf(tokens.slice(1));
  if (first === "Some") return { is: "some", value: read(items[0] ?? [], depth, type) };
  const isStruct = second === "{" && (type === undefined || type === first);
  if (!isStruct) return variantOf(tokens, type === first ? undefined : type);
  return {
    is: "object",
    entries: items.filter(([, colon]) => colon === ":").map((item) => [item[0] as string, inner(item.slice(2))]),
  };
}

/** One value of the Rust probe: its kind, its type and its text, with tabs between. */
export function readDebug(record: string): Seen {
  const [kind, type = "", ...rest] = record.split("\t");
  const text = rest.join("\t");
  if (kind === "error") return { is: "error", value: unquoted(text), type };
  if (kind === "ok" && text === "()") return { is: "success" };
  if (kind === "other" || text.length > MAX_TEXT || /\b(Path|PathBuf|OsString)\b/.test(type)) return OTHER;
  const name = /(\w+)(<|>*$)/.exec(type.replace(/^&?(\w+::)*(Option|Box|Rc|Arc)</, ""))?.[1];
  const value = read(text.match(TOKEN) ?? [], 0, name);
  return kind === "ok" ? { is: "ok", value } : value;
}
