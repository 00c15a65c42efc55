import type { Run } from "../flow/phases.js";
import { DOUBLE, nameOf, type Sourced, textOf, type Value } from "../flow/values.js";
import type { Settled } from "../grade/checks.js";
import { isOnSuccess } from "../grade/success.js";
import {
  claimsAcceptance,
  claimsCompiling,
  claimsExistence,
  claimsSurvival,
  claimsTolerance,
  deniesMishap,
  isAboutEdgeInput,
  isValidator,
  wordsOf,
} from "../grade/wording.js";
import type { Node } from "../model/tree.js";
import type { FileView } from "./file-view.js";
import { commentsAbove, commentsWithin, commentText, sectionHeading } from "./source-text.js";

/** Whether a test with no real check says that what little it shows is all that it means to show. */

interface Plea extends Run {
  view: FileView;
  checks: Settled[];
  /** The test's name, in words. */
  title: string;
  comments: string[];
  /** Its name, its suite's name and its comments. */
  said: string[];
  /** The body's calls of production code. */
  calls: Value[];
  compiled: boolean;
}

/** Nested items, and uses of the crate's own macros. */
function isDeclarationOrMacro({ text }: FileView, node: Node): boolean {
  if (node.kind === "assign") return ["function", "class"].includes(node.value.kind);
  return /^(?!e?print|dbg|assert|todo|matches)[\w:]+!/.test(text.slice(node.start, node.end));
}

function isThereToCompile({ view, test, trace, checks, title, said, compiled }: Plea): boolean {
  if (trace.typed || said.some(checks.length === 0 ? claimsExistence : claimsCompiling)) return true;
  if (!compiled || test.body?.kind !== "closure") return false;
  const usesBounds = checks.length === 0 && trace.generic === true;
  return (
    usesBounds ||
    /\b(compat\w*|impls?|composes?|remains? available)\b/.test(title) ||
    test.body.node.body.every((node) => isDeclarationOrMacro(view, node))
  );
}

/** A strict mock with no expectation fails on any call. */
function handsOverStrictMock({ compiled, checks, calls }: Plea): boolean {
  return compiled && checks.length === 0 && calls.some((call) => call.origin & DOUBLE);
}

/** An optional field that is there after a method of its owner has run. */
function showsStateChange({ compiled, checks, calls }: Plea): boolean {
  const actsOn = (owner: Value): boolean =>
    calls.some((call) => call.kind === "result" && call.callee.kind === "read" && call.callee.object === owner);
  return (
    compiled &&
    checks.some(
      ({
        atom: {
          claim,
          subject: { value },
        },
      }) => claim === "present" && value.kind === "read" && actsOn(value.object),
    )
  );
}

function mentions(title: string, name: string): boolean {
  return name.length > 2 && new RegExp(`\\b${wordsOf(name)}(s|ings?)?\\b`).test(title);
}

function typeName({ value }: Sourced): string {
  return textOf(value) ?? nameOf(value);
}

/** The name states the very import, type or member that a hollow check is on. */
function isNamedAfterItsCheck({ title, checks }: Plea): boolean {
  return checks.some(
    ({
      strength,
      atom: {
        claim,
        subject: { value },
        expected,
      },
    }) => {
      if (strength !== "hollow") return false;
      if (/\b(imports?|importable)\b/.test(title)) return true;
      if (claim === "type") {
        const stated =
          expected !== undefined &&
          /\b(is|are|when|if)\b/.test(title) &&
          !/function/i.test(typeName(expected)) &&
          mentions(title, typeName(expected));
        return stated || /\b(as functions?|callable|expos\w+|re ?exports?|instance of|array (when|if))\b/.test(title);
      }
      if (claim !== "present") return false;
      return (
        /\b(detect\w*|blocked|blocks|recogni[sz]\w+|flagged)\b/.test(title) ||
        (value.kind === "read" && mentions(title, value.key))
      );
    },
  );
}

function statesSurvival({ view, test, said, calls, checks }: Plea): boolean {
  // A test that runs nothing cannot show that nothing crashes.
  const runs =
    calls.length > 0 || checks.length === 0 || checks.some(({ atom }) => atom.subject.value.kind === "result");
  return (
    test.name.startsWith("Fuzz") ||
    (runs && (said.some(claimsSurvival) || deniesMishap(sectionHeading(view, test.start))))
  );
}

/** Whether a call is given a sample whose name says that it is sound, such as `config.good.yml`. */
function isGivenGoodInput(call: Value): boolean {
  return (
    call.kind === "result" && call.args.some(({ value }) => /[._/-](good|valid|ok)[._/-]/.test(textOf(value) ?? ""))
  );
}

function claimsOnlySuccess({ title, checks, comments, calls }: Plea): boolean {
  if (!checks.some(isOnSuccess)) return false;
  // When a call must succeed a second time, or after a setback, that is the claim.
  const again = /\b(again|releas\w+|reopen\w*|re ?acquir\w+|falls? (back|through)|recovers?|retries)\b/.test(title);
  return (
    again ||
    claimsAcceptance(title) ||
    isAboutEdgeInput(title) ||
    comments.some(claimsTolerance) ||
    calls.some(isGivenGoodInput)
  );
}

/** With no check at all, the code is only shown to put up with its input. */
function claimsOnlyTolerance({ title, checks, calls, said, comments, compiled }: Plea): boolean {
  if (!checks.every(({ strength }) => strength === "tautology") || (calls.length === 0 && checks.length > 0))
    return false;
  // Where bad input throws, a parser is a validator too.
  const validates = calls
    .map(nameOf)
    .some((callee) => isValidator(callee) || (!compiled && callee.startsWith("parse")));
  const handlesNothing =
    calls.length > 0 && said.some((text) => /\bhandles? (a |an )?(nil|null|none)\b/.test(wordsOf(text)));
  return (
    validates || handlesNothing || claimsTolerance(title) || comments.some((text) => /\b(is|are) valid\b/i.test(text))
  );
}

const EXCUSES = [
  isThereToCompile,
  handsOverStrictMock,
  showsStateChange,
  isNamedAfterItsCheck,
  statesSurvival,
  claimsOnlySuccess,
  claimsOnlyTolerance,
];

export function claimsOnlySurvival(
  view: FileView,
  run: Run,
  checks: Settled[],
  suite: string[],
  empty: boolean,
): boolean {
  const { test, trace } = run;
  const comments = [...commentsAbove(view, test.start), ...commentsWithin(view, test)].map((span) =>
    commentText(view, span),
  );
  const plea: Plea = {
    ...run,
    view,
    checks,
    title: wordsOf(test.name),
    comments,
    said: [test.name, ...suite.slice(-1), ...comments],
    calls: trace.calls.filter((call) => call.phase === "body").map((call) => call.value),
    compiled: view.m.project.language.dialect.booleanConditions === true,
  };
  return empty ? plea.compiled && comments.some(claimsCompiling) : EXCUSES.some((excuses) => excuses(plea));
}
