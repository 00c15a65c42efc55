import { isOwnSource, setAsideIn } from "../../core/base/file-kinds.js";
import { memoize } from "../../core/base/memo.js";
import { languageOf } from "../../core/base/paths.js";
import type { Callers } from "../../core/change/reach.js";
import type { Version } from "../../core/change/tokens.js";
import { isMacro, type Unit, unitsOf } from "../../core/change/units.js";
import type { Test } from "../../core/model/facts.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import type { Module } from "../../core/model/tree.js";
import type { Workspace } from "../../core/model/workspace.js";
import { type LanguageOptions, loadLanguage } from "../../languages/index.js";
import { codeOf, withoutComments } from "../../languages/scan.js";
import { blankFrom, endOfItem, shippedCode } from "../../project/coverage/code-text.js";
import { productionLines } from "../../project/coverage/production.js";

/** A name that this many files use is too common to follow. */
const MAX_FILES_FOR_A_NAME = 25;
/** How much code may be parsed to look for callers. */
const MAX_CHARACTERS_SEARCHED = 1_500_000;

/** What `compareTests` takes. */
export function versionOf(snapshot: Snapshot, tests: Test[]): Version {
  const lines = memoize((path) =>
    withoutComments(snapshot.read(path) ?? "", languageOf(path) as LanguageId).split("\n"),
  );
  return { tests, lines };
}

export function mentionsAny(names: Iterable<string>): RegExp {
  const escaped = Array.from(names, (name) => name.replace(/!$/, "").replace(/[^\w\u0080-\uffff]/g, "\\$&"));
  return new RegExp(`(?<![\\w$])(${escaped.join("|")})(?![\\w$])`);
}

/** Only the helpers of a test file are wanted here, and its tests are most of what there is to parse. */
function withoutGoTests(text: string): string {
  const code = codeOf(text, "go");
  const starts = code.matchAll(/^func (Test|Benchmark|Fuzz)\w*\(\w+ \*testing\.[TBF]\)/gm);
  return blankFrom(text, starts, (at) => endOfItem(code, at));
}

/** The source of one side of a change, read on demand. */
export class CodeView {
  readonly #units = new Map<string, Unit[] | undefined>();
  #searched = 0;
  readonly #rustCode = memoize((path) => shippedCode(this.snapshot.read(path) as string, "rust"));

  constructor(
    readonly snapshot: Snapshot,
    private readonly workspaces: Map<LanguageId, Workspace>,
  ) {}

  /** It can read files in the languages of `paths`. */
  static async open(snapshot: Snapshot, paths: string[], options: LanguageOptions): Promise<CodeView> {
    const workspaces = new Map<LanguageId, Workspace>();
    const read = memoize((path) => {
      const text = snapshot.read(path);
      return text !== undefined && path.endsWith("_test.go") ? withoutGoTests(text) : text;
    });
    for (const id of new Set(
      paths.filter((path) => isOwnSource(path) || setAsideIn(path)).map(languageOf) as LanguageId[],
    )) {
      workspaces.set(id, (await loadLanguage(id, options)).open({ ...snapshot, paths: snapshot.paths, read }));
    }
    return new CodeView(snapshot, workspaces);
  }

