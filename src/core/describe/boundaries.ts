import { withinLimits } from "../base/errors.js";
import { perObject } from "../base/memo.js";
import { methodNames } from "../flow/classes.js";
import { evaluate } from "../flow/evaluate.js";
import { entryOf } from "../flow/libraries.js";
import { define, definitionsOf, moduleScope } from "../flow/link.js";
import { apart, type Machine, type Scope } from "../flow/machine.js";
import { involves, rootOf } from "../flow/origin.js";
import { newTrace } from "../flow/trace.js";
import { type Class, nameOf, type Value } from "../flow/values.js";
import type { Effect } from "../model/library.js";
import type { ClassNode, Entry, FunctionNode, Node } from "../model/tree.js";

/** Whether production code only wraps the outside world, so that a mock of it stands at a boundary. */

type Reach = "service" | "ambient";

const OF_EFFECT: Partial<Record<Effect["is"], Reach>> = {
  network: "service",
  spawn: "service",
  environment: "ambient",
  sleep: "ambient",
};

/** A client handles errors and retries. Much code reads the clock or logs, so only the barest is a wrapper of those. */
const MAX_DECISIONS: Record<Reach, number> = { service: 6, ambient: 1 };
const MAX_AMBIENT_STATEMENTS = 3;
/** A wrapper may go through this many others. */
const MAX_DEPTH = 2;

/** What a function mentions, and how many branches, loops and functions it has. */
interface Outline {
  mentions: Node[];
  decisions: number;
  functions: number;
}

function isDotted(node: Node): boolean {
  return node.kind === "name" || node.kind === "import" || (node.kind === "member" && isDotted(node.object));
}

function outlineOf(part: unknown, outline: Outline = { mentions: [], decisions: 0, functions: 0 }): Outline {
  if (typeof part !== "object" || part === null) return outline;
  const node = part as Node;
  if (node.kind === "branch" || node.kind === "loop") outline.decisions++;
  if (node.kind === "function") outline.functions++;
  if (isDotted(node)) outline.mentions.push(node);
  if (node.kind !== "name") for (const child of Object.values(part)) outlineOf(child, outline);
  return outline;
}

const outlines = perObject<FunctionNode, Outline>();

function reachOf(m: Machine, value: Value): Reach | undefined {
  const { outside = {} } = m.project.language.libraries;
  const found = new Set<Reach | undefined>();
  involves(value, (part) => {
    if (part.kind === "setting") found.add("ambient");
    if (part.kind === "library" && part.meaning?.does) found.add(OF_EFFECT[part.meaning.does.is]);
    const external = part.kind === "library" || (part.kind === "read" && part.object.kind === "library");
    // An unlisted module is fixed, where a local variable that the module does not define is not.
    if (external || (part.kind === "unknown" && part.fixed))
      found.add(entryOf(outside, nameOf(part)) ?? entryOf(outside, part.foreign ?? ""));
    return false;
  });
  return (["service", "ambient"] as const).find((reach) => found.has(reach));
}

/** What a function reaches, if that is all it does. `held` is what its object may hold. */
function wrappedBy(m: Machine, node: FunctionNode, scope: Scope, held: Node[], depth: number): Reach | undefined {
  const { mentions, decisions } = outlines(node, outlineOf);
  if (decisions > MAX_DECISIONS.service) return undefined;
  const reaches = [...mentions, ...held].map((mention) => {
    const value = define(m, evaluate(m, mention, scope));
    if (value.kind !== "closure") return reachOf(m, value);
    return depth < MAX_DEPTH &&
      value.node !== node &&
      wrappedBy(m, value.node, value.scope, [], depth + 1) === "service"
      ? "service"
      : undefined;
  });
  if (reaches.includes("service")) return "service";
  const bare = decisions <= MAX_DECISIONS.ambient && node.body.length <= MAX_AMBIENT_STATEMENTS;
  return bare && reaches.includes("ambient") ? "ambient" : undefined;
}

const holdings = perObject<ClassNode, Node[]>();

/** What a class's constructor and fields mention. */
function heldBy(type: Node | undefined): Node[] {
  if (type?.kind !== "class") return [];
  const isState = ({ key, value }: Entry): boolean => key === "constructor" || value.kind !== "function";
  return holdings(type, ({ fields, members }) => outlineOf([fields, members.filter(isState)]).mentions);
}

/** The functions and methods that a module defines, each with its class. */
function functionsIn({ module }: Scope): { name: string; owner?: string; node: FunctionNode; type?: Node }[] {
  const definitions = definitionsOf(module);
  return [...definitions].flatMap(([name, [definition]]) => {
    const value = definition?.value;
    const [owner, method] = name.split(".") as [string, string?];
    if (value?.kind === "function")
      return { name: method ?? name, owner, node: value, type: definitions.get(owner)?.[0]?.value };
    const members = value?.kind === "class" ? value.members : value?.kind === "collection" ? value.entries : [];
    return members.flatMap(({ key, value: node }) =>
      node.kind === "function" && key !== "constructor" ? { name: String(key), owner, node, type: value } : [],
    );
  });
}

function holdsNoLogic(m: Machine, scope: Scope): boolean {
  const { body, exports, whole, wildcards } = scope.module;
  const { functions, mentions } = outlineOf([body, whole, exports && [...exports.values()], wildcards]);
  const own = (node: Node): boolean => node.kind === "import" && evaluate(m, node, scope).kind === "reference";
  return functions === 0 && !mentions.some(own);
}

function decide(m: Machine, id: string, target: Value): boolean {
  const scope = moduleScope(m, id);
  const root = rootOf(target);
  const defined = target.kind === "structure" ? target : define(m, root as Value);
  const methods = defined.kind === "structure" ? methodNames(defined.type as Class) : [];
  const replaced = functionsIn(scope).filter(({ name, owner, node }) => {
    if (defined.kind === "closure") return node === defined.node;
    if (defined.kind === "class") return owner === defined.node.name && (target.kind !== "read" || name === target.key);
    return defined.kind !== "structure" || methods.includes(name);
  });
  if (replaced.length === 0 && defined.kind === "closure")
    return wrappedBy(m, defined.node, defined.scope, [], 0) !== undefined;
  // A module with no function, and which passes on no other, holds settings or a client.
  if (replaced.length === 0) return defined.kind === "reference" && holdsNoLogic(m, scope);
  // Each function that is looked into has to be parsed, so the count stops once it is settled.
  let [wrappers, others] = [0, 0];
  while (wrappers * 2 < replaced.length && others * 2 <= replaced.length) {
    const { node, type } = replaced[wrappers + others] as (typeof replaced)[number];
    if (wrappedBy(m, node, scope, heldBy(type), 0)) wrappers++;
    else others++;
  }
  return wrappers * 2 >= replaced.length;
}

const DECIDED = new WeakMap<Machine, Map<Value, boolean>>();

/** `target` is what a mock replaces, which module `id` defines. A module or class is one if half its functions are. */
export function isBoundary(m: Machine, id: string, target: Value): boolean {
  const decided = DECIDED.get(m) ?? new Map<Value, boolean>();
  const key = target.kind === "structure" ? (target.type as Value) : target;
  if (!decided.has(key)) {
    // Code that is too large to read is no ground for a finding.
    const answer = withinLimits(
      () => apart(m, newTrace(), "inspect", () => decide(m, id, target)),
      () => true,
    );
    DECIDED.set(m, decided.set(key, answer));
  }
  return decided.get(key) as boolean;
}
