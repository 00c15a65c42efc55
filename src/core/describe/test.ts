import type { Run } from "../flow/phases.js";
import { outwards } from "../flow/regions.js";
import { functionOf } from "../flow/returns.js";
import type { Trace } from "../flow/trace.js";
import { constantOf, nameOf } from "../flow/values.js";
import type { Settled } from "../grade/checks.js";
import { isInListener } from "../grade/conditional.js";
import { isWait } from "../grade/names.js";
import { isOnSuccess } from "../grade/success.js";
import type { Check, Condition, Test } from "../model/facts.js";
import type { CheckTerms } from "../model/terms.js";
import type { Node, Span } from "../model/tree.js";
import { checkTermsOf, testTermsOf } from "./demands.js";
import { disablingOf } from "./disabling.js";
import { doublesOf, targetsOf } from "./doubles.js";
import { type FileView, quote } from "./file-view.js";
import { describeGrounds } from "./grounds.js";
import { sleepOf } from "./sleeps.js";
import { digestOf } from "./source-text.js";
import { tablesOf } from "./tables.js";
import { TermWriter } from "./terms.js";

/** Writes the facts of one test, as plain data. */

/** In `receiver.await`, what may fail is the wait, and not the call that made the receiver. */
function isAwaitedVariable(node: Node): boolean {
  return node.kind === "operator" && node.op === "await" && node.operands.every(({ kind }) => kind === "name");
}

function checkOf(view: FileView, { seen, atom, strength, reason, conditional }: Settled, terms?: CheckTerms): Check {
  const given = constantOf(atom.tolerance?.value);
  // Facts must survive JSON, which has no infinity.
  const tolerance =
    typeof given === "number" ? Math.min(seen.effect?.digits ? 10 ** -given : given, Number.MAX_VALUE) : undefined;
  // `err` says less than the call that it came from.
  const onSuccess = (atom.claim === "succeeds" || isOnSuccess({ reason })) && !isAwaitedVariable(atom.subject.node);
  const subject = onSuccess ? (seen.call ?? atom.subject) : atom.subject;
  return {
    location: view.locate(seen.at),
    claim: atom.claim,
    negated: atom.negated,
    strength,
    subject: `${seen.resolved ? "await " : ""}${quote(view, subject)}`,
    expected: atom.expected ? quote(view, atom.expected) : seen.args?.map((arg) => quote(view, arg)).join(", "),
    tolerance,
    reason,
    library: seen.library,
    helper: seen.helper,
    marker: seen.marker,
    conditional,
    inCallback: (conditional && isInListener(seen)) || undefined,
    terms,
  };
}

/** The statements of the body, without the title and signature that tell two copies apart. */
function bodySpan(view: FileView, { test }: Run): Span | undefined {
  const { body } = test;
  if (body?.kind !== "closure" || body.scope.module.file !== view.m.file) return body && test;
  const statements = body.node.body;
  return statements.length === 0
    ? undefined
    : { start: statements.reduce((first, node) => Math.min(first, node.start), body.node.end), end: body.node.end };
}

/** A body that a function gave depends on what that function was given. */
function isMadeElsewhere({ body, start, end }: Run["test"]): boolean {
  return (
    body?.kind === "closure" && body.scope.parent !== undefined && (body.node.end <= start || body.node.start >= end)
  );
}

/** Those on the line of their bracket, which no formatter puts there. */
function trailingCommasIn({ text }: FileView, { start, end }: Span): string {
  return String(text.slice(start, end).match(/, *[)\]}]/g) ?? "");
}

function setupDigest(view: FileView, { test, marks }: Run, body: Span | undefined): string {
  const { declaration, suite, region, name, at } = test;
  const places = outwards(suite).map((one) => one.name ?? "");
  const signature = declaration
    ? [
        { start: test.start, end: at },
        { start: at + name.length, end: body?.start ?? test.end },
      ]
    : [];
  const closure =
    test.body?.kind === "closure" && !declaration ? test.body.node.params.map((parameter) => parameter.target) : [];
  const tables = marks.filter((mark) => mark.file === view.m.file && !declaration).map((mark) => mark.node);
  const scopes =
    outwards(region).length > 0 || test.repeats > 1 || test.nested || isMadeElsewhere(test) ? [String(at)] : [];
  const written = [...signature, ...closure, ...tables].map((span) => digestOf(view, span));
  // The digest of the body leaves out trailing commas.
  if (body && view.lookup.dialect.readsPunctuation) written.push(trailingCommasIn(view, body));
  return [view.locate(suite.at).line, ...places, ...(declaration?.suite ?? []), ...written, ...scopes].join(" ");
}

