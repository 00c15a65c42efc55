import { appendFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { Mutation } from "./mutation.js";
import { Observation } from "./observation.js";
import { installProbe, type Scope, switchTo } from "./probe.js";
import { CHILD_VARIABLE, type ChildOrders, type ChildReport } from "./protocol.js";

/** Loaded by `--require` into each Node process that a test starts. */
function follow({ report, mutant }: ChildOrders): void {
  const mutation = mutant && new Mutation(mutant);
  const observation = mutant ? undefined : new Observation(() => "test");
  const scope = (mutation ?? observation) as Scope;
  let crashed = false;
  installProbe(globalThis, true);
  switchTo(scope);
  process.on("uncaughtExceptionMonitor", () => {
    crashed = true;
  });
  process.on("exit", () => {
    const seen = observation && { sightings: observation.sightings(), marks: [...observation.marks] };
    const line: ChildReport = { ...seen, touches: scope.touches, change: mutation?.change, crashed };
    try {
      appendFileSync(report, `${JSON.stringify(line)}\n`);
    } catch {
      // The test has taken away its right to write, so it counts as not followed.
    }
  });
}

const given = process.env[CHILD_VARIABLE];
if (given && isMainThread) follow(JSON.parse(given));
