import { isTestPath } from "../../../core/base/file-kinds.js";
import { lazy } from "../../../core/base/memo.js";
import { baseName, directoryOf } from "../../../core/base/paths.js";
import type { Uncollected } from "../../../core/model/facts.js";
import type { FunctionNode, Node, Span } from "../../../core/model/tree.js";
import { masked } from "../../shared/prose.js";
import { matchesName, mentions } from "../config/patterns.js";
import { type Binding, bindingsIn, isConstant, lastName, membersOf } from "../lower/nodes.js";
import { fixtureDecorator } from "../resolve/fixtures.js";
import type { Sources } from "../resolve/sources.js";
import { bindingsOf, inherited, lineageOf, namesOf } from "../resolve/symbols.js";
import { codeOf } from "../scan/mask.js";
import type { Reach } from "./reach.js";
import { type Suite, type Suites, shadowedIn } from "./suites.js";

/** A function that is a test, or was plainly meant to be one. */
export interface Candidate {
  body: FunctionNode;
  suite?: Suite;
  /** The classes that run it: its own, or those that inherit it. */
  runners: Suite[];
  uncollected?: Uncollected;
}

/** What becomes of a file's or a class's tests: they run, they are lost, or they were never tests. */
type Fate = "runs" | "not-a-test" | Uncollected;

