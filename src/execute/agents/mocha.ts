import { FileRun, type Slot } from "./conductor.js";
import { currentStack, noteBroken, pathOf, sitesOf } from "./journal.js";
import type { Failure } from "./mutation.js";
import { installProbe } from "./probe.js";

interface Test {
  title: string;
  file?: string;
  state?: string;
  timedOut?: boolean;
  _timeout: number;
}

interface Suite {
  file?: string;
  tests: Test[];
}

interface Runner {
  currentRunnable?: unknown;
  fullStackTrace?: boolean;
  _abort: boolean;
}

// Loaded by `--require`, ahead of the test files.
const Mocha = require(process.env.CRUCIBLE_MOCHA as string);
const { loadFilesAsync } = Mocha.prototype;
const { addTest } = Mocha.Suite.prototype;
const { runTests, runSuite, fail } = Mocha.Runner.prototype;
const files = new Map<string | undefined, FileRun>();
const slots = new Map<Test, Slot>();
let loading: FileRun | undefined;
let failures: Failure[] | undefined;

installProbe(globalThis);

/** One at a time, so that a file which does not load takes no other with it. */
Mocha.prototype.loadFilesAsync = async function (this: { files: string[] }, ...args: unknown[]) {
  const all = this.files;
  for (const path of all) {
    loading = new FileRun(pathOf(path));
    files.set(path, loading);
    this.files = [path];
    await loadFilesAsync.apply(this, args).catch((error: unknown) => noteBroken(path, error));
  }
  this.files = all;
};

Mocha.Suite.prototype.addTest = function (this: Suite, test: Test) {
  const stack = currentStack();
  if (loading)
    slots.set(
      test,
      loading.declare(test.title, () => sitesOf(stack)),
    );
  return addTest.call(this, test);
};

Mocha.Runner.prototype.runSuite = function (this: Runner, suite: Suite, done: unknown) {
  files.get(suite.file)?.rest();
  return runSuite.call(this, suite, done);
};

Mocha.Runner.prototype.fail = function (this: Runner, test: Test, error: unknown, force: unknown) {
  if (failures) failures.push(typeof error === "object" && error ? error : { message: String(error) });
  else for (const path of test.file ? [test.file] : files.keys()) noteBroken(path as string, error);
  // Otherwise mocha shortens the stack, and with it the paths that show which check failed.
  this.fullStackTrace = true;
  return fail.call(this, test, error, force);
};

/** A test is repeated by running its suite again and again with that test alone. */
Mocha.Runner.prototype.runTests = async function (this: Runner, suite: Suite, done: () => void) {
  const { tests } = suite;
  for (const test of tests) {
    const slot = slots.get(test);
    if (slot) slot.inBody = () => this.currentRunnable === test;
    const own = test._timeout;
    while (slot?.start()) {
      failures = [];
      Object.assign(test, { state: undefined, timedOut: false, _retries: 0, _timeout: slot.timeout ?? own });
      suite.tests = [test];
      await new Promise((resolve) => {
        runTests.call(this, suite, resolve);
        suite.tests = tests;
      });
      slot.finish(failures.length === 0 && test.state !== "passed" ? "skipped" : failures);
      failures = undefined;
      // Mocha would give up when an error comes after its test has passed.
      this._abort = false;
    }
  }
  done();
};
