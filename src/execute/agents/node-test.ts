import { AsyncLocalStorage } from "node:async_hooks";
import Module, { register } from "node:module";
import native, { type TestContext } from "node:test";
import { FileRun, type Slot } from "./conductor.js";
import { currentStack, pathOf, sitesOf } from "./journal.js";
import type { Failure } from "./mutation.js";
import { installProbe } from "./probe.js";
import { ORDERS_VARIABLE } from "./protocol.js";

type Callable = (...args: unknown[]) => unknown;
type Context = TestContext & { passed?: boolean; error?: Failure & { cause?: unknown; failureType?: string } };

/** Each test becomes a holder of this name, and each run of it a subtest of the holder. */
const HOLDER = "crucible holder";
const LINGER = 2000;
const [later, soon] = [setTimeout, setImmediate];

installProbe(globalThis);
const file = new FileRun(pathOf(process.argv[1] as string));
/** Holds the errors of the current run that nothing awaited. node:test fails the file for one that comes after its test. */
const insideTest = new AsyncLocalStorage<Failure[]>();
process.on("unhandledRejection", (error) => insideTest.getStore()?.push(Object(error)));
let holders = 0;
let hooksRunning = 0;
/** What the tests and subtests of the current run were handed. */
let contexts = new Set<Context>();

/** With the arity of the original, by which node:test knows that a function takes `done`. */
function wrap(original: Callable, call: (self: unknown, args: unknown[]) => unknown): Callable {
  return new Proxy(original, { apply: (_target, self, args) => call(self, args) });
}

function parse(args: unknown[]): { name: string; options: Record<string, unknown>; body?: Callable } {
  const body = args.find((arg) => typeof arg === "function") as Callable | undefined;
  const name = args.find((arg) => typeof arg === "string") ?? (body?.name || "<anonymous>");
  return { name, options: { ...(args.find((arg) => typeof arg === "object") as object) }, body };
}

function failuresOf(context: Context | undefined): Failure[] {
  if (context?.passed) return [];
  const errors = [...contexts].flatMap(({ error }) => (error && error.failureType !== "subtestsFailed" ? [error] : []));
  const causes = errors.map((error) => (typeof error.cause === "object" && error.cause ? error.cause : error));
  return causes.length > 0 ? causes : [{ message: context?.error?.message ?? "A hook failed" }];
}

/** Keeps the contexts of subtests, which alone know why they failed. */
function follow(context: Context): void {
  if (contexts.has(context)) return;
  contexts.add(context);
  const subtest = context.test as Callable;
  const followed = (arg: unknown): unknown =>
    typeof arg === "function"
      ? wrap(arg as Callable, (self, args) => {
          follow(args[0] as Context);
          return Reflect.apply(arg, self, args);
        })
      : arg;
  context.test = ((...args: unknown[]) => subtest.apply(context, args.map(followed))) as never;
}

async function hold(holder: Context, slot: Slot, name: string, options: object, body: Callable): Promise<void> {
  slot.inBody = () => hooksRunning === 0;
  while (slot.start()) {
    const run: { context?: Context; skipped?: true } = {};
    const unawaited: Failure[] = [];
    contexts = new Set();
    const tracked = wrap(body, (self, args) => {
      const context = args[0] as Context;
      run.context = context;
      follow(context);
      // Snapshots are kept under this name.
      Object.defineProperty(context, "fullName", { value: String(context.fullName).replace(`${HOLDER} > `, "") });
      for (const method of ["skip", "todo"] as const) context[method] = () => Object.assign(run, { skipped: true });
      return insideTest.run(unawaited, () => Reflect.apply(body, self, args));
    });
    await holder.test(name, slot.timeout ? { ...options, timeout: slot.timeout } : options, tracked as never);
    await new Promise((resolve) => soon(resolve));
    const failures = failuresOf(run.context);
    slot.finish(run.skipped ? "skipped" : failures.length > 0 ? failures : unawaited);
  }
  if (--holders === 0) later(() => holders === 0 && process.exit(), LINGER).unref();
}

function declareTest(preset: object): Callable {
  return (...args) => {
    const { name, options, body = () => {} } = parse(args);
    Object.assign(options, preset);
    if (insideTest.getStore()) return native(name, options, body as never);
    const stack = currentStack();
    const slot = file.declare(name, () => sitesOf(stack));
    if (options.skip || options.todo) return Promise.resolve(slot.skip());
    holders++;
    return native(HOLDER, (holder) => hold(holder as Context, slot, name, options, body));
  };
}

function declareSuite(preset: object): Callable {
  return (...args) => {
    const { name, options, body } = parse(args);
    // A time limit on the suite is meant for one run of each test.
    return native.describe(name, { ...options, ...preset, concurrency: 1, timeout: Infinity }, body as never);
  };
}

function declareHook(declare: Callable): Callable {
  return (hook, options) => {
    const wrapped = wrap(hook as Callable, (self, args) => {
      const [context, done] = args as [Context, Callable?];
      if (context.name === HOLDER) return done?.();
      contexts.add(context);
      hooksRunning++;
      let result: unknown;
      try {
        result = Reflect.apply(hook as Callable, self, args);
        return result;
      } finally {
        const leave = (): number => hooksRunning--;
        if (result instanceof Promise) result.then(leave, leave);
        else leave();
      }
    });
    return declare(wrapped, options);
  };
}

function withVariants(declare: (preset: object) => Callable): Callable {
  return Object.assign(declare({}), {
    skip: declare({ skip: true }),
    todo: declare({ todo: true }),
    only: declare({}),
  });
}

const test = withVariants(declareTest);
const describe = withVariants(declareSuite);
const ours = {
  test,
  it: test,
  describe,
  suite: describe,
  beforeEach: declareHook(native.beforeEach as Callable),
  afterEach: declareHook(native.afterEach as Callable),
};
for (const name of Object.keys(native).filter((name) => !(name in test))) {
  Object.defineProperty(test, name, { enumerable: true, get: () => Reflect.get(name in ours ? ours : native, name) });
}

// Both `require` and `import` of node:test get ours.
const load = Reflect.get(Module, "_load");
Reflect.set(Module, "_load", (...args: unknown[]) => (args[0] === "node:test" ? test : load.apply(Module, args)));
Object.defineProperty(globalThis, "__crucibleTest", { value: test });
const asUrl = (source: string): string => `data:text/javascript,${encodeURIComponent(source)}`;
const shim = asUrl(`export default __crucibleTest; export const { ${Object.keys(test)} } = __crucibleTest;`);
register(
  asUrl(`export const resolve = (name, context, next) =>
    name === "node:test" && !context.conditions.includes("require") ? { url: ${JSON.stringify(shim)}, shortCircuit: true } : next(name, context);`),
);
delete process.env[ORDERS_VARIABLE];
