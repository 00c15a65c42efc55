import { isResolved, variableIn } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import type { Location } from "../../core/model/snapshot.js";
import { outputOfScript } from "../interpreter/interpreter.js";
import { inlineScript } from "../interpreter/scripts.js";
import { MAX_DEPTH, MAX_WORD_LENGTH } from "../limits.js";
import { absolute, type Context, resolvePath } from "../survey.js";

interface Variable {
  /** Expanded on each use, unless `simple`. */
  text: string;
  simple?: boolean;
  /** From the command line or `override`, so that a plain assignment leaves it alone. */
  fixed?: boolean;
  location: Location;
}

export interface MakeScope {
  context: Context;
  variables: Map<string, Variable>;
  /** Automatic variables, and the arguments of `call` and `foreach`. */
  locals: Record<string, string>;
  location: Location;
  depth: number;
}

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** The index of the first of those characters outside any brackets, or -1. */
export function indexOutside(text: string, characters: string, from = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at] as string;
    if (depth === 0 && characters.includes(character)) return at;
    if ("({".includes(character)) depth++;
    else if (")}".includes(character)) depth--;
  }
  return -1;
}

export function splitArguments(text: string): string[] {
  const comma = indexOutside(text, ",");
  return comma < 0 ? [text] : [text.slice(0, comma), ...splitArguments(text.slice(comma + 1))];
}

export function expand(scope: MakeScope, text: string): string {
  let result = "";
  let from = 0;
  for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", from)) {
    const next = text[at + 1] ?? "$";
    const end = "({".includes(next) ? indexOutside(text, ")}", at + 2) : at + 1;
    if (end < 0 || scope.depth > MAX_DEPTH || result.length > MAX_WORD_LENGTH || !scope.context.survey.spend())
      return UNRESOLVED;
    const inner = { ...scope, depth: scope.depth + 1 };
    result +=
      text.slice(from, at) + (next === "$" ? "$" : reference(inner, end === at + 1 ? next : text.slice(at + 2, end)));
    from = end + 1;
  }
  return result + text.slice(from);
}

export function variableValue(scope: MakeScope, name: string): string | undefined {
  if (Object.hasOwn(scope.locals, name)) return scope.locals[name];
  const variable = scope.variables.get(name);
  if (variable)
    return variable.simple ? variable.text : expand({ ...scope, location: variable.location }, variable.text);
  if (name === "CURDIR" || name === "PWD") return absolute(scope.context.directory);
  return isResolved(name) ? variableIn(scope.context.environment, name) : UNRESOLVED;
}

function reference(scope: MakeScope, body: string): string {
  const [, name, rest] = /^([a-z-]+)\s+(.*)$/s.exec(body) ?? [];
  if (name && rest !== undefined) return apply(scope, name, rest);
  const [, variable = "", from, to = ""] = /^(.*?)(?::(.*)=(.*))?$/s.exec(expand(scope, body)) ?? [];
  const value = variableValue(scope, variable) ?? "";
  if (from === undefined) return value;
  return from.includes("%") ? replaceWords(from, to, value) : replaceWords(`%${from}`, `%${to}`, value);
}

/** What `%` stands for, if the word fits the pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [before = "", after] = pattern.split("%");
  if (after === undefined) return pattern === word ? "" : undefined;
  const fits = word.length >= before.length + after.length && word.startsWith(before) && word.endsWith(after);
  return fits ? word.slice(before.length, word.length - after.length) : undefined;
}

function replaceWords(pattern: string, replacement: string, text: string): string {
  const replaced = wordsOf(text).map((word) => {
    const stem = stemOf(pattern, word);
    return stem === undefined ? word : replacement.replace("%", () => stem);
  });
  return replaced.join(" ");
}

function apply(scope: MakeScope, name: string, rest: string): string {
  const raw = splitArguments(rest);
  const argument = (index: number, locals = {}): string =>
    expand({ ...scope, locals: { ...scope.locals, ...locals } }, raw[index] ?? "");
  switch (name) {
    case "shell":
      return outputOfScript(scope.context, inlineScript(expand(scope, rest), scope.location)).replaceAll("\n", " ");
    case "eval": {
      const [, variable, text = ""] = /^\s*(\w+)\s*:?=\s*(.*)$/s.exec(expand(scope, rest)) ?? [];
      if (variable) scope.variables.set(variable, { text, simple: true, location: scope.location });
      return "";
    }
    case "info":
    case "warning":
    case "error":
      return "";
    case "if": {
      const condition = argument(0).trim();
      return condition === UNRESOLVED ? UNRESOLVED : argument(condition === "" ? 2 : 1);
    }
    case "foreach":
      return wordsOf(argument(1))
        .map((word) => argument(2, { [argument(0).trim()]: word }))
        .join(" ");
    case "call": {
      const locals = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [index, argument(index)]));
      return variableValue({ ...scope, locals: { ...scope.locals, ...locals } }, argument(0).trim()) ?? "";
    }
    default:
      return applyToText(
        scope,
        name,
        raw.map((_, index) => argument(index)),
      );
  }
}

function applyToText({ context }: MakeScope, name: string, args: string[]): string {
  const [first = "", second = "", third = ""] = args;
  const each = (text: string, change: (word: string) => string): string => wordsOf(text).map(change).join(" ");
  const fits = (word: string): boolean => wordsOf(first).some((pattern) => stemOf(pattern, word) !== undefined);
  if (name === "strip" || name === "sort") return each(first, (word) => word);
  if (name === "addprefix") return each(second, (word) => first + word);
  if (name === "addsuffix") return each(second, (word) => word + first);
  if (name === "or") return args.find((arg) => arg.trim() !== "")?.trim() ?? "";
  if (!args.every(isResolved)) return UNRESOLVED;
  const functions: Record<string, () => string | undefined> = {
    and: () => (args.every((arg) => arg.trim() !== "") ? args.at(-1) : ""),
    subst: () => third.replaceAll(first, () => second),
    patsubst: () => replaceWords(first.trim(), second.trim(), third),
    findstring: () => (second.includes(first) ? first : ""),
    filter: () => wordsOf(second).filter(fits).join(" "),
    "filter-out": () =>
      wordsOf(second)
        .filter((word) => !fits(word))
        .join(" "),
    firstword: () => wordsOf(first)[0] ?? "",
    lastword: () => wordsOf(first).at(-1) ?? "",
    dir: () => each(first, (word) => word.replace(/[^/]*$/, "") || "./"),
    notdir: () => each(first, (word) => word.replace(/.*\//, "")),
    abspath: () => each(first, (word) => absolute(resolvePath(context.directory, word))),
    realpath: () => functions.abspath?.(),
  };
  return (Object.hasOwn(functions, name) ? functions[name]?.() : undefined) ?? UNRESOLVED;
}