function tagsOf(condition: Condition): string[] {
  if (condition.is === "all") return condition.of.flatMap(tagsOf);
  return condition.is === "tag" ? [condition.name] : [];
}

/** Production code may offer an `expect` of its own, or a wait that times out. */
function checksOnOffer({ m }: FileView, { trace }: Run): Trace["doubts"] {
  const mayCheck = (name: string): boolean => name === "expect" || isWait(name);
  return trace.calls
    .filter(({ phase, file, value }) => phase === "body" && file === m.file && mayCheck(nameOf(value)))
    .map(({ node, value }) => ({ at: node.start, reason: `it calls ${nameOf(value)}, which may be a check` }));
}

export function describeTest(view: FileView, run: Run, checks: Settled[]): Test {
  const { m, locate, collection } = view;
  const { test, trace, marks } = run;
  const { declaration } = test;
  const real = checks.some((check) => check.strength === "real");
  const suite =
    declaration?.suite ??
    outwards(test.suite)
      .flatMap((one) => one.name ?? [])
      .reverse();
  const labels = [...new Set(marks.filter((mark) => mark.effect.mark === "label").map((mark) => mark.name))];
  const disabling = disablingOf(view, run, checks);
  const body = bodySpan(view, run);
  const sounding = real ? [] : trace.suspects.filter(({ phase }) => phase === "body");
  // Production code's own validation is no check, however it is named.
  const suspects = sounding.filter(({ value }) => !functionOf(m, value.callee));
  const unread = [
    ...trace.unknown,
    ...(checks.length === 0 ? [...trace.doubts, ...checksOnOffer(view, run)] : []),
    ...suspects.map(({ at, value }) => ({ at, reason: `it calls ${nameOf(value)}, which may be a check` })),
  ];
  const sleep = sleepOf(view, trace);
  const serial = marks.some((mark) => mark.effect.mark === "serial");
  const { network, sharedState } = trace;
  const { rows, uncountedRows, cases } = tablesOf(view, run);
  const filed = [...labels, ...disabling.gates.flatMap(({ runsIf }) => tagsOf(runsIf)), ...(declaration ? suite : [])];
  const targets = targetsOf(
    view,
    trace,
    checks.map(({ atom }) => atom.subject),
  );
  const write = m.project.compared ? new TermWriter(view) : undefined;
  return {
    name: test.name,
    suite,
    location: locate(test.at),
    startLine: locate(test.start).line,
    endLine: locate(Math.max(test.start, test.end - 1)).line,
    language: m.project.language.id,
    runner: collection.runner ?? test.runner,
    library: real ? undefined : test.runner,
    tier: view.tier(filed),
    labels,
    checks: checks.map((check) => checkOf(view, check, write && checkTermsOf(write, trace, check))),
    doubles: doublesOf(view, [...m.fileTrace.doubles, ...trace.doubles], test.at),
    targets,
    unknown: real ? [] : unread.slice(0, 1).map(({ at, reason }) => ({ file: m.file, line: locate(at).line, reason })),
    skip: disabling.skip,
    gates: disabling.gates,
    focus: disabling.focus,
    // A call with no title first is written for some other harness, which may well find the file.
    uncollected: declaration?.uncollected ?? (test.name === "" ? undefined : collection.uncollected),
    empty: body === undefined,
    delegates: trace.delegates === true,
    grounds: real ? undefined : describeGrounds(view, run, checks, suite, body === undefined),
    sleep: sleep && locate(sleep.at),
    resource: network && { location: locate(network.at), address: network.address },
    sharedState:
      sharedState && !serial
        ? { location: locate(sharedState.at), name: sharedState.name, writer: sharedState.writer }
        : undefined,
    bodyDigest: body ? digestOf(view, body) : "",
    setupDigest: setupDigest(view, run, body),
    rows,
    uncountedRows,
    cases,
    terms: write && testTermsOf(view, write, run, checks, targets),
  };
}
