import { isOwnSource, isSampleInput, isTestPath } from "../../core/base/file-kinds.js";
import { memoize, perObject } from "../../core/base/memo.js";
import { ancestorsOf, baseName, directoryOf, isWithin, joinPath, languageOf } from "../../core/base/paths.js";
import { isTestData, namesOf, ownerOf } from "../../core/change/goldens.js";
import { actsOnOtherTests, type HarnessFile } from "../../core/change/harness.js";
import { matchBy } from "../../core/change/match.js";
import { handlesOf } from "../../core/change/reach.js";
import { stemOf, type Unit } from "../../core/change/units.js";
import type { Requirement } from "../../core/model/facts.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { codeOf, withoutComments } from "../../languages/scan.js";
import { type Diff, mentionsAny } from "./code-view.js";

/** Which test files a change can affect, found without judging any. */

const MAX_HELPER_DEPTH = 3;
const NAMED_AS_TEST = /^test_|[._](test|spec)$/;
const RUN_SETTINGS =
  /(^|\/)(\.github\/(workflows|actions)\/|\.gitlab-ci|\.circleci\/|(GNUm|M)akefile$|[jJ]ustfile$|(tox|\.?pytest)\.(ini|toml)$|setup\.cfg$|pyproject\.toml$|Cargo\.toml$|package\.json$|\.mocharc|(vite|vitest|jest|playwright|ava)\.[^/]*$)/;
