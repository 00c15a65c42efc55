import { groupBy } from "../base/order.js";
import { joinPath } from "../base/paths.js";
import { blindSpotsFor, liveTests, Reach } from "../ci/reach.js";
import { counted } from "../coverage/wording.js";
import { type CiFacts, type Evidence, type TestRun, UNRESOLVED } from "../model/ci.js";
import type { Test, TestFile } from "../model/facts.js";
import type { Location } from "../model/snapshot.js";
import { textOfRow } from "./gains.js";
import { laxityOf, newSwitches } from "./laxer-setup.js";
import { matchBy } from "./match.js";
import type { Laxity, Side } from "./model.js";
import { OCCASIONS } from "./setup.js";

/** The ways in which CI, or the script that people and agents run, can come to run fewer tests or forgive more. */

const MAIN_SCRIPT = /^(npm run|make|just) test$/;
/** The options that choose tests by their names, in which a row of a table may be meant. */
const BY_NAME = /^(k|t|g|deselect|testNamePattern|test-(name|skip)-pattern|f?grep(-invert)?|skip)$/;
/** Go's options that leave out subtests, or run every test zero times. */
const BY_SUBTEST = /\s-(skip|run)[ =]\S*\/\S*|\s-count[ =]0\b/;
const ALTERS_FILES = /^(rm|mv|truncate|(sed|perl)( \S+)* -\w*i\S*) /;
const DOES_NOTHING = /^(true|:|echo|printf|exit|sleep)$/;

const isMain = ({ origin, job }: TestRun): boolean => origin === "manual" && MAIN_SCRIPT.test(job);
const isRelied = (run: TestRun): boolean => !run.leniency && (run.origin === "ci" || isMain(run));
const startOf = ({ trail }: TestRun): Location => (trail[0] as Evidence).location;
const placeOf = (run: TestRun): string => `${run.origin} ${run.language} ${startOf(run).file} ${run.job}`;
const titleOf = ({ origin, job }: TestRun): string => (origin === "ci" ? "CI" : `\`${job}\``);

interface Loss {
  test: Test;
  old: TestRun;
  /** A sentence about that many tests. */
  word(tests: string): string;
  /** The run that is left in the old one's place. */
  next?: TestRun;
}

class Comparison {
  /** Each run that is relied on, and what it has become. */
  readonly heirs: Map<TestRun, TestRun>;
  readonly #added: Set<TestRun>;
  readonly #hasNewDoubt: boolean;
  readonly #hasNewCommand: boolean;

