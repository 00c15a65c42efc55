import { perObject } from "../base/memo.js";
import type { Api, Argument, Effect, Meaning } from "../model/library.js";
import type { Node } from "../model/tree.js";
import { applyMeaning } from "./effects/apply.js";
import type { Machine, Scope } from "./machine.js";
import { type Library, library, type MarkUse, OUTSIDE, type Sourced, textOf, unknown, type Value } from "./values.js";

/** Looks things up in the language's library tables. */

/** A table, in the form that is fastest to search. */
interface Index<Entry> {
  named: Map<string, Entry>;
  /** Longest first. */
  prefixed: { prefix: string; entry: Entry }[];
}

const INDEXES = new WeakMap<object, Index<unknown>>();

function indexOf<Entry>(table: Record<string, Entry>): Index<Entry> {
  const named = new Map(Object.entries(table));
  const prefixed = [...named]
    .filter(([name]) => name.length > 1 && name.endsWith("*"))
    .map(([name, entry]) => ({ prefix: name.slice(0, -1), entry }))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  const index = { named, prefixed };
  INDEXES.set(table, index);
  return index;
}

/** The entry for that key: its own, or else that of the longest `prefix*` that fits. */
export function entryOf<Entry>(table: Record<string, Entry>, key: string): Entry | undefined {
  const { named, prefixed } = (INDEXES.get(table) as Index<Entry> | undefined) ?? indexOf(table);
  const own = named.get(key);
  return own !== undefined || prefixed.length === 0
    ? own
    : prefixed.find(({ prefix }) => key.startsWith(prefix))?.entry;
}

export function meaningOf(m: Machine, api: string, key: string, catchAll = true): Meaning | undefined {
  const table: Api | undefined = m.project.language.libraries.apis[api];
  return table && (entryOf(table, key) ?? (catchAll && key !== "()" ? entryOf(table, "*") : undefined));
}

const FAILING_EFFECTS = new Set<Effect["is"] | undefined>(["fail", "check", "plan"]);
const failingApis = perObject<Api, boolean>();

/** Whether the value is a handle through which the test can be failed, as `t` is and `tmp_path` is not. */
export function canFailTest(m: Machine, value: Value): boolean {
  if (value.kind !== "library" || !value.handle) return false;
  const table = m.project.language.libraries.apis[value.api] ?? {};
  return failingApis(table, () => Object.values(table).some(({ does }) => FAILING_EFFECTS.has(does?.is)));
}

export function externalModule(m: Machine, name: string): Value {
  const { modules } = m.project.language.libraries;
  const api = entryOf(modules, name) ?? modules["*"];
  // A harmless library's own testing package is not harmless.
  const unlisted = api === undefined || (api === "plain" && /[./](testing|tests?|assert\w*)([./]|$)/.test(name));
  return unlisted ? unknown(OUTSIDE, name) : library(api, name);
}

/** Reads a member whose meaning is known: a function to call later, or an effect that happens now. */
export function memberWith(m: Machine, owner: Library, key: string, meaning: Meaning, node: Node, scope: Scope): Value {
  const { api, chain, origin, receiver } = owner;
  const member = library(api, key, chain, origin, meaning, receiver);
  return meaning.read ? applyMeaning(m, member, [], node, scope) : member;
}

/** A member that the API lists by name or prefix, as a wildcard import would bring in. */
export function listedMember(m: Machine, owner: Library, key: string, node: Node, scope: Scope): Value | undefined {
  const meaning = meaningOf(m, owner.api, key, false);
  return meaning && memberWith(m, owner, key, meaning, node, scope);
}

/** The member of that API which acts on `receiver`, such as a string's method or a double's. */
export function methodOf(
  m: Machine,
  api: string,
  receiver: Sourced,
  key: string,
  node: Node,
  scope: Scope,
): Value | undefined {
  const meaning = meaningOf(m, api, key, api !== "double");
  if (!meaning) return undefined;
  const owner = library(api, "", { subject: receiver }, receiver.value.origin, undefined, receiver);
  return memberWith(m, owner, key, meaning, node, scope);
}

export function positional(args: readonly Sourced[]): Sourced[] {
  return args.filter((arg) => arg.name === undefined);
}

export function argument(args: readonly Sourced[], which: Argument | undefined): Sourced | undefined {
  if (which === undefined) return undefined;
  // A table may give a bare index for an argument that people also pass by keyword.
  if (typeof which === "number") return args.at(which);
  return (
    args.find((arg) => arg.name === which.name) ?? (which.at === undefined ? undefined : positional(args)[which.at])
  );
}

/** What a member means when it is called with these arguments. */
export function chosenBy(args: readonly Sourced[], meaning: Meaning): Meaning {
  if (!meaning.cases) return meaning;
  const { at, key, of } = meaning.cases;
  const given = argument(args, at)?.value;
  return entryOf(of, textOf(key === undefined ? given : given?.members?.get(key)) ?? "") ?? meaning;
}

export function tableOfMark({ effect, args }: MarkUse): Sourced | undefined {
  return argument(args, effect.table);
}

/** `vitest` for `vitest.expect`. */
export function libraryName(api: string): string {
  const dot = api.indexOf(".");
  return dot < 0 ? api : api.slice(0, dot);
}
