import { ancestorsOf, baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import { scriptFiles } from "../../../shell/starts.js";
import { snapshotOf, textIn } from "../compiled.js";
import type { Suite } from "../runner.js";
import type { Scratch } from "../scratch.js";

const OPTION = /\btest\b.*--settings[= ]["']?([\w.]+)/;
const VARIABLE = /DJANGO_SETTINGS_MODULE["'\]]*\s*[,=:]\s*["']?([\w.]+)/;
const STARTER = /^(manage|run_?tests)\.py$/;
const MAY_BE_SCRIPT = /\.(ini|cfg|toml|ya?ml|sh)$|(^|\/)(Makefile|justfile|noxfile\.py)$/i;

/** The settings module that the project gives Django's own test runner, and the folder that it is imported from. */
export function djangoOf(scratch: Scratch, { files }: Suite): { settings: string; folder: string } | undefined {
  if (!files.some(({ path }) => /\b(django|rest_framework)\b/.test(textIn(scratch, path)))) return undefined;
  const folders = new Set(files.flatMap(({ path }) => ancestorsOf(path)));
  const starters = scratch.files.filter((file) => STARTER.test(baseName(file)) && folders.has(directoryOf(file)));
  const scripts = scriptFiles(snapshotOf(scratch, (file) => MAY_BE_SCRIPT.test(file)));
  const named = (pattern: RegExp, among: string[]): string[] =>
    among.flatMap((file) => pattern.exec(textIn(scratch, file))?.[1] ?? []);
  const bases = [...starters.map(directoryOf), ...folders];
  // A command that runs the tests overrules the default in manage.py.
  return [process.env.DJANGO_SETTINGS_MODULE ?? [], named(OPTION, scripts), named(VARIABLE, [...scripts, ...starters])]
    .flat()
    .flatMap((settings) => {
      const path = settings.replaceAll(".", "/");
      const holds = (base: string): boolean =>
        [".py", "/__init__.py"].some((end) => scratch.files.includes(joinPath(base, path + end)));
      return bases.filter(holds).map((folder) => ({ settings, folder }));
    })[0];
}
