import { noteBroken, orders, snapshotPolicy } from "./journal.js";

interface Task {
  filepath: string;
  tasks?: Task[];
  result?: { errors?: unknown[] };
}

interface Configured {
  config: { setupFiles: string[]; maxWorkers?: number; snapshotOptions: object };
}

function suiteErrors(task: Task): unknown[] {
  return task.tasks ? [...(task.result?.errors ?? []), ...task.tasks.flatMap(suiteErrors)] : [];
}

/** Runs in vitest's main process: adds our setup file to the project's own, and notes the files that do not load. */
export default class Reporter {
  onInit(vitest: Configured & { projects: Configured[] }): void {
    for (const config of new Set([vitest, ...vitest.projects].map((part) => part.config))) {
      Object.assign(config.snapshotOptions, snapshotPolicy);
      Object.assign(config, {
        setupFiles: [process.env.CRUCIBLE_SETUP, ...config.setupFiles],
        includeTaskLocation: true,
        bail: 0,
        minWorkers: 1,
        maxWorkers: Math.min(Number(config.maxWorkers) || orders.workers, orders.workers),
      });
    }
  }

  /** Up to vitest 3. */
  onFinished(files: Task[] = []): void {
    for (const file of files) for (const error of suiteErrors(file)) noteBroken(file.filepath, error);
  }

  onTestRunEnd(modules: { task: Task }[]): void {
    this.onFinished(modules.map(({ task }) => task));
  }
}
