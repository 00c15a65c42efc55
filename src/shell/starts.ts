import { isOwnFile } from "../core/base/file-kinds.js";
import { defineSearch } from "../core/base/lookups.js";
import { distinct } from "../core/base/order.js";
import { baseName, directoryOf } from "../core/base/paths.js";
import { isResolved } from "../core/ci/words.js";
import { UNRESOLVED } from "../core/model/ci.js";
import type { LanguageId, Snapshot } from "../core/model/snapshot.js";
import { followAll, OTHER_CI } from "./follow.js";
import { RUNNERS, runnerNamed } from "./runners.js";
import { type Leaf, Survey } from "./survey.js";

/** A program that CI or a script starts, for a front end that asks how its tests are found. */
export interface Start extends Omit<Leaf, "call"> {
  /** Absent when it is only known when the command runs. */
  directory?: string;
  /** The name of the package script that leads to it. */
  script?: string;
  /** The files that lead to it, its own last. */
  sources: string[];
}

const SCRIPT =
  /^\.(github\/.*\.ya?ml|circleci\/.*|ci\/.*)$|(^|\/)((bin|ci|hack|scripts?|tools)\/[\w-]+|[^/]*(gitlab-ci|pipelines?|Taskfile)[^/]*\.ya?ml|(GNU)?makefile|justfile|Dockerfile|tox\.(ini|toml)|setup\.cfg|pyproject\.toml|package\.json|noxfile\.py|tasks\.py|run_?tests\.py|[^/]*\.(sh|mk|bat|ps1))$/i;
/** These may hold the tasks of any tool, beside the part that is followed. */
const SHARED = /(^|\/)(pyproject\.toml|setup\.cfg)$/;
const NAMES_RUNNER: Partial<Record<LanguageId, RegExp>> = {
  javascript: /\b(jest|vitest|mocha|playwright test|ava|jasmine|tape?|(node|tsx) .*test|(bun|deno) test)\b/,
};
const ONLY_NAMES = /^(#|\/\/|(i|install|install-deps|add|echo|import|from|rm|name:|description:|uses:)$)/;

/** The files that may hold commands. */
export const scriptFiles = defineSearch("scripts", ({ paths }) =>
  paths.filter((path) => (SCRIPT.test(path) || OTHER_CI.test(path)) && isOwnFile(path)),
);

/** The runner or Python program in a line that we cannot read as shell: of a noxfile, say, or behind an unknown wrapper. */
function startIn(line: string): Pick<Start, "program" | "args"> | undefined {
  const words: string[] =
    line.replace(/\$\{\{.*?\}\}|\$[{(]?\w+[})]?|(?<=["']),\s*$/g, ` ${UNRESOLVED} `).match(/[^\s"'`,()[\];&|]+/g) ?? [];
  const programs = words.map((word, at) => {
    if (/^(node|tsx)$/.test(word) && words.includes("--test")) return "node:test";
    if (/^(unittest|django)$/.test(word) && words[at - 1] !== "-m") return undefined;
    return runnerNamed(/bin\/|\.py$/.test(word) ? baseName(word) : word.replace(/^@/, ""));
  });
  const runner = programs.findIndex(Boolean);
  const at = runner >= 0 ? runner : words.findIndex((word) => /^(python[\d.]*|coverage)$/.test(word));
  if (at < 0 || words.slice(0, at).some((word) => ONLY_NAMES.test(word))) return undefined;
  return { program: programs[at] ?? "python", args: words.slice(at + 1) };
}

function startsOfLeaf({ call, ...leaf }: Leaf): Start[] {
  const start = {
    ...leaf,
    directory: isResolved(call.directory) ? call.directory : undefined,
    script: call.environment.values.npm_lifecycle_event,
    sources: [...new Set([...call.trail, call].map(({ location }) => location.file))],
  };
  const inner = Object.hasOwn(RUNNERS, leaf.program) ? undefined : startIn(leaf.args.join(" "));
  return inner ? [{ ...start, ...inner }] : [start];
}

/**
 * Every program that CI and the scripts start. Given a language, only what the package scripts start, and the files and jobs
 * that name a runner of that language, which is much less to read.
 */
export const readStarts = defineSearch("starts", findStarts, { isKept: true });

function findStarts(snapshot: Snapshot, naming: string): Start[] {
  const survey = new Survey(snapshot, undefined, NAMES_RUNNER[naming as LanguageId]);
  followAll(survey);
  const followed = survey.leaves.flatMap(startsOfLeaf);
  const read = new Set(followed.flatMap(({ sources }) => sources));
  for (const { program, sources } of followed) if (program === UNRESOLVED) read.delete(sources.at(-1) as string);
  const unread = scriptFiles(snapshot).filter(
    (file) => baseName(file) !== "package.json" && (!read.has(file) || SHARED.test(file)) && survey.wanted(file),
  );
  const guessed = unread.flatMap((file) => {
    const text = survey.text(file) ?? "";
    const moves = /\b(cd|pushd|chdir|changedir|working-directory|WORKDIR)\b/.test(text);
    const directory = moves ? undefined : SHARED.test(file) ? directoryOf(file) : "";
    return text
      .split(/(?<!\\)\n|&&|;/)
      .flatMap((line) => startIn(line.replaceAll("\\\n", " ")) ?? [])
      .map((start) => ({ ...start, directory, sources: [file] }));
  });
  const starts = [...followed, ...guessed];
  return distinct(starts);
}
