import { distinct } from "../base/order.js";
import type { Check } from "../model/facts.js";
import type { Pin, Seen, Written } from "../model/fix.js";
import type { Node } from "../model/tree.js";
import { liveChecks, settingAt, sourceOf, type TestCode } from "./code.js";
import { type Edit, offsetOf } from "./lines.js";
import { pinsOf, type Taste } from "./pins.js";
import { editsOf, freshName, type Placement } from "./placing.js";
import { BLANK, calleeOf, mentions, type Site } from "./site.js";
import { Steadiness, type Surroundings } from "./steady.js";

/** From the values that a test got to the edits that assert them. */

export interface Sighting {
  site: Site;
  /** For each run that got there, and each time that it did: all the results of the call. */
  runs: Seen[][][];
}

export interface Pinning {
  edits: Edit[];
  imports: string[];
  /** The assertions, each on one line. */
  pinned: string[];
}

/** Past this many pins, only the call that the test is about gets more. */
const ENOUGH_PINS = 8;

/** Records the results where the assertions would go. `record` gives the statement that does so. */
export function probing(
  code: TestCode,
  sites: Map<number, Site>,
  record: (id: number, values: string[]) => string,
): Edit[] {
  const placements = [...sites].map(([id, site]): Placement => {
    const names = site.names.map((name, index) => (name === BLANK ? freshName(code, `seen${id}x${index}`, []) : name));
    return { site, names, needless: [], lines: [record(id, names)] };
  });
  return editsOf(code, placements);
}

/** Whether the test already fails if the result of that name is an error. */
function isGuarded(code: TestCode, { statement, anchor, fillers }: Site, name: string): boolean {
  const isBetween = (at: number): boolean => statement.node.start <= at && at < anchor.end;
  const asks = (node: Node): boolean =>
    node.kind === "branch" &&
    isBetween(node.start) &&
    mentions(node.condition, [name]) &&
    !fillers.some((filler) => filler.node === node);
  const succeeds = ({ claim, reason, location }: Check): boolean =>
    (claim === "succeeds" || reason?.is === "result-unread") && isBetween(offsetOf(code.text, location));
  return statement.siblings.some(asks) || liveChecks(code.test).some(succeeds);
}

function isOutcome({ is }: Seen): boolean {
  return is === "error" || is === "success";
}

/** For each result of the call. */
function pinsAt(code: TestCode, { site, runs }: Sighting, taste: Taste): Pin[][] {
  const times = runs.flat();
  const [first = []] = runs.length > 1 ? times : [];
  // Beside an error value, the other results mean nothing.
  const hasFailed = code.writer.errorName !== undefined && first.at(-1)?.is === "error";
  const pins = first.map((seen, index) => {
    const isMoot =
      (hasFailed && seen.is !== "error") ||
      (seen.is === "success" && isGuarded(code, site, site.names[index] as string));
    const isAllowed = [calleeOf(site.call), site.names[index] as string].every((name) =>
      taste.steadiness.allowsResult(name, seen),
    );
    return isMoot || !isAllowed
      ? []
      : pinsOf(
          times.map((results) => results[index] as Seen),
          taste,
        );
  });
  // That a step of the setup succeeds is not what the test is about.
  const isSetup = !site.isUnit && site.names.every((name) => name === BLANK) && first.every(isOutcome);
  // A call that stands alone and gives nothing is there for its effect.
  const isProcedure = site.statement.node === site.value && first.every(({ is }) => is === "nothing");
  return isSetup || isProcedure ? [] : pins;
}

function obstacleOf(sightings: Sighting[]): string {
  const { runs } = sightings.toSorted((a, b) => Number(b.site.isUnit) - Number(a.site.isUnit))[0] as Sighting;
  const differ = (values: unknown[]): boolean => distinct(values).length > 1;
  if (runs.length === 0) return "it never gets as far as its result";
  if (runs.length === 1) return "it gets its result only in some runs";
  if (
    differ(
      runs.map((times) =>
        distinct(times)
          .map((each) => JSON.stringify(each))
          .sort(),
      ),
    )
  )
    return "its result differs from run to run";
  if (differ(runs.flat())) return "it gets another result for each row or turn; give each its expected value";
  if (runs.flat(2).every(({ is }) => is === "nothing")) return "its call returns nothing; check the effect that it has";
  return "no part of its result is steady, safe to commit and can be written as a literal";
}

