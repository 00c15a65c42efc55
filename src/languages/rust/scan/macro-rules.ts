import type { Span } from "../../../core/model/tree.js";
import { search } from "../../shared/prose.js";
import { closing, isOpening, mask, nestsTooDeeply, type Source, slice } from "./mask.js";

/** Matches a use of a `macro_rules!` macro against its rules, and writes out the first that fits. */

interface Token extends Span {
  /** A group's is its opening bracket. */
  word: string;
  children: Token[];
}

export interface MacroRules {
  source: Source;
  rules: { pattern: Token[]; body: Token }[];
}

export interface Expansion extends Source {
  /** The stretches that were copied from the macro's arguments, and where each came from. */
  copied: (Span & { origin: number })[];
}

type Capture = (Span & { kind: string }) | Bindings[];
type Bindings = Map<string, Capture>;

const MAX_EXPANSION = 1 << 18;
const TOKEN = /\s*(b?" *"|\d[\w]*(?:\.\d\w*)?|(?:r#|')?[\p{ID_Continue}]+|=>|->|::|[=!]=|\.\.=?|&&|\|\||\S)/uy;

function tokensOf(code: string, { start, end }: Span): Token[] {
  const tokens: Token[] = [];
  for (let at = start; at < end; ) {
    const word = search(TOKEN, code, at)?.[1];
    if (word === undefined || TOKEN.lastIndex > end) break;
    const first = TOKEN.lastIndex - word.length;
    at = isOpening(word) ? closing(code, first) + 1 : TOKEN.lastIndex;
    const children = isOpening(word) ? tokensOf(code, { start: first + 1, end: at - 1 }) : [];
    tokens.push({ start: first, end: at, word, children });
  }
  return tokens;
}

export function readRules(source: Source, body: Span): MacroRules {
  const tokens = nestsTooDeeply(slice(source.code, body)) ? [] : tokensOf(source.code, body);
  const rules = tokens.flatMap((token, index) => {
    const [pattern, body] = [tokens[index - 1], tokens[index + 1]];
    return token.word === "=>" && pattern && body ? [{ pattern: pattern.children, body }] : [];
  });
  return { source, rules };
}

/** The `$( … ) separator? operator` that starts at an index. */
function repetitionAt(tokens: Token[], at: number) {
  const group = tokens[at + 1];
  if (tokens[at]?.word !== "$" || group?.word !== "(") return undefined;
  const separator = /^[*+?]$/.test(tokens[at + 2]?.word ?? "*") ? undefined : tokens[at + 2]?.word;
  const last = at + (separator ? 3 : 2);
  return { group, separator, operator: tokens[last]?.word, last };
}

function variablesIn(tokens: Token[]): string[] {
  return tokens.flatMap((token, index) =>
    tokens[index - 1]?.word === "$" && token.word !== "(" ? [token.word] : variablesIn(token.children),
  );
}

const TYPE_ENDS = /^(,|;|=>|=|\{|\||:|>|as|where)$/;
const FRAGMENT_ENDS: Record<string, RegExp> = {
  ty: TYPE_ENDS,
  path: TYPE_ENDS,
  pat: /^(,|=>|=|if|in)$/,
  pat_param: /^(,|=>|=|\||if|in)$/,
};
const SINGLE: Record<string, RegExp> = {
  tt: /./,
  ident: /^(?!b")[\p{ID_Start}_]/u,
  lifetime: /^'/,
  block: /^\{/,
  literal: /^(b?"|\d|true$|false$)/,
};

/** The index just after the fragment of that kind that starts at `from`, or -1. */
function fragmentEnd(kind: string, input: Token[], from: number): number {
  const word = (at: number): string => input[at]?.word ?? "";
  if (kind === "vis") return word(from) !== "pub" ? from : from + (word(from + 1) === "(" ? 2 : 1);
  if (kind === "literal" && word(from) === "-") return fragmentEnd(kind, input, from + 1);
  const single = SINGLE[kind];
  if (single) return single.test(word(from)) ? from + 1 : -1;
  if (kind !== "item" && /^[@#$]$/.test(word(from))) return -1;
  const ends = FRAGMENT_ENDS[kind] ?? /^(,|;|=>|:)$/;
  let at = from;
  if (kind === "item") {
    while (at < input.length && word(at) !== ";" && word(at) !== "{") at++;
    return at < input.length ? at + (word(at) === "{" && word(at + 1) === ";" ? 2 : 1) : -1;
  }
  while (/^(async|move)$/.test(word(at))) at++;
  if (word(at) === "|")
    do at++;
    while (at < input.length && word(at) !== "|");
  for (let angles = 0; at < input.length && (angles > 0 || !ends.test(word(at))); at++) {
    if (word(at) === "<" && (angles > 0 || ends === TYPE_ENDS || word(at - 1) === "::")) angles++;
    else if (word(at) === ">" && angles > 0) angles--;
  }
  return at > from ? at : -1;
}

/** The index just after the input that the pattern takes, or -1. */
function match(pattern: Token[], input: Token[], from: number, bindings: Bindings): number {
  let at = from;
  for (let index = 0; index < pattern.length; index++) {
    const token = pattern[index] as Token;
    const repetition = repetitionAt(pattern, index);
    if (repetition) {
      const { group, separator, operator } = repetition;
      const rounds: Bindings[] = [];
      while (operator !== "?" || rounds.length === 0) {
        const separated = rounds.length > 0 && separator !== undefined;
        if (separated && input[at]?.word !== separator) break;
        const round: Bindings = new Map();
        const end = match(group.children, input, separated ? at + 1 : at, round);
        if (end <= at) break;
        rounds.push(round);
        at = end;
      }
      if (operator === "+" && rounds.length === 0) return -1;
      for (const name of variablesIn(group.children)) bindings.set(name, rounds);
      index = repetition.last;
    } else if (token.word === "$" && pattern[index + 2]?.word === ":") {
      const kind = pattern[index + 3]?.word ?? "";
      const end = fragmentEnd(kind, input, at);
      if (end < 0) return -1;
      const start = input[at]?.start ?? 0;
      bindings.set((pattern[index + 1] as Token).word, {
        kind,
        start,
        end: end > at ? (input[end - 1] as Token).end : start,
      });
      at = end;
      index += 3;
    } else {
      const given = input[at++];
      if (given?.word !== token.word) return -1;
      if (match(token.children, given.children, 0, bindings) !== given.children.length) return -1;
    }
  }
  return at;
}

/** What `$($t)*` stands for, if that is one unbroken stretch of the arguments. Copied whole, its items keep their places. */
function runOfTokens({ code }: Source, { children }: Token, rounds: Bindings[]): Span | undefined {
  let run: Span | undefined;
  for (const round of children.length === 2 && children[0]?.word === "$" ? rounds : []) {
    const capture = round.get((children[1] as Token).word);
    if (!capture || Array.isArray(capture) || capture.kind !== "tt") return undefined;
    if (run && (capture.start < run.end || code.slice(run.end, capture.start).trim() !== "")) return undefined;
    run = { start: run?.start ?? capture.start, end: capture.end };
  }
  return run;
}

/** `crate` is what `$crate` stands for where the macro is used. */
export function expand(macro: MacroRules, caller: Source, args: Span, crate: string): Expansion | undefined {
  const input = tokensOf(caller.code, args);
  for (const { pattern, body } of macro.rules) {
    const bindings: Bindings = new Map();
    if (match(pattern, input, 0, bindings) !== input.length) continue;
    // Hygiene: a variable of the macro's own must not hide one that its arguments name.
    const given = new Set(slice(caller.code, args).match(/\w+/g));
    const own = [...slice(macro.source.code, body).matchAll(/\blet\s+(?:mut\s+)?([a-z]\w*)/g)];
    const hidden = new Set(own.map((found) => found[1] as string).filter((name) => name !== "mut" && given.has(name)));
    const copied: Expansion["copied"] = [];
    let text = "";

    const copy = (span: Span): void => {
      copied.push({ start: text.length, end: text.length + span.end - span.start, origin: span.start });
      text += slice(caller.text, span);
    };
    const write = (group: Token, known: Bindings): void => {
      const tokens = group.children;
      for (let index = 0; index < tokens.length && text.length < MAX_EXPANSION; index++) {
        const token = tokens[index] as Token;
        const previous = tokens[index - 1];
        if (previous?.end !== token.start) text += " ";
        const repetition = repetitionAt(tokens, index);
        const variable = token.word === "$" ? (tokens[index + 1]?.word ?? "") : "";
        const capture = known.get(variable);
        if (repetition) {
          const repeated = variablesIn(repetition.group.children).filter((name) => Array.isArray(known.get(name)));
          const roundsOf = (name: string | undefined): Bindings[] => (known.get(name ?? "") ?? []) as Bindings[];
          const whole = repetition.separator ? undefined : runOfTokens(caller, repetition.group, roundsOf(repeated[0]));
          if (whole) copy(whole);
          else
            roundsOf(repeated[0]).forEach((_, round) => {
              if (round > 0) text += repetition.separator ?? "";
              const current = new Map(known);
              for (const name of repeated) current.set(name, roundsOf(name)[round]?.get(name) ?? []);
              write(repetition.group, current);
            });
          index = repetition.last;
        } else if (variable === "crate") {
          text += crate;
          index++;
        } else if (capture && !Array.isArray(capture)) {
          const grouped = capture.kind.startsWith("expr") && !/^([\w:.]+|" *")$/.test(slice(caller.code, capture));
          if (grouped) text += "(";
          copy(capture);
          if (grouped) text += ")";
          index++;
        } else if (isOpening(token.word)) {
          text += token.word;
          write(token, known);
          text += macro.source.code[token.end - 1] ?? "";
        } else {
          const renamed = hidden.has(token.word) && !/^(\.|::)$/.test(previous?.word ?? "");
          text +=
            slice(macro.source.text, token) +
            (renamed && !/^(::|!|\()$/.test(tokens[index + 1]?.word ?? "") ? "_" : "");
        }
      }
    };
    write(body, bindings);
    return text.length < MAX_EXPANSION ? { ...mask(pasted(text)), copied } : undefined;
  }
  return undefined;
}

/** Joins the names of the `paste` crate, `[<test_ a>]`, and keeps the length. */
function pasted(text: string): string {
  return text.replace(/\[\s*<([\w\s:"]+)>\s*\]/g, (written, parts: string) =>
    parts
      .replace(/(\w+)\s*:\s*(lower|snake)\b/g, (_, name: string) => name.toLowerCase())
      .replace(/:\s*\w+|[\s"]/g, "")
      .padEnd(written.length),
  );
}
