import type { Run } from "../flow/phases.js";
import type { Trace } from "../flow/trace.js";
import { DOUBLE, nameOf, type Sourced, textOf, type Value } from "../flow/values.js";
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
import type { Check, Test } from "../model/facts.js";
import type { Node } from "../model/tree.js";
import type { FileView } from "./file-view.js";
import { commentsAbove, commentsWithin, commentText } from "./source-text.js";

/** Whether a test with no real check says that what little it shows is all that it means to show. */

/** Whether a call is given a sample whose name says that it is sound, such as `config.good.yml`. */
function isGivenGoodInput(call: Value): boolean {
  return (
    call.kind === "result" && call.args.some(({ value }) => /[._/-](good|valid|ok)[._/-]/.test(textOf(value) ?? ""))
  );
}

/** "is callable" for a check on a type, or the member's own name for a check on its presence. */
function isNamedAfter(title: string, { atom: { claim, subject } }: Settled): boolean {
  if (/\b(imports?|importable)\b/.test(title)) return true;
  if (claim === "type")
    return /\b(as functions?|callable|expos\w+|re ?exports?|instance of|(array|string|list|dict) (when|if))\b/.test(
      title,
    );
  const { value } = subject;
  if (claim === "present" && /\b(detect\w*|blocked|blocks|recogni[sz]\w+|flagged)\b/.test(title)) return true;
  return (
    claim === "present" &&
    value.kind === "read" &&
    value.key.length > 3 &&
    ` ${title} `.includes(` ${wordsOf(value.key)} `)
  );
}

/** What a test that is there to be compiled is made of: nested items, and uses of the crate's own macros. */
function isDeclarationOrMacro({ text }: FileView, node: Node): boolean {
  if (node.kind === "assign") return ["function", "class"].includes(node.value.kind);
  return /^(?!e?print|dbg|assert|todo|matches)[\w:]+!/.test(text.slice(node.start, node.end));
}

/** An optional field that is there after a method of its owner has run. */
function isStateChange(trace: Trace, { atom: { claim, subject } }: Settled): boolean {
  const { value } = subject;
  const acts = ({ value: call }: Sourced): boolean =>
    call.kind === "result" &&
    call.callee.kind === "read" &&
    value.kind === "read" &&
    call.callee.object === value.object;
  return claim === "present" && trace.calls.some(acts);
}

function handlesNothing(text: string): boolean {
  return /\bhandles? (a |an )?(nil|null|none)\b/.test(wordsOf(text));
}

export function claimsOnlySurvival(view: FileView, { test, trace }: Run, checks: Settled[], suite: string[]): boolean {
  const { name } = test;
  const comments = [...commentsAbove(view, test.start), ...commentsWithin(view, test)].map((span) =>
    commentText(view, span),
  );
  const said = [name, ...suite.slice(-1), ...comments];
  if (name.startsWith("Fuzz") || trace.typed || said.some(checks.length === 0 ? claimsExistence : claimsCompiling))
    return true;
  const compiled = view.m.project.language.dialect.booleanConditions;
  if (
    compiled &&
    test.body?.kind === "closure" &&
    test.body.node.body.every((node) => isDeclarationOrMacro(view, node))
  )
    return true;
  if (compiled && checks.some((check) => isStateChange(trace, check))) return true;
  // A strict mock with no expectation fails on any call.
  if (compiled && checks.length === 0 && trace.calls.some(({ value }) => value.origin & DOUBLE)) return true;
  if (checks.some((check) => check.strength === "hollow" && isNamedAfter(wordsOf(name), check))) return true;
  const calls = trace.calls.filter((call) => call.phase === "body").map((call) => call.value);
  if (calls.length === 0 && checks.length > 0 && !checks.some(({ atom }) => atom.subject.value.kind === "result"))
    return false;
  if (said.some(claimsSurvival)) return true;
  if (checks.some(({ why }) => why?.includes("succeed"))) {
    // When a call must succeed a second time, that is the claim.
    const again = /\b(again|releas\w+|reopen\w*|re ?acquir\w+)\b/.test(wordsOf(name));
    return (
      again ||
      claimsAcceptance(name) ||
      isAboutEdgeInput(name) ||
      comments.some(claimsTolerance) ||
      calls.some(isGivenGoodInput)
    );
  }
  // Where bad input throws, a parser is a validator too.
  const throws = !compiled;
  const validates = calls.map(nameOf).some((callee) => isValidator(callee) || (throws && callee.startsWith("parse")));
  return (
    checks.every(({ strength }) => strength === "tautology") &&
    (validates || claimsTolerance(name) || (calls.length > 0 && said.some(handlesNothing)))
  );
}

/** Where one test wants nothing from a call and another wants something, being there is that function's verdict. */
export function excuseVerdicts(tests: Test[]): void {
  const callee = ({ claim, subject }: Check): string | undefined =>
    claim === "present" ? /^[^(]+\(|\.\w+$/.exec(subject)?.[0] : undefined;
  const absent = new Set(
    tests.flatMap((test) => test.checks.filter((check) => check.negated && check.strength === "real").map(callee)),
  );
  absent.delete(undefined);
  for (const test of absent.size > 0 ? tests : []) {
    test.claimsOnlySurvival ||= test.checks.some((check) => check.strength === "hollow" && absent.has(callee(check)));
  }
}
