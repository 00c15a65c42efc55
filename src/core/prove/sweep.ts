import { comparePlaces, groupBy } from "../base/order.js";
import type { Test } from "../model/facts.js";
import {
  type FunctionVerdict,
  isRed,
  type Mutant,
  type ProductionFunction,
  type Reach,
  type Trial,
} from "../model/prove.js";
import { type CaseRecord, keyOf } from "./ledger.js";

/** A function is first offered to a few cases, since one of them nearly always notices. */
const FIRST_CASES = 2;
/** Past this much test time for one function, it is left unsettled. */
const MILLISECONDS_PER_FUNCTION = 5000;

interface Runner {
  record: CaseRecord;
  reach: Reach;
}

interface Subject {
  function: ProductionFunction;
  runners: Runner[];
}

function pending({ record, reach }: Runner): Mutant[] {
  return reach.mutants.filter((mutant) => !record.trials.has(keyOf(mutant)));
}

/** What one test showed of one function or edit. */
export interface Finding {
  test: Test;
  id: string;
  verdict: FunctionVerdict;
}

/** A crash counts as noticed: the suite would go red. */
function statusOf(runners: Runner[]): Pick<FunctionVerdict, "status" | "change"> {
  const trials = runners.flatMap(({ record, reach }) =>
    reach.mutants.map((mutant) => record.trials.get(keyOf(mutant))),
  );
  if (trials.some((trial) => isRed(trial?.result))) return { status: "noticed" };
  const seen = runners.every(({ record, reach }) => !record.item.blind && !reach.opaque);
  const passed = trials.find((trial) => trial?.result === "passed");
  return seen && passed && !trials.includes(undefined)
    ? { status: "unnoticed", change: passed.change }
    : { status: "unsettled" };
}

/** Finds the functions that tests run, but that none notices being broken. */
export class Sweep {
  private readonly subjects = new Map<string, Subject>();
  private readonly noticed = new Set<string>();

  constructor(private readonly focus: (found: ProductionFunction) => boolean = () => true) {}

  add(record: CaseRecord): void {
    const { reaches, edits = [] } = record.item;
    for (const reach of [
      ...reaches.filter((found) => found.function.name !== "" && this.focus(found.function)),
      ...edits,
    ]) {
      const subject = this.subjects.get(reach.function.id) ?? { function: reach.function, runners: [] };
      this.subjects.set(reach.function.id, subject);
      subject.runners.push({ record, reach });
    }
  }

  note(trial: Trial): void {
    if (isRed(trial.result)) this.noticed.add(trial.mutant.function);
  }

  /** What each case should try next. */
  extras(exhaustive: boolean): Map<CaseRecord, Mutant[]> {
    const extras = new Map<CaseRecord, Mutant[]>();
    for (const [id, { runners }] of this.subjects) {
      if (this.noticed.has(id)) continue;
      const usable = runners.filter(
        ({ record, reach }) => record.repeatable && !record.stuck && reach.caller !== "shared",
      );
      const depth = ({ record, reach }: Runner): number => record.item.reaches.indexOf(reach);
      let spent = 0;
      const affordable = usable
        .sort((a, b) => depth(a) - depth(b))
        .filter(({ record, reach }) => {
          const within = spent <= MILLISECONDS_PER_FUNCTION;
          spent += (record.item.milliseconds + 1) * reach.mutants.length;
          return within;
        });
      for (const runner of exhaustive ? affordable : affordable.slice(0, FIRST_CASES)) {
        const mutants = pending(runner);
        if (mutants.length > 0) extras.set(runner.record, [...(extras.get(runner.record) ?? []), ...mutants]);
      }
    }
    return extras;
  }

  /** One for each function, or edit, and each test that runs it. */
  findings(): Finding[] {
    return [...this.subjects].flatMap(([id, { function: found, runners }]) => {
      const { file, line, column, name } = found;
      return [...groupBy(runners, ({ record }) => String(record.entry.group)).values()].map((own) => {
        const { status, change } = statusOf(own);
        const { test } = (own[0] as Runner).record.entry;
        return { test, id, verdict: { file, line, column, name, status, tests: 1, change } };
      });
    });
  }
}

/** Joins what several tests, suites or shards found. One that noticed is enough; all must have missed. */
export function mergeFunctions(functions: FunctionVerdict[]): FunctionVerdict[] {
  const groups = groupBy(functions, ({ file, line, column }) => `${line}:${column}:${file}`);
  return [...groups.values()]
    .map((group): FunctionVerdict => {
      const has = (status: string): boolean => group.some((found) => found.status === status);
      const status = has("noticed") ? "noticed" : has("unsettled") ? "unsettled" : "unnoticed";
      const first = group[0] as FunctionVerdict;
      return {
        ...first,
        status,
        change: status === "unnoticed" ? first.change : undefined,
        tests: group.reduce((sum, { tests }) => sum + tests, 0),
      };
    })
    .sort(comparePlaces);
}
