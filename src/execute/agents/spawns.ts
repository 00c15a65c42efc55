import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import workerThreads from "node:worker_threads";

/** Programs that tests start for their own setup, and that run none of the project's code. */
const UNRELATED = /^(.*[\\/])?(git|esbuild)(\.exe)?( |$)/;

/** Calls back whenever this process starts another, or a thread. */
export function watchSpawns(onSpawn: () => void): void {
  function watch(owner: object, name: string, programOf: (first: never) => unknown): void {
    const note = (first: unknown): void => {
      if (!UNRELATED.test(String(programOf(first as never)))) onSpawn();
    };
    const handler: ProxyHandler<() => unknown> = {
      apply: (target, self, args) => {
        note(args[0]);
        return Reflect.apply(target, self, args);
      },
      construct: (target, args, newTarget) => {
        note(args[0]);
        return Reflect.construct(target, args, newTarget);
      },
    };
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), handler));
  }
  watch(childProcess.ChildProcess.prototype, "spawn", ({ file }: { file: string }) => file);
  for (const name of ["spawnSync", "execSync", "execFileSync"]) watch(childProcess, name, String);
  watch(workerThreads, "Worker", () => "thread");
  syncBuiltinESMExports();
}
