import { distinct } from "../base/order.js";
import { boundBy, flatten, nameOf, namesIn } from "../change/walk.js";
import { excerpt } from "../describe/source-text.js";
import type { Check } from "../model/facts.js";
import type { Pin, Seen, Setting, Written } from "../model/fix.js";
import type { Node } from "../model/tree.js";
import {
  type Choice,
  compared,
  doubtAbout,
  isNotebook,
  isStock,
  type Obstacle,
  obstacleOf,
  type Sighting,
  wantsTable,
} from "./choice.js";
import { asksFor, fieldsOf, isLog, liveChecks, settingAt, sourceOf, type TestCode } from "./code.js";
import { inputOf } from "./input.js";
import { type Edit, offsetOf } from "./lines.js";
import { accidentAt } from "./mishap.js";
import type { Taste } from "./pins.js";
import { editsOf, freshName, type Placement } from "./placing.js";
import { accounted, pinsOf } from "./rank.js";
import { isExcused } from "./remarks.js";
import { renamings } from "./revive.js";
import { BLANK, calleeOf, isTarget, mentions, type Site } from "./site.js";
import { Steadiness, type Surroundings } from "./steady.js";

/** From the values that a test got to the edits that assert them. */

export interface Pinning {
  edits: Edit[];
  imports: string[];
  /** The assertions, each on one line. */
  pinned: string[];
}

/** Past this many pins, only the call that the test is about gets more. */
const ENOUGH_PINS = 8;
const MAX_FUNCTIONS = 2;
const ACCEPTED: Pin = { path: [], claim: "equals", value: { is: "success", type: "unshown" } };

/** Whether the test already fails if the result of that name is an error. */
function isGuarded(code: TestCode, { statement, anchor, fillers }: Site, name: string): boolean {
  const isBetween = (at: number): boolean => statement.node.start <= at && at < anchor.end;
  const asks = (node: Node): boolean =>
    isBetween(node.start) &&
    (node.kind === "branch"
      ? mentions(node.condition, [name])
      : node.kind === "call" && !isLog(code, node) && mentions(node, [name])) &&
    !fillers.some((filler) => filler.node === node);
  const succeeds = ({ claim, reason, location }: Check): boolean =>
    (claim === "succeeds" || reason?.is === "result-unread") && isBetween(offsetOf(code.text, location));
  return statement.siblings.some(asks) || liveChecks(code.test).some(succeeds);
}

/** Whether the call has nothing of the project or of the test in it, as `new Date().getFullYear()` has not. */
function isForeign(code: TestCode, { call }: Site): boolean {
  const own = [
    ...flatten(code.body).flatMap(boundBy).flatMap(namesIn),
    ...code.definitions.map(({ key }) => key),
    ...code.test.targets.map(({ name }) => name),
    code.body.receiver,
  ];
  return (
    code.test.targets.length > 0 &&
    !flatten(call).some((node) => own.includes(nameOf(node))) &&
    excerpt(code.text, call) !== code.test.grounds?.unit
  );
}

function isOutcome({ is }: Seen): boolean {
  return is === "error" || is === "success";
}

/** That a step of the setup succeeds is not what the test is about. */
function isSetup({ site, runs }: Sighting): boolean {
  return !site.isUnit && site.names.every((name) => name === BLANK) && runs.flat(2).every(isOutcome);
}

function usualFields({ neighbours }: TestCode, { call }: Site): string[] {
  const alike = neighbours.filter(({ targets }) => targets.some(({ name }) => name === calleeOf(call)));
  return fieldsOf(alike.flatMap(({ checks }) => checks.filter(({ strength }) => strength === "real")));
}

/** For each result of the call. */
function pinsAt(code: TestCode, { site, runs, peers = [] }: Sighting, taste: Omit<Taste, "peers">): Pin[][] {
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
    const all = times.map((results) => results[index] as Seen);
    const fuller = { ...taste, peers: peers.flatMap((results) => results.slice(index, index + 1)) };
    const own = isMoot || !isAllowed ? [] : accounted(pinsOf(all, fuller), fuller);
    // Whether the input is accepted may be all that there is to say. The audit decides if it is enough.
    const isAccepted =
      own.length === 0 && all.every(({ is }) => is === "ok") && !isGuarded(code, site, site.names[index] as string);
    return isAccepted && site.isUnit ? [ACCEPTED] : own;
  });
  // A call that stands alone and gives nothing is there for its effect.
  const isProcedure = site.statement.node === site.value && first.every(({ is }) => is === "nothing");
  return isSetup({ site, runs }) || isProcedure ? [] : pins;
}