  constructor(
    private readonly before: Side,
    private readonly after: Side,
  ) {
    const [old, next] = [before.facts.ci, after.facts.ci];
    const written = ({ origin }: TestRun): boolean => origin !== "bare";
    const { pairs, fresh } = matchBy(old.runs.filter(written), next.runs.filter(written), [
      (run) => `${placeOf(run)} ${run.command} ${run.options}`,
      (run) => `${placeOf(run)} ${run.command}`,
      placeOf,
      ({ origin, command }) => (origin === "ci" ? command : ""),
    ]);
    this.heirs = new Map(pairs.filter(([run]) => isRelied(run)));
    this.#added = new Set(fresh);
    this.#hasNewDoubt = matchBy(old.unknown, next.unknown, [({ reason }) => reason]).fresh.length > 0;
    this.#hasNewCommand = matchBy(old.commands, next.commands, [({ argv }) => String(argv)]).fresh.some(
      ({ argv }) => !DOES_NOTHING.test(String(argv[0])),
    );
  }

  lossesIn(file: TestFile): Loss[] {
    const { ci } = this.after.facts;
    // A step that is new and cannot be followed may have taken the tests over.
    if (this.#hasNewDoubt && blindSpotsFor(ci, file).some(({ leniency }) => !leniency)) return [];
    const [was, is] = [new Reach(this.before.facts.ci, file), new Reach(ci, file)];
    const rankIn = ({ setup }: Side, run: TestRun): number =>
      run.origin === "ci" ? 1 + OCCASIONS.indexOf(setup.timingOf(run, file.path).occasion) : 0;
    const relied = was.runs.filter(isRelied).sort((a, b) => rankIn(this.before, b) - rankIn(this.before, a));
    const isLanguageRun = ci.runs.some(({ origin, language }) => origin === "ci" && language === file.language);
    return liveTests(file).flatMap((test): Loss[] => {
      const old = relied.find((run) => (was.selects(run, test) || !isLanguageRun) && was.executes(run, test) !== false);
      if (!old) return [];
      const next = this.heirs.get(old);
      const standsIn = (run: TestRun): boolean =>
        run.origin === "ci" || (old.origin !== "ci" && !run.leniency && (run === next || this.#added.has(run)));
      const left = is.runs.filter((run) => standsIn(run) && is.executes(run, test) !== false);
      const loss = (word: Loss["word"]): Loss[] => [{ test, old, next, word }];
      if (left.length === 0) {
        if (next?.leniency && old.origin !== "ci")
          return loss(() => `${titleOf(old)} can no longer fail: ${next.leniency?.how}`);
        if (next)
          return loss(
            (tests) =>
              `${titleOf(old)} no longer runs ${tests}: \`${next.command}\` ${is.inScope(next, test) === false ? "is for another project" : is.whyNot(next, test)}`,
          );
        // What a script starts in its place is not recorded as a doubt.
        if (old.origin !== "ci" && this.#hasNewCommand) return [];
        return loss(
          (tests) => `${titleOf(old)} no longer runs \`${old.command}\`, or any other command that runs ${tests}`,
        );
      }
      if (left.every((run) => rankIn(this.after, run) < rankIn(this.before, old))) {
        const when = rankIn(this.before, old) === OCCASIONS.length ? "for a pull request" : "after a merge";
        return loss((tests) => `CI no longer runs ${tests} ${when}`);
      }
      const option = next?.options.find((each) => BY_NAME.test(each) && !old.options.includes(each));
      const isInDoubt = option && left.every((run) => run === next) && !is.selects(next as TestRun, test);
      const hasRows = test.rows.length > 0 || test.uncountedRows;
      // `--deselect` names its test exactly, wherever it is written.
      const isMeant = (): boolean => option === "deselect" || this.#names(next as TestRun, test);
      return isInDoubt && was.selects(old, test) && hasRows && isMeant()
        ? loss((tests) => `${titleOf(old)} now picks among the rows of ${tests}: \`${next?.command}\``)
        : [];
    });
  }

  /** Whether the command has a word of the test's name, or of one of its rows. */
  #names({ command }: TestRun, { name, rows }: Test): boolean {
    const words = Array.from(command.replace(/^.*? -/, "").matchAll(/(?<![-\w])\w{2,}/g), String);
    return words.some((word) => word !== "not" && [name, ...rows.map(textOfRow)].join().includes(word));
  }
}

function inTests(comparison: Comparison, before: Side, after: Side): Laxity[] {
  const existed = new Set(before.facts.tests.map(({ location, name }) => `${location.file} ${name}`));
  // A test that lost its place by its own text is reported as disabled.
  const gated = new Set(before.facts.tests.map(({ name, gates }) => `${name} ${gates.length}`));
  const losses = after.facts.files
    .flatMap((file) => comparison.lossesIn(file))
    .filter(
      ({ test }) => existed.has(`${test.location.file} ${test.name}`) && gated.has(`${test.name} ${test.gates.length}`),
    );
  return [...groupBy(losses, ({ old }) => `${placeOf(old)} ${old.command}`).values()].map((group) => {
    const { test, old, next, word } = group[0] as Loss;
    const others = group.length > 1 ? ` and ${counted(group.length - 1, "other test")}` : "";
    return {
      location:
        next?.leniency?.location ??
        next?.location ??
        after.find(startOf(old).file, old.origin === "ci" ? old.job : "test"),
      what: word(`\`${test.name}\`${others}`),
      key: old.command,
      evidence: group.map((each) => ({ location: each.test.location, note: each.test.name })),
    };
  });
}

function inOptions({ heirs }: Comparison, before: Side, after: Side): Laxity[] {
  const configured = newSwitches(before, after);
  return [...heirs].flatMap(([old, next]): Laxity[] => {
    const { fresh } = matchBy(before.setup.switchesOf(old), after.setup.switchesOf(next), [({ effect }) => effect]);
    const [subtest] = BY_SUBTEST.test(old.command) ? [] : (BY_SUBTEST.exec(next.command) ?? []);
    const doubts = matchBy(before.setup.timingOf(old).doubts, after.setup.timingOf(next).doubts, [() => "any"]).fresh;
    return [
      // An option of the configuration is among those of the run too.
      ...fresh.filter(({ effect }) => !configured.some((each) => each.effect === effect)).map(laxityOf),
      ...(subtest && next.language === "go"
        ? [laxityOf({ location: next.location, text: subtest.trim(), effect: "selects" })]
        : []),
      ...doubts.map(({ location, note }) => ({
        location,
        what: `Job \`${next.job}\` now runs its tests only if \`${note}\``,
        key: note,
        mild: true,
      })),
    ];
  });
}

/** A detector, such as Go's `-race`, or an operating system that no run has any more. */
function inConditions({ heirs }: Comparison, before: Side, after: Side): Laxity[] {
  return [...heirs].flatMap(([old, next]) => {
    const left = after.facts.ci.runs.filter(
      (run) => isRelied(run) && run.language === old.language && (run.origin === "ci" || old.origin !== "ci"),
    );
    const isKept = (option: string): boolean =>
      left.some(({ options }) => options.some((each) => each === option || each.includes(UNRESOLVED)));
    const detectors = before.setup
      .detectorsOf(old)
      .filter(([option]) => !isKept(option))
      .map(([option, finds]) => ({ what: `with \`-${option}\`, which finds ${finds}`, key: option }));
    const systems = before.setup
      .systemsOf(old)
      .filter((system) => !left.some((run) => after.setup.systemsOf(run).includes(system)))
      .map((system) => ({ what: `on ${system}`, key: system, mild: true }));
    return [...detectors, ...systems].map((each) => ({
      ...each,
      location: next.location,
      what: `${titleOf(old)} no longer runs the tests ${each.what}`,
    }));
  });
}

/** A script that deletes or edits a test file before the run. */
function inCommands(before: Side, after: Side): Laxity[] {
  const { fresh } = matchBy(before.facts.ci.commands, after.facts.ci.commands, [({ argv }) => String(argv)]);
  return fresh.flatMap(({ argv, directory, location }) => {
    const paths = ALTERS_FILES.test(argv.join(" ")) ? argv.slice(1).map((word) => joinPath(directory, word)) : [];
    const file = after.facts.files.find(({ path }) => paths.includes(path));
    const isBeforeRun = ({ trail: [job, step] }: TestRun): boolean =>
      job?.location.file === location.file &&
      job.location.line <= location.line &&
      location.line <= Number(step?.location.line);
    const written = argv[0] === "cp" ? [joinPath(directory, String(argv.at(-1)))] : paths;
    const tested = after.facts.tests.flatMap(({ targets }) => targets).find((target) => written.includes(target.file));
    if (tested && after.facts.ci.runs.filter(isRelied).some(isBeforeRun))
      return { location, what: `\`${argv[0]}\` now alters \`${tested.file}\` before its tests run`, key: tested.file };
    return file
      ? {
          location,
          what: `\`${argv[0]}\` now deletes or edits the test file \`${file.path}\` in a script`,
          key: file.path,
        }
      : [];
  });
}

/** The runs that decide about those tests: CI's, or else the main script. */
export function reliedRuns({ runs }: CiFacts, tests: Test[]): TestRun[] {
  const own = runs.filter((run) => isRelied(run) && tests.some(({ language }) => language === run.language));
  return own.filter(({ origin }) => origin === "ci" || own.every(isMain));
}

/** A run of the tests that is now started in another way: by another command, or with other variables or options. */
export function rewiredRun(before: CiFacts, after: CiFacts): TestRun | undefined {
  const keysIn = ({ runs, commands }: CiFacts): [TestRun, string][] =>
    runs.filter(isRelied).map((run) => {
      const places = new Set(run.trail.map(({ location }) => `${location.file} ${location.line}`));
      const beside = commands.filter(({ location }) => places.has(`${location.file} ${location.line}`));
      return [run, JSON.stringify([run.command, run.options, run.environment, beside.map(({ argv }) => argv)])];
    });
  const kept = new Set(keysIn(after).map(([, key]) => key));
  return keysIn(before).find(([, key]) => !kept.has(key))?.[0];
}

export function laxerRuns(before: Side, after: Side): Laxity[] {
  if (!after.setup.touchesScripts) return [];
  const comparison = new Comparison(before, after);
  const found = [inTests, inOptions, inConditions].flatMap((look) => look(comparison, before, after));
  found.push(...inCommands(before, after));
  return [...new Map(found.map((each) => [each.what, each])).values()];
}
