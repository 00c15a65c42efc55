import { memoize, perObject } from "../../../core/base/memo.js";
import { addTo } from "../../../core/base/order.js";
import { importOf, member, opaque } from "../../../core/model/build.js";
import type { Uncollected } from "../../../core/model/facts.js";
import type { ClassNode, Module, Node } from "../../../core/model/tree.js";
import { classOf } from "../../shared/nodes.js";
import { matchesName, mentions } from "../config/patterns.js";
import { type Binding, isConstant, lastName, membersOf } from "../lower/nodes.js";
import { specifierFor } from "../resolve/imports.js";
import type { Sources } from "../resolve/sources.js";
import { bindingsOf, type Definition, inherited, lineageOf, memberOf, namesOf, placeOf } from "../resolve/symbols.js";
import type { Reach } from "./reach.js";

/** A class at the top of a module, or nested in others. */
export interface Suite extends Definition<ClassNode> {
  /** Outermost first. */
  enclosing: Suite[];
  /** A later definition takes its name. */
  isShadowed: boolean;
}

export interface Suites {
  of(file: string): Suite[];
  /** Why the runner passes the class by, supposing that it opens its file. */
  refusal(suite: Suite): Uncollected | undefined;
  /** The collected classes that inherit from it: in its own file, or with `anywhere` in the whole repository. */
  heirs(suite: Suite, anywhere: boolean): Suite[];
}

/** Whether a later definition of the same name runs whenever this one does. */
export function shadowedIn(bindings: Binding[]): Set<Binding> {
  const shadowed = new Set<Binding>();
  const later = new Map<string, Binding[]>();
  for (const binding of bindings.toReversed()) {
    if (binding.value.kind !== "function" && binding.value.kind !== "class") continue;
    const rivals = later.get(binding.name) ?? [];
    if (rivals.some(({ arms }) => arms.every((arm, depth) => binding.arms[depth] === arm))) shadowed.add(binding);
    else later.set(binding.name, [...rivals, binding]);
  }
  return shadowed;
}

export function openSuites(sources: Sources, reachOf: (file: string) => Reach): Suites {
  const cache = perObject<Module, Suite[]>();
  const mentioning = memoize((name) => sources.containing(name).filter((file) => mentions(sources.text(file), name)));

  function of(file: string): Suite[] {
    const module = sources.load(file);
    const within = (bindings: Binding[], enclosing: Suite[]): Suite[] => {
      const shadowed = shadowedIn(bindings);
      return bindings.flatMap((binding) => {
        const node = binding.value;
        if (node.kind !== "class" || node.name !== binding.name) return [];
        const suite = { module: file, node, enclosing, isShadowed: shadowed.has(binding) };
        return [suite, ...within(membersOf(node), [...enclosing, suite])];
      });
    };
    return cache(module, () => within(bindingsOf(module), []));
  }

  function refusal(suite: Suite): Uncollected | undefined {
    const { name } = suite.node;
    const outer = suite.enclosing.at(-1);
    const outerRefusal = outer && refusal(outer);
    if (outerRefusal) return outerRefusal;
    if (suite.isShadowed) {
      return { why: `a later definition named ${name} replaces its class`, fix: "Give each class a name of its own." };
    }
    const lineage = lineageOf(sources, suite);
    const optIn = inherited(lineage, "__test__");
    if (isConstant(optIn, false))
      return { why: `${name} has __test__ = False`, fix: `Set __test__ = True in ${name}.` };
    if (lineage.isTestCase || lineage.isOpen) return undefined;
    if (reachOf(suite.module).isUnittestOnly) {
      return { why: `${name} is not a unittest.TestCase`, fix: `Derive ${name} from unittest.TestCase.` };
    }
    const patterns = sources.config(suite.module).pythonClasses;
    if (!matchesName(name, patterns) && !optIn) {
      return {
        why: `the class name ${name} does not match python_classes (${patterns.join(" ")}), and no collected class inherits it`,
        fix: "Rename the class, or inherit it from one that is collected.",
      };
    }
    const isDataclass = suite.node.decorators?.some((decorator) => lastName(decorator) === "dataclass");
    if (!inherited(lineage, "constructor") && !inherited(lineage, "__new__") && !isDataclass) return undefined;
    return {
      why: `pytest does not collect ${name}, which has a constructor`,
      fix: "Move its set-up to setup_method or a fixture.",
    };
  }

  const heirCaches = {
    anywhere: perObject<Module, Map<string, Suite[]>>(),
    local: perObject<Module, Map<string, Suite[]>>(),
  };

  /** The classes of a file, by the place of each of their ancestors. */
  function heirsIn(file: string, anywhere: boolean): Map<string, Suite[]> {
    return heirCaches[anywhere ? "anywhere" : "local"](sources.load(file), () => {
      const index = new Map<string, Suite[]>();
      for (const suite of of(file).filter((each) => mayInherit(each, anywhere))) {
        for (const ancestor of lineageOf(sources, suite).classes.slice(1)) addTo(index, placeOf(ancestor), suite);
      }
      return index;
    });
  }

  function heirs(base: Suite, anywhere: boolean): Suite[] {
    const family = [base];
    const searched = new Set<string>();
    for (const ancestor of family) {
      for (const file of anywhere ? mentioning(ancestor.node.name) : [base.module]) {
        if (searched.has(file)) continue;
        searched.add(file);
        for (const suite of heirsIn(file, anywhere).get(placeOf(base)) ?? []) family.push(suite);
      }
    }
    return family.slice(1).filter((suite) => !reachOf(suite.module).missed && !refusal(suite));
  }

  /** Spares the files of bases that are plainly imported from being parsed when only local heirs are wanted. */
  function mayInherit({ module, node }: Suite, anywhere: boolean): boolean {
    const names = namesOf(sources.load(module));
    return node.bases.some((base) => anywhere || names.get(lastName(base))?.kind === "class");
  }

  return { of, refusal, heirs };
}

/**
 * An expression for the class that a test runs in. When several run it, the constants that they set differently are
 * hidden, so that no verdict rests on one of them alone.
 */
export function ownerOf([first, ...others]: [Suite, ...Suite[]]): Node {
  const { node } = first;
  const path = [...first.enclosing, first].map((suite) => suite.node.name);
  const module: Node = importOf(node, specifierFor(first.module));
  const owner = first.isShadowed ? node : path.reduce<Node>((object, key) => member(node, object, key), module);
  const varying = [first, ...others]
    .flatMap((suite) => suite.node.members)
    .filter(
      ({ key, value }) => isData(value) && others.some((other) => memberOf(other.node, key) !== memberOf(node, key)),
    );
  if (varying.length === 0) return owner;
  const members = [...new Set(varying.map(({ key }) => key))].map((key) => ({ key, value: opaque(node) }));
  return classOf(node, node.name, { bases: [owner], members });
}

function isData(node: Node): boolean {
  return node.kind === "literal" || node.kind === "collection";
}
