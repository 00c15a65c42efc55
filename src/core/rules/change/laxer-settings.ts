import { isWithin, joinPath } from "../../base/paths.js";
import { matchBest, matchBy } from "../../change/match.js";
import type { Laxity, Settings, Side } from "../../change/model.js";
import type { Level } from "../../findings/assess.js";
import { pairRejudged } from "../../findings/identity.js";
import type { Identity } from "../../findings/report.js";
import { standsFor } from "../../findings/rule-families.js";
import type { Suppression } from "../../findings/suppressions.js";
import { areLaxer, listLayers } from "../../guards/layers.js";
import type { Guard } from "../../model/guard.js";
import { AUDIT_RULES } from "../index.js";

/** The ways in which crucible's own configuration, baseline and suppressions can grow laxer. */

const CONFIG = "crucible.json";
const BASELINE = "crucible-baseline.json";
const LEVELS: Level[] = ["off", "warning", "error"];

/** For the whole repository, or for one glob of the overrides. */
function levelIn({ rules, overrides }: Settings, rule: string, glob?: string): Level {
  const override = overrides.findLast((each) => each.paths.includes(glob as string) && each.rules[rule]);
  return (override?.rules ?? rules)[rule] ?? AUDIT_RULES.find(({ id }) => id === rule)?.severity ?? "error";
}

function loweredLevels(before: Settings, after: Settings): [text: string, what: string][] {
  const scopes = [before, after].flatMap(({ rules, overrides }) => [
    ...Object.keys(rules).map((rule) => ({ rule, glob: undefined })),
    ...overrides.flatMap((each) =>
      each.paths.flatMap((glob) => Object.keys(each.rules).map((rule) => ({ rule, glob }))),
    ),
  ]);
  return scopes.flatMap(({ rule, glob }): [string, string][] => {
    const [old, next] = [levelIn(before, rule, glob), levelIn(after, rule, glob)];
    const what = `\`${rule}\` went from ${old} to ${next}${glob ? ` for \`${glob}\`` : ""}`;
    return LEVELS.indexOf(next) < LEVELS.indexOf(old) ? [[glob ?? rule, what]] : [];
  });
}

function isRelaxed(old: Guard, guards: Guard[]): boolean {
  const next = guards.find(({ id }) => id === old.id);
  const lacks = (list: string[] = [], of: string[] = []): boolean => of.some((item) => !list.includes(item));
  const bans = ({ files, forbid, forbidImports }: Guard): string[] =>
    [files, forbid, forbidImports].flatMap((list, kind) => (list ?? []).map((item) => `${kind} ${item}`));
  const bansImports = ({ forbidImports, layers, allowImports }: Guard): unknown =>
    forbidImports ?? layers ?? allowImports;
  const leeway = (guard: Guard): string[] =>
    [guard.allow ?? [], guard.allowImports ?? [], guard.in ?? [], guard.severity ?? []]
      .flat()
      .filter((item) => item !== "text" && item !== "error");
  return (
    !next ||
    areLaxer(listLayers(old.layers), listLayers(next.layers), (path) =>
      next.files.some((glob) => isWithin(path, joinPath(glob.replace(/\*\*$/, "")))),
    ) ||
    lacks(bans(next), bans(old)) ||
    lacks(leeway(old), leeway(bansImports(old) ? next : { ...next, allowImports: undefined }))
  );
}

function inConfig({ settings: before }: Side, { settings: after, find }: Side): Laxity[] {
  const added = (list: "ignore" | "assertionFunctions", effect: string): [string, string][] =>
    after[list].filter((item) => !before[list].includes(item)).map((item) => [item, `\`${item}\` ${effect}`]);
  const floors = Object.entries(before.coverageFloors).flatMap(([glob, percent]): [string, string][] => {
    const next = after.coverageFloors[glob] ?? 0;
    return next < percent ? [[glob, `The coverage floor of \`${glob}\` fell from ${percent}% to ${next}%`]] : [];
  });
  const found = [
    ...loweredLevels(before, after),
    ...(before.strict && !after.strict ? [["strict", "`strict` was switched off"] satisfies [string, string]] : []),
    ...(before.waivers === "labels" && after.waivers !== "labels"
      ? [["waivers", "A commit trailer can now grant a waiver, which took a label before"] satisfies [string, string]]
      : []),
    ...added("ignore", "is now ignored by crucible"),
    ...added("assertionFunctions", "now counts as a real check without being read"),
    ...floors,
    ...before.guards
      .filter((old) => isRelaxed(old, after.guards))
      .map(({ id }): [string, string] => [id, `The guard \`${id}\` is gone, or lets more through`]),
  ];
  return [...new Map(found.map(([text, what]) => [what, text]))].map(([what, text]) => ({
    location: find(CONFIG, `"${text}"`),
    what,
    key: what,
  }));
}

function inBaseline(before: Side, after: Side): Laxity[] {
  const by =
    (...fields: (keyof Identity)[]) =>
    (entry: Identity): string =>
      JSON.stringify(fields.map((field) => entry[field]));
  const unmatched = matchBy(before.baseline ?? [], after.baseline ?? [], [
    by("rule", "key", "file", "suite", "test"),
    by("rule", "key", "body"),
    by("rule", "key", "file", "test"),
  ]);
  const { known } = pairRejudged(unmatched.fresh, { known: new Map(), gone: unmatched.lost });
  const fresh = unmatched.fresh.filter((entry) => !known.has(entry));
  const [first] = fresh;
  if (!first) return [];
  const more = fresh.length > 1 ? ` and ${fresh.length - 1} more` : "";
  return [
    {
      location: after.find(BASELINE, `"${first.file}"`),
      what: `The baseline now accepts \`${first.rule}\` in \`${first.file}\`${more}`,
      key: "baseline",
      // A first baseline is how a repository starts. What the change itself introduces is reported all the same.
      mild: before.baseline === undefined,
    },
  ];
}

function inComments(before: Side, after: Side): Laxity[] {
  const split = ({ suppressions }: Side): (Suppression & { rule: string })[] =>
    suppressions.flatMap((found) => found.rules.map((rule) => ({ ...found, rule })));
  const guarded = ({ facts }: Side, { location, reach }: Suppression): string | undefined =>
    facts.tests.find(
      (test) =>
        test.location.file === location.file && reach.some((line) => test.startLine <= line && line <= test.endLine),
    )?.name;
  const [old, next] = [before, after].map((side) =>
    split(side).map((found) => ({ ...found, test: guarded(side, found) })),
  );
  const unmatched = matchBy(old as NonNullable<typeof old>, next as NonNullable<typeof next>, [
    ({ rule, location, test }) => `${rule} ${location.file} ${test}`,
    ({ rule, reason }) => `${rule} ${reason}`,
  ]);
  // After an upgrade, a comment may be changed to name the rule that now judges its test.
  const { fresh } = matchBest(unmatched.lost, unmatched.fresh, (was, now) =>
    Number(
      was.test !== undefined &&
        was.test === now.test &&
        was.location.file === now.location.file &&
        standsFor(was.rule, now.rule),
    ),
  );
  return fresh.map(({ rule, location }) => ({ location, what: `A new comment suppresses \`${rule}\``, key: rule }));
}

export function laxerSettings(before: Side, after: Side): Laxity[] {
  return [...inConfig(before, after), ...inBaseline(before, after), ...inComments(before, after)];
}
