import { withinLimits } from "../base/errors.js";
import { locator } from "../base/lines.js";
import { runCallback } from "../flow/callbacks.js";
import { closureOf } from "../flow/classes.js";
import { runStatement } from "../flow/control.js";
import { newFates } from "../flow/fates.js";
import { invoke } from "../flow/invoke.js";
import { moduleScope } from "../flow/link.js";
import { lookupOf } from "../flow/lookup.js";
import { apart, type Machine, newMachine, type Project } from "../flow/machine.js";
import type { Run } from "../flow/phases.js";
import { abandon, newRun, runTest } from "../flow/run-test.js";
import type { Declared } from "../flow/suite.js";
import { type Closure, PRODUCTION, unknown } from "../flow/values.js";
import { gradeChecks, type Settled } from "../grade/checks.js";
import { isOnUnreadUnit } from "../grade/success.js";
import type { TestFile } from "../model/facts.js";
import type { Module } from "../model/tree.js";
import { commentedOutTests } from "./commented-out.js";
import type { FileView } from "./file-view.js";
import { excuseLeftOut } from "./left-out.js";
import { type Neighbour, neighbourOf, readTogether } from "./neighbours.js";
import { commentText } from "./source-text.js";
import { describeTest } from "./test.js";
import { tiersOf } from "./tier.js";

export type { Project } from "../flow/machine.js";

export function emptyFile(path: string, language: TestFile["language"]): TestFile {
  return { path, language, tests: [], placements: [], configs: [], unknown: [], directives: [], imports: [] };
}

/** Derives the facts of one test file. The answer does not depend on which files were examined before. */
export function examineFile(project: Project, path: string): TestFile {
  const { workspace, language, snapshot } = project;
  const collection = workspace.collection(path);
  const { placements, configs } = collection;
  const file: TestFile = { ...emptyFile(path, language.id), placements, configs };
  if (collection.input) return { ...file, unknown: [{ file: path, line: 1, reason: "it is input for another test" }] };
  const module = workspace.load(path);
  if (module.unreadable) return { ...file, unreadable: module.unreadable };
  const text = snapshot.read(path) as string;
  const m = newMachine(project, path, collection.runner);
  const view: FileView = {
    m,
    lookup: lookupOf(m),
    text,
    comments: module.comments.toSorted((a, b) => a.start - b.start),
    locate: locator(path, text),
    tier: tiersOf(path, snapshot),

    collection,
  };
  withinLimits(
    () => collect(m, module, text),
    (limit) => void file.unknown.push({ file: path, line: 1, reason: `its tests cannot all be found: ${limit}` }),
  );
  const declared = [...m.declared.values()].sort((a, b) => a.start - b.start);
  const examined = declared.filter((test) => !isSkipNotice(test)).map((test) => examineTest(view, module, test));
  readTogether(language.dialect, path, text, examined);
  const live = examined.map(({ test }) => test);
  excuseLeftOut(project, path, live);
  file.tests = [...live, ...commentedOutTests(view, live)].sort((a, b) => a.location.line - b.location.line);
  const [damage] = module.damaged;
  const line = damage && view.locate(damage.start).line;
  if (line && declared.length === 0) return { ...file, unreadable: `it has a syntax error on line ${line}` };
  if (line) file.unknown.push({ file: path, line, reason: "a syntax error, which may hide tests" });
  for (const comment of text.includes("crucible-ignore") ? view.comments : []) {
    const said = commentText(view, comment).trim();
    const lines = { line: view.locate(comment.start).line, endLine: view.locate(comment.end - 1).line };
    if (said.includes("crucible-ignore")) file.directives.push({ ...lines, text: said });
  }
  file.imports = [...m.imports.values()].flatMap((found) =>
    "module" in found ? [workspace.fileOf(found.module)] : [],
  );
  return { ...file, imports: [...new Set(file.imports)].sort() };
}

