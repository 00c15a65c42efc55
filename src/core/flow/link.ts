import { boundNames } from "../model/build.js";
import type * as Tree from "../model/tree.js";
import type { Resolution } from "../model/workspace.js";
import { assign } from "./assign.js";
import { evaluate } from "./evaluate.js";
import { externalModule, listedMember } from "./libraries.js";
import { apart, type Machine, type Scope } from "./machine.js";
import { readMember } from "./members.js";
import { newTrace } from "./trace.js";
import { library, OUTSIDE, PRODUCTION, type Reference, setMember, unknown, unresolved, type Value } from "./values.js";

/** Names and modules. A top-level definition is evaluated when it is first needed. */

/** Definitions that a handler or another branch may replace, so that a constant in them is only one possibility. */
const CONTESTED = new WeakSet<Tree.Assign>();
const DEFINITIONS = new WeakMap<Tree.Module, Map<string, Tree.Assign[]>>();

export function definitionsOf(module: Tree.Module): Map<string, Tree.Assign[]> {
  let definitions = DEFINITIONS.get(module);
  if (!definitions) {
    definitions = new Map();
    indexDefinitions(module.body, definitions, false);
    DEFINITIONS.set(module, definitions);
  }
  return definitions;
}

function indexDefinitions(body: Tree.Node[], definitions: Map<string, Tree.Assign[]>, fallback: boolean): void {
  for (const node of body) {
    if (node.kind === "assign") {
      for (const { name } of boundNames(node.target)) {
        const known = definitions.get(name);
        if (!known) definitions.set(name, [node]);
        else if (!fallback) known.push(node);
        else CONTESTED.add(known.at(-1) as Tree.Assign);
      }
    } else if (node.kind === "block") {
      indexDefinitions(node.body, definitions, fallback);
    } else if (node.kind === "branch") {
      indexDefinitions(node.consequent, definitions, fallback);
      indexDefinitions(node.otherwise, definitions, true);
    } else if (node.kind === "try") {
      indexDefinitions([...node.body, ...node.otherwise], definitions, fallback);
      for (const handler of node.handlers) indexDefinitions(handler.body, definitions, true);
    }
  }
}

export function moduleScope(m: Machine, id: string): Scope {
  let scope = m.scopes.get(id);
  if (!scope) {
    const { workspace } = m.project;
    const production = workspace.role(id) === "production";
    const module = workspace.load(id, id !== m.file);
    scope = { variables: new Map(), parent: undefined, module, production, region: undefined, trace: undefined };
    m.scopes.set(id, scope);
  }
  return scope;
}

/** Evaluates a module's top-level code, which no test's checks, regions or patches have any part in. */
function atTopLevel<Answer>(m: Machine, scope: Scope, action: () => Answer): Answer {
  return scope.production ? apart(m, newTrace(), "inspect", action) : apart(m, m.fileTrace, "collect", action);
}

function once(m: Machine, key: string, find: () => Value | undefined): Value | undefined {
  if (m.linking.has(key)) return undefined;
  m.linking.add(key);
  try {
    return find();
  } finally {
    m.linking.delete(key);
  }
}

/** What the module itself defines under that name. */
function ownDefinition(m: Machine, scope: Scope, name: string): Value | undefined {
  const known = scope.variables.get(name);
  if (known) return known;
  for (const node of definitionsOf(scope.module).get(name) ?? []) {
    if (m.evaluated.has(node)) continue;
    m.evaluated.add(node);
    atTopLevel(m, scope, () => assign(m, node, scope));
    if (CONTESTED.has(node) && scope.variables.get(name)?.kind === "constant") scope.variables.set(name, unknown());
  }
  return scope.variables.get(name);
}

/** What a top-level name means in that module, or undefined if nothing in the repository or its libraries says. */
export function topLevelName(m: Machine, scope: Scope, name: string): Value | undefined {
  const own = ownDefinition(m, scope, name);
  if (own) return own;
  const { id, exports } = scope.module;
  const found = once(m, `${id}\n${name}`, () => {
    const sibling = m.project.workspace.locate?.(id, name);
    if (sibling?.name) return memberOfModule(m, sibling.module, sibling.name);
    return throughWildcards(m, scope, exports ? [] : scope.module.wildcards, name, true);
  });
  if (found) scope.variables.set(name, found);
  return found;
}

function throughWildcards(
  m: Machine,
  scope: Scope,
  wildcards: Tree.Node[],
  name: string,
  inScope: boolean,
): Value | undefined {
  const unopened: string[] = [];
  let guess: Value | undefined;
  for (const node of wildcards) {
    const source = atTopLevel(m, scope, () => evaluate(m, node, scope));
    const id = moduleIdOf(m, source);
    let found: Value | undefined;
    if (source.kind === "library") found = listedMember(m, source, name, node, scope);
    else if (id === undefined) guess = readMember(m, source, name, node, scope);
    else if (source.kind === "module") found = exportOf(m, id, name);
    else unopened.push(id);
    if (!found) continue;
    // An unreadable module may hold any name, so it comes last.
    if (found.foreign !== undefined) guess = found;
    else if (found.kind === "reference" && found.path[0] === name) unopened.push(...found.modules);
    else return found;
  }
  const global = listedMember(m, library("globals", ""), name, ORIGIN_NODE, scope);
  if (global && inScope) return global;
  if (unopened.length > 0) return reference(m, [...new Set(unopened)], [name]);
  // A guess must not hide a built-in name from a module that imports all of this one.
  return global ? undefined : guess;
}

const ORIGIN_NODE: Tree.Node = { kind: "opaque", start: 0, end: 0, children: [] };

