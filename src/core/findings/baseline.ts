import { lacksSource } from "../base/file-kinds.js";
import { compareText } from "../base/order.js";
import type { Test } from "../model/facts.js";
import { verdictOf } from "../verdict/judge.js";
import type { Assessment } from "./assess.js";
import { nameOf, type Pairing, pair, pairRejudged } from "./identity.js";
import type { Identity } from "./report.js";

const placeOf = (file: string, suite: string, test: string): string => JSON.stringify([file, suite, test]);

function compare({ snapshot, facts, open, decides }: Assessment, earlier: Identity[], isStored: boolean): Pairing {
  if (earlier.length === 0) return { known: new Map(), gone: [] };
  const examined = new Set(facts.files.map(({ path }) => path));
  const unfetched = new Set(snapshot.unfetched);
  const tests = new Map(
    facts.tests.map((test) => [placeOf(test.location.file, test.suite.join(" > "), test.name), test]),
  );
  const testOf = ({ file, suite = "", test = "" }: Identity): Test | undefined => tests.get(placeOf(file, suite, test));
  const hasLeft = (identity: Identity): boolean =>
    snapshot.has(identity.file)
      ? identity.test !== undefined && examined.has(identity.file) && !testOf(identity)
      : !unfetched.has(identity.file);
  // Where code is missing, a finding can vanish only because its helper or its tests cannot be read.
  const isPartial = lacksSource(snapshot);
  const isSurelyGone = (identity: Identity): boolean => {
    const test = testOf(identity);
    return test
      ? !isPartial || verdictOf(test) !== "unknown"
      : hasLeft(identity) || (!isPartial && snapshot.has(identity.file));
  };
  const current = open.map(({ identity }) => identity);
  const paired = pair(current, earlier, hasLeft);
  const { known, gone } = isStored ? pairRejudged(current, paired) : paired;
  return { known, gone: gone.filter((identity) => decides(identity.rule, identity.file) && isSurelyGone(identity)) };
}

/** Which of the open findings a baseline accepts, and which of its entries this run shows to be gone. */
export function recognise(assessment: Assessment, baseline: Identity[]): Pairing {
  return compare(assessment, baseline, true);
}

/** The same for the findings of a base revision. This build made them, so another rule means that something changed. */
export function recogniseFromBase(assessment: Assessment, earlier: Identity[]): Pairing {
  return compare(assessment, earlier, false);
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
  mayPrune: (file: string) => boolean = within,
): BaselineUpdate {
  const { known, gone } = recognise(
    assessment,
    baseline.filter(({ file }) => within(file)),
  );
  const pruned = gone.filter(({ file }) => mayPrune(file));
  const current = assessment.open.map(({ identity }) => identity);
  const added = current.filter((identity) => !known.has(identity) && within(identity.file));
  const replaced = new Set([...pruned, ...known.values()]);
  const entries = [...baseline.filter((entry) => !replaced.has(entry)), ...known.keys(), ...added]
    .map((entry) => ({ entry, order: `${nameOf(entry)}${entry.body}` }))
    .sort((a, b) => compareText(a.order, b.order))
    .map(({ entry }) => entry);
  return { entries, added: added.length, pruned: pruned.length };
}