const CHECKS = /\bassert(?!_type)|\braises\(|\bfail\(|\bexpect\(/;
/** A name, other than where it is defined. */
const MENTION = /(?<![\p{L}\p{N}_]|\b(?:def|class) )[\p{L}\p{N}_]+/gu;
const FOR_INHERITING = /Mixin|Base|Abstract|Contract$|^_/;
/** Code that is shipped for others to run, or is input for the tests. */
const NOT_OUR_SUITE =
  /(^|\/)(docs?|\w*examples?(_\w+)?|samples?|demos?|templates?|bench\w*|typing|type_?check\w*|mypy|pyright|scripts|tools|data|resources|assets|\w+_projects?|\.[^/]+|[^/]*\{\{[^/]*)\/|.\/testing\//i;

export function candidatesIn(sources: Sources, suites: Suites, reach: Reach, file: string): Candidate[] {
  const module = sources.load(file);
  const text = sources.text(file);
  const config = sources.config(file);
  if (isConstant(namesOf(module).get("__test__"), false)) return [];
  const used = lazy(() => new Set(masked(text, module.comments).match(MENTION)));
  const importers = lazy(() => importersOf(sources, file));
  const checks = (span: Span): boolean => CHECKS.test(text.slice(span.start, span.end));
  const isUsedHere = (name: string): boolean => used().has(name);
  const isUsedElsewhere = (name: string): boolean =>
    importers().some((importer) => importer.takesAll || mentions(importer.text, name));

  function lost(reason: Uncollected, name: string): Fate {
    if (isUsedHere(name)) return "not-a-test";
    return reach.isUncertain() ? "runs" : reason;
  }

  /** In a file that the runner does not open, a test runs only if another file takes it in. */
  function fateInFile(name: string, span: Span): Fate {
    if (!reach.missed) return "runs";
    // Other tests name a sample file in order to run it as their input.
    const isSample =
      (NOT_OUR_SUITE.test(file) || isUsedHere(name)) && !importers().some((importer) => importer.isCertain);
    if (!isSample && isUsedElsewhere(name))
      return (isTestPath(file) && checks(span)) || /^test_|Test/.test(name) ? "runs" : "not-a-test";
    if (!isTestPath(file) || NOT_OUR_SUITE.test(file) || baseName(file) === "conftest.py") return "not-a-test";
    return CHECKS.test(text) ? lost(reach.missed, name) : "not-a-test";
  }

  function fateOfSuite(suite: Suite): { fate: Fate; runners: Suite[] } {
    const { name } = suite.node;
    const lineage = lineageOf(sources, suite);
    const refusal = suites.refusal(suite);
    if (!refusal && !reach.missed) {
      const isTest =
        lineage.isTestCase ||
        lineage.classes.some(({ node }) => /test/i.test(node.name)) ||
        matchesName(name, config.pythonClasses) ||
        checks(suite.node);
      // A base that is collected itself is still best judged as one of the classes that complete it.
      const isBase =
        FOR_INHERITING.test(name) || text.slice(suite.node.start, suite.node.end).includes("raise NotImplementedError");
      const heirs = suites.heirs(suite, isBase);
      return { fate: isTest ? "runs" : "not-a-test", runners: isBase ? [...heirs, suite] : [suite, ...heirs] };
    }
    const heirs = suites.heirs(suite, true);
    if (heirs.length > 0) return { fate: "runs", runners: heirs };
    const outermost = (suite.enclosing[0] ?? suite).node.name;
    let fate = fateInFile(outermost, suite.node);
    const isAbstract =
      !suite.isShadowed && (FOR_INHERITING.test(name) || isConstant(inherited(lineage, "__test__"), false));
    if (isAbstract && (refusal || fate !== "runs")) fate = "not-a-test";
    else if (refusal && fate !== "not-a-test") {
      const looksLikeTests = checks(suite.node) || /^Test|Tests?$/.test(name);
      if (!looksLikeTests) fate = "not-a-test";
      else if (!suite.isShadowed && isUsedElsewhere(name)) fate = checks(suite.node) ? "runs" : "not-a-test";
      else if (fate === "runs") fate = suite.isShadowed ? refusal : lost(refusal, name);
    }
    return { fate, runners: [suite] };
  }

  function fateOfFunction(binding: Binding, isShadowed: boolean, suite: Suite | undefined): Fate {
    const { name, value } = binding;
    if (isShadowed) {
      const reason = { why: `a later definition named ${name} replaces it`, fix: "Give each test a name of its own." };
      return isUsedHere(name) && !suite ? "not-a-test" : reason;
    }
    const lineage = suite && lineageOf(sources, suite);
    if ((lineage?.isTestCase || lineage?.isOpen) && isCaseName(name)) return "runs";
    if (!suite && reach.isUnittestOnly) {
      const reason = { why: "unittest only runs methods of a TestCase", fix: "Move it into a unittest.TestCase." };
      return checks(value) ? lost(reason, name) : "not-a-test";
    }
    if (matchesName(name, config.pythonFunctions)) return "runs";
    const why = `its name does not match python_functions (${config.pythonFunctions.join(" ")})`;
    return checks(value)
      ? lost({ why, fix: "Rename the test, or add its pattern to python_functions." }, name)
      : "not-a-test";
  }

  function among(bindings: Binding[], suite?: Suite): Candidate[] {
    const tests = bindings.filter(({ name, value }) => {
      if (value.kind !== "function" || value.name !== name || value.getter || fixtureDecorator(value)) return false;
      return isCaseName(name) || /^Test[_A-Z]/.test(name) || matchesName(name, config.pythonFunctions);
    });
    if (tests.length === 0) return [];
    const shadowed = shadowedIn(bindings);
    const enclosing = suite && fateOfSuite(suite);
    return tests.flatMap((binding) => {
      const body = binding.value as FunctionNode;
      const outer = enclosing?.fate ?? fateInFile(binding.name, body);
      if (outer === "not-a-test" || (!suite && optedOut().has(binding.name)) || isNotCallableAsTest(body)) return [];
      const first = body.params[0]?.target;
      if (!suite && reach.missed && first?.kind === "name" && first.name === "self") return [];
      const isShadowed = shadowed.has(binding) && (!suite || isSameBlock(text, body, bindings, binding.name));
      const own = fateOfFunction(binding, isShadowed, suite);
      if (own === "not-a-test") return [];
      const uncollected = [outer, own].find((fate) => typeof fate === "object");
      return [{ body, suite, runners: enclosing?.runners ?? [], uncollected }];
    });
  }

  /** A test that is indented too far is a local function of the one above it. */
  function indented({ value: outer }: Pick<Binding, "value">): Candidate[] {
    if (outer.kind !== "function" || reach.missed || !/\n\s+(async )?def test/.test(text.slice(outer.start, outer.end)))
      return [];
    const uncollected = {
      why: `it is defined inside ${outer.name}, and nothing calls it`,
      fix: `Move it out of ${outer.name}.`,
    };
    return bindingsIn(outer.body).flatMap(({ name, value: body }) => {
      const isTest =
        body.kind === "function" &&
        body.name === name &&
        name.startsWith("test_") &&
        (body.decorators ?? []).every(isMarker);
      const isLost =
        isTest && checks(body) && !isUsedHere(name) && !/\b(locals|vars)\(/.test(text.slice(outer.start, outer.end));
      return isLost ? [{ body, runners: [], uncollected }] : [];
    });
  }

  const optedOut = lazy(() => new Set([...text.matchAll(/^(\w+)\.__test__\s*=\s*False/gm)].map((match) => match[1])));
  const inSuites = suites
    .of(file)
    .flatMap((suite) => (optedOut().has(suite.node.name) ? [] : among(membersOf(suite.node), suite)));
  const nested = [...bindingsOf(module), ...suites.of(file).flatMap(({ node }) => node.members)].flatMap(indented);
  return [...among(bindingsOf(module)), ...inSuites, ...nested].sort((a, b) => a.body.start - b.body.start);
}

function isCaseName(name: string): boolean {
  return name.startsWith("test") || name === "runTest";
}

/** Decorators that opt a function out, or turn it into something that no runner calls. */
function isNotCallableAsTest(body: FunctionNode): boolean {
  const notTests = /^(nottest|abstractmethod|overload|contextmanager|composite|command|task|shared_task)$/;
  return body.decorators?.some((decorator) => notTests.test(lastName(decorator)) && !isMarker(decorator)) ?? false;
}

function isMarker(decorator: Node): boolean {
  const callee = decorator.kind === "call" ? decorator.callee : decorator;
  return callee.kind === "member" && lastName(callee.object) === "mark";
}

/** A class keeps no record of its `if` statements, so two methods are rivals unless an `else` stands between them. */
function isSameBlock(text: string, body: FunctionNode, bindings: Binding[], name: string): boolean {
  const last = bindings.findLast((binding) => binding.name === name)?.value ?? body;
  const column = (span: Span): number => span.start - text.lastIndexOf("\n", span.start) - 1;
  const shallowest = Math.min(
    ...bindings.filter(({ value }) => value.kind === "function").map(({ value }) => column(value)),
  );
  const leavesBlock = new RegExp(`^[ \\t]{0,${Math.max(0, column(last) - 1)}}(else|elif|except|if)\\b`, "m");
  return column(last) === shallowest && !leavesBlock.test(text.slice(body.end, last.start));
}

/** The other files that seem to import this one. */
function importersOf(sources: Sources, file: string): { text: string; takesAll: boolean; isCertain: boolean }[] {
  const stem = baseName(baseName(file) === "__init__.py" ? directoryOf(file) : file.slice(0, -3)).replace(/\W/g, "_");
  const imports = new RegExp(`^[ \\t]*(from|import) .*\\b${stem}\\b|["'][\\w./]*\\b${stem}(\\.py)?["']`, "m");
  const takesAll = new RegExp(
    `\\b${stem} import \\*|(import_module|__import__|loadTestsFrom\\w+)\\(.*\\b${stem}\\b|^[ \\t]*["'][\\w.]+\\.${stem}["'],|["'/]${stem}\\.py["']`,
    "m",
  );
  return sources.containing(stem).flatMap((other) => {
    const text = other === file ? "" : sources.text(other).replace(/collect_ignore\w*[^\])]*/g, "");
    return imports.test(text) ? [{ text, takesAll: takesAll.test(text), isCertain: imports.test(codeOf(text)) }] : [];
  });
}
