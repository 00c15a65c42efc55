import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { distinct, groupBy } from "../../core/base/order.js";
import { ancestorsOf, directoryOf, joinPath } from "../../core/base/paths.js";
import type { Test } from "../../core/model/facts.js";
import { pathInside } from "../../repo/target.js";
import type { Fault } from "../runners/compiled.js";
import { FIRST_RUN_LIMIT, runProcess } from "../runners/process.js";
import type { Bench } from "./bench.js";

/** A test runner strips types without checking them, so the project's own `tsc` is asked about the new lines. */

/** A plain `tsconfig.json` often holds only references to the others. */
const CONFIGS = ["tsconfig.test.json", "tsconfig.spec.json", "tsconfig.app.json", "tsconfig.json"];
const COMPILER = "node_modules/typescript/bin/tsc";
const ERROR = /^(.+)\((\d+),\d+\): error TS(\d+): /gm;
/** A name or module is not found. The configuration does not then cover the tests, which is no fault of a repair. */
const NOT_SET_UP = ["2304", "2307", "2580", "2582", "2591", "2593"];

export async function typeErrorsIn(bench: Bench, tests: Test[]): Promise<Fault[][]> {
  const { scratch, options } = bench.shop;
  const nearest = (file: string, names: string[]): string =>
    ancestorsOf(file)
      .flatMap((folder) => names.map((name) => joinPath(folder, name)))
      .find((path) => existsSync(join(scratch.root, path))) ?? "";
  const typed = distinct(tests.map(({ location }) => location.file)).filter((file) => /\.[cm]?tsx?$/.test(file));
  const faults: Fault[][] = [];
  bench.lay();
  for (const [config, files] of groupBy(typed, (file) => nearest(file, CONFIGS))) {
    const compiler = config && nearest(config, [COMPILER]);
    if (!compiler) continue;
    const own = joinPath(directoryOf(config), ".crucible-tsconfig.json");
    const settings = {
      extends: join(scratch.root, config),
      compilerOptions: {
        noEmit: true,
        skipLibCheck: true,
        composite: false,
        incremental: false,
        rootDir: scratch.root,
      },
      files: files.map((file) => join(scratch.root, file)),
      include: ["**/*.d.ts"],
    };
    scratch.overlay([[own, JSON.stringify(settings)]]);
    const { stdout } = await runProcess(scratch, {
      program: process.execPath,
      args: [join(scratch.root, compiler), "--project", own, "--pretty", "false"],
      cwd: scratch.root,
      purpose: "build",
      timeout: FIRST_RUN_LIMIT,
      signal: options.signal,
    });
    const sheets = new Map(files.map((file) => [file, bench.sheet(file).lines]));
    for (const [, path = "", at, code = ""] of stdout.matchAll(ERROR)) {
      const [file = "", line] = [pathInside(scratch.root, resolve(scratch.root, path)), Number(at)];
      const written = sheets.get(file)?.[line - 1];
      if (written && written.from === undefined && !NOT_SET_UP.includes(code)) faults.push([{ file, line }]);
    }
  }
  return faults;
}