function collect(m: Machine, module: Module, text: string): void {
  const { workspace, language } = m.project;
  for (const declaration of workspace.declarations(m.file)) {
    const { name, at, start, end } = declaration;
    const body = closureOf(declaration.body, moduleScope(m, declaration.module));
    // Several tests that one macro call generates share its position.
    m.declared.set(-m.declared.size - 1, {
      name,
      at,
      start,
      end,
      suite: m.suite,
      marks: [],
      body,
      region: undefined,
      repeats: 1,
      declaration,
    });
  }
  const { declaresByCall } = language.dialect;
  if (!declaresByCall?.test(text)) return;
  const scope = moduleScope(m, module.id);
  scope.production = false;
  for (const node of module.body) {
    if (m.evaluated.has(node)) continue;
    m.evaluated.add(node);
    runStatement(m, node, scope);
    m.exit = undefined;
  }
  m.suite.skips.push(...m.fileTrace.skips);
  // A shared suite is a function that some other file calls. Its arguments are not known here.
  const idle = (closure: Closure): boolean => !m.fileTrace.entered.has(closure.node) && !m.bodies.has(closure.node);
  for (const closure of m.fileTrace.defined) {
    if (!idle(closure) || !declaresByCall.test(text.slice(closure.node.start, closure.node.end))) continue;
    apart(m, m.fileTrace, "collect", () =>
      invoke(m, closure, [], undefined, { callback: true, supply: () => unknown() }),
    );
  }
}

/** An empty, skipped test under a condition only says why the real ones are missing. */
function isSkipNotice({ body, marks, region }: Declared): boolean {
  const empty = !body || (body.kind === "closure" && body.node.body.length === 0);
  return empty && region?.condition !== undefined && marks.some(({ effect }) => effect.mark === "skip");
}

function isReal(checks: Settled[]): boolean {
  return checks.some((check) => check.strength === "real");
}

/** Looking into production code has its limits too, and reaching one must not take the file's other tests with it. */
function examineTest(view: FileView, module: Module, test: Declared): Neighbour {
  return withinLimits(
    () => readTest(view, module, test),
    (limit) => {
      view.m.thorough = false;
      const run = newRun(test);
      run.trace.fates = newFates();
      abandon(run, limit);
      return neighbourOf(view.lookup, describeTest(view, run, []), run.trace, []);
    },
  );
}

const RUNS_UNSEEN = "it defines a function that uses production code, and nothing shows when that runs";
const MAY_ONLY_SUCCEED = "it checks that a call succeeds, and no other result or effect of that call was found";

function readTest(view: FileView, module: Module, test: Declared): Neighbour {
  const { m } = view;
  const { unabridged } = m.project;
  const damaged = module.damaged.some((span) => span.start <= test.end && span.end >= test.start);
  let run = runTest(m, test);
  let checks = gradeChecks(view.lookup, run.trace);
  if (damaged || unabridged || !isReal(checks.filter(({ conditional }) => !conditional))) {
    // Before a test is accused, the production code that it calls is opened: some of that may be a helper.
    m.thorough = true;
    run = runTest(m, test);
    m.thorough = false;
    checks = gradeChecks(view.lookup, run.trace, unabridged);
  }
  const { calls, doubts, unknown: gaps } = run.trace;
  const seen = calls.length;
  if (!isReal(checks) && enterIdleFunctions(m, run)) checks = gradeChecks(view.lookup, run.trace);
  // No check can be said to be free of production code while some code runs that we did not follow.
  if (checks.some(({ reason }) => reason?.is === "own-literals"))
    gaps.push(...(calls.length > seen ? [{ at: test.at, reason: RUNS_UNSEEN }] : doubts));
  const unread = checks.find((check) => isOnUnreadUnit(view.lookup, run.trace, check));
  if (unread) gaps.push({ at: unread.seen.at, reason: MAY_ONLY_SUCCEED });
  if (damaged) {
    run.trace.unknown.unshift({ at: test.at, reason: "it has a syntax error" });
    checks = [];
  }
  return neighbourOf(view.lookup, describeTest(view, run, checks), run.trace, checks);
}

/** Looks for checks in the functions that a test defines and that we did not see called. Most are called all the same. */
function enterIdleFunctions(m: Machine, { test, trace }: Run): boolean {
  const idle = trace.defined.filter(
    ({ node }) => !trace.entered.has(node) && !m.bodies.has(node) && node.start > test.start && node.end <= test.end,
  );
  const text = (m.project.snapshot.read(m.file) as string).slice(test.start, test.end);
  for (const closure of idle) {
    const { name, decorators } = closure.node;
    const unused = name !== undefined && closure.label === name && !decorators?.length && text.split(name).length === 2;
    apart(m, trace, "body", () => {
      if (unused) m.lost = { is: "never-called", name };
      runCallback(m, closure, PRODUCTION, {});
    });
  }
  return idle.length > 0;
}
