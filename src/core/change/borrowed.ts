import type { Test } from "../model/facts.js";
import type { Term } from "../model/terms.js";
import type { Revision } from "./revision.js";
import { constantsIn, isLiteral, keyOf, within } from "./terms.js";
import type { Version } from "./tokens.js";

/** An expected value that was written out, and now comes from production code or from a formula. */

export type Constants = (name: string) => string | number | undefined;

const DEFINITION =
  /^(?:\w+ |pub\(\w+\) |\t)*(\w+)(?::? [\w&' ]+)? *= *(?:(-?\d[\d_]*(?:\.\d+)?)|["']([^"'\\]*)["']);?\s*$/;

/** The plain numbers and texts that are defined at the top of the files which the test uses. */
export function constantsOf({ lines }: Version, { targets }: Test): Constants {
  return (name) => {
    const [, , number, text] =
      [...new Set(targets.map(({ file }) => file))]
        .flatMap((file) => lines(file).filter((line) => line.includes(name) && line.length < 200))
        .map((line) => DEFINITION.exec(line))
        .find((match) => match?.[1] === name) ?? [];
    return number === undefined ? text : Number(number.replaceAll("_", ""));
  };
}

function evaluate({ is, name, value, parts }: Term, constants: Constants): unknown {
  if (is !== "operator") return is === "constant" ? value : constants(name);
  const [left = Number.NaN, right = Number.NaN] = parts.map((part) => Number(evaluate(part, constants)));
  const result = { "+": left + right, "-": left - right, "*": left * right }[name];
  return result === undefined || Number.isNaN(result) ? undefined : Number(result.toPrecision(14));
}

/** A formula on the rows of the table, where each row had its answer written out. */
function isFormula(was: Term, now: Term): boolean {
  const isColumn = ({ is, parts }: Term): boolean => is === "choice" && parts.every(isLiteral);
  const isOfOthers = now.parts.some(isColumn) && !within(now).some((part) => keyOf(part) === keyOf(was));
  return isColumn(was) && now.is === "operator" && /^[-+*/%]+$/.test(now.name) && isOfOthers;
}

export function borrowingOf(
  was: Term,
  now: Term,
  written: string | undefined,
  constants: Constants,
): Revision | undefined {
  if (isFormula(was, now)) return { is: "formula" };
  if (!isLiteral(was) || !now.production) return undefined;
  const value = was.is === "constant" ? evaluate(now, constants) : undefined;
  if (value === undefined) {
    // `Money(90)` still holds the value.
    const held = constantsIn(now);
    return now.is === "call" && !constantsIn(was).some((text) => held.includes(text)) ? { is: "borrowed" } : undefined;
  }
  return value === was.value
    ? undefined
    : {
        is: "expectation",
        was: JSON.stringify(was.value),
        now: `${written}, which is ${JSON.stringify(value)}`,
        input: "same",
      };
}
