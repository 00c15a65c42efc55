import { baseName } from "../../../core/base/paths.js";
import { escapeRegex } from "../../../repo/globs.js";

/** A `grep` or `sed` command that picks lines. */
export interface LineFilter {
  patterns: string[];
  /** Whether the lines that match stay. */
  keeps: boolean;
  files: string[];
  compile(pattern: string): RegExp;
}

export function lineFilterOf(argv: string[], read?: (file: string) => string | undefined): LineFilter | undefined {
  const program = baseName(argv[0] ?? "");
  if (!/^([ef]?grep|g?sed)$/.test(program)) return undefined;
  const scripts: string[] = [];
  const operands: string[] = [];
  let flags = { egrep: "E", fgrep: "F" }[program] ?? "";
  let given = false;
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] as string;
    if (/^-\w+/.test(word)) flags += word.replace(/\..*/, "");
    flags += { "--invert-match": "v", "--extended-regexp": "E", "--fixed-strings": "F" }[word] ?? "";
    if (/^-[a-zA-Z]*[ef]$/.test(word)) {
      const value = argv[++at] ?? "";
      scripts.push(...(word.endsWith("e") ? [value] : (read?.(value)?.split("\n") ?? [])));
      given = true;
    } else if (word !== "" && !word.startsWith("-")) operands.push(word);
  }
  if (!given) scripts.push(...operands.splice(0, 1));
  const isSed = program.endsWith("sed");
  // These only count or test, and pass no line on.
  if (!isSed && /[cqlL]/.test(flags)) return undefined;
  const patterns = isSed ? scripts.flatMap(deletionsIn) : scripts.filter(Boolean);
  const compile = (pattern: string): RegExp =>
    new RegExp(
      flags.includes("F") ? escapeRegex(pattern) : /[EPr]/.test(flags) ? pattern : fromBasic(pattern),
      !isSed && flags.includes("i") ? "i" : "",
    );
  return { patterns, keeps: !isSed && !flags.includes("v"), files: operands, compile };
}

/** The addresses of `/x/d` and `\|x|d`. */
function deletionsIn(script: string): string[] {
  return [...script.matchAll(/(?:^|;)\s*(?:\/((?:[^\\/]|\\.)+)\/|\\(.)(.+?)\2)\s*d/g)].map(
    (match) => (match[1] ?? match[3]) as string,
  );
}

/** In a basic regular expression, these operators are the ones with a backslash. */
function fromBasic(pattern: string): string {
  return pattern.replace(/\\.|[|(){}+?]/g, (token) =>
    token.length === 1 ? `\\${token}` : token.replace(/^\\(?=[|(){}+?])/, ""),
  );
}
