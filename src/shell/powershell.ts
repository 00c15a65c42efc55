import type { Invocation } from "../core/model/events.js";
import { invocationsOf, unwrapped } from "./invocations.js";

/** Reads a PowerShell command line as far as the rules need: which programs start, and with what. */

const QUOTED = /@'\n[\s\S]*?\n'@|@"\n[\s\S]*?\n"@|'(?:[^']|'')*'|"(?:[^"`]|`[\s\S]|"")*"/;
const TOKEN = new RegExp(
  [
    /(?<skipped><#[\s\S]*?#>|#.*|`\n|[\d*]?>&\d)/.source,
    /(?<redirect>[\d*]?>>?)/.source,
    /(?<end>[\n;|&(){}])/.source,
    `(?:${QUOTED.source}|\`.|[^\\s;|&(){}>\`])+`,
  ].join("|"),
  "g",
);
const WORD_PART = new RegExp(`${QUOTED.source}|\`.`, "g");
const ESCAPES: Record<string, string> = { n: "\n", r: "", t: "\t" };

/** Cmdlets and their aliases, by the Unix program that does the same job. */
const PROGRAMS: [RegExp, string][] = [
  [/^(remove-item|ri|del|erase|rd|rmdir)$/, "rm"],
  [/^(move-item|mi|move|rename-item|rni|ren)$/, "mv"],
  [/^(copy-item|cpi|copy)$/, "cp"],
  [/^(set-content|add-content|clear-content|out-file|tee-object)$/, "tee"],
  [/^(get-content|gc|type)$/, "cat"],
  [/^(select-object|select)$/, "head"],
  [/^(select-string|sls|findstr|where-object)$/, "grep"],
  [/^(write-output|write-host)$/, "echo"],
  [/^(set-location|sl|push-location)$/, "cd"],
  [/^(get-childitem|gci|dir)$/, "ls"],
];

function unquoted(word: string): string {
  const unescaped = (text: string): string => text.replace(/`([\s\S])/g, (_, next) => ESCAPES[next] ?? next);
  return word.replace(WORD_PART, (part) => {
    if (part.startsWith("`")) return unescaped(part);
    const isHere = part.startsWith("@");
    const quote = part.charAt(isHere ? 1 : 0);
    const inner = isHere ? part.slice(3, -3) : part.slice(1, -1).replaceAll(quote + quote, quote);
    return quote === '"' ? unescaped(inner) : inner;
  });
}

function start(words: string[], env: Invocation["env"], writes: string[]): Invocation[] {
  const [, variable, value = ""] = /^\$env:(\w+) ?= ?(.*)$/is.exec(words.join(" ")) ?? [];
  if (variable) env[variable.toUpperCase()] = value;
  if (variable || words.length === 0) return [];
  const [first = "", ...args] = words[0]?.startsWith("$") && words[1] === "=" ? words.slice(2) : words;
  const name = first.replace(/^.*\/|\.(exe|cmd|ps1)$/gi, "").toLowerCase();
  const program = PROGRAMS.find(([names]) => names.test(name))?.[1] ?? name;
  if (program === "rm") for (const arg of args) delete env[/^env:\/?(\w+)$/i.exec(arg)?.[1]?.toUpperCase() ?? ""];
  if (program === "cmd" && /^\/c$/i.test(args[0] ?? "")) return invocationsOf(args.slice(1).join(" "), env);
  return unwrapped([program, ...args], { ...env }, 0, writes);
}

/** Nothing is expanded. Paths are given with `/`. */
export function powerShellInvocationsOf(script: string): Invocation[] {
  const found: Invocation[] = [];
  const env: Invocation["env"] = {};
  let [words, writes, isTarget] = [[] as string[], [] as string[], false];
  for (const { 0: token, groups = {} } of `${script}\n`.matchAll(TOKEN)) {
    if (groups.skipped) continue;
    if (groups.end) {
      found.push(...start(words, env, writes));
      [words, writes] = [[], []];
    } else if (!groups.redirect) {
      (isTarget ? writes : words).push(unquoted(token).replaceAll("\\", "/"));
    }
    isTarget = Boolean(groups.redirect);
  }
  return found;
}