interface Subject {
  site: Site;
  names: string[];
  /** For each result that is asserted: its name, and the ways to do so. */
  ways: [name: string, ways: Written[]][];
  /** The name of the result that shows success. */
  succeeds?: string;
  /** The names of the results that are shown to be there. */
  present: string[];
  /** Of the test's own statements. */
  edits: Edit[];
}

/** Whether the test, from where the assertions go, reckons with that variable holding nothing. */
function isDoubted({ statement, anchor, fillers }: Site, name: string): boolean {
  const isLater = (node: Node): boolean => node.start >= anchor.end || fillers.some((filler) => filler.node === node);
  const asks = (node: Node): boolean =>
    node.kind === "operator" &&
    node.operands.some((each) => each.kind === "literal" && each.value === null) &&
    node.operands.some((each) => each.kind === "name" && each.name === name);
  return statement.siblings.filter(isLater).flatMap(flatten).some(asks);
}

/** The ways to assert on the call itself, in the place of its statement. Each must be one line that makes the call once. */
function inlined(code: TestCode, site: Site, pins: Pin[], setting: Setting): Written[] | undefined {
  const { statement, value, names, anchor, isRemark } = site;
  const { node } = statement;
  const isDropped = isRemark || node === value || (node.kind === "assign" && node.value === value);
  if (!isDropped || names.join() !== BLANK || anchor !== node || value.kind !== "call") return undefined;
  const call = sourceOf(code, value);
  const ways = code.writer.assertions(call, pins, setting);
  const isOnce = ({ lines }: Written): boolean => lines.length === 1 && lines.join().split(call).length === 2;
  return !call.includes("\n") && ways.every(isOnce) ? ways : undefined;
}

function subjectsOf(code: TestCode, chosen: Choice[]): Subject[] {
  const { writer } = code;
  const taken: string[] = [];
  return chosen.map((choice) => {
    const { site, runs, pins } = choice;
    const first = runs.flat()[0] as Seen[];
    const ways: Subject["ways"] = [];
    const present: string[] = [];
    const names = site.names.map((given, index) => {
      const [seen, own] = [first[index] as Seen, pins[index] as Pin[]];
      if (own.length === 0) return given;
      const setting = settingAt(code, site.anchor.start);
      const inline = inlined(code, site, own, setting);
      if (inline) {
        ways.push([given, inline]);
        return given;
      }
      const wanted = writer.resultName(chosen.length > 1 ? calleeOf(site.call) : undefined);
      const name = given !== BLANK ? given : (isOutcome(seen) && writer.errorName) || freshName(code, wanted, taken);
      taken.push(name);
      const guard = (seen.is === "object" && isDoubted(site, name) && writer.guard?.(name, setting)) || [];
      if (guard.length > 0) present.push(name);
      const all = writer.assertions(name, own, setting).map((way) => ({ ...way, lines: [...guard, ...way.lines] }));
      ways[seen.is === "success" ? "unshift" : "push"]([name, all]);
      return name;
    });
    const succeeds = names[first.findIndex(({ is }) => is === "success")];
    return { site, names, ways, present, succeeds, edits: stoppings(code, choice) };
  });
}

/** A guard that fails and goes on has to end the test, now that a part of the result is read after it. */
function stoppings(code: TestCode, { site, pins }: Choice): Edit[] {
  const { statement, anchor, names } = site;
  const { stopping = {} } = code.writer;
  const guards = statement.siblings.filter(
    (node) =>
      statement.node.end <= node.start &&
      node.end <= anchor.end &&
      names.some((name) => asksFor(code, node, "absence", name)),
  );
  const reads = pins.flat().some(({ path }) => path.length > 0);
  return reads ? guards.flatMap((node) => renamings(code, node, stopping)).map(({ edit }) => edit) : [];
}

function pinningOf(code: TestCode, subjects: Subject[], rank: number, tidies: boolean): Pinning {
  const written = subjects.map(({ ways }) => ways.map(([, all]) => all[rank] ?? (all.at(-1) as Written)));
  const placements = subjects.map(({ site, names, ways, succeeds, present }, index): Placement => {
    const lines = (written[index] as Written[]).flatMap((each) => each.lines);
    // An early return is dead only once the call is known to succeed, or its result to be there.
    const isNeedless = ({ node, names: asked, leaves }: Site["fillers"][number]): boolean =>
      leaves
        ? asked.join() === succeeds || present.some((name) => asksFor(code, node, "absence", name))
        : asked.every((name) => ways.some(([used]) => used === name));
    const isInline = names.every((name) => name === BLANK);
    const needless = [
      ...(tidies ? site.fillers.filter(isNeedless) : []),
      ...(isInline || (site.isRemark && tidies) ? [site.statement] : []),
    ];
    return { site, names, lines, needless: needless.map(({ node }) => node) };
  });
  const all = placements.flatMap(({ lines }) => lines).join("\n");
  return {
    edits: [...editsOf(code, placements), ...subjects.flatMap(({ edits }) => edits)],
    imports: written.flat().flatMap(({ imports }) => imports ?? []),
    // Each statement on one line.
    pinned: (code.writer.abridged?.(all) ?? all).replace(/,?\n(?=[)}\]])|\n\s+/g, " ").split("\n"),
  };
}

