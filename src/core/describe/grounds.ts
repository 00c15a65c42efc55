import type { Fates } from "../flow/fates.js";
import type { Run } from "../flow/phases.js";
import { outwards } from "../flow/regions.js";
import type { Settled } from "../grade/checks.js";
import { groundsOf } from "../grade/grounds.js";
import { unitOf } from "../grade/unit.js";
import type { Grounds } from "../model/grounds.js";
import type { Node } from "../model/tree.js";
import { type FileView, quote } from "./file-view.js";
import { commentsAbove, commentsWithin, commentText } from "./source-text.js";

/** A file of calls runs production code as it loads. A test file that defines types has the compiler check them. */
function doesWorkItself({ m, lookup }: FileView, { declaration }: Run["test"]): boolean {
  if (!declaration) return m.fileTrace.calls.length > 0;
  const { workspace } = m.project;
  const definesType = (node: Node): boolean => node.kind === "assign" && node.value.kind === "class";
  return (
    lookup.dialect.compiled === true &&
    workspace.role(declaration.module) !== "production" &&
    workspace.load(declaration.module).body.some(definesType)
  );
}

/** Why a test with no real check is an error, or only a warning. */
export function describeGrounds(
  view: FileView,
  { test, trace, injected = 0 }: Run,
  checks: Settled[],
  suite: string[],
  empty: boolean,
): Grounds {
  const { lookup } = view;
  // A test is run again with its fates before it is found to have no real check.
  const fates = trace.fates as Fates;
  const comments = [...commentsAbove(view, test.start), ...commentsWithin(view, test)];
  const said = [test.name, ...suite.slice(-1), ...comments.map((span) => commentText(view, span))];
  const takesFixtures = (test.declaration?.body.params.length ?? 0) > injected && !lookup.dialect.compiled;
  const standsForFile = view.m.declared.size === 1 && doesWorkItself(view, test);
  const standsIn =
    (empty && test.declaration?.conditional === true) ||
    outwards(test.region).some(({ kind, other }) => kind === "branch" && (empty || other?.declares));
  const unit = unitOf(lookup, trace);
  const call = trace.calls.find(({ value }) => value === unit);
  const grounds = groundsOf({
    lookup,
    trace,
    fates,
    checks,
    unit,
    empty,
    takesFixtures,
    standsForFile,
    standsIn,
    isWatched: lookup.dialect.watchfulRunners?.includes(view.m.runner as string) === true,
    said,
  });
  return Object.assign({}, grounds, { unit: call && quote(view, call) });
}