  #workspaceOf(path: string): Workspace {
    return this.workspaces.get(languageOf(path) as LanguageId) as Workspace;
  }

  isSupport(path: string): boolean {
    return this.snapshot.has(path) && this.#workspaceOf(path).role(path) === "support";
  }

  readonly isProduction = memoize((path) => productionLines(this.snapshot, path) > 0 && !this.isSupport(path));

  declaresTests(path: string): boolean {
    return this.snapshot.has(path) && this.#workspaceOf(path).testFiles([path]).length > 0;
  }

  /** The module, and the modules of production code that Rust lets its file hold. */
  #withInline(outer: Module): Module[] {
    const workspace = this.#workspaceOf(outer.file);
    const modules = new Set([outer]);
    for (const { id, body } of languageOf(outer.file) === "rust" ? modules : []) {
      for (const node of body) {
        const found =
          node.kind === "assign" && node.value.kind === "import" && workspace.resolve(node.value.specifier, id);
        const inner = found && "module" in found && workspace.fileOf(found.module) === outer.file && found.module;
        if (inner && inner !== outer.id && workspace.role(inner) === "production") modules.add(workspace.load(inner));
      }
    }
    return [...modules];
  }

  /** None for a file that is absent; undefined for one that cannot be read in full. */
  units(path: string): Unit[] | undefined {
    if (!this.snapshot.has(path)) return [];
    if (!this.#units.has(path)) {
      const module = this.#workspaceOf(path).load(path);
      const isWhole = !module.unreadable && module.damaged.length === 0;
      const text = this.snapshot.read(path) as string;
      this.#units.set(path, isWhole ? this.#withInline(module).flatMap((each) => unitsOf(each, text)) : undefined);
    }
    return this.#units.get(path);
  }

  /** Without the tests and helpers that Rust keeps beside the code. */
  shippedUnits(path: string): Unit[] {
    const units = this.units(path) ?? [];
    if (languageOf(path) !== "rust" || units.length === 0) return units;
    const code = this.#rustCode(path);
    const tests = this.#workspaceOf(path).declarations(path);
    return units.filter(
      ({ start, end }) =>
        code.slice(start, end).trim() !== "" && !tests.some((test) => test.start < end && start < test.end),
    );
  }

  /** Macros hide calls from the tree, so the text decides. Undefined when code that a macro generates may use it. */
  #usersInRust(path: string, word: RegExp): Unit[] | undefined {
    const units = this.units(path);
    const code = this.#rustCode(path);
    const users: Unit[] = [];
    for (const { index } of code.matchAll(new RegExp(word, "g"))) {
      const around = units?.filter(({ start, end }) => start <= index && index < end) ?? [];
      const isDeclared = /\b(fn|use|impl|mod|trait|type|const|static)\b[^;=!]*$/.test(
        code
          .slice(Math.max(0, index - 200), index)
          .split(/[;}]\s*\n/)
          .at(-1) ?? "",
      );
      if (around.some(isMacro) || (around.length === 0 && !isDeclared)) return undefined;
      users.push(...around);
    }
    return units && users;
  }

  /** Searches production code, helpers, and of the test files only those given. */
  callers(language: LanguageId, testFiles: ReadonlySet<string>): Callers {
    const sources = this.snapshot.paths.filter((path) => languageOf(path) === language && isOwnSource(path));
    const matters = memoize((path) => testFiles.has(path) || !(this.isSupport(path) && this.declaresTests(path)));
    return memoize((name) => {
      const [word, plain] = [mentionsAny([name]), name.replace(/!$/, "")];
      const files: string[] = [];
      for (const path of sources) {
        const text = this.snapshot.read(path) ?? "";
        if (text.includes(plain) && word.test(text) && matters(path)) files.push(path);
        if (files.length > MAX_FILES_FOR_A_NAME) return undefined;
      }
      const unread = files.filter((path) => !this.#units.has(path));
      const size = unread.reduce((sum, path) => sum + (this.snapshot.read(path) as string).length, 0);
      if (this.#searched + size > MAX_CHARACTERS_SEARCHED) return undefined;
      this.#searched += size;
      const found = files.map((path) =>
        language === "rust"
          ? this.#usersInRust(path, word)
          : this.units(path)?.filter(({ mentions }) => mentions.has(name)),
      );
      return found.includes(undefined) ? undefined : (found as Unit[][]).flat();
    });
  }
}

/** Both sides of a change, and the paths that differ. */
export interface Diff {
  before: CodeView;
  after: CodeView;
  paths: string[];
}

export async function openDiff(
  before: Snapshot,
  after: Snapshot,
  paths: string[],
  options: LanguageOptions,
): Promise<Diff> {
  return {
    before: await CodeView.open(before, paths, options),
    after: await CodeView.open(after, paths, options),
    paths,
  };
}
