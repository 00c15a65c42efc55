import { compareText } from "../base/order.js";
import type { Assessment } from "./assess.js";
import { nameOf, type Pairing, pair } from "./identity.js";
import type { Identity } from "./report.js";

/** Which of the open findings are among `earlier`, and which of `earlier` this run shows to be gone. */
export function recognise({ snapshot, facts, open, decides }: Assessment, earlier: Identity[]): Pairing {
  if (earlier.length === 0) return { known: new Map(), gone: [] };
  const examined = new Set(facts.files.map(({ path }) => path));
  const placeOf = (file: string, suite: string, test: string): string => JSON.stringify([file, suite, test]);
  const places = new Set(
    facts.tests.map(({ location, suite, name }) => placeOf(location.file, suite.join(" > "), name)),
  );
  const hasLeft = ({ file, suite = "", test }: Identity): boolean =>
    !snapshot.has(file) || (test !== undefined && examined.has(file) && !places.has(placeOf(file, suite, test)));
  const current = open.map(({ identity }) => identity);
  const { known, gone } = pair(current, earlier, hasLeft);
  return { known, gone: gone.filter(({ rule, file }) => decides(rule, file)) };
}

export interface BaselineUpdate {
  /** Sorted. */
  entries: Identity[];
  added: number;
  pruned: number;
}

/** The baseline that accepts today's findings. Entries outside `within`, or that the run could not judge, stay. */
export function updateBaseline(
  assessment: Assessment,
  baseline: Identity[],
  within: (file: string) => boolean,
): BaselineUpdate {
  const { known, gone } = recognise(assessment, baseline);
  const pruned = gone.filter(({ file }) => within(file));
  const current = assessment.open.map(({ identity }) => identity);
  const added = current.filter((identity) => !known.has(identity) && within(identity.file));
  const replaced = new Set([...pruned, ...known.values()]);
  const entries = [...baseline.filter((entry) => !replaced.has(entry)), ...known.keys(), ...added]
    .map((entry) => ({ entry, order: `${nameOf(entry)}${entry.body}` }))
    .sort((a, b) => compareText(a.order, b.order))
    .map(({ entry }) => entry);
  return { entries, added: added.length, pruned: pruned.length };
}
