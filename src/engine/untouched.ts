import { isOwnSource } from "../core/base/file-kinds.js";
import { memoize } from "../core/base/memo.js";
import { groupBy } from "../core/base/order.js";
import { languageOf } from "../core/base/paths.js";
import type { FileSummary } from "../core/model/facts.js";
import type { LanguageId } from "../core/model/snapshot.js";
import type { Cache } from "./cache/cache.js";
import { gistOf } from "./cache/results.js";
import type { Change } from "./change.js";
import { type Examiners, openExaminers } from "./pipeline/examiner.js";
import { readWholeCi } from "./pipeline/gather.js";
import { cacheOf, type Session } from "./session.js";

/**
 * The test files that the cache shows to have the same facts on both sides of a change, under the same CI. None of them
 * can have a new finding. No test file is examined for this, so with an empty cache there are none.
 */
export async function untouchedBy(session: Session, { base, paths }: Change): Promise<FileSummary[]> {
  const [now, then] = [await cacheOf(session), await cacheOf({ ...session, snapshot: base })];
  if (!now || !then) return [];
  const { parser, assertionFunctions } = session.config;
  const examinersOf = (cache: Cache): Examiners => openExaminers(cache.snapshot, { parser, assertionFunctions }, cache);
  const changed = new Set(paths);
  const sources = session.snapshot.paths.filter(
    (path) => isOwnSource(path) && session.reported(path) && !changed.has(path),
  );
  const same: FileSummary[] = [];
  for (const [language, files] of groupBy(sources, (path) => languageOf(path) as LanguageId)) {
    const [head, old] = [await examinersOf(now)(language), await examinersOf(then)(language)];
    for (const path of files.filter(head.holdsTests)) {
      const mark = head.markOf(path);
      if (mark !== undefined && mark === old.markOf(path)) same.push(gistOf(mark));
    }
  }
  if (same.length === 0) return [];
  const [ci, oldCi] = [await readWholeCi(now.snapshot, now), await readWholeCi(then.snapshot, then)];
  if (JSON.stringify(ci) !== JSON.stringify(oldCi)) return [];
  // Any test or setup file may set a variable without which a test is skipped.
  const isMentioned = memoize((variable) =>
    paths.some((path) => [session.snapshot, base].some((side) => side.read(path)?.includes(variable))),
  );
  return same.filter(({ variables }) => !variables.some(isMentioned));
}
