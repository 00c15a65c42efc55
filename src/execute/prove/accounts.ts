import { perObject } from "../../core/base/memo.js";
import type { Test } from "../../core/model/facts.js";
import type { Account, Observed, Outside, Verdict } from "../../core/model/prove.js";
import type { Location } from "../../core/model/snapshot.js";
import { PASSED_OVER } from "../../core/prove/match.js";
import { type Selection, whyNotRun } from "../../core/prove/select.js";
import { inconclusive, TRANSIENT_REASONS } from "../../core/prove/verdict.js";
import { digestOf } from "../../engine/cache/store.js";
import type { Codebase } from "./codebase.js";
import type { Focus } from "./focus.js";
import type { Memory, Recollection } from "./memory.js";
import { type Beyond, type ProveOptions, prove, type Trace } from "./prove.js";

export interface AccountOptions extends Omit<ProveOptions, "keeps" | "focus" | "overlay" | "root" | "isProduction"> {
  codebase: Codebase;
  keeps: Selection["keeps"];
  focus?: Focus;
  memory?: Memory;
}

export interface Accounting {
  /** For each test that was given. One that is not kept has no verdict. */
  accounts: Map<Test, Account>;
  /** How many verdicts come from an earlier run. */
  remembered: number;
}

const NOWHERE: Outside = { functions: [], edits: [], checkedElsewhere: [] };

function runOf(cases: Observed[]): Account["run"] {
  if (cases.every(({ status }) => status === "absent")) return "absent";
  return cases.some(({ status, blind }) => blind || status === "failed") ? "unfollowed" : "followed";
}

/** A failure or a hang may come of the machine, and a runner that did not start has shown nothing. */
function isLasting({ green: { status, cases, detail } }: Trace, verdict: Verdict | undefined): boolean {
  const ran = status === "passed" || (status === "absent" && (cases.length > 0 || detail === PASSED_OVER));
  return ran && !TRANSIENT_REASONS.has(verdict?.reason ?? "");
}

interface Recalled {
  /** These stand in for a run of their tests. */
  certain: Map<Test, Account>;
  /** Proofs that hold if a new run on unchanged code takes the same course. */
  likely: Map<Test, Account>;
}

/** `changed`: the keys of the functions in focus. */
function recalled({ tests, keeps, focus, memory }: AccountOptions, changed: Set<string>): Recalled {
  const runsChanged = ({ ran }: Account): boolean => ran.some((key) => changed.has(key));
  const known = new Map<Test, Account>();
  const likely = new Map<Test, Account>();
  let rerun = false;
  for (const test of tests) {
    const suffices = (account: Recollection): boolean =>
      !keeps(test, account) ||
      (account.verdict !== undefined &&
        (account.focus === (focus?.digest ?? "") || (!!focus && !runsChanged(account))));
    const all = memory?.recall(test) ?? [];
    const sufficient = all.filter(suffices);
    const account = sufficient.find(({ doubtful }) => !doubtful) ?? sufficient[0];
    if (!account) rerun ||= all.length === 0 && !whyNotRun(test);
    else if (!keeps(test, account)) known.set(test, { ...account, verdict: undefined });
    else if (!account.doubtful) known.set(test, account);
    else if (runsChanged(account)) rerun = true;
    else if (account.verdict?.outcome === "proven") likely.set(test, account);
  }
  // The search of a changed function stops at the first test that notices, so its tests are only valid together.
  return { certain: new Map([...known].filter(([, account]) => !(rerun && runsChanged(account)))), likely };
}

/** Proves the tests of which nothing valid is remembered, and gives an account of every test. */
export async function account(options: AccountOptions): Promise<Accounting> {
  const { codebase, focus, memory, keeps } = options;
  const { root, isProduction, overlay } = codebase.options;
  const changed = new Set(focus?.changed.flatMap(({ keys }) => keys));
  const { certain: accounts, likely } = recalled(options, changed);
  const remembered = [...accounts.values()].filter(({ verdict }) => verdict).length;
  const confirmed = new Set<Test>();
  const tests = options.tests.filter((test) => !accounts.has(test));
  const isNeeded = Boolean(memory || focus);
  const keyAt = (place: Location): string | undefined => (isNeeded ? codebase.functionAt(place)?.key : undefined);
  const keysAt = (places: Location[]): string[] => [
    ...new Set([...new Set(places)].flatMap((place) => keyAt(place) ?? [])),
  ];
  function seenIn(cases: Observed[]): Pick<Account, "ran" | "run" | "course"> {
    const ran = keysAt(cases.flatMap(({ reaches }) => reaches.map((reach) => reach.function)));
    // The marks are numbered anew in each run, so only their count can be compared.
    const results = cases.map(({ status, marks = [] }) => `${status} ${marks.length}`);
    return { ran, run: runOf(cases), course: digestOf(String([...ran.toSorted(), ...results.sort()])) };
  }
  function needsProof(test: Test, cases: Observed[]): boolean {
    const seen = seenIn(cases);
    if (likely.get(test)?.course === seen.course) confirmed.add(test);
    return !confirmed.has(test) && keeps(test, seen);
  }
  const { verdicts, traces } = await prove({
    ...options,
    root,
    isProduction,
    overlay,
    tests,
    keeps: needsProof,
    focus: focus && { edits: focus.edits, includes: (found) => changed.has(keyAt(found) as string) },
  });

  const outsides = perObject<Beyond, Outside>();
  function outsideOf({ language, engine, functions, edits }: Beyond): Outside {
    const files = memory ? codebase.sources : [...new Set(focus?.changed.map((each) => each.function.file))];
    const own = files.filter((file) => codebase.outline(file)?.language === language);
    const unwatched = own
      .flatMap((file) => codebase.outline(file)?.functions ?? [])
      .filter((found) => !engine.watches(found));
    return {
      functions: [...new Set([...keysAt([...functions]), ...unwatched.map(({ key }) => key)])].sort(),
      edits: [...edits],
      checkedElsewhere: own.filter((file) => engine.hasOtherTests?.(file)),
    };
  }

  const byTest = new Map(verdicts.map((verdict) => [verdict.test, verdict]));
  const lasting: [Test, Account][] = [];
  for (const test of tests) {
    const [trace, verdict] = [traces.get(test), byTest.get(test)];
    const changes = verdict?.changes.map((change) => ({
      ...change,
      function: { ...change.function, key: keyAt(change.function) },
    }));
    const found: Account = confirmed.has(test)
      ? (likely.get(test) as Account)
      : {
          ...seenIn(trace?.green.cases ?? []),
          verdict: verdict && changes && { ...verdict, changes },
          functions: (trace?.functions ?? []).map((each) => ({ ...each, key: keyAt(each) })),
          edits: trace?.edits ?? {},
          outside: trace ? outsides(trace.beyond, outsideOf) : NOWHERE,
        };
    accounts.set(test, found);
    if (trace && isLasting(trace, verdict)) lasting.push([test, found]);
  }
  // If no test ran, it is not known which of them the change affects.
  for (const [test, { green }] of [...accounts.values()].every(({ run }) => run === "absent") ? traces : []) {
    (accounts.get(test) as Account).verdict ??= inconclusive(test, `did not run: ${green.detail}`);
  }
  // A search that was cut short would pass for a whole one.
  if (!(focus && options.signal?.aborted)) memory?.remember(lasting, focus?.digest ?? "");
  return { accounts, remembered: remembered + confirmed.size };
}
