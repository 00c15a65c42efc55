import { isAsset, isForeign, isProse, isReadme, mayBeOwnSource } from "../core/base/file-kinds.js";
import { languageOf } from "../core/base/paths.js";
import { isTestData } from "../core/change/goldens.js";
import type { Assessment } from "../core/findings/assess.js";
import { recognise } from "../core/findings/baseline.js";
import type { Identity } from "../core/findings/report.js";
import { assessAll } from "../detectors/assess.js";
import { renamesSince } from "../repo/git/revisions.js";
import { type DiskSnapshot, openSnapshot } from "../repo/snapshot/open.js";
import { changedPaths, describeRevision } from "../repo/snapshot/revision.js";
import { examine, type Session } from "./session.js";

/** The session's snapshot beside an earlier commit. */
export interface Change {
  /** Undefined before the first commit. */
  commit?: string;
  base: DiskSnapshot;
  paths: string[];
}

export function changeSince(session: Session, commit: string | undefined): Change {
  const base = openSnapshot(describeRevision(session.root, commit, session.snapshot.description));
  return { commit, base, paths: changedPaths(base, session.snapshot) };
}

/** Whether the change could alter a finding. When in doubt, it could. */
export function isRelevant({ snapshot, config, detectors }: Session, { base, paths }: Change): boolean {
  // A team's own rules may read any kind of file.
  if (detectors.length > 0 || config.guards.some(({ forbid }) => forbid)) return paths.length > 0;
  const badgesOf = (side: DiskSnapshot, path: string): string =>
    (side.read(path)?.split("\n") ?? []).filter((line) => /badge/i.test(line)).join();
  const bears = (path: string): boolean =>
    !(isProse(path) || isAsset(path)) ||
    (isTestData(path) && !isReadme(path)) ||
    (isReadme(path) && badgesOf(base, path) !== badgesOf(snapshot, path));
  const hasCode = snapshot.paths.some((path) => languageOf(path) && !isForeign(path));
  const isOwn = (path: string): boolean =>
    !isForeign(path) || [base, snapshot].some((side) => side.has(path) && mayBeOwnSource(side, path));
  return paths.some((path) => (languageOf(path) ? isOwn(path) : hasCode && bears(path)));
}

/** These weigh the whole suite, so the base must be judged whole before one of their findings can be called new. */
export const SUITE_RULES = new Set(["mock-proliferation", "untested-entry-point", "badge-mismatch"]);

/** What the base had of the findings that the baseline does not settle, under today's paths. */
export async function findingsOfBase(session: Session, change: Change, now: Assessment): Promise<Identity[]> {
  const { known } = recognise(now, session.baseline);
  const unsettled = now.open.map(({ identity }) => identity).filter((identity) => !known.has(identity));
  if (unsettled.length === 0 || !change.commit) return [];
  const whole = unsettled.some(({ rule }) => SUITE_RULES.has(rule));
  // A test may have come from any file that changed.
  const files = new Set([...unsettled.map(({ file }) => file), ...change.paths]);
  const subject = await examine({
    ...session,
    snapshot: change.base,
    untouched: session.untouched && (whole ? session.untouched : []),
    paths: whole ? session.paths : [...files],
    reported: (file) => (whole && session.reported(file)) || files.has(file),
    coverage: { ...session.coverage, reports: [], floors: {} },
  });
  const anyRemoved = change.paths.some((path) => !session.snapshot.has(path));
  const renames = anyRemoved ? renamesSince(session.root, change.commit) : new Map<string, string>();
  const { open } = await assessAll(session, subject);
  return open.map(({ identity }) => ({ ...identity, file: renames.get(identity.file) ?? identity.file }));
}
