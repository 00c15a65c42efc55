import { sumOf } from "../base/order.js";
import { baseName, directoryOf, isWithin } from "../base/paths.js";
import { counted, nameFiles } from "../coverage/wording.js";
import type { CiFacts, Leniency, TestRun } from "../model/ci.js";
import type { Omit, Threshold } from "../model/coverage.js";
import { matchBy } from "./match.js";
import type { Laxity, Side } from "./model.js";

/** The ways in which a repository's coverage and CI settings can grow laxer. */

function inThresholds(before: Side, after: Side): Laxity[] {
  const { thresholds, unknown } = after.facts.coverage;
  const { pairs, lost, fresh } = matchBy<Threshold>(before.facts.coverage.thresholds, thresholds, [
    ({ tool, name, location, percent }) => `${tool} ${name} ${location.file} ${percent}`,
    ({ tool, name, location }) => `${tool} ${name} ${location.file}`,
    ({ tool, name }) => `${tool} ${name}`,
  ]);
  const fallen = pairs
    .filter(([old, next]) => next.percent < old.percent)
    .map(([old, { location, percent, name, tool, informational }]) => ({
      location,
      what: informational
        ? `The ${tool} status \`${name.replace(/\.target$/, "")}\` is now \`informational\`, so it passes below its target of ${old.percent}%`
        : `The coverage threshold \`${name}\` fell from ${old.percent}% to ${percent}%`,
      key: name,
    }));
  const isReplaced = (old: Threshold): boolean =>
    fresh.some(({ percent }) => percent >= old.percent) ||
    // It was set twice, and the one that still counts is as high.
    thresholds.some(
      ({ name, percent, location }) =>
        name === old.name && percent >= old.percent && directoryOf(location.file) === directoryOf(old.location.file),
    ) ||
    // Without its option, the tool takes the same threshold from its settings.
    thresholds.some(
      ({ tool, name, percent, location }) =>
        tool === old.tool &&
        old.name.endsWith(`-${name.replace("_", "-")}`) &&
        percent >= old.percent &&
        isWithin(old.location.file, directoryOf(location.file)),
    ) ||
    unknown.some(({ file }) => file === old.location.file);
  const gone = lost
    .filter((old) => old.percent > 0 && !isReplaced(old))
    .map(({ location, name, percent }) => ({
      location: after.find(location.file, "cov"),
      what: `The coverage threshold \`${name}\` of ${percent}% ${after.find(location.file, `${name}:`).line > 1 ? "can no longer be read as a number" : "is gone"}`,
      key: name,
    }));
  return [...fallen, ...gone];
}

/** Whether a hidden file was hidden before. One that moves keeps its name, or its size while the old path is freed. */
export function wasHiddenIn(before: Side, after: Side): (file: Omit["hidden"][number]) => boolean {
  const [old = [], next = []] = [before, after].map(({ facts }) =>
    facts.coverage.omits.flatMap(({ hidden }) => hidden),
  );
  const names = new Set(old.map(({ file }) => baseName(file)));
  const { lost } = matchBy(old, next, [({ file }) => file]);
  return ({ file, lines }) =>
    names.has(baseName(file)) ||
    (before.isAbsent(file) && lost.some((was) => Math.abs(was.lines - lines) <= lines / 20));
}

function inOmits(before: Side, after: Side): Laxity[] {
  const { omits } = before.facts.coverage;
  const wasHidden = wasHiddenIn(before, after);
  const keyOf = ({ tool, kind, pattern, location }: Omit): string =>
    `${tool} ${kind} ${kind === "pragma" ? location.file : pattern}`;
  return matchBy(omits, after.facts.coverage.omits, [keyOf]).fresh.flatMap(
    ({ hidden, location, pattern, kind, tentative }) => {
      const files = hidden.filter((file) => !wasHidden(file));
      const lines = counted(
        sumOf(files, (file) => file.lines),
        "more line",
      );
      const what = `${kind === "include" ? "Naming only " : ""}\`${pattern}\` hides ${lines} of production code from coverage: ${nameFiles(files)}`;
      return files.length > 0 ? [{ location, what, key: pattern, mild: tentative }] : [];
    },
  );
}

const strictRuns = ({ runs }: CiFacts): TestRun[] =>
  runs.filter(({ origin, leniency }) => origin === "ci" && !leniency);

function inLeniency({ facts: { ci: before } }: Side, { facts: { ci: after } }: Side): Laxity[] {
  const lenient = ({ runs }: CiFacts): TestRun[] => runs.filter(({ origin, leniency }) => origin === "ci" && leniency);
  const { fresh } = matchBy(lenient(before), lenient(after), [
    ({ job, command }) => `${job} ${command}`,
    ({ command }) => command,
    ({ job }) => job,
  ]);
  const runs = fresh.flatMap(({ job, command, language, leniency }): Laxity[] => {
    const strict = (ci: CiFacts): TestRun[] => strictRuns(ci).filter((run) => run.language === language);
    const { location, how } = leniency as Leniency;
    // A lenient leg that is added beside the strict ones takes nothing away.
    if (strict(after).length >= strict(before).length) return [];
    return [{ location, what: `\`${command}\` can no longer fail job \`${job}\`: ${how}`, key: job }];
  });
  const guards = (ci: CiFacts): number =>
    strictRuns(ci).length + ci.blindSpots.filter(({ leniency }) => !leniency).length;
  const unfollowed = ({ blindSpots }: CiFacts): Leniency[] => blindSpots.flatMap(({ leniency }) => leniency ?? []);
  const steps = matchBy(unfollowed(before), unfollowed(after), [({ how }) => how])
    .fresh.filter(() => guards(after) < guards(before))
    .map(({ location, how }) => ({
      location,
      what: `A CI step that may run tests can no longer fail: ${how}`,
      key: how,
    }));
  const mains = matchBy(before.testMains, after.testMains, [
    ({ location, leniency }) => `${location.file} ${!leniency}`,
    ({ leniency }) => `${!leniency}`,
  ]);
  const hiding = mains.fresh.flatMap(({ leniency }) =>
    leniency ? [{ location: leniency.location, what: leniency.how, key: "TestMain" }] : [],
  );
  return [
    ...new Map(
      [...steps, ...runs, ...hiding].map((each) => [`${each.location.file}:${each.location.line}`, each]),
    ).values(),
  ];
}

export function laxerProject(before: Side, after: Side): Laxity[] {
  return [inThresholds, inOmits, inLeniency].flatMap((look) => look(before, after));
}
