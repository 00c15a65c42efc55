import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Command, parse } from "unbash";
import { valueAt } from "../../../repo/formats/document.js";
import { readJson } from "../../../repo/formats/json.js";

/** How the project's own script starts a runner. */
export interface Invocation {
  env: Record<string, string>;
  words: string[];
}

const ASSIGNMENT = /^(\w+)=([^$`]*)$/;

function commandsIn(node: unknown): Command[] {
  if (typeof node !== "object" || node === null) return [];
  return (node as Command).type === "Command" ? [node as Command] : Object.values(node).flatMap(commandsIn);
}

function scriptsIn(folder: string): [string, unknown][] {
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
    .flatMap(([, text]) => commandsIn(parse(String(text))))
    .map(({ prefix, name, args }) =>
      [...prefix, ...(name ? [name] : []), ...args].flatMap((word) => {
        if (word.type === "Assignment") return word.text.replace(/=(["'])(.*)\1$/, "=$2");
        return word.type === "Word" ? word.value : [];
      }),
    );
  const words = commands.find((command) => command.some((word) => starts.test(word))) ?? [];
  const before = words.slice(
    0,
    words.findIndex((word) => starts.test(word)),
  );
  return {
    words,
    env: Object.fromEntries(
      before.flatMap((word) => (ASSIGNMENT.test(word) ? [ASSIGNMENT.exec(word)?.slice(1) as string[]] : [])),
    ),
  };
}

/** The options that decide how tests load and run, as opposed to which run and how they are reported. */
export function optionsAmong(words: string[], valued: RegExp, bare: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [name = ""] = word.split("=");
    if (valued.test(name)) return name === word ? words.slice(at, at + 2) : [word];
    return bare.test(name) ? [word] : [];
  });
}
