import { FileRun, type Slot } from "./conductor.js";
import { pathOf } from "./journal.js";
import type { Failure } from "./mutation.js";
import { installProbe } from "./probe.js";

interface Task {
  name: string;
  mode: string;
  tasks?: Task[];
  location?: { line: number };
  concurrent?: boolean;
  shuffle?: boolean;
  fails?: boolean;
  retry?: number;
  repeats?: number;
  result: { state: string; errors?: Failure[]; hooks?: Record<string, string> };
}

interface Context {
  task: Task;
  skip(): void;
  onTestFinished?(callback: () => void): void;
}

interface Vitest {
  beforeAll(hook: () => void): void;
  beforeEach(hook: () => unknown): void;
  vi: { clearAllMocks(): void };
  /** Its `onTestFinished` is called only after the last retry, as in vitest 1. */
  finishesOnce: boolean;
}

const AGAIN: Failure = { message: "crucible runs it again" };

/** Errors that no test awaited. They make a run of vitest red, so they count against the test that was running. */
let strays: Failure[] = [];
for (const event of ["uncaughtException", "unhandledRejection"])
  process.on(event, (error) => strays.push(Object(error)));

/** Called by a setup file, before each test file loads. A test is repeated by failing it, with retries to spare. */
export function install(vitest: Vitest, global: typeof globalThis): void {
  installProbe(global);
  const { filepath, config } = Reflect.get(global, "__vitest_worker__");
  const file = new FileRun(pathOf(filepath), config.name ? `${config.name}:` : "");
  const slots = new Map<Task, { slot: Slot; fails?: boolean }>();
  let finishRun: (() => void) | undefined;

  function prepare(task: Task, skipped: boolean): void {
    Object.assign(task, { concurrent: false, shuffle: false });
    const off = skipped || (task.mode !== "run" && task.mode !== "queued");
    for (const child of task.tasks ?? []) prepare(child, off);
    if (task.tasks) return;
    const slot = file.declare(task.name, () => (task.location ? [{ file: file.path, line: task.location.line }] : []));
    if (off) {
      slot.skip();
      return;
    }
    slots.set(task, { slot, fails: task.fails });
    slot.inBody = () => task.result.hooks?.beforeEach !== "run" && task.result.hooks?.afterEach !== "run";
    Object.assign(task, { fails: false, repeats: 0, retry: slot.maxRuns });
  }

  function finish(task: Task, slot: Slot, fails?: boolean): void {
    const { state, errors = [] } = task.result;
    const failures = [...(state !== "pass" ? errors.filter((error) => error !== AGAIN) : []), ...strays];
    const flipped = failures.length > 0 ? [] : [{ name: "AssertionError", message: "It was expected to fail" }];
    slot.finish(state === "skip" ? "skipped" : fails ? flipped : failures);
    if (slot.repeats) vitest.vi.clearAllMocks();
    if (state === "skip") return;
    Object.assign(
      task.result,
      slot.pending ? { state: "fail", errors: [AGAIN] } : { state: "pass", errors: undefined },
    );
  }

  // The hooks declare no parameter, because vitest reads a parameter as a request for fixtures.
  vitest.beforeAll(function () {
    // biome-ignore lint/complexity/noArguments: see above
    prepare(arguments[arguments.length - 1], false);
  });
  vitest.beforeEach(function () {
    // biome-ignore lint/complexity/noArguments: see above
    const context: Context = arguments[0];
    // A hook that throws keeps vitest 1 from cleaning up.
    finishRun?.();
    const found = slots.get(context.task);
    if (!found?.slot.start()) return context.skip();
    strays = [];
    if (vitest.finishesOnce) Object.assign(context.task.result, { state: "run", errors: undefined });
    const finishThis = (): void => {
      if (finishRun !== finishThis) return;
      finishRun = undefined;
      finish(context.task, found.slot, found.fails);
    };
    finishRun = finishThis;
    context.onTestFinished?.(finishThis);
    return vitest.finishesOnce ? finishThis : undefined;
  });
}
