import { FileRun, type Slot } from "./conductor.js";
import { noteBroken, pathOf, sitesOf, snapshotPolicy } from "./journal.js";
import type { Failure } from "./mutation.js";
import { installProbe } from "./probe.js";

type Body = (done?: (reason?: unknown) => void) => unknown;

/** A describe block or a test of jest-circus. */
interface Entry {
  name: string;
  fn?: Body;
  children?: Entry[];
  mode?: string;
  concurrent?: boolean;
  seenDone?: boolean;
  timeout?: number;
  asyncError: Error;
  /** Each is an error, or a pair of what was thrown and where the test was declared. */
  errors: unknown[];
}

type Handler = (event: { name: string; test: Entry }, state: { rootDescribeBlock: Entry }) => unknown;

interface Environment {
  global: object;
  moduleMocker?: { clearAllMocks(): void };
  handleTestEvent?: Handler;
}

// Taken now, since a test may clear the environment before the next file.
const CIRCUS = process.env.CRUCIBLE_CIRCUS as string;

function failureOf(error: unknown): Failure {
  const thrown = Array.isArray(error) ? (error[0] ?? error[1]) : error;
  if (typeof thrown !== "object" || thrown === null) return { message: String(thrown) };
  // Of an error of node:assert, jest-circus keeps only a message, with the stack in it.
  const isRewritten = String(Object.keys(thrown)) === "message" && /^\s+at /m.test(thrown.message);
  return isRewritten ? { name: "AssertionError", message: thrown.message, stack: thrown.message } : thrown;
}

/** Hands the `done` of each run to `onStart`. Once that has been called, the test's own call of it is ignored. */
function interruptible(body: Body, onStart: (interrupt: () => void) => void): Body {
  return new Proxy(body, {
    apply(target, self, [done, ...rest]) {
      let state: "running" | "done" | "interrupted" = "running";
      onStart(() => {
        if (state !== "running") return;
        state = "interrupted";
        done();
      });
      const own = (reason?: unknown): void => {
        if (state === "interrupted") return;
        state = "done";
        done(reason);
      };
      return Reflect.apply(target, self, [own, ...rest]);
    },
  });
}

/** A test is repeated by standing many times in its block, and skipping the turns that it does not need. */
function conduct(file: FileRun, { global, moduleMocker }: Environment): Handler {
  const slots = new Map<Entry, Slot>();
  let running: Slot | undefined;
  let inBody = false;
  let ownTimeout: number | undefined;
  let interrupt: (() => void) | undefined;

  function repeated(entry: Entry): Entry[] {
    if (entry.children) {
      entry.children = entry.children.flatMap(repeated);
      return [entry];
    }
    const slot = file.declare(entry.name, () => sitesOf(entry.asyncError.stack));
    slot.inBody = () => inBody;
    slots.set(entry, slot);
    entry.concurrent = false;
    if (entry.fn?.length && slot.repeats) {
      entry.fn = interruptible(entry.fn, (given) => {
        interrupt = given;
      });
    }
    return Array(slot.maxRuns).fill(entry);
  }

  return ({ name, test }, state) => {
    if (name === "run_start") repeated(state.rootDescribeBlock);
    if (name.startsWith("test_fn_")) inBody = name === "test_fn_start";
    // An assertion that fails in a callback keeps `done` from being called, and jest would wait for its timeout.
    if (name === "error" && inBody) interrupt?.();
    if (name === "test_start") {
      interrupt = undefined;
      running = slots.get(test)?.start() ? slots.get(test) : undefined;
      if (!running) test.mode = "skip";
      ownTimeout = test.timeout;
      test.timeout = running?.timeout ?? ownTimeout;
    }
    if (!running || !["test_done", "test_skip", "test_todo"].includes(name)) return;
    running.finish(name === "test_done" ? test.errors.splice(0).map(failureOf) : "skipped");
    if (running.repeats) moduleMocker?.clearAllMocks();
    Object.assign(test, { seenDone: false, timeout: ownTimeout });
    if (running.pending) Reflect.get(global, Symbol.for("$$jest-matchers-object"))?.state.snapshotState?.clear(test);
    running = undefined;
  };
}

/** Jest's `testRunner`: it runs outside the sandbox, where no test can mock it, and hands on to jest-circus. */
export default async (...args: [object, { displayName?: { name: string } }, Environment, unknown, string]) => {
  const [options, config, environment, , path] = args;
  installProbe(environment.global);
  const file = new FileRun(pathOf(path), config.displayName ? `${config.displayName.name}:` : "");
  const ours = conduct(file, environment);
  const theirs = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    ours(event, state);
    return theirs?.(event, state);
  };
  const circus = require(CIRCUS);
  try {
    return await (circus.default ?? circus)({ ...options, ...snapshotPolicy }, ...args.slice(1));
  } catch (error) {
    noteBroken(path, error);
    throw error;
  }
};