const VERSION = /^\s*"[\w@/.-]+": "(workspace:|[\^~]?\d)[^"]*",?$|^\s*(- )?uses: .*@.*|\d+(\.\d+)+[\w.-]*/gm;
const LENT_IN_RUST = /(?:macro_rules!|\bpub(?:\(\w+\))? fn)\s*(\w+)/g;
const MODULE_LINE = /^\s*(#\[.*\]\s*)*(pub(\(\w+\))? )?mod \w+;/gm;

export function isRunSetting(path: string): boolean {
  return RUN_SETTINGS.test(path);
}

export function isWorkflow(path: string): boolean {
  return isRunSetting(path) && /^\.(github|gitlab|circleci)/.test(path);
}

const COMMENT = /(^|\s)(#|\/\/).*/gm;
/** In a package.json, or in the table that describes a Cargo or Python package. */
const OWN_VERSION =
  /"version"\s*:\s*"[^"]*"|^(?=version\s*=)(?<=^\[(?:(?:workspace\.)?package|project|tool\.poetry)\].*\n(?:(?!\[).*\n)*).*/m;

/** The versions of dependencies and toolchains that a manifest or a CI file names. */
export function versionsIn(text = ""): string {
  return (
    text
      .replace(COMMENT, "")
      .replace(OWN_VERSION, "")
      .replace(/^\s*(- )?uses: .*/gm, "")
      .match(/\d+(\.\d+)+|\b(version|toolchain|image|os|runs-on)\b.*/g)
      ?.join() ?? ""
  );
}

/** Undefined for a file that is neither test code nor a runner's settings. */
export function harnessFileOf({ before, after }: Diff, path: string): HarnessFile | undefined {
  const language = languageOf(path);
  const isTestCode = isOwnSource(path) && (after.isSupport(path) || after.declaresTests(path));
  if (!isTestCode && !isRunSetting(path)) return undefined;
  const [old = "", next = ""] = [before, after].map(({ snapshot }) => {
    const text = snapshot.read(path);
    return text && language ? withoutComments(text, language) : text;
  });
  return { path, before: old, after: next, declaresTests: isTestCode && after.declaresTests(path) };
}

const MAX_USERS_OF_DATA = 20;

/** The test files that may read a data file: the one that it is named after, else the nearest that name it. */
export function usersOfData({ before, after }: Diff, path: string): string[] {
  const { snapshot } = after;
  const owner = ownerOf(path, snapshot.read(path) ?? before.snapshot.read(path) ?? "");
  const home = ancestorsOf(path)
    .map((folder) => joinPath(folder, owner))
    .find((each) => isOwnSource(each) && snapshot.has(each));
  if (home) return [home];
  for (const folder of ancestorsOf(path)
    .filter((each) => !isSampleInput(`${each}/`))
    .slice(0, 3)) {
    const files = testCodeIn(snapshot)(folder);
    for (const name of namesOf(path)) {
      const users = files(name);
      if (users.length > 0) return users.slice(0, MAX_USERS_OF_DATA);
    }
  }
  return [];
}

const searches = perObject<Snapshot, (folder: string) => (name: string) => string[]>();

/** For a folder and a name: the test files in there that mention it. */
function testCodeIn(snapshot: Snapshot): (folder: string) => (name: string) => string[] {
  return searches(snapshot, () =>
    memoize((folder) => {
      const files = snapshot.paths.filter(
        (path) => isWithin(path, folder) && isOwnSource(path) && (isTestPath(path) || path.endsWith(".rs")),
      );
      return memoize((name) => files.filter((path) => snapshot.read(path)?.includes(name)));
    }),
  );
}

/** Whether the change may alter which tests are found or run, anywhere in the repository. */
export function altersRuns(diff: Diff, scripts: string[] = []): boolean {
  const { before, after, paths } = diff;
  return paths.some((path) => {
    const harness = harnessFileOf(diff, path);
    if (harness && !(isOwnSource(path) && after.declaresTests(path)) && actsOnOtherTests(harness)) return true;
    const [old, next] = [before, after].map(({ snapshot }) => snapshot.read(path) ?? "") as [string, string];
    if (languageOf(path) === "rust")
      return (
        (old.match(MODULE_LINE) ?? []).some((line) => !next.includes(line.trim())) ||
        (old !== "" &&
          (next.match(MODULE_LINE) ?? []).some((line) => line.includes("#[") && !old.includes(line.trim())))
      );
    const substance = (text: string): string =>
      text
        .replace(VERSION, "")
        .replace(/^\s*(#|\/\/).*/gm, "")
        .replace(/\s+/g, "");
    return (RUN_SETTINGS.test(path) || scripts.includes(path)) && substance(old) !== substance(next);
  });
}

/** Go and Rust declare a condition in one place, so it is old if the paragraph that holds it is. */
export function mayBeNew({ before, after, paths }: Diff, { location: { file, line } }: Requirement): boolean {
  if (!/\.(go|rs)$|Cargo\.toml$/.test(file)) return true;
  if (!paths.includes(file)) return false;
  const lines = (after.snapshot.read(file) ?? "").split("\n");
  const [start, end] = [lines.lastIndexOf("", line - 1) + 1, lines.indexOf("", line)];
  return !before.snapshot.read(file)?.includes(lines.slice(start, end < 0 ? undefined : end).join("\n"));
}

/** The pieces of a file that differ, in their earlier and their later form. */
export function differingUnits({ before, after }: Diff, path: string): { lost: Unit[]; fresh: Unit[] } {
  return matchBy(before.units(path) ?? [], after.units(path) ?? [], [({ name, tokens }) => `${name} ${tokens}`]);
}

/** The files that may use a helper that the change edited in `path`, directly or through other helpers. */
function dependentsOf(diff: Diff, path: string): string[] {
  const { snapshot } = diff.after;
  const [language, folder] = [languageOf(path), directoryOf(path)];
  const peers = snapshot.paths.filter(
    (other) => languageOf(other) === language && (language === "rust" || isTestPath(other)) && isOwnSource(other),
  );
  if (/^(conftest|__init__)\.py$/.test(baseName(path))) return peers.filter((other) => isWithin(other, folder));
  // A package's `init` and `TestMain` run for all of its tests.
  if (
    language === "go" &&
    differingUnits(diff, path).fresh.some(({ name }) => /^(init|TestMain)$/.test(name) || name === stemOf(path))
  )
    return peers.filter((other) => directoryOf(other) === folder);
  const candidates = path.endsWith("_test.go") ? peers.filter((other) => directoryOf(other) === folder) : peers;
  const helpers = differingUnits(diff, path).lost.filter(
    ({ kind }) => kind !== "alias" || !diff.after.declaresTests(path),
  );
  const names = new Set(helpers.flatMap(handlesOf));
  // A Rust macro or inline test module has no unit of its own.
  if (language === "rust")
    for (const [, name] of codeOf(diff.before.snapshot.read(path) ?? "", language).matchAll(LENT_IN_RUST))
      names.add(name as string);
  const found = new Set<string>();
  for (let depth = 0, known = 0; depth < MAX_HELPER_DEPTH && names.size > known; depth++) {
    known = names.size;
    const uses = mentionsAny(names);
    for (const other of candidates.filter((each) => uses.test(snapshot.read(each) ?? ""))) found.add(other);
    // Only in Go do test files commonly lend each other helpers.
    const lenders = [...found].filter((other) => language === "go" || !diff.after.declaresTests(other));
    const users = [path, ...lenders].flatMap((other) => diff.after.units(other) ?? []);
    const reached = users.filter(({ mentions }) => [...mentions].some((name) => names.has(name)));
    for (const name of reached.flatMap(handlesOf)) names.add(name);
  }
  return [...found];
}

/** The changed files, and the test files that use a changed helper or data file. */
export function affectedBy(diff: Diff): Set<string> {
  const { before, after, paths } = diff;
  const holdsHelpers = (path: string): boolean =>
    before.isSupport(path) ||
    after.isSupport(path) ||
    /#\[cfg\(test\)\]\s*(pub|#\[macro_use|macro_rules)/.test(before.snapshot.read(path) ?? "");
  return new Set([
    ...paths,
    ...paths.filter((path) => isTestData(path) && before.snapshot.has(path)).flatMap((path) => usersOfData(diff, path)),
    ...paths.filter((path) => isOwnSource(path) && holdsHelpers(path)).flatMap((path) => dependentsOf(diff, path)),
  ]);
}

/** A verdict must rest on some tests: those named after the changed files, else the first that there is. */
export function witnessesOf({ after, paths }: Diff): string[] {
  const subjectOf = (path: string): string => stemOf(path).replace(NAMED_AS_TEST, "");
  const subjects = new Set(paths.filter(isOwnSource).map(subjectOf));
  const tests = after.snapshot.paths.filter((path) => isOwnSource(path) && NAMED_AS_TEST.test(stemOf(path)));
  const namesakes = tests.filter((path) => subjects.has(subjectOf(path)));
  return namesakes.length > 0 ? namesakes : tests.slice(0, 1);
}
