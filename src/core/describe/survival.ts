import type { Run } from "../flow/run-test.js";
import { nameOf, textOf, type Value } from "../flow/values.js";
import type { Settled } from "../grade/checks.js";
import {
  claimsAcceptance,
  claimsCompiling,
  claimsExistence,
  claimsSurvival,
  claimsTolerance,
  isAboutEdgeInput,
  isValidator,
  wordsOf,
} from "../grade/wording.js";
import type { FileView } from "./file-view.js";
import { commentsAbove, commentsWithin, commentText } from "./source-text.js";

/** Whether a test with no real check says that what little it shows is all that it means to show. */

/** Whether a call is given a sample whose name says that it is sound, such as `config.good.yml`. */
function isGivenGoodInput(call: Value): boolean {
  return (
    call.kind === "result" && call.args.some(({ value }) => /[._/-](good|valid|ok)[._/-]/.test(textOf(value) ?? ""))
  );
}

/** "is callable" for a check on a type, or the key of a deep member for a check on its presence. */
function isNamedAfter(title: string, { atom: { claim, subject } }: Settled): boolean {
  if (claim === "type") return /\b(as functions?|callable|expos\w+|re ?exports?|instance of)\b/.test(title);
  const { value } = subject;
  const deep = claim === "present" && value.kind === "read" && value.object.kind === "read";
  return deep && value.key.length > 3 && ` ${title} `.includes(` ${wordsOf(value.key)} `);
}

export function claimsOnlySurvival(view: FileView, { test, trace }: Run, checks: Settled[], suite: string[]): boolean {
  const { name } = test;
  const comments = [...commentsAbove(view, test.start), ...commentsWithin(view, test)].map((span) =>
    commentText(view, span),
  );
  const said = [name, ...suite.slice(-1), ...comments];
  if (name.startsWith("Fuzz") || trace.typed || said.some(checks.length === 0 ? claimsExistence : claimsCompiling))
    return true;
  if (checks.some((check) => check.strength === "hollow" && isNamedAfter(wordsOf(name), check))) return true;
  const calls = trace.calls.filter((call) => call.phase === "body").map((call) => call.value);
  if (calls.length === 0 && checks.length > 0) return false;
  if (said.some(claimsSurvival)) return true;
  if (checks.some(({ why }) => why?.includes("succeed"))) {
    return (
      claimsAcceptance(name) || isAboutEdgeInput(name) || comments.some(claimsTolerance) || calls.some(isGivenGoodInput)
    );
  }
  // Where bad input throws, a parser is a validator too.
  const throws = !view.m.project.language.dialect.booleanConditions;
  const validates = calls.map(nameOf).some((callee) => isValidator(callee) || (throws && callee.startsWith("parse")));
  return checks.every(({ strength }) => strength === "tautology") && (validates || claimsTolerance(name));
}
