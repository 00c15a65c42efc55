import { perObject } from "../../../core/base/memo.js";
import { groupBy } from "../../../core/base/order.js";
import type { ClassNode, Module, Node } from "../../../core/model/tree.js";
import { isStandardLibrary } from "../libraries/index.js";
import { type Binding, bindingsIn } from "../lower/nodes.js";
import type { Sources } from "./sources.js";

/** Follows names through aliases and imports without evaluating anything, as collection needs. */

export interface Definition<Kind extends Node = Node> {
  module: string;
  node: Kind;
}

type Traced = { module: string; node?: Node } | { external: string } | undefined;

interface Lineage {
  /** The class and its bases in the repository, in lookup order. */
  classes: Definition<ClassNode>[];
  /** It derives from `unittest.TestCase`. */
  isTestCase: boolean;
  /** Its bases from outside the repository. */
  externals: string[];
  /** It has a base that cannot be read, which may be a `TestCase`. */
  isOpen: boolean;
}

const LONGEST_CHAIN = 40;
const bindingCache = perObject<Module, Binding[]>();
const rebindingCache = perObject<Module, Map<string, Binding[]>>();
const nameCache = perObject<Module, Map<string, Node>>();
const lineageCache = perObject<ClassNode, Lineage>();

export function bindingsOf(module: Module): Binding[] {
  return bindingCache(module, () => bindingsIn(module.body));
}

/** The last value that the module binds to each name. */
export function namesOf(module: Module): Map<string, Node> {
  return nameCache(module, () => new Map(bindingsOf(module).map(({ name, value }) => [name, value])));
}

export function trace(sources: Sources, from: string, start: Node): Traced {
  const seen = new Set<string>();

  function follow(module: string, node: Node): Traced {
    if (node.kind === "import") return sources.resolve(node.specifier, module);
    if (node.kind === "name") return lookUp(module, node.name);
    if (node.kind !== "member" || typeof node.key !== "string") return { module, node };
    const object = follow(module, node.object);
    if (!object) return undefined;
    if ("external" in object) return { external: `${object.external}.${node.key}` };
    if (!object.node) return lookUp(object.module, node.key);
    const value = object.node.kind === "class" ? memberOf(object.node, node.key) : undefined;
    return value && { module: object.module, node: value };
  }

  function lookUp(id: string, name: string): Traced {
    const key = `${id} ${name}`;
    if (seen.has(key) || seen.size > LONGEST_CHAIN) return undefined;
    seen.add(key);
    const module = sources.load(id);
    const value = namesOf(module).get(name);
    if (value) return follow(id, value);
    const submodule = sources.submodule(id, name);
    if (submodule !== undefined) return { module: submodule };
    for (const source of starImports(sources, module)) {
      const found = lookUp(source, name);
      if (found) return found;
    }
    return undefined;
  }

  return follow(from, start);
}

/** The repository's modules whose names this one takes in with `import *`. */
export function starImports(sources: Sources, module: Module): string[] {
  return module.wildcards.flatMap((node) => {
    const source = node.kind === "import" ? sources.resolve(node.specifier, module.id) : undefined;
    return source && "module" in source ? [source.module] : [];
  });
}

export function memberOf(node: ClassNode, key: string): Node | undefined {
  return node.members.findLast((member) => member.key === key)?.value;
}

export function inherited({ classes }: Lineage, key: string): Node | undefined {
  return classes.map(({ node }) => memberOf(node, key)).find((value) => value !== undefined);
}

export function lineageOf(sources: Sources, start: Definition<ClassNode>): Lineage {
  return lineageCache(start.node, () => {
    const lineage: Lineage = { classes: [start], externals: [], isTestCase: false, isOpen: false };
    const known = new Set([placeOf(start)]);
    for (const { module, node } of lineage.classes) {
      for (const base of node.bases) {
        const found: Traced = shadowedBase(sources, module, node, base) ?? trace(sources, module, base);
        if (found && "external" in found) {
          lineage.externals.push(found.external);
          if (/TestCase$/.test(found.external)) lineage.isTestCase = true;
          else lineage.isOpen ||= !isStandardLibrary(found.external);
        } else if (found?.node?.kind === "class" && known.size <= LONGEST_CHAIN) {
          const definition = { module: found.module, node: found.node };
          if (!known.has(placeOf(definition))) lineage.classes.push(definition);
          known.add(placeOf(definition));
        } else lineage.isOpen = true;
      }
    }
    return lineage;
  });
}

/** Trees are released and parsed again, so a class is known by its place. */
export function placeOf({ module, node }: Definition<ClassNode>): string {
  return `${module} ${node.start}`;
}

/** In `class A(A)`, and where a base's name is bound again later, the base is the earlier binding. */
function shadowedBase(sources: Sources, module: string, heir: ClassNode, base: Node): Traced {
  if (base.kind !== "name") return undefined;
  const loaded = sources.load(module);
  const byName = rebindingCache(loaded, () => groupBy(bindingsOf(loaded), ({ name }) => name));
  const earlier = byName.get(base.name)?.findLast(({ value }) => value.end <= heir.start);
  return earlier && trace(sources, module, earlier.value);
}