/** The pinnings are best first. `obstacle` says why there is none. */
export function pinningsOf(
  code: TestCode,
  sightings: Sighting[],
  surroundings: Surroundings,
): { pinnings: Pinning[]; obstacle: Obstacle } {
  const { writer, test, text } = code;
  const taste = {
    writer,
    steadiness: new Steadiness(surroundings, text),
    name: test.name,
    source: text,
    code: sourceOf(code, code.span),
    fields: fieldsOf(test.checks),
  };
  const choices = sightings
    .map((sighting): Choice => {
      const input = inputOf(code, sighting.site);
      const usual = usualFields(code, sighting.site);
      return { ...sighting, input, pins: pinsAt(code, sighting, { ...taste, input, usual }) };
    })
    .map(compared);
  const main = choices.toSorted((a, b) => Number(b.site.isUnit) - Number(a.site.isUnit))[0] as Choice;
  const refusal = (reason: string): ReturnType<typeof pinningsOf> => ({ pinnings: [], obstacle: { reason } });
  const accident = accidentAt(code, main);
  if (accident) return { pinnings: [], obstacle: accident };
  if (choices.some(isStock)) return refusal("other tests or rows get the same result from other inputs");
  const doubt = doubtAbout(code, main);
  if (doubt) return refusal(doubt);
  if (isExcused(code, main.site, main.pins.flat()))
    return refusal("a comment at its check may say why that is not stricter; settle that first");
  // What stands before a unit that is never reached is why the test ends early.
  if (main.site.isUnit && main.runs.length === 0) return refusal(obstacleOf(main));
  // What the unit is given, or is called on, is a tool of the test, unless the unit only asks a result about itself.
  const isTool = ({ site, runs, input }: Choice): boolean => {
    const { callee, args, start } = main.site.call;
    const isOurs = isTarget(code, site.call);
    const isObject = runs.flat(2)[0]?.is === "object";
    const isHelped = code.definitions.some(({ key }) => key === calleeOf(site.call));
    const isGiven = (isObject || !isOurs) && args.some((arg) => mentions(arg, site.names));
    const isUsed = isHelped || (isObject && (args.length > 0 || !input.hasArguments));
    return site.call.end < start && (isGiven || (isUsed && mentions(callee, site.names)));
  };
  // The size of a list says nothing beside the list.
  const isMeasure = ({ site: { call } }: Choice): boolean =>
    call.args.length === 0 &&
    choices.some(
      ({ site, runs, pins }) =>
        runs.flat(2)[0]?.is === "list" && pins.flat().length > 0 && mentions(call.callee, site.names),
    );
  const isIdle = (choice: Choice): boolean =>
    isForeign(code, choice.site) || isTool(choice) || isMeasure(choice) || isNotebook(code, choice);
  let count = 0;
  const chosen = choices.filter((choice) => {
    const { length } = accidentAt(code, choice) || doubtAbout(code, choice) || isIdle(choice) ? [] : choice.pins.flat();
    count += length;
    return length > 0 && (choice.site.isUnit || count <= ENOUGH_PINS);
  });
  if (wantsTable(code, main, chosen))
    return refusal("it makes the same call for many cases; put them in a table with what each expects");
  const valued = chosen.filter(({ pins }) => pins.flat().some(({ value }) => !isOutcome(value)));
  if (distinct(valued, ({ site }) => calleeOf(site.call)).length > MAX_FUNCTIONS)
    return refusal("it tours several functions, and does not show which result it is about");
  // What the compiler rejects may be in any of the sites, or a variable that only a filler used.
  const selections = [chosen, chosen.filter(({ site }) => site.isUnit)].map((some) => subjectsOf(code, some));
  const pinnings = selections.flatMap((subjects) => {
    const ranks = Math.max(0, ...subjects.flatMap(({ ways }) => ways.map(([, all]) => all.length)));
    return [true, false].flatMap((tidies) =>
      Array.from({ length: ranks }, (_, rank) => pinningOf(code, subjects, rank, tidies)),
    );
  });
  return { pinnings: distinct(pinnings), obstacle: { reason: obstacleOf(main) } };
}
