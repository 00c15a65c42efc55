import { isOwnSource } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import type { Subject } from "../../core/findings/assess.js";
import type { Identity } from "../../core/findings/report.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { Verdict } from "../../core/model/prove.js";
import { assessVerdicts } from "../../core/prove/assess.js";
import { type Difference, isEdited, isNamesake } from "../../core/prove/select.js";
import { changeSince } from "../../engine/change.js";
import { examine, type Session } from "../../engine/session.js";
import { Codebase, type Overlay } from "../../execute/prove/codebase.js";
import { type Focus, focusOf } from "../../execute/prove/focus.js";
import { withoutLayout } from "../../execute/prove/source/functions.js";
import { withoutComments } from "../../languages/scan.js";
import { mergeBase, renamesSince, requireWorkTree } from "../../repo/git/revisions.js";

const IMPORT = /^\s*(import|from|use)\b|\brequire\(/;

/** The project beside its state at the merge base with a revision. */
export interface Comparison {
  difference: Difference;
  focus: Focus;
  /** Those findings of `verdicts` that the base had too. `proveAt` proves tests in that state of the project. */
  olderFindings(
    verdicts: Verdict[],
    proveAt: (codebase: Codebase, files: TestFile[], tests: Test[]) => Promise<Verdict[]>,
  ): Promise<Identity[]>;
}

/** The lines of a file of tests that belong to no test, no import and no production code. */
function supportIn(codebase: Codebase, file: string, tests: Test[]): string[] {
  const language = languageOf(file);
  const stretches = codebase.outline(file)?.testLines;
  const isSupport = (line: number): boolean =>
    (stretches?.some(([first, last]) => first <= line && line <= last) ?? true) &&
    !tests.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const lines = language ? withoutComments(codebase.text(file), language).split("\n") : [];
  return lines.filter((text, at) => isSupport(at + 1) && /\w/.test(text) && !IMPORT.test(text)).map(withoutLayout);
}

export async function compareWith(
  session: Session,
  subject: Subject,
  now: Codebase,
  revision: string,
): Promise<Comparison> {
  const { root, snapshot } = session;
  requireWorkTree(root, "--since");
  const { base: before, commit, paths } = changeSince(session, mergeBase(root, revision));
  const overlay: Overlay = new Map();
  // What is no text stays as it is now.
  for (const path of paths)
    if (!before.has(path) || before.read(path) !== undefined) overlay.set(path, before.read(path));
  const base = new Codebase({ ...now.options, overlay });
  await Promise.all([now.loadParsers(), base.loadParsers()]);

  const renames =
    commit && paths.some((path) => !snapshot.has(path)) ? renamesSince(root, commit) : new Map<string, string>();
  const oldPaths = new Map([...renames].map(([old, path]) => [path, old]));
  const oldPathOf = (path: string): string => oldPaths.get(path) ?? path;
  async function examineBase(files: string[]): Promise<Subject> {
    const wanted = new Set(files.map(oldPathOf));
    return examine({ ...session, snapshot: before, paths: [...wanted], reported: (file) => wanted.has(file) }, true);
  }
  const testsIn = ({ facts }: Subject, path: string): Test[] =>
    facts.files.find((file) => file.path === path)?.tests ?? [];

  const changed = new Set(paths);
  const edited = subject.facts.files.filter(({ path, tests }) => changed.has(path) && tests.length > 0);
  const old = edited.length > 0 ? await examineBase(edited.map(({ path }) => path)) : subject;
  const earlier = new Map(edited.map(({ path }) => [path, testsIn(old, oldPathOf(path))]));
  function supportDiffers(path: string): boolean {
    const lines = new Set(supportIn(now, path, testsIn(subject, path)));
    const had = supportIn(base, oldPathOf(path), earlier.get(path) ?? []);
    // What is added to a file of tests is for the new ones. A new hook shows in the digests of the old.
    return had.some((line) => !lines.has(line)) || (!earlier.has(path) && lines.size > new Set(had).size);
  }
  const holdsSupport = (path: string): boolean =>
    earlier.has(path) || (!!languageOf(path) && !now.options.isProduction(path));
  const focus = focusOf(
    base,
    now,
    paths,
    (file) => languageOf(file) === "javascript" && (!snapshot.has(file) || !isOwnSource(file)),
  );
  const difference = { ...focus, earlier, support: paths.filter(holdsSupport).filter(supportDiffers) };

  const olderFindings: Comparison["olderFindings"] = async (verdicts, proveAt) => {
    const isAccused = ({ outcome, unexecuted }: Verdict): boolean =>
      outcome === "survived" || outcome === "unreached" || unexecuted !== undefined;
    const isOld = ({ test }: Verdict): boolean =>
      earlier.get(test.location.file)?.some((each) => isNamesake(each, test)) ?? true;
    const accused = verdicts.filter((verdict) => isAccused(verdict) && isOld(verdict));
    if (accused.length === 0) return [];
    const then = await examineBase(accused.map(({ test }) => test.location.file));
    const twinsOf = ({ test }: Verdict): Test[] =>
      testsIn(then, oldPathOf(test.location.file)).filter((each) => isNamesake(each, test));
    const others = subject.facts.files.filter(({ path }) => !then.facts.files.some((file) => file.path === path));
    const proven = await proveAt(base, [...then.facts.files, ...others], [...new Set(accused.flatMap(twinsOf))]);
    const decided = proven.filter(({ outcome }) => outcome !== "inconclusive");
    // Where the base gives no verdict, a test that the change left alone is not held against it.
    const excused = accused.filter(
      (verdict) => !isEdited(verdict.test, difference) && !decided.some(({ test }) => twinsOf(verdict).includes(test)),
    );
    const identities = [assessVerdicts(then, decided), assessVerdicts(subject, excused)].flatMap(({ open }) => open);
    return identities.map(({ identity }) => ({ ...identity, file: renames.get(identity.file) ?? identity.file }));
  };
  return { difference, focus, olderFindings };
}
