/** Compares two regular expressions, or two substrings, by the texts that they accept. */

export type Relation = "same" | "tighter" | "unclear" | "looser" | "changed";

const MAX_LENGTH = 300;
/** A `*`, `+` or `?` alone is as likely to be plain text. */
const SPECIAL = /[|\\[^$]|[.)][*+?]|^\/.+\/\w*$/;
const LITERAL = /^\/.+\/[dgimsuvy]*$/s;
/** Matching these can take very long. */
const RISKY = /[*+}][^()]*\)[*+{]|\|[^()]*\)[*+{]|([*+][^*+]*){5}/;
const ATOM = /(\\.|\[(?:\\.|[^\]])*\]|[^\\[()|^$])(?:([*+?])|\{(\d{1,2})(,\d*)?\})?\??/gs;
const GROUP = /\((?:\?:|\?P?<\w+>)?([^()]*)\)(\??)/;
const FILLERS = ["a0A _-./:", "7zZ\t-_:/.", "-Q3m ._:/"];
/** Characters that stand for themselves are kept apart from the pattern's own brackets and bars. */
const HIDDEN = 0xf0000;

function compile(pattern: string): RegExp | undefined {
  const [, body = pattern, flags = ""] = /^\/(.+)\/([a-z]*)$/s.exec(pattern) ?? [];
  const [, inline = "", source = ""] = /^(?:\(\?([ism]+)\))?(.*)$/s.exec(body) as string[];
  if (pattern.length > MAX_LENGTH || RISKY.test(source)) return undefined;
  try {
    return new RegExp(source.replaceAll("(?P<", "(?<"), `${flags.replace(/[^ism]/g, "")}${inline}`);
  } catch {
    return undefined;
  }
}

function sampleOf({ source, ignoreCase }: RegExp, variant: number): string {
  const expand = (_: string, atom: string, sign?: string, least?: string, most?: string): string => {
    const literal = atom.slice(-1);
    const fits = (character: string): boolean => compile(`^${atom}$`)?.test(character) === true;
    const character = [...(FILLERS[variant] as string), literal, "\n", ...atom].find(fits) ?? literal;
    const more = sign === "+" || sign === "*" || most === "," ? variant : Number(sign === "?" && variant > 0);
    const times = Number(least ?? (sign === "*" || sign === "?" ? 0 : 1)) + more;
    return String.fromCodePoint(HIDDEN + character.charCodeAt(0)).repeat(times);
  };
  const pick = (options: string): string => options.split("|").at(variant % options.split("|").length) as string;
  let text = source
    .replace(/(?<!\\)\((\?:|\?<\w+>)/g, "(")
    .replace(/\\b|(?<=(?<!\\)\))\?/g, "")
    .replace(ATOM, expand);
  while (GROUP.test(text)) text = text.replace(GROUP, (_, options: string) => pick(options));
  const chosen = pick(text);
  const edge = (anchored: boolean): string => (anchored || variant === 0 ? "" : "~");
  const plain = Array.from(chosen.replace(/[\^$]/g, ""), (each) =>
    String.fromCharCode((each.codePointAt(0) as number) - HIDDEN),
  ).join("");
  return `${edge(chosen.startsWith("^"))}${ignoreCase && variant > 0 ? plain.toUpperCase() : plain}${edge(chosen.endsWith("$"))}`;
}

/** Whether `wider` accepts every sample of what `narrower` does. */
function covers(wider: RegExp, narrower: RegExp): boolean {
  const samples = FILLERS.map((_, variant) => sampleOf(narrower, variant)).filter((text) => narrower.test(text));
  return samples.length > 0 && samples.every((text) => wider.test(text));
}

export function relatePatterns(old: string, next: string): Relation {
  // Where one is written between slashes, the language has its own form for patterns, and a string is plain text.
  const read = (text: string, other: string): RegExp | undefined =>
    compile(LITERAL.test(other) && !LITERAL.test(text) ? text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&") : text);
  const [was, is] = SPECIAL.test(old) || SPECIAL.test(next) ? [read(old, next), read(next, old)] : [];
  const [wider, narrower] = was && is ? [covers(is, was), covers(was, is)] : [];
  if (wider || narrower) return wider && narrower ? "same" : wider ? "looser" : "tighter";
  return old.includes(next) ? "looser" : next.includes(old) ? "tighter" : "changed";
}

/** Whether a text holds the substring, or matches the pattern. */
export function isMatch(text: string, pattern: string): boolean {
  return text.includes(pattern) || compile(pattern)?.test(text.slice(0, MAX_LENGTH)) === true;
}
