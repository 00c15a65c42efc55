import { lineage, ownMember } from "../flow/classes.js";
import { evaluate } from "../flow/evaluate.js";
import { argument, tableOfMark } from "../flow/libraries.js";
import { moduleScope } from "../flow/link.js";
import { contentsOf, unaliased } from "../flow/origin.js";
import type { Run } from "../flow/phases.js";
import { outwards } from "../flow/regions.js";
import type { SkipUse } from "../flow/trace.js";
import { constantOf, type MarkUse, textOf, type Value } from "../flow/values.js";
import type { Settled } from "../grade/checks.js";
import { speaksOfSkipping } from "../grade/phrases.js";
import { allOf, conditionsOf, holding, isAboutTheRun } from "../grade/run-conditions.js";
import { negate } from "../model/conditions.js";
import type { Condition, Requirement, Skip, Test } from "../model/facts.js";
import type { Span } from "../model/tree.js";
import type { FileView } from "./file-view.js";
import { adjacentComment, commentsAbove, commentsWithin, commentText } from "./source-text.js";

/** Whether, and under what conditions, a test runs. */

type Disabling = Pick<Test, "skip" | "gates" | "focus">;

/** A reason not to run: always, when it has no conditions. */
interface Stop {
  form: Skip["form"];
  at: number;
  conditions: Condition[];
  reason?: string;
}

function stopOfMark(mark: MarkUse, at: number): Stop | undefined {
  const { effect, args } = mark;
  const [first] = args;
  const stated = argument(args, effect.reason)?.value;
  const reason = stated && (textOf(stated) ?? "");
  const conditions = mark.condition ? [holding(mark.condition.sourced, mark.condition.holds)] : [];
  if (effect.mark === "skip" || effect.mark === "todo") return { form: effect.mark, at, conditions, reason };
  if (effect.mark === "xfail") {
    const unrun = constantOf(argument(args, effect.runs)?.value) === false && !argument(args, effect.when);
    if (unrun) return { form: "skip", at, conditions, reason };
    const bare = args.every((arg) => arg.value === stated);
    return bare ? { form: "xfail", at, conditions, reason } : undefined;
  }
  const table = tableOfMark(mark);
  const rows = table && unaliased(table.value);
  if (rows?.kind === "structure" && table?.node.kind === "collection" && contentsOf(rows).length === 0)
    return { form: "empty-table", at, conditions };
  if (!first || (effect.mark !== "skip-if" && effect.mark !== "run-if")) return undefined;
  const skipsWhen = effect.mark === "skip-if";
  // A text is a reason among options, but pytest evaluates it as a condition.
  const literal = first.node.kind === "literal" && (textOf(first.value) === undefined || mark.name === "option");
  if (!literal) return { form: "skip", at, conditions: [...conditions, holding(first, skipsWhen)] };
  return Boolean(constantOf(first.value)) === skipsWhen
    ? { form: "skip", at, conditions, reason: reason ?? textOf(first.value) }
    : undefined;
}

function stopOfSkip({ at, region, condition, reason }: SkipUse): Stop {
  const own = condition && constantOf(condition.value) !== condition.holds ? [holding(condition, condition.holds)] : [];
  return { form: "skip", at, conditions: [...conditionsOf(region), ...own], reason };
}

export function disablingOf(view: FileView, run: Run, checks: Settled[]): Disabling {
  const { test, trace, marks } = run;
  const { m, locate } = view;
  const suites = outwards(test.suite);
  const markAt = (mark: MarkUse): number => (mark.file === m.file ? mark.node.start : test.at);
  const inSubtests = checks.length > 0 ? [] : trace.subtestSkips;
  const stops = [
    ...marks.flatMap((mark) => stopOfMark(mark, markAt(mark)) ?? []),
    ...[...trace.skips.filter((skip) => !skip.late), ...inSubtests, ...suites.flatMap((suite) => suite.skips)].map(
      stopOfSkip,
    ),
  ];
  const requirements: Requirement[] = [
    ...(view.collection.requirements ?? []),
    ...(test.declaration?.requirements ?? []),
  ];
  const enclosing = test.repeats === 1 ? conditionsOf(test.region) : [];
  for (const { runsIf, at } of [
    ...stops.map(({ conditions, at }) => ({ runsIf: negate(allOf(conditions)), at })),
    { runsIf: allOf(enclosing), at: test.at },
  ]) {
    if (isAboutTheRun(runsIf)) requirements.push({ runsIf, location: locate(at) });
  }
  // A stand-in that is declared only where the real test cannot run is a condition, not a dead test.
  const standIn = outwards(test.region).some((region) => region.condition) || test.repeats > 1;
  const always = standIn ? undefined : stops.find((stop) => stop.conditions.length === 0);
  const only = marks.find((mark) => mark.effect.mark === "only" && !mark.condition && mark.file === m.file);
  const reason =
    always &&
    (always.reason ||
      adjacentComment(view, always.at) ||
      adjacentComment(view, test.start) ||
      distantReason(view, run) ||
      always.reason);
  return {
    skip:
      test.declaration?.skip ??
      (always && { form: always.form, location: locate(always.at), reason }) ??
      overrideIn(view, run, checks),
    gates: requirements,
    focus: only && !standIn ? locate(only.node.start) : undefined,
  };
}

/** People also give the reason in the title, in a comment that opens the body (a docstring is none), above the suite, or at the head of the file. */
function distantReason(view: FileView, { test }: Run): string | undefined {
  const said = (spans: Span[]): string[] =>
    spans.flatMap((span) =>
      commentText(view, span)
        .trim()
        .split(/\n[ *]*/),
    );
  const aboveSuites = outwards(test.suite).flatMap(({ at, parent }) => (parent ? commentsAbove(view, at) : []));
  const head = view.comments.slice(0, 1).filter(({ start }) => start === 0);
  const comments = said([...commentsWithin(view, test).slice(0, 3), ...aboveSuites, ...head]);
  const firstStatement = test.body?.kind === "closure" ? test.body.node.body[0]?.start : undefined;
  const opening = said(
    commentsWithin(view, { start: test.start, end: firstStatement ?? test.start }).filter(
      ({ start }) => !/["']/.test(view.text[start] as string),
    ),
  );
  return /\b(?:SKIP(?:PED)?|TODO|FIXME): (.+)/.exec(test.name)?.[1] ?? comments.find(speaksOfSkipping) ?? opening[0];
}

/** A method that has the name of an inherited test, and is empty but for a placeholder, switches that test off for one class. */
function overrideIn({ m, locate }: FileView, { test }: Run, checks: Settled[]): Skip | undefined {
  const { declaration, at, name } = test;
  const placeholders = Number(checks[0]?.reason?.is === "constant");
  if (!declaration?.owner || declaration.body.body.length > placeholders) return undefined;
  const owner = evaluate(m, declaration.owner, moduleScope(m, declaration.module));
  // A base class that we cannot read may define any test, which is no excuse for a placeholder.
  const defines = (base: Value): boolean =>
    base.kind === "class" ? ownMember(m, base, name) !== undefined : placeholders === 0 && base.kind !== "library";
  return lineage(owner).slice(1).some(defines) ? { form: "override", location: locate(at) } : undefined;
}
