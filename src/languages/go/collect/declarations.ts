import * as build from "../../../core/model/build.js";
import type { ClassNode, FunctionNode, Node } from "../../../core/model/tree.js";
import type { Declaration, Workspace } from "../../../core/model/workspace.js";
import { functionOf } from "../../shared/nodes.js";
import { masked } from "../../shared/prose.js";
import { isTestFile, type Packages } from "../resolve/packages.js";
import type { References } from "../resolve/references.js";
import { proseOf } from "../scan/mask.js";
import type { OutlinedFunction } from "../scan/outline.js";
import { exampleTraits } from "./examples.js";

interface Surroundings {
  workspace: Pick<Workspace, "load" | "locate">;
  packages: Packages;
  references: References;
}

/** What sets a test apart from a plain one; undefined for a function that is no test. */
type Traits = Partial<Declaration> | undefined;

const TEST = /^Test(?!\p{Ll})/u;
const FUZZ = /^Fuzz(?!\p{Ll})/u;
const EXAMPLE = /^Example(?!\p{Ll})/u;
const LOOKS_LIKE_TEST = /^(?:_*[tT]est|(?:[xX]+|[sS]kip(?:ped)?|[dD]isabled?|DISABLED|[iI]gnored?)_?Test)/;
const TESTIFY_HOOKS = { before: ["SetupSuite", "SetupTest", "BeforeTest"], after: ["AfterTest", "TearDownTest"] };
const GOCHECK_HOOKS = { before: ["SetUpSuite", "SetUpTest"], after: ["TearDownTest"] };

/** The last name of the type that the function's only parameter points to, when it has no result. */
function takes({ signature }: OutlinedFunction): string | undefined {
  return /^\(\s*(?:[^\s*,]+\s*)?\*\s*(?:\w+\.)?(\w+)[\s,]*\)$/.exec(masked(signature, proseOf(signature)))?.[1];
}

function valueNamed(body: Node[], name: string): Node | undefined {
  const found = body.find((node) => node.kind === "assign" && node.target.kind === "name" && node.target.name === name);
  return found?.kind === "assign" ? found.value : undefined;
}

function embedsSuite(around: Surroundings, file: string, type: string, seen = new Set<string>()): boolean {
  if (seen.has(type)) return false;
  seen.add(type);
  const home = around.packages.outline(file).names.has(type) ? file : around.workspace.locate?.(file, type)?.module;
  if (home === undefined) return /suite/i.test(type);
  const declared = valueNamed(around.workspace.load(home, true).body, type) as ClassNode | undefined;
  return (declared?.bases ?? []).some((base) =>
    base.kind === "name"
      ? embedsSuite(around, home, base.name, seen)
      : base.kind === "member" && /suite|test|base|fixture/i.test(`${base.key} ${type}`),
  );
}

function methodTraits(around: Surroundings, file: string, method: OutlinedFunction, owner: string): Traits {
  if (!method.name.startsWith("Test")) return undefined;
  const traits = { suite: [owner], owner: build.name({ start: method.start, end: method.at }, owner) };
  const isUsed = around.references.isMentionedBeside(file, owner);
  const parameter = takes(method);
  // A runner of the repository's own finds such methods by reflection. One that is called by name is a helper.
  if (parameter === "T") return isUsed && !around.references.isMentionedBeside(file, method.name) ? traits : undefined;
  const isTestify = /^\(\s*\)$/.test(method.signature) && embedsSuite(around, file, owner);
  if (!isTestify && parameter !== "C") return undefined;
  const uncollected = isTestify
    ? { why: `no suite.Run names its suite, ${owner}`, fix: `Add a test that calls suite.Run(t, new(${owner})).` }
    : { why: `its suite, ${owner}, is never registered`, fix: `Add var _ = check.Suite(&${owner}{}).` };
  return { ...traits, ...(isTestify ? TESTIFY_HOOKS : GOCHECK_HOOKS), uncollected: isUsed ? undefined : uncollected };
}

/** `go doc` shows a whole file as the example if that file has one example and no test. An empty test prevents that. */
function onlyShapesAnExample(packages: Packages, file: string, test: OutlinedFunction): boolean {
  if (!/^\{\s*\}$/.test(packages.text(file).slice(test.opens, test.end))) return false;
  const named = (pattern: RegExp): number =>
    packages.outline(file).functions.filter(({ name, owner }) => !owner && pattern.test(name)).length;
  return named(EXAMPLE) === 1 && named(TEST) === 1;
}

function functionTraits({ packages, references }: Surroundings, file: string, each: OutlinedFunction): Traits {
  const { name } = each;
  if (EXAMPLE.test(name)) return exampleTraits(packages.text(file), packages.outline(file).comments, each);
  const parameter = takes(each);
  if (parameter === "F" && FUZZ.test(name)) return {};
  if (parameter !== "T") return undefined;
  if (
    /^Test.*HelperProcess/.test(name) &&
    /\bos\.(Getenv|LookupEnv)\(/.test(packages.text(file).slice(each.opens, each.end))
  ) {
    return { unknown: "it is the body of a process that other tests start" };
  }
  if (TEST.test(name)) return onlyShapesAnExample(packages, file, each) ? undefined : {};
  if (!LOOKS_LIKE_TEST.test(name) || references.isMentionedBeside(file, name)) return undefined;
  if (packages.text(file).slice(each.opens, each.end).includes(".Helper()")) return undefined;
  const proper = name.replace(LOOKS_LIKE_TEST, "").replace(/^./u, (first) => first.toUpperCase());
  return {
    uncollected: {
      why: "go test runs only functions named Test with no lower-case letter after it, and nothing calls this one",
      fix: `Rename it to Test${proper}, or delete it.`,
    },
  };
}

/** Test functions outside a test file are lost, unless they are a kit that other packages' tests call. */
function strayTests({ packages, references }: Surroundings, file: string): Set<OutlinedFunction> {
  const { functions, packageName } = packages.outline(file);
  const tests = functions.filter((each) => !each.owner && TEST.test(each.name) && takes(each) === "T");
  const isKit =
    /[^_]test(s|ing)?$|suite|conformance|test(util|helper|kit)/.test(packageName) ||
    tests.some(({ name }) => references.isMentionedAnywhere(name));
  return new Set(isKit ? [] : tests);
}

export function declarationsOf(around: Surroundings, file: string): Declaration[] {
  const stray = isTestFile(file) ? undefined : strayTests(around, file);
  const module = around.workspace.load(file);
  if (module.unreadable) return [];
  const bodies = new Map<number, FunctionNode>();
  for (const node of module.body) {
    if (node.kind === "assign" && node.value.kind === "function") bodies.set(node.start, node.value);
  }
  return around.packages.outline(file).functions.flatMap((each): Declaration[] => {
    if (stray && !stray.has(each)) return [];
    const traits = each.owner ? methodTraits(around, file, each, each.owner) : functionTraits(around, file, each);
    if (!traits) return [];
    const { name, at, start, end } = each;
    const body = bodies.get(start);
    const test = { name, at, start, end, suite: [], module: file, ...traits };
    if (body) return [{ ...test, body }];
    return [{ ...test, body: functionOf(each, { params: [] }, [build.opaque(each)]), unknown: "a syntax error" }];
  });
}
