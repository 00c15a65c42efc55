import { isForeign, isOurSettings, isOwnSource, setAsideIn } from "../../core/base/file-kinds.js";
import { lazy, memoize } from "../../core/base/memo.js";
import { baseName, languageOf } from "../../core/base/paths.js";
import { DECLARED } from "../../core/change/fate.js";
import { isTestData } from "../../core/change/goldens.js";
import { matchBy } from "../../core/change/match.js";
import type { Surroundings } from "../../core/change/outcomes.js";
import { namesReaching, reachOf } from "../../core/change/reach.js";
import { within } from "../../core/change/terms.js";
import { codeOfTest, squeezed, tokensOf, type Version, wordsIn } from "../../core/change/tokens.js";
import type { Unit } from "../../core/change/units.js";
import type { Test } from "../../core/model/facts.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { withoutComments } from "../../languages/scan.js";
import { shippedCode } from "../../project/coverage/code-text.js";
import type { CodeView, Diff } from "./code-view.js";
import { isWorkflow, versionsIn } from "./scope.js";

/** Whether anything that a test reaches has changed: production code, its data, its dependencies. It errs towards yes. */

const DOCUMENT =
  /(^|\/)(docs?\/.*|[A-Z_]+|\.changeset\/.*)\.(md|mdx|rst|txt)$|^[^/]*\.(md|rst)$|(^|\/)(LICEN[CS]E|\.gitignore|\.editorconfig|\.claude\/.*)$/;
const MANIFEST = /(^|\/)(package\.json|(pyproject|Cargo)\.toml|go\.mod|requirements[\w-]*\.txt)$/;
const LOCK = /[.-]lock(\.\w+)?$/;
const DECLARING = /\b(export|const|let|var|pub|func|fn|def|async|function)\b|;/g;

/** The text of a file as it is shipped: without the tests that Rust keeps beside the code. */
function shippedText(view: CodeView, path: string): string {
  const text = view.snapshot.read(path) ?? "";
  if (view.isSupport(path)) return "";
  if (languageOf(path) !== "rust") return text;
  const code = shippedCode(text, "rust").split("\n");
  const tests = /^\s*#\[cfg\(test\)\]/m.exec(text);
  const first = tests ? text.slice(0, tests.index).split("\n").length - 1 : code.length;
  return text
    .split("\n")
    .map((line, at) => (at < first || code[at]?.trim() ? line : " ".repeat(line.length)))
    .join("\n");
}

const linesOf = (text: string): string =>
  text
    .replace(/[ \t]+$/gm, "")
    .replace(/\n+/g, "\n")
    .trim();

/**
 * Equal for two versions that differ only in layout, in the names of variables, and in the types of a signature where
 * those do nothing at run time. The tree alone would not do, since it leaves out what no rule needs.
 */
function behaviourOf({ node, tokens, locals, decorated, location, start, end }: Unit, code: string): string {
  if (node.kind !== "function" || decorated || tokens.includes(":opaque")) return linesOf(code.slice(start, end));
  const isTyped = /\.(go|rs)$/.test(location.file);
  const from = isTyped ? start : (node.body.find(({ kind }) => kind !== "literal")?.start ?? start);
  const names = [...locals];
  const text = code
    .slice(from, end)
    .replace(/(?<![.\w$])[\w$]+/g, (word) => (locals.has(word) ? `$${names.indexOf(word)}` : word));
  return `${tokens} ${code.slice(start, from).match(/\basync\b|\*|\.\.\./g)} ${squeezed(text)}`;
}

/** The pieces of a source file that differ; undefined if something else in it does, such as a type or an import. */
function changedUnits({ before, after }: Diff, path: string): Unit[] | undefined {
  const sides = [before, after].map((view) => {
    const code = withoutComments(shippedText(view, path), languageOf(path) as LanguageId);
    const units = code === "" ? [] : view.shippedUnits(path).filter(({ kind }) => kind !== "alias");
    let [rest, at] = ["", 0];
    for (const { start, end } of units.toSorted((a, b) => a.start - b.start)) {
      rest += code.slice(at, Math.max(at, start));
      at = Math.max(at, end);
    }
    return {
      pieces: units.map((unit) => ({ unit, key: `${unit.name} ${behaviourOf(unit, code)}` })),
      rest: squeezed(`${rest}${code.slice(at)}`.replace(DECLARING, "")),
    };
  });
  const [old, next] = sides as [(typeof sides)[0], (typeof sides)[0]];
  const { lost, fresh } = matchBy(old.pieces, next.pieces, [({ key }) => key]);
  return old.rest === next.rest ? [...lost, ...fresh].map(({ unit }) => unit) : undefined;
}

