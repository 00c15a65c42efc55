import { directoryOf, joinPath } from "../../core/base/paths.js";
import { compiled, isResolved } from "../../core/ci/words.js";
import { type Document, stringsOf, tableOf, valueAt } from "../../repo/formats/document.js";
import { wildcard } from "../../repo/globs.js";
import { blind } from "../doubt.js";
import { runScript } from "../interpreter/interpreter.js";
import { inlineScript } from "../interpreter/scripts.js";
import { below } from "../patterns.js";
import type { Status } from "../status.js";
import { type Call, type Context, type Survey, withVariables } from "../survey.js";
import { quoted } from "../words.js";

export interface Package {
  directory: string;
  name: string;
  manifest: Document;
  scripts: Record<string, string>;
}

export function readPackage(survey: Survey, file: string): Package | undefined {
  const manifest = survey.document(file);
  if (!manifest || manifest.problem) return undefined;
  const scripts = valueAt(manifest.data, "scripts");
  const [name = ""] = stringsOf(valueAt(manifest.data, "name"));
  const texts = Object.entries(tableOf(scripts)).flatMap(([key, text]) =>
    typeof text === "string" ? [[key, text]] : [],
  );
  return { directory: directoryOf(file), name, manifest, scripts: Object.fromEntries(texts) };
}

export function packageAt({ survey, directory }: Context): Package | undefined {
  const file = survey.findUp(directory, "package.json");
  return file === undefined ? undefined : survey.remember(readPackage, file);
}

export function hasScript(owner: Package, name: string): boolean {
  return Object.hasOwn(owner.scripts, name);
}

/** The members of the workspace that the folder belongs to, without its root. */
function workspaceMembers(survey: Survey, directory: string): Package[] {
  const listed = (file: string, ...path: string[]): string[] =>
    stringsOf(valueAt(survey.document(joinPath(directory, file))?.data, ...path));
  const globs = [
    ...listed("pnpm-workspace.yaml", "packages"),
    ...listed("package.json", "workspaces"),
    ...listed("package.json", "workspaces", "packages"),
    ...listed("lerna.json", "packages"),
  ];
  if (globs.length === 0 && directory !== "" && isResolved(directory))
    return survey.remember(workspaceMembers, directoryOf(directory));
  const matches = (file: string, glob: string): boolean =>
    compiled(below(joinPath(directory, glob, "package.json"))).test(file);
  const wanted = globs.length > 0 ? globs.filter((glob) => !glob.startsWith("!")) : ["**"];
  const unwanted = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  return survey
    .named(/^package\.json$/)
    .filter(
      (file) =>
        directoryOf(file) !== directory &&
        wanted.some((glob) => matches(file, glob)) &&
        !unwanted.some((glob) => matches(file, glob)),
    )
    .flatMap((file) => survey.remember(readPackage, file) ?? []);
}

/** The members that these names, globs or folders choose. A selector that we cannot read chooses all. */
export function chooseMembers({ survey, directory }: Context, selectors: string[] = []): Package[] {
  const members = survey.remember(workspaceMembers, directory);
  const chooses = (selector: string, { name, directory: folder }: Package): boolean =>
    [name, name.replace(/^@.*\//, "")].some((spelling) => compiled(wildcard(selector)).test(spelling)) ||
    compiled(below(joinPath(directory, selector.replace(/^\{(.*)\}$/, "$1")))).test(folder);
  const wanted = selectors.filter((selector) => !selector.startsWith("!"));
  const unwanted = selectors.filter((selector) => selector.startsWith("!")).map((selector) => selector.slice(1));
  const chosen = wanted.map((selector) => members.filter((member) => chooses(selector, member)));
  const readable = wanted.length > 0 && chosen.every((some) => some.length > 0);
  return (readable ? [...new Set(chosen.flat())] : members).filter(
    (member) => !unwanted.some((selector) => chooses(selector, member)),
  );
}

/** Runs a script with its `pre` and `post` scripts. They get neither `-e` nor pipefail. */
export function runPackageScript(context: Context, owner: Package, name: string, args: string[] = []): Status {
  if (!hasScript(owner, name)) return [];
  const { manifest, directory, scripts } = owner;
  const inner = withVariables({ ...context, directory }, { npm_lifecycle_event: name });
  return [`pre${name}`, name, `post${name}`].flatMap((step) => {
    if (!hasScript(owner, step)) return [];
    const location = manifest.locate(["scripts", step]);
    const { file, line, column } = location;
    if (context.trail.some(({ location: at }) => at.file === file && at.line === line && at.column === column))
      return [];
    context.survey.configs.add(file);
    context.survey.reached.add(`${file}:${step}`);
    return runScript(inner, inlineScript(`${scripts[step]} ${quoted(step === name ? args : [])}`, location));
  });
}

export function runInEach(call: Call, members: Package[], name: string, args: string[] = []): Status {
  if (!isResolved(name + call.directory))
    return blind(call, "a package script that is only known when it runs", { languages: ["javascript"] });
  return members.flatMap((member) => runPackageScript(call, member, name, args));
}
