import { isMainThread, workerData } from "node:worker_threads";

// The entry of the bundle. A thread sets up only the modules that its own part imports.
if (isMainThread) void import("./cli/main.js");
else
  void import("./engine/pipeline/worker.js").then(({ work }) => work(workerData.job, workerData.seat, workerData.port));
