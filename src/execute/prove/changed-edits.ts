import { memoize } from "../../core/base/memo.js";
import { addTo, groupBy } from "../../core/base/order.js";
import type { Edit, SourceFunction } from "../../core/model/prove.js";
import type { Location } from "../../core/model/snapshot.js";
import type { Codebase } from "./codebase.js";
import type { PlacedEdit } from "./probes.js";
import { editsOf, type SourceEdit } from "./source/edits.js";
import { withoutLayout } from "./source/functions.js";

type Possible = SourceEdit & Location;

function gistOf({ before, after }: SourceEdit): string {
  return withoutLayout(`${before}\0${after}`).replace(/["'`]/g, "'");
}

/** Gives the edits that are possible in a function, without those in the named functions within it. */
function editFinder(codebase: Codebase): (found: SourceFunction) => Possible[] {
  const inFile = memoize((file) => {
    const parsed = codebase.parse(file);
    const placed = parsed ? editsOf(parsed).map((edit) => ({ ...edit, ...parsed.locate(edit.start) })) : [];
    return groupBy(placed, (edit) => codebase.functionAt(edit)?.key ?? "");
  });
  return ({ file, key }) => inFile(file).get(key) ?? [];
}

/** Chooses the edits of the conditions and operators that a change has added. */
export class ChangedEdits {
  private readonly placed = new Map<string, PlacedEdit[]>();
  private readonly before: (found: SourceFunction) => Possible[];
  private readonly now: (found: SourceFunction) => Possible[];
  private count = 0;

  constructor(base: Codebase, now: Codebase) {
    this.before = editFinder(base);
    this.now = editFinder(now);
  }

  /** Places the new edits of a function in it and in its built `copies`, under the same ids. */
  add(found: SourceFunction, copies: SourceFunction[]): Edit[] {
    const old = groupBy(this.before(found), gistOf);
    const alike = [found, ...copies].map((each) => groupBy(this.now(each), gistOf));
    return this.now(found).flatMap((edit) => {
      const twins = alike.flatMap((edits) => edits.get(gistOf(edit))?.shift() ?? []);
      // A build that rewrote the expression would run it with no switch in it.
      if (old.get(gistOf(edit))?.pop() || twins.length < alike.length) return [];
      const id = this.count++;
      for (const twin of twins) addTo(this.placed, twin.file, { ...twin, id });
      const { file, line, column, before, after } = edit;
      return [{ id, file, line, column, before, after }];
    });
  }

  /** Outer ones first. */
  byFile(): Map<string, PlacedEdit[]> {
    for (const edits of this.placed.values()) edits.sort((a, b) => a.start - b.start || b.end - a.end);
    return this.placed;
  }
}
