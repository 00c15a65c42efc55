import { isTestPath, PROJECT_FILES } from "../core/base/file-kinds.js";
import { defineSearch } from "../core/base/lookups.js";
import { baseName, directoryOf, isWithin, languageOf } from "../core/base/paths.js";
import { type BlindSpot, UNRESOLVED } from "../core/model/ci.js";
import type { LanguageId } from "../core/model/snapshot.js";
import type { Status } from "./status.js";
import type { Call, Context, Job, Survey } from "./survey.js";

/** Which tests a step that we cannot follow could run, from what its job has and where it stands. */

/** Programs, and actions that set them up, by the language whose tests they prepare. */
const TOOLCHAINS: [LanguageId, RegExp][] = [
  ["javascript", /(^|\/setup-)(node|npm|npx|pnpm|yarn|bun|deno|corepack)$|^pnpm\//],
  ["python", /(^|\/setup-|\/install-)(python[\d.]*|pip[3x]?|uvx?|poetry|pdm|pipenv|hatch|tox|(mini)?conda)$/],
  ["go", /(^|\/setup-)go$/],
  ["rust", /^(cargo|rustup)$|(rust-|^actions-rs\/)toolchain$/],
];
/** Actions that bring neither the repository nor a toolchain. */
const BRINGS_NOTHING = /^actions\/(checkout|cache(\/\w+)?|upload-artifact|github-script|create-github-app-token)$/;
const FETCHES = /^(git|gh|curl|wget|docker|podman|ssh|scp|rsync|aws|gsutil)$/;
const INSTALLS_ANYTHING = /^(apt|apt-get|apk|dnf|yum|brew|choco|mise|asdf|nix|docker|podman)$/;
const ASKS_FOR_IGNORED = /-ignored\b/;

/** Notes what a program or a remote action gives to the later steps of its job. */
export function equip(job: Job, name: string, kind: "program" | "action"): void {
  const [language] = TOOLCHAINS.find(([, pattern]) => pattern.test(name)) ?? [];
  const isUnread = kind === "action" && !language && !BRINGS_NOTHING.test(name);
  if (language) job.toolchains?.add(language);
  if (isUnread || INSTALLS_ANYTHING.test(name)) job.toolchains = undefined;
  if (isUnread || FETCHES.test(name)) job.hasRepository = true;
}

export interface Doubt {
  /** Whose tests it may run. By default, those of the toolchains that the job has. */
  languages?: LanguageId[];
  /** Any text of it that we can see. */
  seen?: string;
  /** The folder of the tests that its arguments name. */
  within?: string;
  /** It may fetch the repository and install any toolchain by itself, as a container or a remote action may. */
  selfContained?: boolean;
}

/** Records that CI does something here that we cannot follow, if that could run tests of this repository. */
export function blind(call: Call, what: string, doubt: Doubt = {}): Status {
  const { survey, location, job } = call;
  const { seen = "", selfContained } = doubt;
  if (survey.leaves.at(-1)?.call.trail !== call.trail) survey.leaves.push({ call, program: UNRESOLVED, args: [] });
  // A job that starts a known test tool, or a script of the repository, has got the files in some way.
  const hasFiles = job.hasRepository || doubt.languages || location.file !== call.trail[0]?.location.file;
  if (job.origin !== "ci" || job.isChore || (!selfContained && (!hasFiles || call.inOtherRepository))) return [];
  survey.note({ file: location.file, line: location.line, reason: `CI may run tests through ${what}` });
  // Cargo is on hosted machines and fetches dependencies by itself, so a job need not prepare it.
  const prepared: LanguageId[] | undefined =
    selfContained || !job.toolchains?.size ? undefined : [...new Set([...job.toolchains, "rust" as const])];
  const leaves = selfContained || /\.\.(\/|["'\s]|$)(?<!\.\.\..?)/.test(`${survey.lineAt(location)}\n${seen}`);
  const spot: BlindSpot = {
    languages: doubt.languages ?? prepared,
    within: doubt.within ?? (leaves ? "" : projectOf(call, doubt)),
    asksForIgnored: speaksOfIgnored(call, seen),
  };
  survey.blindSpots.push(spot);
  return [spot];
}

/** Records an action that shows no sign of running tests, but could run them all the same. */
export function noteUnreadAction({ survey, job, location }: Call, name: string): void {
  if (job.origin !== "ci" || job.isChore || survey.unreadActions.has(name)) return;
  survey.unreadActions.set(name, { location, note: `the action \`${name}\` cannot be read, and may run it` });
}

/** What is started in a package with tests of its own tests that package. One without is a tool for the rest. */
function projectOf({ survey, directory, location }: Call, { languages }: Doubt): string {
  if (baseName(location.file) === "package.json" && languages) return directoryOf(location.file);
  const project = directoryOf(survey.findUp(directory, ...PROJECT_FILES) ?? "");
  return holdsTests(survey.snapshot, project) ? project : "";
}

export const holdsTests = defineSearch("tests within", ({ paths }, folder) =>
  paths.some((path) => isWithin(path, folder) && languageOf(path) && isTestPath(path)),
);

export function asksForIgnored(survey: Survey, file: string): boolean {
  return ASKS_FOR_IGNORED.test(survey.text(file) ?? "");
}

export function speaksOfIgnored({ survey, trail }: Context, seen = ""): boolean {
  return ASKS_FOR_IGNORED.test(seen) || trail.some(({ location }) => survey.remember(asksForIgnored, location.file));
}
