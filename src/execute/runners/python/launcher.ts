import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { ancestorsOf, joinPath } from "../../../core/base/paths.js";
import { findOnPath } from "../../isolation/host.js";
import { agentPath } from "../agent-path.js";
import type { FindLauncher } from "../green-run.js";
import { djangoOf } from "./django.js";

const WINDOWS = process.platform === "win32";

/** The one that is asked for, the active environment's, the project's own, or the one on the path. */
export function interpreterFor(origin: string, directory: string): string {
  const { CRUCIBLE_PYTHON, VIRTUAL_ENV } = process.env;
  const local = ancestorsOf(joinPath(directory, "file")).flatMap((folder) =>
    [".venv", "venv", "env"].map((name) => join(origin, folder, name)),
  );
  const interpreters = [...(VIRTUAL_ENV ? [VIRTUAL_ENV] : []), ...local].map((environment) =>
    join(environment, WINDOWS ? "Scripts/python.exe" : "bin/python"),
  );
  return CRUCIBLE_PYTHON || (interpreters.find(existsSync) ?? (WINDOWS ? "python" : "python3"));
}

/** The files by which an environment refers to code elsewhere, such as a package installed in editable mode. */
function pathFilesOf(interpreter: string): string[] {
  const within = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return within(join(dirname(dirname(interpreter)), "lib"))
    .filter((folder) => /python[\d.]+t?$/.test(folder))
    .flatMap((folder) => within(join(folder, "site-packages")))
    .filter((file) => /\.(pth|egg-link)$|__editable__[^/]*\.py$/.test(file) && existsSync(file));
}

/** pytest also runs the tests of a project that uses unittest. */
export const findLauncher: FindLauncher = (scratch, suite, { verbose }) => {
  const { origin, root, sandbox } = scratch;
  const { directory } = suite;
  const django = djangoOf(scratch, suite);
  const program = interpreterFor(origin, directory);
  for (const file of pathFilesOf(findOnPath(program) ?? program)) sandbox.revealNamedIn(readFileSync(file, "utf8"));
  const plain = verbose ? [] : ["--assert=plain"];
  return {
    takes: "serial",
    command: (files) => ({
      program,
      // Formatting a failure costs more than most tests do.
      args: ["-m", "pytest", "-p", "crucible_pytest", "-q", "--tb=native", "--no-summary", ...plain, ...files],
      cwd: join(root, directory),
      env: {
        PYTHONPATH: [agentPath("python"), process.env.PYTHONPATH].filter(Boolean).join(delimiter),
        // As if the environment were active, so that a test finds the project's own commands.
        PATH: [...(isAbsolute(program) ? [dirname(program)] : []), process.env.PATH].join(delimiter),
        // The virtual environment may lie in the user's tree.
        PYTHONDONTWRITEBYTECODE: "1",
        // So that parameters drawn from a set have the same ids on every run.
        PYTHONHASHSEED: process.env.PYTHONHASHSEED ?? "0",
        CRUCIBLE_DJANGO: django && JSON.stringify({ ...django, folder: join(root, django.folder) }),
        CRUCIBLE_ORIGIN: origin,
        CRUCIBLE_ROOT: root,
        CRUCIBLE_PROJECT: join(root, directory),
      },
    }),
  };
};
