import { distinct } from "../../core/base/order.js";
import { baseName } from "../../core/base/paths.js";
import type { ScriptCommand } from "../../core/model/ci.js";
import type { Omit, Threshold } from "../../core/model/coverage.js";
import type { LanguageId, Location } from "../../core/model/snapshot.js";
import { ConfigFiles } from "../../repo/config-files.js";
import { type Document, type KeyPath, valueAt } from "../../repo/formats/document.js";
import type { CoverageContext } from "../context.js";

/** One value of a list, as written. */
export interface Entry {
  pattern: string;
  location: Location;
}

export interface Filter extends Entry {
  kind: Omit["kind"];
  /** `path` is relative to the measurement's folder. */
  hides(path: string): boolean;
}

/** One way in which the repository has its coverage measured or reported. */
export interface Measurement {
  tool: string;
  /** Absent for a service that takes reports of any language. */
  language?: LanguageId;
  directory: string;
  filters: Filter[];
  /** Only a person starts it. */
  manual?: boolean;
  /** It is one of several runs, so what it leaves out another may measure. */
  partial?: boolean;
  /** Its filters are defaults that nobody wrote, so they hide nothing. */
  implied?: boolean;
  /** It only prints what a run measured. */
  reportOnly?: boolean;
}

/** A command, from the word after the program's name. */
export interface Invocation extends ScriptCommand {
  args: string[];
}

/** What the reader of each tool works with, and adds to. */
export class Survey extends ConfigFiles {
  readonly measurements: Measurement[] = [];
  readonly thresholds: Threshold[] = [];

  constructor(readonly context: CoverageContext) {
    super(context.snapshot);
  }

  /** The commands that start such a program, whatever wraps it. */
  invocations(program: RegExp): Invocation[] {
    const found = this.context.ci.commands.flatMap((command) => {
      const at = command.argv.findIndex((word) => program.test(baseName(word)));
      const installs = command.argv.slice(0, at).some((word) => /^(install|binstall|add|i|echo|which)$/.test(word));
      return at < 0 || installs ? [] : [{ ...command, args: command.argv.slice(at + 1) }];
    });
    // A command is listed once for each wrapper and each leg of a matrix.
    const keyOf = ({ location, directory, args, inCi }: Invocation): string =>
      JSON.stringify([location, directory, args, inCi]);
    return distinct(found, keyOf);
  }

  /** The values of an option, given as `--name=value` or `--name value`. */
  options(run: Pick<Invocation, "args" | "location">, name: RegExp, separator?: RegExp): Entry[] {
    return run.args
      .flatMap((word, at) => {
        const [flag = "", ...joined] = word.split("=");
        const value = joined.length > 0 ? joined.join("=") : run.args[at + 1]?.replace(/^-.*/, "");
        return name.test(flag) && value ? value.split(separator ?? /(?!)/) : [];
      })
      .filter((pattern) => pattern.trim() !== "")
      .map((pattern) => ({ pattern: pattern.trim(), location: this.find(pattern.trim(), run.location) }));
  }

  /** The strings of a list. With `separator`, a string is a list too. Undefined when the key is not set. */
  entries(document: Document, path: KeyPath, separator = /(?!)/): Entry[] | undefined {
    const value = valueAt(document.data, ...path);
    if (value === undefined || value === null) return undefined;
    if (typeof value === "string") {
      const patterns = value.split(separator).map((item) => item.trim());
      return patterns
        .filter(Boolean)
        .map((pattern) => ({ pattern, location: this.find(pattern, document.locate(path)) }));
    }
    return [value].flat().flatMap((pattern, index) => {
      const location = document.locate([...path, index]);
      if (typeof pattern === "string") return pattern === "" ? [] : [{ pattern, location }];
      this.doubt(location, `\`${path.at(-1)}\` holds a value that cannot be evaluated without running code`);
      return [{ pattern: "$unknown", location }];
    });
  }

  /** One filter for each entry. A pattern that its tool would refuse is unknown. */
  excludes(entries: Entry[] | undefined, compile: (pattern: string) => Matcher): Filter[] {
    return (entries ?? []).flatMap((entry) => {
      const hides = this.compiled(entry, compile);
      return hides ? [{ ...entry, kind: "exclude" as const, hides }] : [];
    });
  }

  /** One filter for all that the entries do not name, unless one of them cannot be read. */
  includes(entries: Entry[] | undefined, compile: (pattern: string) => Matcher): Filter[] {
    const [first] = entries ?? [];
    if (!entries || !first || entries.some(({ pattern }) => isUnexpanded(pattern))) return [];
    const matchers = entries.map((entry) => this.compiled(entry, compile) ?? (() => true));
    const pattern = entries.map((entry) => entry.pattern).join(", ");
    return [{ kind: "include", pattern, location: first.location, hides: (path) => !matchers.some((is) => is(path)) }];
  }

  threshold(tool: string, name: string, value: unknown, location: Location): void {
    const percent = typeof value === "string" ? Number.parseFloat(value) : value;
    const same = (other: Threshold): boolean =>
      other.name === name && other.location.file === location.file && other.location.line === location.line;
    if (typeof percent !== "number" || Number.isNaN(percent) || this.thresholds.some(same)) return;
    this.thresholds.push({ tool, name, percent, location });
  }

  /** The thresholds that a table holds under these keys. */
  thresholdsIn(tool: string, document: Document, table: KeyPath, keys: string[], prefix = ""): void {
    for (const key of keys) {
      const value = valueAt(document.data, ...table, key);
      if (value !== undefined) this.threshold(tool, prefix + key, value, document.locate([...table, key]));
    }
  }

  /** The thresholds that a command sets with these options. */
  thresholdsOf(tool: string, run: Pick<Invocation, "args" | "location">, flags: string[]): void {
    for (const flag of flags) {
      const value = this.options(run, new RegExp(`^${flag}$`)).at(-1)?.pattern;
      if (value !== undefined) this.threshold(tool, flag, value, this.find(flag, run.location));
    }
  }

  private compiled(entry: Entry, compile: (pattern: string) => Matcher): Matcher | undefined {
    try {
      return compile(entry.pattern);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.doubt(entry.location, `\`${entry.pattern}\` is not a pattern that can be read`);
      return undefined;
    }
  }
}

export type Matcher = (path: string) => boolean;

/** It still holds a variable or a substitution. */
export function isUnexpanded(word: string): boolean {
  return /\$[\w({]|`|^\{|\{\{|\{\w+(:.*)?\}|%\(/.test(word);
}
