import { UNRESOLVED } from "../core/model/ci.js";

export interface Syntax {
  /** The options that take a value, separated by spaces. */
  valued?: string;
  /** The options that take every word up to the next option. */
  lists?: string;
  /** yargs's way: `--name=a b` is a list too. */
  listsAfterEquals?: boolean;
  /** `--test-name-pattern` is another spelling of `--testNamePattern`. */
  camelCase?: boolean;
  /** Options end at the first operand, as for a program that starts another. */
  untilOperand?: boolean;
  /** Go's way: `-name` and `--name` are one option, and letters do not cluster. */
  singleDash?: boolean;
}

/** A command line, taken apart. */
export class Arguments {
  readonly options: { name: string; value?: string }[] = [];
  operands: string[] = [];
  /** The operands that directly follow an option that we do not know to take a value, with that option. */
  readonly doubtful = new Map<string, string>();
  /** What follows `--`. */
  rest: string[] = [];
  /** It holds a word that may turn out to be any option. */
  wild = false;

  constructor(args: string[], syntax: Syntax = {}) {
    const { valued = "", lists = "", listsAfterEquals, camelCase, untilOperand, singleDash } = syntax;
    const takesValue = (name: string): boolean => ` ${valued} ${lists} `.includes(` ${name} `);
    let bare: string | undefined;
    for (let index = 0; index < args.length; index++) {
      const word = args[index] as string;
      const previous = bare;
      bare = undefined;
      if (word === "--") {
        if (untilOperand) this.operands.push(...args.slice(index + 1));
        else this.rest = args.slice(index + 1);
        return;
      }
      if (!/^-./.test(word)) {
        if (untilOperand) {
          this.operands.push(...args.slice(index));
          return;
        }
        if (word.startsWith(UNRESOLVED)) this.wild = true;
        else if (word !== "") this.operands.push(word);
        if (previous) this.doubtful.set(word, previous);
        continue;
      }
      let [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(singleDash ? word.replace(/^--/, "-") : word) ?? [];
      const joined = camelCase ? name.replace(/(?<=\w)-(\w)/g, (_, letter) => letter.toUpperCase()) : name;
      if (takesValue(joined)) name = joined;
      const isList = ` ${lists} `.includes(` ${name} `) && (value === undefined || listsAfterEquals);
      if (name.includes(UNRESOLVED) && !takesValue(name.slice(0, 2))) this.wild = true;
      if (!singleDash && /^-[^-]./.test(name) && !takesValue(name)) {
        const at = [...name].findIndex((letter, place) => place > 0 && takesValue(`-${letter}`));
        for (const letter of name.slice(1, at)) this.options.push({ name: `-${letter}` });
        value = (at > 0 && word.slice(at + 1)) || undefined;
        name = `-${name.at(at)}`;
      }
      if (value === undefined && takesValue(name) && !/^--?[a-z]/i.test(args[index + 1] ?? "-a")) value = args[++index];
      else if (value === undefined) bare = name;
      this.options.push({ name, value });
      while (isList && /^[^-\uE000]/.test(args[index + 1] ?? "")) this.options.push({ name, value: args[++index] });
    }
  }

  /** `names` is a list of spellings, separated by spaces. */
  has(names: string): boolean {
    return this.options.some(({ name }) => names.split(" ").includes(name));
  }

  all(names: string): string[] {
    return this.options.flatMap(({ name, value }) =>
      value !== undefined && names.split(" ").includes(name) ? value : [],
    );
  }

  last(names: string): string | undefined {
    return this.all(names).at(-1);
  }
}
