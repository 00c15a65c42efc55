import { groupBy } from "../base/order.js";
import type { Detection } from "../model/detector.js";
import type { Identity } from "./report.js";
import { standsFor } from "./rule-families.js";

export function identify(rule: string, { location, test, key, mild }: Detection): Identity {
  return {
    file: location.file,
    rule,
    suite: test?.suite.join(" > ") || undefined,
    test: test?.name,
    key,
    body: test?.bodyDigest,
    mild: mild || undefined,
  };
}

function keyOf(identity: Identity, fields: (keyof Identity)[]): string {
  return JSON.stringify(fields.map((field) => identity[field]));
}

/** Stays the same while the test is edited in place. */
export function nameOf(identity: Identity): string {
  return keyOf(identity, ["file", "suite", "test", "rule", "key"]);
}

/** The strictest first, so that of two tests with one name the untouched one is paired before the edited one. */
const LIKENESSES: (keyof Identity)[][] = [
  ["rule", "key", "file", "suite", "test", "body"],
  ["rule", "key", "file", "suite", "test"],
];
/** A test that left its file must be otherwise untouched, or a new finding could take the place of a fixed one. */
const MOVES: (keyof Identity)[][] = [
  ["rule", "key", "file", "test", "body"],
  ["rule", "key", "suite", "test", "body"],
  // Renaming a function changes both the suite that is named after it and the bodies that call it.
  ["rule", "key", "file", "test"],
];

export interface Pairing {
  /** Each current finding that is an earlier one, and which. */
  known: Map<Identity, Identity>;
  /** The earlier findings that are no more. */
  gone: Identity[];
}

/** Pairs findings one to one with earlier ones. `hasLeft` says whether an earlier one's place is gone. */
export function pair(current: Identity[], earlier: Identity[], hasLeft: (identity: Identity) => boolean): Pairing {
  const known = new Map<Identity, Identity>();
  const free = new Set(earlier);
  function pairBy(fields: (keyof Identity)[], candidates: Identity[]): void {
    if (candidates.length === 0) return;
    // One that was mild does not excuse one that no longer is.
    const groups = groupBy(candidates, (identity) => keyOf(identity, fields) + Boolean(identity.mild));
    for (const identity of current.filter((identity) => !known.has(identity))) {
      const key = keyOf(identity, fields);
      const match = groups.get(key + Boolean(identity.mild))?.pop() ?? groups.get(`${key}false`)?.pop();
      if (!match) continue;
      known.set(identity, match);
      free.delete(match);
    }
  }
  for (const fields of LIKENESSES) pairBy(fields, [...free]);
  for (const fields of MOVES) pairBy(fields, [...free].filter(hasLeft));
  return { known, gone: [...free] };
}

/** Goes on to pair what is left where the test is unchanged, and only the rule or the severity differs. */
export function pairRejudged(current: Identity[], { known, gone }: Pairing): Pairing {
  const placeOf = (identity: Identity): string => keyOf(identity, ["file", "suite", "test", "body"]);
  const waiting = groupBy(
    gone.filter(({ body }) => body !== undefined),
    placeOf,
  );
  const free = new Set(gone);
  const paired = new Map(known);
  for (const identity of current.filter((each) => !known.has(each))) {
    const match = waiting.get(placeOf(identity))?.find((old) => free.has(old) && standsFor(old.rule, identity.rule));
    if (!match) continue;
    paired.set(identity, match);
    free.delete(match);
  }
  return { known: paired, gone: [...free] };
}
