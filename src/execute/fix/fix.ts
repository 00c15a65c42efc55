import { groupBy } from "../../core/base/order.js";
import { type Line, linesOf } from "../../core/fix/lines.js";
import type { Fixing } from "../../core/fix/report.js";
import { FOCUSED, type Task } from "../../core/fix/tasks.js";
import type { TestFile } from "../../core/model/facts.js";
import type { Writer } from "../../core/model/fix.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { wavesOf } from "../../core/prove/select.js";
import { OUT_OF_TIME } from "../../core/prove/verdict.js";
import type { ProveOptions } from "../prove/prove.js";
import { textIn } from "../runners/compiled.js";
import type { RunOptions } from "../runners/runner.js";
import { type Scratch, withScratch } from "../runners/scratch.js";
import { Bench, type Reaudit, restorable, type Workshop } from "./bench.js";
import { confirm } from "./confirm.js";
import { deleteTests } from "./delete.js";
import { draft } from "./draft.js";
import { earn } from "./earn.js";
import { forAPerson, type Job, open } from "./job.js";
import { Recorder } from "./recorder.js";
import { unfocus } from "./unfocus.js";

/** A test file. `raw` has its own line ends and byte order mark. */
export interface Source {
  raw: string;
  text: string;
  /** Why it cannot be edited. */
  refusal?: string;
}

export interface FixOptions
  extends RunOptions,
    Pick<ProveOptions, "root" | "isolation" | "isProduction" | "hurried" | "onProgress"> {
  /** Those that hold the tasks' tests. */
  files: TestFile[];
  tasks: Task[];
  deletes: boolean;
  sourceIn(file: string): Source;
  reaudit: Reaudit;
}

export interface Repairs {
  fixings: Map<Task, Fixing>;
  /** The new lines of each file that changes. */
  edited: Map<string, Line[]>;
}

const DENIES_WARNINGS =
  /(deny|forbid)\([^)]*\b(warnings|unused)|^(warnings|unused\w*) *=.*(deny|forbid)|-D\W*warnings/m;

const WRITERS: Record<LanguageId, () => Promise<{ WRITER: Writer }>> = {
  javascript: () => import("../../languages/javascript/source.js"),
  python: () => import("../../languages/python/source.js"),
  go: () => import("../../languages/go/source.js"),
  rust: () => import("../../languages/rust/source.js"),
};

function deniesWarnings(scratch: Scratch): boolean {
  const sources = scratch.files.filter((file) => /\.rs$|Cargo\.toml$|\.cargo\/config/.test(file));
  return (
    DENIES_WARNINGS.test(process.env.RUSTFLAGS ?? "") ||
    sources.some((file) => DENIES_WARNINGS.test(textIn(scratch, file)))
  );
}

/** Takes jobs of one language through every stage. A wave that is cut short leaves nothing behind. */
async function fixWave(shop: Workshop, jobs: Job[], options: FixOptions): Promise<[string, Line[]][]> {
  const paths = new Set(jobs.map(({ test }) => test.location.file));
  const files = options.files.filter(({ path }) => paths.has(path));
  const { WRITER: writer } = await WRITERS[(files[0] as TestFile).language]();
  const originals = new Map(files.map(({ path }) => [path, linesOf(options.sourceIn(path).text)]));
  const bench = new Bench(shop, files, originals, writer);
  const [focused, weak] = [jobs.filter(({ rule }) => rule === FOCUSED), jobs.filter(({ rule }) => rule !== FOCUSED)];
  await unfocus(bench, focused);
  const redraft = await draft(bench, weak);
  do {
    await confirm(bench, open(weak));
    await earn(bench, open(weak), options);
  } while (!options.signal?.aborted && (await redraft()));
  if (options.deletes) await deleteTests(bench, weak);
  shop.scratch.restore();
  if (options.signal?.aborted) {
    for (const job of jobs) job.fixing = undefined;
    return [];
  }
  return files.flatMap(({ path }) => {
    const { lines, text } = bench.sheet(path);
    return text === options.sourceIn(path).text ? [] : [[path, lines]];
  });
}

function wavesIn(jobs: Job[], hurried: boolean): Job[][] {
  return [...groupBy(jobs, ({ test }) => test.language).values()].flatMap((own) => {
    if (!hurried) return [own];
    // All jobs of a file go together, since they edit one text.
    const firsts = [...groupBy(own, ({ test }) => test.location.file).values()];
    const byTest = new Map(firsts.map((ofFile) => [(ofFile[0] as Job).test, ofFile]));
    return wavesOf([...byTest.keys()], 2).map((tests) => tests.flatMap((test) => byTest.get(test) as Job[]));
  });
}

/** Repairs tests in a copy of the project, and says what came of each task. */
export async function fix(options: FixOptions): Promise<Repairs> {
  const { workers, spread, timeout, signal, cache } = options;
  const jobs = options.tasks.map((task): Job => {
    const { refusal } = options.sourceIn(task.test.location.file);
    return { ...task, revived: [], drafts: [], fixing: refusal ? forAPerson(refusal) : undefined };
  });
  const edited: [string, Line[]][] = [];
  const show = (doing: string): void =>
    options.onProgress({ verb: "Fixing", doing, settled: jobs.length - open(jobs).length, total: jobs.length });
  if (open(jobs).length > 0) {
    await withScratch(options.root, options.isolation, async (copy) => {
      const [scratch, recorder] = [restorable(copy), new Recorder(copy)];
      // With the options of `prove`, the dependencies are built once.
      const cargo = jobs.some(({ test }) => test.language === "rust")
        ? (await import("../prove/rust/index.js")).cargoOptions()
        : undefined;
      const shop = {
        scratch,
        recorder,
        reaudit: options.reaudit,
        options: { workers, spread, timeout, signal, cache, cargo },
        deniesWarnings: cargo !== undefined && deniesWarnings(scratch),
        show,
      };
      for (const wave of wavesIn(open(jobs), options.hurried))
        if (!signal?.aborted) edited.push(...(await fixWave(shop, wave, options)));
    });
  }
  const late: Fixing = { outcome: "not-run", reason: OUT_OF_TIME };
  return { fixings: new Map(jobs.map((job) => [job, job.fixing ?? late])), edited: new Map(edited) };
}
