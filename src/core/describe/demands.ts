import { involves, unaliased } from "../flow/origin.js";
import type { Run } from "../flow/phases.js";
import { outwards, type Region } from "../flow/regions.js";
import type { Observation, Trace } from "../flow/trace.js";
import { constantOf, type Sourced, type Value } from "../flow/values.js";
import type { Settled } from "../grade/checks.js";
import { type Atom, clausesOf } from "../grade/claims.js";
import type { Target } from "../model/facts.js";
import type { CheckTerms, Escape, Proviso, Term, TestTerms } from "../model/terms.js";
import type { FileView } from "./file-view.js";
import { lineagesOf } from "./lineage.js";
import { type TermWriter, term } from "./terms.js";

/** What a test and its checks demand, in a form that can be compared with another version's. */

function provisosOf(write: TermWriter, innermost: Region | undefined): Proviso[] {
  return outwards(innermost).flatMap(({ kind, condition, holds, other }) =>
    kind === "branch" && condition && !other?.fails
      ? [{ condition: write.at(condition), holds: holds === true, checked: other?.closed }]
      : [],
  );
}

function alternativesOf(seen: Observation, { subject, expected }: Atom): number {
  const isIt = (side: Atom): boolean =>
    side.subject.value === subject.value && side.expected?.value === expected?.value;
  return Math.max(1, ...clausesOf(seen).map((clause) => (clause.some(isIt) ? clause.length : 1)));
}

/** `raises(Error, match=…)` names the message apart from the type. */
function messageOf({ claim, given = [] }: Observation): Sourced | undefined {
  return claim === "throws" ? given.find(({ name }) => name === "match") : undefined;
}

function overwrittenIn({ overwrites, observations }: Trace, seen: Observation, { subject }: Atom): string[] {
  const value = unaliased(subject.value);
  return overwrites
    .filter(({ owner, key, after }) => {
      const isRead = (part: Value): boolean => part.kind === "read" && part.object === owner && part.key === key;
      return owner.kind !== "reference" && observations.includes(seen, after) && (value === owner || isRead(value));
    })
    .map(({ key }) => key);
}

export function checkTermsOf(write: TermWriter, trace: Trace, { seen, atom }: Settled): CheckTerms {
  // The subject of `with raises(…)` is the first call in its block.
  const inBlock =
    atom.claim === "throws" && atom.subject.value.kind === "unknown" ? trace.calls[seen.after] : undefined;
  let subject = write.of((inBlock ?? atom.subject).value);
  let expected = atom.expected ? write.at(atom.expected) : seen.args && term("data", "", seen.args.map(write.at));
  let answers = alternativesOf(seen, atom);
  // `total in (90, 100)`, `re.search(pattern, text)`, and a comparison with the expected value first.
  if (!expected && atom.claim === "contains" && subject.parts.length === 2)
    [subject, expected] = subject.parts as [Term, Term];
  const isListed = atom.claim === "contains" && subject.is === "data";
  if (expected?.production && !subject.production && /^(equals|contains)$/.test(atom.claim)) {
    if (isListed && !atom.negated) answers *= subject.parts.length;
    [subject, expected] = [expected, subject];
  }
  const message = messageOf(seen);
  return {
    lineages: lineagesOf((inBlock ?? atom.subject).value, atom.expected?.value),
    subject,
    expected,
    message: message && write.at(message),
    answers,
    waysToPass: Math.max(1, ...clausesOf(seen).map(({ length }) => length)),
    provisos: provisosOf(write, seen.region),
    inverted: outwards(seen.capture).some((capture) => capture.expected),
    calledBack: outwards(seen.region).some(({ kind }) => kind === "callback"),
    overwritten: overwrittenIn(trace, seen, atom),
  };
}

function escapesOf(view: FileView, write: TermWriter, { test, trace, marks }: Run): Escape[] {
  const marked = marks.flatMap(({ effect: { mark }, args: [first], condition, file, node }) => {
    if (!/^(skip|skip-if|run-if|todo|xfail|must-fail)$/.test(mark)) return [];
    const holds = mark !== "run-if";
    const asks = first && mark.endsWith("-if");
    const known = asks ? constantOf(first.value) : undefined;
    if (known !== undefined && Boolean(known) !== holds) return [];
    const provisos = asks ? [{ condition: write.at(first), holds }] : [];
    if (condition) provisos.push({ condition: write.at(condition.sourced), holds: condition.holds });
    return [
      { at: file === view.m.file ? node.start : test.at, form: mark.endsWith("fail") ? "xfail" : "skip", provisos },
    ];
  });
  const skips = [...trace.skips, ...trace.subtestSkips, ...outwards(test.suite).flatMap((suite) => suite.skips)];
  // All the skips of one helper are one, so that conditions may move into it.
  const called = new Map(
    skips.map(({ at, region }) => [at, { at, form: "skip", provisos: provisosOf(write, region) }]),
  );
  const { expects } = test.declaration ?? {};
  const panics = expects?.claim === "throws" ? [{ at: expects.at, form: "throws", provisos: [] }] : [];
  const around = provisosOf(write, test.region).filter(({ condition }) => condition.is !== "choice");
  const enclosed = around.map((proviso) => ({ ...proviso, holds: !proviso.holds }));
  const declared = enclosed.length > 0 ? [{ at: test.at, form: "skip", provisos: enclosed }] : [];
  return [...marked, ...called.values(), ...panics, ...declared].map(({ at, form, provisos }) => ({
    location: view.locate(at),
    form: form as Escape["form"],
    provisos,
  }));
}

function actsOf(write: TermWriter, { calls, methods }: Trace, checks: Settled[]): Term[] {
  const looked = new Set<Value>();
  for (const { atom } of checks) involves(atom.subject.value, (part) => !looked.add(part));
  const changes = (value: Value): boolean =>
    value.kind === "result" && value.callee.kind === "read" && looked.has(unaliased(value.callee.object));
  return [...calls, ...methods].filter(({ value }) => !looked.has(value) && changes(value)).map(write.at);
}

function patchesOf({ m }: FileView, trace: Trace, targets: Target[]): string[] {
  const files = new Set(targets.map(({ file }) => file));
  const patched = [...m.fileTrace.overwrites, ...trace.overwrites];
  const isCalled = ({ owner, key }: Trace["overwrites"][number]): boolean => {
    if (owner.kind !== "reference") return false;
    const file = m.project.workspace.fileOf(owner.modules[0] as string);
    // `app.webbrowser.open` and `app.Path.stat` belong to what the module imports.
    const [outer] = owner.path;
    const imports = (line: string): boolean =>
      line === `import ${outer ?? key}` ||
      (/^from \w\S* import /.test(line) && line.split(/[ ,]/).includes(`${outer}`, 3));
    return files.has(file) && !`${m.project.snapshot.read(file)}`.split(/\r?\n/).some(imports);
  };
  return [...new Set(patched.filter(isCalled).map(({ key }) => key))];
}

export function testTermsOf(
  view: FileView,
  write: TermWriter,
  run: Run,
  checks: Settled[],
  targets: Target[],
): TestTerms {
  return {
    escapes: escapesOf(view, write, run),
    acts: actsOf(write, run.trace, checks),
    patches: patchesOf(view, run.trace, targets),
  };
}
