import { isOwnFile, isOwnSource, isProse, isTestPath } from "../../core/base/file-kinds.js";
import { locator } from "../../core/base/lines.js";
import { lazy, memoize, perObject } from "../../core/base/memo.js";
import { baseName, languageOf } from "../../core/base/paths.js";
import { type Example, examplesIn } from "../../core/change/doc-examples.js";
import type { Setup, Switch, Timing } from "../../core/change/setup.js";
import { stemOf } from "../../core/change/units.js";
import { quoted } from "../../core/change/wording.js";
import type { TestRun } from "../../core/model/ci.js";
import type { Facts } from "../../core/model/detector.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { LaxSetting } from "../../core/model/telltales.js";
import { codeOf, withoutComments } from "../../languages/scan.js";
import { TELLTALES } from "../../languages/telltales.js";
import { systemsOf, timingOf } from "../../project/ci/timing.js";
import { startsIn } from "./starts.js";

/** Reads one side of a change for how it starts its tests, and crucible. */

const RUNNER_CONFIG = /^((vitest|vite|jest|playwright|cypress)\b.*\b(config|workspace)\b.*|\.mocharc.*)$/;
/** These name files to measure or to leave out, and load none. */
const LIST_OF_SOURCES = /\b(exclude|collectCoverageFrom|coveragePathIgnorePatterns)["']?:\s*\[[^\]]*\]/g;

/** The configuration, and what it names or the runner loads unasked. */
function setupFilesIn(snapshot: Snapshot): (path: string) => boolean {
  const named = lazy(() =>
    snapshot.paths
      .filter((path) => isOwnFile(path) && (RUNNER_CONFIG.test(baseName(path)) || baseName(path) === "package.json"))
      .map((path) => {
        const text = snapshot.read(path) ?? "";
        // A package's scripts name programs of their own too.
        return baseName(path) === "package.json"
          ? (text.match(/"(jest|mocha)":\s*\{[^}]*|(--require|--import|-r)[ =]\S+/g) ?? []).join()
          : text.replace(LIST_OF_SOURCES, "");
      })
      .join(),
  );
  return (path) =>
    languageOf(path) === "python"
      ? /^(conftest|sitecustomize)\.py$/.test(baseName(path)) ||
        (isTestPath(path) && /^def pytest_/m.test(snapshot.read(path) ?? ""))
      : RUNNER_CONFIG.test(baseName(path)) ||
        new RegExp(`[/"']${stemOf(path).replace(/\W/g, "\\$&")}(\\.\\w+)?\\\\?["',\\s]`).test(`${named()} `);
}

function switchesIn(snapshot: Snapshot, paths: string[]): Switch[] {
  const isSetup = setupFilesIn(snapshot);
  return paths.flatMap((path) => {
    const [language, text] = [languageOf(path), isOwnFile(path) ? snapshot.read(path) : undefined];
    if (text === undefined) return [];
    const isAt = (where: LaxSetting["in"]): boolean =>
      typeof where !== "string"
        ? where.test(path)
        : (where === "tests" && (isTestPath(path) || language === "rust")) || isSetup(path);
    const settings = Object.entries(TELLTALES).flatMap(([id, each]) =>
      each.settings.filter(
        (setting) => (typeof setting.in !== "string" || id === language) && (setting.beside?.test(text) ?? true),
      ),
    );
    const bare = lazy(() =>
      language ? withoutComments(text, language) : text.replace(/^[ \t]*[#;].*/gm, (line) => " ".repeat(line.length)),
    );
    const code = lazy(() => (language ? codeOf(text, language) : text));
    const isCandidate = ({ in: where, pattern }: LaxSetting): boolean =>
      (typeof where !== "string" || text.search(pattern) >= 0) && isAt(where);
    return settings.filter(isCandidate).flatMap(({ within = /^.*$/gs, pattern, effect }) =>
      [...bare().matchAll(within)]
        .flatMap((part) => Array.from(part[0].matchAll(pattern), (match) => ({ at: part.index + match.index, match })))
        // Tests of tools hold such code in strings.
        .filter(({ at }) => code()[at] !== " ")
        .map(({ at, match }) => ({ location: locator(path, text)(at), text: quoted(match[0]), effect })),
    );
  });
}

function switchesOf({ language, command, options, environment, location }: TestRun): Switch[] {
  const [program] = command.split(" ");
  const words = [
    ...options.map((option) => ({
      word: `${program} ${option}`,
      text: `${option.length === 1 || language === "go" ? "-" : "--"}${option}`,
    })),
    ...Object.entries(environment.values).map(([name, value]) => ({
      word: `${name}=${value}`,
      text: `${name}=${value}`,
    })),
  ];
  return words.flatMap(({ word, text }) =>
    TELLTALES[language].options
      .filter(([pattern]) => pattern.test(word))
      .map(([, effect]) => ({ location, text, effect })),
  );
}

export function examplesOf(snapshot: Snapshot, paths: string[]): Example[] {
  return paths.filter(isOwnSource).flatMap((path) => examplesIn(path, snapshot.read(path) ?? ""));
}

export function setupOf(snapshot: Snapshot, paths: string[], facts: Facts): Setup {
  const scripts = paths.filter((path) => !languageOf(path) && !isProse(path));
  const timings = perObject<TestRun, (file: string) => Timing>();
  return {
    touchesScripts: scripts.length > 0,
    timingOf(run, file = "") {
      const isByPath = /\bpaths(-ignore)?["']?:/.test(snapshot.read(run.trail[0]?.location.file ?? "") ?? "");
      return timings(run, () => memoize((path) => timingOf(snapshot, run, path || undefined)))(isByPath ? file : "");
    },
    switchesOf,
    detectorsOf: ({ language, options }) =>
      Object.entries(TELLTALES[language].detectors ?? {}).filter(([option]) => options.includes(option)),
    systemsOf: (run) => systemsOf(snapshot, run),
    examples: examplesOf(snapshot, paths),
    switches: switchesIn(snapshot, paths),
    starts: scripts.length > 0 ? startsIn(snapshot, facts) : [],
  };
}
