import childProcess from "node:child_process";
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import workerThreads from "node:worker_threads";
import type { Mutant } from "../../core/model/prove.js";
import { orders } from "./journal.js";
import { currentScope, type Scope } from "./probe.js";
import { CHILD_VARIABLE, type ChildOrders, type ChildReport } from "./protocol.js";

/** Programs that tests start for their own setup, and that run the project's code only as a hook. */
const UNRELATED = /^(.*[\\/])?(git|esbuild)(\.exe)?( |$)/;
/** Ends the name of the report of such a program, which may stay empty. */
const ASIDE = "-aside";
const AGENT = `--require ${JSON.stringify(join(__dirname, "child.cjs"))}`;
// Taken now, before a test can replace them.
const [read, unique] = [readFileSync, `${process.pid}-${process.hrtime.bigint()}`];

type Variables = Record<string, string | undefined>;

/** For each scope, one file for each process or thread that was started in it. */
const started = new WeakMap<Scope, string[]>();
let count = 0;

function start(program = ""): ChildOrders {
  const scope: Scope & { mutant?: Mutant } = currentScope();
  const report = `${orders.journal}-${unique}-${count++}${UNRELATED.test(program) ? ASIDE : ""}`;
  started.set(scope, [...(started.get(scope) ?? []), report]);
  return { report, mutant: scope.mutant };
}

/** Also where the test has cleared the environment. */
function withAgent(program: string, env: Variables): Variables {
  const scope = currentScope();
  if (!scope.marks && !scope.picks) return env;
  const NODE_OPTIONS = [env.NODE_OPTIONS, AGENT].filter(Boolean).join(" ");
  return { ...env, NODE_OPTIONS, [CHILD_VARIABLE]: JSON.stringify(start(program)) };
}

function reportsIn(file: string): ChildReport[] {
  try {
    return JSON.parse(`[${read(file, "utf8").trim().split("\n")}]`);
  } catch {
    return [];
  }
}

/** What the processes that were started in a scope have reported, and whether any of them went unseen. */
export function childrenOf(scope: Scope): { reports: ChildReport[]; unseen: boolean } {
  const files = started.get(scope) ?? [];
  const each = files.map(reportsIn);
  const isSeen = (file: string, at: number): boolean =>
    file.endsWith(ASIDE) || !!each[at]?.some(({ touches }) => touches);
  return { reports: each.flat(), unseen: !files.every(isSeen) };
}

function intercept(owner: object, name: string, change: (args: unknown[]) => unknown[]): void {
  const handler: ProxyHandler<() => unknown> = {
    apply: (target, self, args) => Reflect.apply(target, self, change(args)),
    construct: (target, args, newTarget) => Reflect.construct(target, change(args), newTarget),
  };
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), handler));
}

function inPairs([options]: unknown[]): unknown[] {
  const { file, envPairs = [] } = options as { file: string; envPairs?: string[] };
  const env = Object.fromEntries(envPairs.map((pair) => pair.split(/(?<=.)=(.*)/s)));
  return [{ ...(options as object), envPairs: Object.entries(withAgent(file, env)).map((pair) => pair.join("=")) }];
}

function inOptions(args: unknown[]): unknown[] {
  const given = args.slice(1).filter((arg) => arg !== undefined && arg !== null);
  const options = given.find((arg) => !Array.isArray(arg)) as { env?: Variables } | undefined;
  return [
    args[0],
    ...given.filter(Array.isArray),
    { ...options, env: withAgent(String(args[0]), options?.env ?? process.env) },
  ];
}

/** Puts our agent into the Node processes that tests start. A thread is only counted. */
export function followSpawns(): void {
  intercept(childProcess.ChildProcess.prototype, "spawn", inPairs);
  for (const name of ["spawnSync", "execSync", "execFileSync"]) intercept(childProcess, name, inOptions);
  intercept(workerThreads, "Worker", (args) => {
    start();
    return args;
  });
  syncBuiltinESMExports();
}
