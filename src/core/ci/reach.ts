import { perObject } from "../base/memo.js";
import { isWithin } from "../base/paths.js";
import type { BlindSpot, CiFacts, Filter, TestRun, Truth } from "../model/ci.js";
import type { Placement, Test, TestFile } from "../model/facts.js";
import { isMet, obstacles, type Setting } from "./conditions.js";
import { keeps, type Subject } from "./filters.js";
import { candidateRuns, MAX_RUNS_SHOWN } from "./run-index.js";
import { all, any } from "./truth.js";

export function blindSpotsFor(ci: CiFacts, { path, language }: Pick<TestFile, "path" | "language">): BlindSpot[] {
  return ci.blindSpots.filter(
    ({ languages, within }) => (languages?.includes(language) ?? true) && isWithin(path, within),
  );
}

/** Tests that no other rule has already found dead. */
export function liveTests({ tests }: TestFile): Test[] {
  return tests.filter(({ skip, uncollected }) => !uncollected && (!skip || skip.form === "xfail"));
}

interface Question {
  placement: Placement | undefined;
  open: Filter[];
}

function conjunctsOf(filter: Filter): Filter[] {
  return filter.is === "all" ? filter.of.flatMap(conjunctsOf) : [filter];
}

const conditions = perObject<TestRun, Filter[]>();

function conditionsOf({ scope, selections }: TestRun): Filter[] {
  return [scope, ...selections.map((selection) => selection.keeps)].flatMap(conjunctsOf);
}

/** What the runs make of one file's tests. */
export class Reach {
  /** The runs that may select a test of the file. */
  readonly runs: TestRun[];
  private readonly placements: (Placement | undefined)[];
  private readonly questions = new Map<TestRun, Question[]>();

  constructor(
    private readonly ci: CiFacts,
    private readonly file: TestFile,
  ) {
    this.placements = file.placements.length > 0 ? file.placements : [undefined];
    for (const run of candidateRuns(ci.runs, file.path)) {
      const questions = run.language === file.language ? this.questionsOf(run) : [];
      if (questions.length > 0) this.questions.set(run, questions);
    }
    this.runs = [...this.questions.keys()];
  }

  /** The first few runs that are started in the test's project, whether or not they select it. */
  nearby(isWanted: (run: TestRun) => boolean, test?: Test): TestRun[] {
    const found: TestRun[] = [];
    for (const run of this.ci.runs) {
      const isNear = run.language === this.file.language && isWanted(run) && this.inScope(run, test) !== false;
      if (isNear && found.push(run) === MAX_RUNS_SHOWN) break;
    }
    return found;
  }

  inScope(run: TestRun, test?: Test): Truth {
    return any(this.placements, (placement) => keeps(run.scope, this.subjectOf(placement, test)));
  }

  /** For each placement that the run may select: the filters that the file alone does not settle. */
  private questionsOf(run: TestRun): Question[] {
    const filters = conditions(run, conditionsOf);
    return this.placements.flatMap((placement) => {
      const open: Filter[] = [];
      for (const filter of filters) {
        const kept = keeps(filter, this.subjectOf(placement));
        if (kept === false) return [];
        if (kept === undefined) open.push(filter);
      }
      return { placement, open };
    });
  }

  private subjectOf(placement: Placement | undefined, test?: Test): Subject {
    return { path: this.file.path, runner: this.file.tests[0]?.runner, placement, test };
  }

  /** Whether the run asks for the test, whatever its conditions. */
  selects(run: TestRun, test: Test): Truth {
    return any(this.questions.get(run) ?? [], ({ placement, open }) =>
      all(open, (filter) => keeps(filter, this.subjectOf(placement, test))),
    );
  }

  /** Whether the test runs in that run. */
  executes(run: TestRun, test: Test): Truth {
    const selected = this.selects(run, test);
    if (selected === false) return false;
    const met = all(test.gates, ({ runsIf }) => isMet(runsIf, this.settingOf(run)));
    return met && selected;
  }

  /** Why the test does not run in that run, as a clause about the run. */
  whyNot(run: TestRun, test: Test): string {
    const rejections = this.placements.flatMap((placement) =>
      run.selections.filter((selection) => keeps(selection.keeps, this.subjectOf(placement, test)) === false),
    );
    const reasons =
      this.selects(run, test) === false
        ? rejections.slice(0, 1).map(({ otherwise }) => otherwise)
        : test.gates.flatMap(({ runsIf }) => obstacles(runsIf, this.settingOf(run)));
    return [...new Set(reasons)].join(" and ");
  }

  private settingOf(run: TestRun): Setting {
    return { run, crate: this.placements[0]?.directory, ownVariables: this.ci.ownVariables };
  }
}