export interface Influence {
  isAffected(test: Test): boolean;
  goesThroughCaller: Surroundings["goesThroughCaller"];
  /** Whether anything that is shipped has changed at all, be it a comment. */
  isAnyAffected(): boolean;
  /** Whether more than comments, layout and the names of variables has. */
  isBehaviourAffected(): boolean;
  /** Whether a dependency or a toolchain has another version. */
  isUpgraded(): boolean;
}

export function influenceOf(diff: Diff, version: Version): Influence {
  const { before, after, paths } = diff;
  const isCode = (path: string): boolean => isOwnSource(path) || setAsideIn(path)?.kind === "vendored";
  const isDataChanged = lazy(() =>
    paths.some((path) => {
      if (isOwnSource(path) || isOurSettings(path) || DOCUMENT.test(path)) return false;
      if (isWorkflow(path)) return versionsIn(before.snapshot.read(path)) !== versionsIn(after.snapshot.read(path));
      return isForeign(path) || !isTestData(path);
    }),
  );
  const edited = lazy(() =>
    paths.filter((path) => isCode(path) && linesOf(shippedText(before, path)) !== linesOf(shippedText(after, path))),
  );
  const changes = lazy(() => edited().map((path) => ({ path, units: changedUnits(diff, path) })));
  /** The names through which a test in that language gets to changed code; undefined if it may take any. */
  const entrances = memoize((id): Set<string> | undefined => {
    const callers = after.callers(id as LanguageId, new Set(version.tests.map(({ location }) => location.file)));
    const found = new Set<string>();
    for (const { path, units } of changes()) {
      if (!units || (units.length > 0 && languageOf(path) !== id)) return undefined;
      for (const unit of units) {
        const names = namesReaching(unit, callers);
        if (!names) return undefined;
        for (const name of names) found.add(name);
      }
    }
    return found;
  });
  const documents = new Set(paths.filter((path) => DOCUMENT.test(path) || isWorkflow(path)).map(baseName));
  const wordsOf = (test: Test): string[] => wordsIn(codeOfTest(version, test));
  const namesDocument = (word: string): boolean => documents.has(baseName(word));
  /** The variables of a test file that hold the path of a changed document. */
  const holdersIn = memoize((file) =>
    version.lines(file).flatMap((line) => (wordsIn(line).some(namesDocument) && DECLARED.exec(line)?.[1]) || []),
  );
  const verdicts = new Map<Test, boolean>();
  function reaches(test: Test): boolean {
    if (isDataChanged()) return true;
    const leadsToDocument = (word: string): boolean =>
      namesDocument(word) || holdersIn(test.location.file).includes(word);
    if (documents.size > 0 && wordsOf(test).some(leadsToDocument)) return true;
    if (edited().length === 0) return false;
    // A program that is run from outside, and a snapshot, may show anything: a help text is made of comments.
    if (
      test.targets.length === 0 ||
      test.checks.some(({ claim }) => claim === "snapshot" && test.language !== "javascript")
    )
      return true;
    const names = entrances(test.language);
    const used = test.checks.flatMap(({ terms }) => [terms?.subject, terms?.expected].flatMap(within));
    const roots = [...test.targets, ...used].map(({ name }) => name);
    return (
      !names || [...roots, ...wordsOf(test)].some((name) => names.has(name) || (name === "default" && names.size > 0))
    );
  }
  return {
    isAffected: (test) => verdicts.get(test) ?? (verdicts.set(test, reaches(test)).get(test) as boolean),
    goesThroughCaller(name, { location: { file }, terms }) {
      if (tokensOf(version.lines(file).join("\n")).includes(name)) return false;
      const callers = after.callers(languageOf(file) as LanguageId, new Set());
      const roots = new Set(within(terms?.subject).map((term) => term.name));
      return callers(name)?.some((caller) => reachOf(caller, roots, callers) === "yes") === true;
    },
    isAnyAffected: () => isDataChanged() || edited().length > 0,
    isBehaviourAffected: () => isDataChanged() || changes().some(({ units }) => units?.length !== 0),
    isUpgraded: lazy(() =>
      paths.some((path) => {
        // A new dependency may move others in the lock file, so a changed manifest decides.
        const isLock = LOCK.test(path) && !paths.some((each) => MANIFEST.test(each));
        if (!isLock && !MANIFEST.test(path) && !isWorkflow(path)) return false;
        const [old = [], next = []] = [before, after].map(({ snapshot }) => versionsIn(snapshot.read(path)).split(","));
        return matchBy(old, next, [String]).lost.some(Boolean);
      }),
    ),
  };
}