/** The module that a value is, if it is one. A name in a production module may be a module too, so that is opened. */
function moduleIdOf(m: Machine, value: Value): string | undefined {
  if (value.kind === "module") return value.id;
  if (value.kind !== "reference") return undefined;
  const defined = value.path.length === 0 ? value : define(m, value);
  return defined.kind === "reference" && defined.path.length === 0 ? defined.modules[0] : undefined;
}

export function lookUp(m: Machine, scope: Scope, name: string): Value {
  let holder = scope;
  for (; holder.parent; holder = holder.parent) {
    const value = holder.variables.get(name);
    if (value) return value;
  }
  return topLevelName(m, holder, name) ?? unresolved(name);
}

/** Opens the module and finds what it exports under that name. */
export function exportOf(m: Machine, id: string, name: string): Value | undefined {
  const scope = moduleScope(m, id);
  const { exports, whole, wildcards } = scope.module;
  return once(m, `${id}\nexport ${name}`, () => {
    const node = exports?.get(name);
    if (node) return atTopLevel(m, scope, () => evaluate(m, node, scope));
    if (whole) {
      const all = wholeOf(m, id);
      if (name === "default") return all;
      // What a wrapper function exports is not found, and may be a helper.
      return all.kind === "unknown" && all.origin === OUTSIDE && all.foreign === undefined
        ? undefined
        : readMember(m, all, name, whole, scope);
    }
    const own = exports ? undefined : ownDefinition(m, scope, name);
    if (own) return own;
    const located = m.project.workspace.locate?.(id, name);
    if (!located) return throughWildcards(m, scope, wildcards, name, false);
    return located.name ? memberOfModule(m, located.module, located.name) : moduleValue(m, located.module);
  });
}

/** What calling the module itself calls: CommonJS's `module.exports`, or the default export. */
export function wholeOf(m: Machine, id: string): Value {
  const scope = moduleScope(m, id);
  const node = scope.module.whole ?? scope.module.exports?.get("default");
  const found = node && once(m, `${id}\nwhole`, () => atTopLevel(m, scope, () => evaluate(m, node, scope)));
  return found ?? unresolved(scope.module.file);
}

function memberOfModule(m: Machine, id: string, name: string): Value | undefined {
  return m.project.workspace.role(id) === "production" ? reference(m, [id], [name]) : exportOf(m, id, name);
}

/** One value for each thing, so that a patch made through one name is seen through another. */
export function reference(m: Machine, modules: string[], path: string[]): Value {
  const key = `${modules.join("\n")}\n\n${path.join("\n")}`;
  let value = m.moduleValues.get(key);
  if (!value) {
    value = { kind: "reference", origin: PRODUCTION, label: undefined, members: undefined, fixed: true, modules, path };
    m.moduleValues.set(key, value);
  }
  return value;
}

export function memberOfReference(m: Machine, owner: Reference, key: string): Value {
  return owner.members?.get(key) ?? setMember(owner, key, locatedMember(m, owner, key));
}

function locatedMember(m: Machine, owner: Reference, key: string): Value {
  const [id] = owner.modules as [string];
  const located = owner.path.length === 0 ? m.project.workspace.locate?.(id, key) : undefined;
  if (located && !located.name) return moduleValue(m, located.module);
  const found = located?.name === undefined ? undefined : memberOfModule(m, located.module, located.name);
  return found ?? reference(m, owner.modules, [...owner.path, key]);
}

function moduleValue(m: Machine, id: string): Value {
  if (m.project.workspace.role(id) === "production") return reference(m, [id], []);
  let value = m.moduleValues.get(id);
  if (!value) {
    value = { kind: "module", origin: OUTSIDE, id, fixed: true };
    m.moduleValues.set(id, value);
  }
  return value;
}

export function keyOfResolution(resolution: Resolution): string {
  return "module" in resolution ? resolution.module : `external ${resolution.external}`;
}

export function importModule(m: Machine, specifier: string, scope: Scope, actual = false): Value {
  const resolution = m.project.workspace.resolve(specifier, scope.module.id);
  const key = resolution ? keyOfResolution(resolution) : specifier;
  if (resolution && !scope.production) m.imports.set(key, resolution);
  const mocked = actual || scope.production ? undefined : m.mockedModules.get(key);
  if (mocked) return mocked();
  if (!resolution) return unresolved(specifier, PRODUCTION | OUTSIDE);
  if ("module" in resolution) return moduleValue(m, resolution.module);
  let value = m.moduleValues.get(key);
  if (!value) {
    value = externalModule(m, resolution.external);
    value.fixed = true;
    m.moduleValues.set(key, value);
  }
  return value;
}

/** Opens production code to see what a reference stands for. It stays a reference if that cannot be found. */
export function define(m: Machine, value: Value): Value {
  if (value.kind !== "reference" || value.path.length === 0) return value;
  const known = m.definitions.get(value);
  if (known) return known;
  m.definitions.set(value, value);
  const defined = apart(m, newTrace(), "inspect", () => open(m, value));
  m.definitions.set(value, defined);
  return defined;
}

function open(m: Machine, value: Reference): Value {
  const [first, ...rest] = value.path as [string, ...string[]];
  for (const id of value.modules) {
    const exported = exportOf(m, id, first) ?? (first === "default" ? moduleValue(m, id) : undefined);
    let found = exported && define(m, exported);
    if (!found || (found.kind === "reference" && found.path.length > 0)) continue;
    for (const key of rest) found = define(m, readMember(m, found, key, ORIGIN_NODE, moduleScope(m, id)));
    return found;
  }
  return value;
}
