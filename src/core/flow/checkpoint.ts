import type { Machine, Scope } from "./machine.js";
import { sourcesOf } from "./origin.js";
import type { Value } from "./values.js";

/** The state of some values at one moment, to which they can be put back after a test has changed them. */

export type Holder = Value | Scope;

function partsOf(holder: Holder): (Holder | undefined)[] {
  if (!("kind" in holder)) return [holder.parent, ...holder.variables.values()];
  const parts = [...sourcesOf(holder), ...(holder.members?.values() ?? [])];
  switch (holder.kind) {
    case "closure":
      return [...parts, holder.scope, holder.self];
    case "class":
      return [...parts, holder.scope, ...holder.bases];
    case "structure":
      return [...parts, holder.handle ? undefined : holder.type];
    case "double":
      return [...parts, holder.answer, holder.implementation, holder.real, holder.parent];
    case "library":
      return [...parts, holder.receiver?.value, holder.chain.subject?.value];
    default:
      return parts;
  }
}

/** All that a test can get at from these values, short of modules. */
export function reachedFrom(roots: Value[]): Set<Holder> {
  const reached = new Set<Holder>(roots);
  for (const holder of reached)
    for (const part of partsOf(holder))
      if (part && ("kind" in part ? part.kind !== "reference" && part.kind !== "module" : part.parent))
        reached.add(part);
  return reached;
}

function copyOf(holder: Holder): Holder {
  if (!("kind" in holder)) return { ...holder, variables: new Map(holder.variables) };
  const copy = { ...holder };
  if (copy.members) copy.members = new Map(copy.members);
  if (copy.kind === "structure") copy.items = copy.items.slice();
  return copy;
}

/** Gives what puts them back, as if the running test had just made them. */
export function checkpoint(m: Machine, holders: Holder[]): () => void {
  const saved = holders.map(copyOf);
  return () => {
    for (const [at, holder] of holders.entries()) {
      const state = copyOf(saved[at] as Holder);
      for (const key in holder) if (!(key in state)) (holder as object as Record<string, unknown>)[key] = undefined;
      Object.assign(holder, state);
      if ("kind" in holder) m.writers.delete(holder);
      else holder.trace = m.trace;
    }
  };
}
