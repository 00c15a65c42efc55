import type { TestChanges } from "../change/outcomes.js";
import type { Judged } from "../findings/assess.js";
import { pair } from "../findings/identity.js";
import type { Identity } from "../findings/report.js";
import type { FileEvent } from "../model/events.js";
import type { Test } from "../model/facts.js";

function placeOf({ location, suite, name }: Test): Pick<Identity, "file" | "suite" | "test"> {
  return { file: location.file, suite: suite.join(" > ") || undefined, test: name };
}

/** The findings that the events brought about: those that are new, and those whose very line was rewritten. */
export function freshFindings(now: Judged[], earlier: Judged[], events: FileEvent[], { kept }: TestChanges): Judged[] {
  const keyOf = ({ file, suite, test }: Partial<Identity>): string => JSON.stringify([file, suite, test]);
  const heirs = new Map(kept.map(([old, test]) => [keyOf(placeOf(old)), placeOf(test)]));
  const carried = earlier.map(({ identity }) => ({ ...identity, ...heirs.get(keyOf(identity)) }));
  const written = new Set(events.flatMap(({ file, written }) => written.map((line) => `${line} ${file}`)));
  const isWritten = ({ finding }: Judged): boolean => written.has(`${finding.line} ${finding.file}`);
  // Of findings that look alike, those on untouched lines are the old ones.
  const untouchedFirst = now.toSorted((a, b) => Number(isWritten(a)) - Number(isWritten(b)));
  const { known } = pair(
    untouchedFirst.map(({ identity }) => identity),
    carried,
    () => true,
  );
  return now.filter((judged) => {
    const old = known.get(judged.identity);
    // A test that was only renamed or laid out anew keeps its old finding.
    return !old || (isWritten(judged) && (old.body === undefined || old.body !== judged.identity.body));
  });
}
