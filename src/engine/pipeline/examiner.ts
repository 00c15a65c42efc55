import { InternalError, withinLimits } from "../../core/base/errors.js";
import { memoize, perObject } from "../../core/base/memo.js";
import { languageOf } from "../../core/base/paths.js";
import { emptyFile, examineFile, type Project } from "../../core/describe/examine-file.js";
import type { TestFile } from "../../core/model/facts.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import type { Workspace } from "../../core/model/workspace.js";
import { type LanguageOptions, loadLanguage } from "../../languages/index.js";
import type { Cache } from "../cache/cache.js";

/** All that bears on a file's facts beside the snapshot. */
export interface Settings extends LanguageOptions {
  assertionFunctions: string[];
  compared?: boolean;
}

/** Examines the files of one language on this thread. */
export interface Examiner {
  workspace: Workspace;
  holdsTests(path: string): boolean;
  /** The facts from an earlier run, if they still hold. */
  recall(path: string): TestFile | undefined;
  /** What tells those facts from any others, found without reading them. */
  markOf(path: string): string | undefined;
  /** `frugal` gives up some speed for memory. */
  examine(path: string, frugal?: boolean): TestFile;
}

/** The trees of production code and helpers are kept up to this many characters of source, then forgotten together. */
const KEPT_CHARACTERS = { usual: 8_000_000, frugal: 1_000_000 };

export function unreadableFile(path: string, unreadable: string): TestFile {
  return { ...emptyFile(path, languageOf(path) as LanguageId), unreadable };
}

/** `done`, called after each test file, keeps memory flat however much code is opened through `load`. */
function boundTrees(
  workspace: Workspace,
  snapshot: Snapshot,
): { load: Workspace["load"]; done(path: string, kept: number): void } {
  const loaded = new Set<string>();
  const fresh: string[] = [];
  let characters = 0;
  return {
    load(id, isBorrowed) {
      if (!loaded.has(id)) fresh.push(id);
      loaded.add(id);
      return workspace.load(id, isBorrowed);
    },
    done(path, kept) {
      workspace.release(path);
      loaded.delete(path);
      for (const id of fresh.splice(0)) characters += id === path ? 0 : (snapshot.read(id)?.length ?? 0);
      if (characters <= kept) return;
      for (const id of loaded) workspace.release(id);
      loaded.clear();
      characters = 0;
    },
  };
}

async function openExaminer(id: LanguageId, snapshot: Snapshot, settings: Settings, cache?: Cache): Promise<Examiner> {
  const language = await loadLanguage(id, settings);
  const kept = cache && new (await import("../cache/file-facts.js")).FileFacts(cache, settings, language);
  const workspace = kept?.workspace ?? language.open(snapshot);
  const holdsTests = (path: string): boolean => (kept ? kept.holdsTests(path) : workspace.testFiles([path]).length > 0);
  const { load, done } = boundTrees(workspace, snapshot);
  const { assertionFunctions, compared } = settings;
  const project: Project = { snapshot, language, workspace: { ...workspace, load }, assertionFunctions, compared };
  function examine(path: string, frugal: boolean): TestFile {
    const file = kept ? kept.keep(path, () => examineFile(project, path)) : examineFile(project, path);
    done(path, frugal ? KEPT_CHARACTERS.frugal : KEPT_CHARACTERS.usual);
    return file;
  }
  return {
    workspace,
    holdsTests,
    markOf: (path) => kept?.markOf(path),
    recall: (path) => kept?.recall(path),
    examine(path, frugal = false) {
      try {
        return withinLimits(
          () => examine(path, frugal),
          (limit) => {
            cache?.spoil();
            return unreadableFile(path, limit);
          },
        );
      } catch (error) {
        throw new InternalError(path, error);
      }
    },
  };
}

export type Examiners = (language: string) => Promise<Examiner>;

const opened = perObject<Cache, (settings: string) => Examiners>();

/**
 * A language is loaded when it is first asked for. With a cache, `snapshot` must be the one that it watches, and all who
 * ask share the work.
 */
export function openExaminers(snapshot: Snapshot, settings: Settings, cache?: Cache): Examiners {
  const open = (given: Settings): Examiners => memoize((id) => openExaminer(id as LanguageId, snapshot, given, cache));
  if (!cache) return open(settings);
  return opened(cache, () => memoize((text) => open(JSON.parse(text))))(JSON.stringify(settings));
}
