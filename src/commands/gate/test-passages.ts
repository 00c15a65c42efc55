import { isOwnSource, isTestPath } from "../../core/base/file-kinds.js";
import { lazy, memoize, perObject } from "../../core/base/memo.js";
import { baseName, languageOf } from "../../core/base/paths.js";
import type { Passage } from "../../core/change/awareness.js";
import { isTestData } from "../../core/change/goldens.js";
import { type Callers, handlesOf } from "../../core/change/reach.js";
import { stemOf, type Unit } from "../../core/change/units.js";
import { flatten, nameOf } from "../../core/change/walk.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { codeOf, withoutComments } from "../../languages/scan.js";
import { mentionsAny } from "./code-view.js";

/** Where tests name a piece of production code. It goes by their text, so that none has to be judged. */

/** A table of cases may stand this far above the call that uses it. */
const LINES_ABOVE = 40;
const LINES_BELOW = 15;
const MAX_CALLER_DEPTH = 3;
const MAX_PASSAGES = 200;
/** A larger data file holds nearly any value. */
const MAX_CASES_SIZE = 4000;
const RUST_TESTS = /#\[(cfg\(test\)\]\s*(pub )?mod \w+\s*\{|(\w+::)?test\b)/;

/** A Rust file holds its tests at its end. */
function testCodeOf(snapshot: Snapshot, path: string, language: LanguageId): string {
  const text = snapshot.read(path) ?? "";
  const start = isTestPath(path) ? 0 : language === "rust" ? text.search(RUST_TESTS) : -1;
  return start < 0 ? "" : text.slice(0, start).replace(/.+/g, "") + text.slice(start);
}

function assignedIn({ node }: Unit): string[] {
  return flatten(node).flatMap((each) => (each.kind === "assign" && !each.declares && nameOf(each.target)) || []);
}

export class TestPassages {
  readonly #texts = lazy(() =>
    this.snapshot.paths
      .filter((path) => languageOf(path) === this.language && isOwnSource(path))
      .filter((path) => this.language === "rust" || isTestPath(path))
      .map((path) => ({ path, text: testCodeOf(this.snapshot, path, this.language) })),
  );
  readonly #lines = memoize((path) => {
    const text = testCodeOf(this.snapshot, path, this.language);
    return { lines: withoutComments(text, this.language).split("\n"), code: codeOf(text, this.language).split("\n") };
  });
  readonly #data = lazy(() => this.snapshot.paths.filter(isTestData));
  /** The small data files that a test file names, since its cases may stand there. */
  readonly #casesOf = memoize((path) => {
    const text = this.snapshot.read(path) as string;
    const named = this.#data().filter((file) => text.includes(baseName(file)));
    return named
      .map((file) => this.snapshot.read(file) ?? "")
      .filter(({ length }) => length <= MAX_CASES_SIZE)
      .join("\n");
  });
  readonly #reaching = perObject<Unit, Passage[]>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly language: LanguageId,
  ) {}

  namesAny(units: Unit[]): boolean {
    return units.flatMap(handlesOf).some((name) => this.#naming(name).length > 0);
  }

  /** The passages that name the unit, and then those that name one of its callers. */
  reaching(unit: Unit, callersOf: Callers): Passage[] {
    return this.#reaching(unit, () => {
      // Code that runs at start-up is called by no name. It acts through what it assigns.
      const isStartUp = unit.name === "init" || unit.name === stemOf(unit.location.file);
      const names = new Set([...handlesOf(unit), ...(isStartUp ? assignedIn(unit) : [])]);
      let near = names;
      for (let depth = 0; depth < MAX_CALLER_DEPTH; depth++) {
        if (depth === 1) near = new Set(names);
        for (const name of [...names])
          for (const handle of (callersOf(name) ?? []).flatMap(handlesOf)) names.add(handle);
      }
      return [...names]
        .flatMap((name) => this.#naming(name).map((passage) => ({ ...passage, isIndirect: !near.has(name) })))
        .slice(0, MAX_PASSAGES);
    });
  }

  #naming(name: string): Passage[] {
    const word = mentionsAny([name]);
    return this.#texts().flatMap(({ path, text }) => {
      if (!word.test(text)) return [];
      const { lines, code } = this.#lines(path);
      const uses = [...lines.keys()].filter((at) => word.test(lines[at] as string));
      // An import says less than a call, and a word in a title says nothing.
      const imports = uses.filter((at) => /^\s*(import|from|use)\b|\brequire\(/.test(code[at] as string));
      const calls = uses.filter((at) => word.test(code[at] as string) && !imports.includes(at));
      return (calls.length > 0 ? calls : imports).slice(0, MAX_PASSAGES).map((at) => ({
        location: { file: path, line: at + 1, column: 1 },
        text: [...lines.slice(Math.max(0, at - LINES_ABOVE), at + LINES_BELOW), this.#casesOf(path)].join("\n"),
      }));
    });
  }
}
