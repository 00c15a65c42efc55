import { groupBy } from "../base/order.js";
import { matchBest, matchBy } from "./match.js";
import { likeness } from "./tokens.js";
import { isMacro, type Unit } from "./units.js";

/** What a change does to the behaviour of production code, once moves, renames and extractions are set aside. */

export interface Edit {
  unit: Unit;
  /** A `guard` is a branch that only passes a value on or gives up. `other` adds neither a function nor a branch. */
  gains: "function" | "branch" | "guard" | "other";
}

export interface CodeChanges {
  /** How many functions and other pieces the changed files now hold. */
  compared: number;
  edits: Edit[];
  /** What is gone, and was not renamed or moved. */
  removed: Unit[];
  /** The earlier form of what lost a branch. */
  shrunk: Unit[];
  /** The earlier form of what has fewer ways to return or throw. */
  lostExit: Unit[];
  /** The earlier form of each edited piece, with the names that it no longer uses. */
  dropped: [Unit, string[]][];
  /** The earlier names of what was renamed. */
  renamed: Set<string>;
}

/** A new function with this share of its code taken from others was extracted from them. */
const MOSTLY_MOVED = 0.7;
const ALIKE = 0.8;

const titleOf = ({ owner, name }: Unit): string => `${owner}.${name}`;
const codeOf = ({ tokens }: Unit): string => tokens.join(" ");
/** The tokens that say what code does, wherever it stands. */
const substanceOf = ({ tokens }: Unit): string[] =>
  tokens.filter((token) => !/^(\$\d|:(function|return|assign|call|block)$)/.test(token));
const exitsOf = ({ tokens }: Unit): number => tokens.filter((token) => /^:(return|throw)$/.test(token)).length;
const itself = (text: string): string => text;

/** A macro, or a method that only reads a field or forwards a call, decides nothing by itself. */
function isPlumbing(unit: Unit): boolean {
  const forwards = substanceOf(unit).every((token) => /^([a-z_#$]|:(same|reference|await)$)/i.test(token));
  return isMacro(unit) || (unit.owner !== undefined && forwards);
}

function pairUnits(before: Unit[], after: Unit[]): { pairs: [Unit, Unit][]; lost: Unit[]; fresh: Unit[] } {
  const exact = matchBy(before, after, [
    (unit) => `${unit.location.file} ${titleOf(unit)} ${codeOf(unit)}`,
    (unit) => `${unit.name} ${codeOf(unit)}`,
    (unit) => `${unit.location.file} ${titleOf(unit)}`,
    codeOf,
    titleOf,
    (unit) => unit.name,
  ]);
  const bags = new Map([...exact.lost, ...exact.fresh].map((unit) => [unit, new Set(substanceOf(unit))]));
  const alike = matchBest(exact.lost, exact.fresh, (a, b) => {
    const score = likeness(bags.get(a) as Set<string>, bags.get(b) as Set<string>);
    return score >= ALIKE ? score : 0;
  });
  return { ...alike, pairs: [...exact.pairs, ...alike.pairs] };
}

export function compareCode(before: Unit[], after: Unit[]): CodeChanges {
  const hasBehaviour = ({ kind }: Unit): boolean => kind !== "alias";
  const { pairs, lost, fresh } = pairUnits(before.filter(hasBehaviour), after.filter(hasBehaviour));
  const renames = new Map(
    pairs.filter(([old, unit]) => old.name !== unit.name).map(([old, unit]) => [old.name, unit.name]),
  );
  const renamedCode = ({ tokens }: Unit): string => tokens.map((token) => renames.get(token) ?? token).join(" ");
  // The tree of the same text can differ, as when a struct that it builds gains a field.
  const edited = pairs.filter(
    ([old, unit]) => old.source !== unit.source && codeOf(old) !== codeOf(unit) && renamedCode(old) !== codeOf(unit),
  );

  const branches = edited.map(([old, unit]) => ({ old, unit, ...matchBy(old.branches, unit.branches, [itself]) }));
  const freedBranches = new Set([...branches.flatMap((each) => each.lost), ...lost.flatMap((unit) => unit.branches)]);
  const placedBranches = new Set([
    ...branches.flatMap((each) => each.fresh),
    ...fresh.flatMap((unit) => unit.branches),
  ]);
  const freed = [
    ...edited.flatMap(([old, unit]) => matchBy(substanceOf(old), substanceOf(unit), [itself]).lost),
    ...lost.flatMap(substanceOf),
  ];
  const freedCounts = groupBy(freed, itself);
  const isExtracted = (unit: Unit): boolean => {
    const own = [...groupBy(substanceOf(unit), itself)];
    const moved = own.reduce((sum, [token, all]) => sum + Math.min(all.length, freedCounts.get(token)?.length ?? 0), 0);
    return moved >= substanceOf(unit).length * MOSTLY_MOVED;
  };

  const edits = [
    ...branches.map(({ unit, lost: dropped, fresh: added }): Edit => {
      // Where conditions both come and go, the function was reworked, and which is new cannot be told.
      const gained = dropped.length > 0 || isMacro(unit) ? [] : added.filter((each) => !freedBranches.has(each));
      const decides = gained.some((condition) => unit.decisions.includes(condition));
      return { unit, gains: decides ? "branch" : gained.length > 0 ? "guard" : "other" };
    }),
    // A new constant does nothing until some function, which is then edited, uses it.
    ...fresh
      .filter((unit) => unit.tokens.includes(":function"))
      .map((unit): Edit => ({ unit, gains: isExtracted(unit) || isPlumbing(unit) ? "other" : "function" })),
  ];
  return {
    compared: pairs.length + fresh.length,
    edits,
    removed: lost,
    shrunk: branches
      .filter((each) => each.lost.filter((condition) => !placedBranches.has(condition)).length > each.fresh.length)
      .map(({ old }) => old),
    lostExit: edited.flatMap(([old, unit]) => (exitsOf(unit) < exitsOf(old) ? [old] : [])),
    dropped: edited.map(([old, unit]) => [
      old,
      [...old.mentions].filter((name) => !unit.mentions.has(name) && !renames.has(name)),
    ]),
    renamed: new Set(renames.keys()),
  };
}