interface Subject {
  site: Site;
  names: string[];
  /** For each result that is asserted: its name, and the ways to do so. */
  ways: [name: string, ways: Written[]][];
  /** The name of the result that shows success. */
  succeeds?: string;
}

function subjectsOf(code: TestCode, chosen: { sighting: Sighting; pins: Pin[][] }[]): Subject[] {
  const { writer } = code;
  const taken: string[] = [];
  return chosen.map(({ sighting: { site, runs }, pins }) => {
    const first = runs.flat()[0] as Seen[];
    const ways: Subject["ways"] = [];
    const names = site.names.map((given, index) => {
      const [seen, own] = [first[index] as Seen, pins[index] as Pin[]];
      if (own.length === 0) return given;
      const wanted = writer.resultName(chosen.length > 1 ? calleeOf(site.call) : undefined);
      const name = given !== BLANK ? given : (isOutcome(seen) && writer.errorName) || freshName(code, wanted, taken);
      taken.push(name);
      ways[seen.is === "success" ? "unshift" : "push"]([
        name,
        writer.assertions(name, own, settingAt(code, site.anchor.start)),
      ]);
      return name;
    });
    return { site, names, ways, succeeds: names[first.findIndex(({ is }) => is === "success")] };
  });
}

function pinningOf(code: TestCode, subjects: Subject[], rank: number, tidies: boolean): Pinning {
  const written = subjects.map(({ ways }) => ways.map(([, all]) => all[rank] ?? (all.at(-1) as Written)));
  const placements = subjects.map(({ site, names, ways, succeeds }, index): Placement => {
    const lines = (written[index] as Written[]).flatMap((each) => each.lines);
    // An early return is dead only once the call is known to succeed.
    const isNeedless = ({ names: asked, leaves }: Site["fillers"][number]): boolean =>
      leaves ? asked.join() === succeeds : asked.every((name) => ways.some(([used]) => used === name));
    return { site, names, lines, needless: tidies ? site.fillers.filter(isNeedless).map(({ node }) => node) : [] };
  });
  return {
    edits: editsOf(code, placements),
    imports: written.flat().flatMap(({ imports }) => imports ?? []),
    pinned: oneLineEach(placements.flatMap(({ lines }) => lines)),
  };
}

/** The pinnings are best first. `obstacle` says why there is none, as a clause. */
export function pinningsOf(
  code: TestCode,
  sightings: Sighting[],
  surroundings: Surroundings,
): { pinnings: Pinning[]; obstacle: string } {
  const { writer, test, text } = code;
  const taste = {
    writer,
    steadiness: new Steadiness(surroundings, text),
    name: test.name,
    source: text,
    code: sourceOf(code, code.span),
  };
  let count = 0;
  const chosen = sightings.flatMap((sighting) => {
    const pins = pinsAt(code, sighting, taste);
    const { length } = pins.flat();
    count += length;
    return length > 0 && (sighting.site.isUnit || count <= ENOUGH_PINS) ? { sighting, pins } : [];
  });
  // What the compiler rejects may be in any of the sites, or a variable that only a filler used.
  const selections = [chosen, chosen.filter(({ sighting }) => sighting.site.isUnit)].map((some) =>
    subjectsOf(code, some),
  );
  const pinnings = selections.flatMap((subjects) => {
    const ranks = Math.max(0, ...subjects.flatMap(({ ways }) => ways.map(([, all]) => all.length)));
    return [true, false].flatMap((tidies) =>
      Array.from({ length: ranks }, (_, rank) => pinningOf(code, subjects, rank, tidies)),
    );
  });
  return { pinnings: distinct(pinnings), obstacle: obstacleOf(sightings) };
}

/** Joins the lines of each statement. An `if` that fails the test is shown by its condition. */
function oneLineEach(lines: string[]): string[] {
  return lines
    .join("\n")
    .replace(/^(if .*) \{\n\t.*\n\}/gm, "$1 { … }")
    .replace(/,?\n(?=[)}\]])|\n\s+/g, " ")
    .split("\n");
}
