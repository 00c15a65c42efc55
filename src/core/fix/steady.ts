import type { Influence, Seen } from "../model/fix.js";

/** Tells what will be the same on another day and another machine, and is safe to commit, from what may not be. */

/** What is known of the place where the values were seen. */
export interface Surroundings {
  /** Paths, names, and the values of environment variables. */
  texts: string[];
  /** In milliseconds since 1970. */
  now: number;
}

export const INFLUENCES: Record<Influence, string> = {
  chance: "its result may depend on a random number",
  date: "it gives a fixed date to code that may read the clock",
  clock: "its result may depend on the hour or the day",
  machine: "its result depends on what is installed or set on this machine",
  network: "its result depends on the network",
};

const MAX_TEXT = 64;
const MIN_FRAGMENT = 8;
const YEAR = 365 * 86_400_000;

const SECRET_KEY =
  /(^|_)(pass(word|wd|phrase)?|secret|token|credentials?|(api|private|access|signing)_?key|authorization|cookie|salt|nonce|dsn)(_|$)/;
/** A value with such a name may repeat in every run here, and still differ on another machine. */
const MACHINE_KEY =
  /(^|_)(elapsed|latency|uptime|ms|ns|port|pid|host|hostname|version|seed|cpus?|cpu_count|cores|workers|threads|goroutines|memory|allocs?|heap|platform|os|arch)$/;
/** A field with such a name is often filled in by a clock or a counter, whatever the input. */
const GENERATED_KEY = /(^|_)(ids?|pk|uuid|time|timestamp|date|at|year|age|duration)$/;
const SECRET =
  /^eyJ[\w-]+\.|\b(sk|pk|rk)[-_](live|test|proj|ant)\b|\b(gh[pousr]_|github_pat_|xox[abprs]-|AKIA|AIza)\w|-----BEGIN|:\/\/[^/\s:]+:[^/\s]+@|^Bearer$/;
const UNSTEADY = [
  // An id, a hash or an address.
  /(?=[a-f]*\d)(?=\d*[a-f])\b[\da-f]{7,}\b|\b0x[\da-f]{6,}|\d{9,}/i,
  // A time of day, or a date whose year does not show whether it is today's.
  /(?<!\d)\d\d?:\d\d\b|\b\d\d?\/\d\d?\/\d\d\b/,
  // A name with a date in it is that of a release, and is replaced by the next.
  /[-_@](19|20)\d\d[01]\d[0-3]\d\b/,
  /\d(ns|µs|us|ms)\b|\d\.\d+s\b/,
  /(localhost|\d+\.\d+\.\d+\.\d+|\]):\d+/,
  /(?<![\w.:/])(\/(tmp|var|home|Users|root|usr|private|opt)\/|[A-Z]:\\)/,
  /Mock\b|\[object /,
];

function snakeCaseOf(key: string): string {
  return key.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, "_").toLowerCase();
}

/** A long run of letters in both cases with digits, as keys and generated ids have. */
function looksRandom(word: string): boolean {
  return (word.match(/[\w+=]{20,}/g) ?? []).some((run) => /\d/.test(run) && /[a-z]/.test(run) && /[A-Z]/.test(run));
}

function saysSomething(text: string): boolean {
  return text.replace(/[^\p{L}\d]/gu, "").length >= MIN_FRAGMENT;
}

/** A fragment that is cut for its length ends with its last whole clause. */
function endOf(run: string, isCut: boolean): string {
  const clause = /^.*(?=[.:,;] | - )/.exec(run)?.[0] ?? "";
  return (isCut && saysSomething(clause) ? clause : run).replace(/[\s:,(]+$/, "");
}

export class Steadiness {
  private readonly years: RegExp;

  /** `written` is the test's file: what its author spelt out there does not come from the machine. */
  constructor(
    private readonly surroundings: Surroundings,
    private readonly written: string,
  ) {
    const year = 1970 + Math.floor(surroundings.now / (YEAR + 21_600_000));
    this.years = new RegExp(`(?<!\\d)(${year - 1}|${year}|${year + 1})(?!\\d)`);
  }

  /** Whether a field of that name may hold this value, which is its text if it is a text. */
  allowsKey(key: string, text?: string): boolean {
    const words = snakeCaseOf(key);
    const isUnsteady = MACHINE_KEY.test(words) || GENERATED_KEY.test(words);
    return !SECRET_KEY.test(words) && (!isUnsteady || (text !== undefined && text !== "" && this.isQuoted(text)));
  }

  /** Whether this may be pinned as the whole result of a function, or value of a variable, of that name. */
  allowsResult(name: string, seen: Seen): boolean {
    const words = snakeCaseOf(name);
    const isPlain = seen.is === "text" || seen.is === "number";
    return !isPlain || this.isQuoted(seen.value) || !(SECRET_KEY.test(words) || MACHINE_KEY.test(words));
  }

  allowsNumber(digits: string): boolean {
    const { now } = this.surroundings;
    const isNow = [1e-3, 1, 1e3, 1e6].some((unit) => Math.abs(Number(digits) / unit - now) < 2 * YEAR);
    return (
      !isNow &&
      (!(this.years.test(digits) || this.surroundings.texts.includes(digits)) || this.written.includes(digits))
    );
  }

  allowsText(text: string): boolean {
    const fits = text.length <= MAX_TEXT && text.isWellFormed();
    return fits && !this.isBorrowed(text) && text.split(/\s/).every((word) => this.allowsWord(word));
  }

  /** The first stretch of whole words that is steady, stands in every one of the texts, and says something. */
  fragmentOf(texts: string[]): string | undefined {
    for (const line of (texts[0] as string).split("\n")) {
      let run = "";
      for (const word of [...line.split(" "), undefined]) {
        const longer = `${run} ${word}`.trimStart();
        const goesOn = word !== undefined && this.allowsText(longer) && texts.every((text) => text.includes(longer));
        if (goesOn) run = longer;
        else if (saysSomething(run)) return endOf(run, longer.length > MAX_TEXT);
        else run = "";
      }
    }
    return undefined;
  }

  private isQuoted(text: string): boolean {
    return ['"', "'", "`"].some((quote) => this.written.includes(quote + text + quote));
  }

  private isBorrowed(text: string): boolean {
    return this.surroundings.texts.some(
      (known) => (known.length < 6 ? text === known : text.includes(known)) && !this.written.includes(known),
    );
  }

  private allowsWord(word: string): boolean {
    if (SECRET.test(word) || looksRandom(word)) return false;
    const isUnsteady = this.years.test(word) || UNSTEADY.some((pattern) => pattern.test(word));
    return !isUnsteady || this.written.includes(word);
  }
}
