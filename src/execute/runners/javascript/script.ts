import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { valueAt } from "../../../repo/formats/document.js";
import { readJson } from "../../../repo/formats/json.js";
import { invocationsOf } from "../../../shell/invocations.js";
import { unwrap } from "../../../shell/wrappers.js";
import { asPosixScript } from "../platform.js";

/** How the project's own script starts a runner. */
export interface Invocation {
  env: Record<string, string>;
  words: string[];
}

function behindWrappers(words: string[], env: Invocation["env"]): Invocation {
  const inner = unwrap(words);
  if (inner) return behindWrappers(inner.argv, { ...env, ...inner.variables });
  return { words, env: Object.fromEntries(Object.entries(env).filter(([, value]) => !/[$`]/.test(value))) };
}

export function scriptsIn(folder: string): [string, unknown][] {
  try {
    const { data } = readJson("package.json", readFileSync(join(folder, "package.json"), "utf8"));
    return Object.entries(valueAt(data, "scripts") ?? {});
  } catch {
    return [];
  }
}

/** The first command that has a word like `starts`, in the script `test` or else one named like it. */
export function invocationOf(folder: string, starts: RegExp): Invocation {
  const rank = (name: string): number =>
    [/^test$/, /^(test:)?unit$/, /^test/, /./].findIndex((like) => like.test(name));
  const commands = scriptsIn(folder)
    .sort(([a], [b]) => rank(a) - rank(b))
    .flatMap(([, text]) => invocationsOf(asPosixScript(String(text))))
    .map(({ argv, env }) => behindWrappers(argv, env));
  return commands.find(({ words }) => words.some((word) => starts.test(word))) ?? { words: [], env: {} };
}

/** The options that decide how tests load and run, as opposed to which run and how they are reported. */
export function optionsAmong(words: string[], valued: RegExp, bare: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [name = ""] = word.split("=");
    if (valued.test(name)) return name === word ? words.slice(at, at + 2) : [word];
    return bare.test(name) ? [word] : [];
  });
}

/** The real folder of a package, as Node would find it from `from`. Its `exports` have no say. */
export function packageFolder(from: string, name: string): string | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(join(folder, "package.json"))) return realpathSync(folder);
  return from === dirname(from) ? undefined : packageFolder(dirname(from), name);
}
