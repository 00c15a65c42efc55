import { stemOf, type Unit } from "./units.js";

/** Whether code can be reached from some names, by a call graph that goes by names alone and errs towards yes. */

/** The units whose code mentions that name; undefined when there are too many to read. */
export type Callers = (name: string) => Unit[] | undefined;

/** `owner`: only the class or type that holds it is reached, whose methods may be called by no name. */
export type Reached = "yes" | "owner" | "no" | "unknown";

const MAX_NAMES = 60;
/** The language calls these. */
const IMPLICIT =
  /^(constructor|__\w+__|setUp\w*|tearDown\w*|fmt|drop|from|try_from|from_str|default|deref|eq|cmp|partial_cmp|hash|next|(de)?serialize|String|Error|Unwrap|(Unm|M)arshal\w+|ServeHTTP|toString|toJSON)$/;

/** The names by which other code gets to run it. */
export function handlesOf({ name, owner, decorated, location }: Unit): string[] {
  if (owner && IMPLICIT.test(name)) return [owner];
  return decorated && !owner ? [name, stemOf(location.file)] : [name];
}

export function reachOf(unit: Unit, roots: ReadonlySet<string>, callersOf: Callers): Reached {
  if (roots.size === 0) return "no";
  const callersSeen = [unit];
  /** Whether a root is among the names or their callers. */
  const search = (names: Set<string>): boolean | undefined => {
    if ([...names].some((name) => roots.has(name))) return true;
    for (const name of names) {
      const callers = names.size > MAX_NAMES ? undefined : callersOf(name);
      if (!callers) return undefined;
      const handles = callers.flatMap(handlesOf);
      if (handles.some((handle) => roots.has(handle))) return true;
      callersSeen.push(...callers);
      for (const handle of handles) names.add(handle);
    }
    return false;
  };
  const isCalled = search(new Set(handlesOf(unit)));
  if (isCalled !== false) return isCalled ? "yes" : "unknown";
  if (callersSeen.some(({ owner = "" }) => roots.has(owner))) return "owner";
  // A library may call the methods of an object that the tests have had made. A file's exports are no such object.
  const classes = callersSeen.flatMap(({ owner, location }) => (owner && owner !== stemOf(location.file) ? owner : []));
  return search(new Set(classes)) ? "owner" : "no";
}

/** Every name from which the code can be reached; undefined if something may also run it by no name. */
export function namesReaching(unit: Unit, callersOf: Callers): Set<string> | undefined {
  const [units, names] = [new Set([unit]), new Set<string>()];
  for (const { name, owner, decorated, kind, location } of units) {
    const runsOnImport = kind === "value" && name === stemOf(location.file);
    const callers =
      decorated || runsOnImport || /^(init|main)$/.test(name) || names.size > MAX_NAMES ? undefined : callersOf(name);
    // A library may call a method through an interface.
    const users = owner ? callersOf(owner) : [];
    if (!callers || !users) return undefined;
    names.add(name);
    if (owner) names.add(owner);
    for (const caller of [...callers, ...users]) units.add(caller);
  }
  return names;
}
