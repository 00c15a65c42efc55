import { locator } from "../base/lines.js";
import type { Location } from "../model/snapshot.js";
import { matchBy } from "./match.js";
import type { Laxity } from "./model.js";
import type { Rewrite } from "./outcomes.js";
import { squeezed, valuesIn } from "./tokens.js";
import { quoted } from "./wording.js";

/** The examples in documentation that a runner checks: Rust's doc tests and Python's doctests. */

export interface Example {
  location: Location;
  /** The lines that check something, without their comment marks. */
  checks: string[];
  /** What keeps it from running, or from failing. */
  excuse?: string;
}

const RUST_EXAMPLE = /^[ \t]*\/\/[/!] ?```(.*)\n((?:[ \t]*\/\/[/!].*\n)*?)[ \t]*\/\/[/!] ?```/gm;
const RUST_EXCUSE = /\b(ignore(-\w+)?|no_run|text|should_panic|compile_fail)\b/g;
/** `ignore-X` holds for the targets whose name has X in it. */
const isElsewhere = (excuse: string): boolean =>
  excuse.startsWith("ignore-") && !"x86_64-unknown-linux-gnu".includes(excuse.slice("ignore-".length));
/** A statement with the first line of its output. */
const PYTHON_EXAMPLE = /^[ \t]*>>> (.*)\n[ \t]*(?!>>>|\.\.\.|"""|''')(\S.*)/gm;

export function examplesIn(path: string, written: string): Example[] {
  const text = written.replaceAll("\r", "");
  const locate = locator(path, text);
  if (path.endsWith(".py"))
    return Array.from(text.matchAll(PYTHON_EXAMPLE), ({ index, 1: code, 2: output }) => ({
      location: locate(index),
      checks: [`${String(code).replace(/\s*# *doctest:.*/, "")} → ${output}`],
      excuse: /# *doctest:.*(\+SKIP)/.exec(String(code))?.[1],
    }));
  return Array.from(path.endsWith(".rs") ? text.matchAll(RUST_EXAMPLE) : [], ({ index, 1: info, 2: body }) => ({
    location: locate(index),
    checks: String(body).match(/\bassert\w*!.*/g) ?? [],
    excuse: String(info)
      .match(RUST_EXCUSE)
      ?.sort((a, b) => Number(isElsewhere(a)) - Number(isElsewhere(b)))[0],
  })).filter(({ checks }) => checks.length > 0);
}

const runsOnLinux = ({ excuse }: Example): boolean => !excuse || isElsewhere(excuse);
const textOf = ({ checks }: Example): string => squeezed(checks.join());

export function disabledExamples(before: Example[], after: Example[]): Laxity[] {
  const { pairs } = matchBy(before, after, [(each) => `${each.excuse} ${textOf(each)}`, textOf]);
  return pairs.flatMap(([old, { location, excuse, checks }]) => {
    const code = quoted(String(checks[0]));
    return excuse && runsOnLinux(old) && excuse !== old.excuse
      ? {
          location,
          what: `The example that checks \`${code}\` is now marked \`${excuse}\``,
          key: code,
          mild: isElsewhere(excuse),
        }
      : [];
  });
}

/** A check up to its expected value. */
const questionOf = (check: string): string => /^.*(?= → )|^assert_eq!\(.*\)(?=,)/.exec(check)?.[0] ?? "";

/** The checks that ask the same question as before, and expect other values. */
export function rewrittenExamples(before: Example[], after: Example[]): Rewrite[] {
  const checksOf = (all: Example[]): { check: string; location: Location }[] =>
    all.filter(runsOnLinux).flatMap(({ checks, location }) => checks.map((check) => ({ check, location })));
  const { pairs } = matchBy(checksOf(before), checksOf(after), [
    ({ check }) => squeezed(check),
    ({ check, location }) => questionOf(check) && `${location.file} ${questionOf(check)}`,
  ]);
  return pairs.flatMap(([old, { check, location }]) => {
    const question = questionOf(check);
    const [was, now] = [old.check, check].map((text) =>
      text.slice(question.length).replace(/^( → |, *)|\);$/g, ""),
    ) as [string, string];
    return valuesIn(was) === valuesIn(now)
      ? []
      : { location, subject: question.replace(/^assert_eq!\(/, ""), was, now };
  });
}
