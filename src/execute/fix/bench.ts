import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { perObject } from "../../core/base/memo.js";
import { codeOf, type TestCode } from "../../core/fix/code.js";
import { type Edit, edited, type Line, textOf } from "../../core/fix/lines.js";
import { type Sheet, sheetOf, type Version, versionOf } from "../../core/fix/sheet.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { Writer } from "../../core/model/fix.js";
import type { Workspace } from "../../core/model/workspace.js";
import type { TestResult } from "../../core/prove/match.js";
import type { Fault } from "../runners/compiled.js";
import { runTests } from "../runners/index.js";
import type { RunOptions } from "../runners/runner.js";
import type { Scratch } from "../runners/scratch.js";
import type { Recorder } from "./recorder.js";

/** Audits only these files, with these texts in place of their own. */
export type Reaudit = (
  texts: [path: string, text: string][],
) => Promise<{ file: TestFile; text: string; workspace: Workspace }[]>;

/** A copy in which all that was overlaid can be put back, so that `prove` can use it and leave its builds behind. */
export function restorable(scratch: Scratch): Scratch & { restore(): void } {
  const originals = new Map<string, Uint8Array | undefined>();
  const contentOf = (path: string): Buffer | undefined =>
    existsSync(join(scratch.root, path)) ? readFileSync(join(scratch.root, path)) : undefined;
  const overlay: Scratch["overlay"] = (files) => {
    for (const [path, content] of files) {
      const now = contentOf(path);
      if (!originals.has(path)) originals.set(path, now);
      // A new time on the file would make Cargo build it again.
      if (content === undefined || !now?.equals(Buffer.from(content))) scratch.overlay([[path, content]]);
    }
  };
  return { ...scratch, overlay, restore: () => overlay(originals) };
}

export interface Workshop {
  scratch: ReturnType<typeof restorable>;
  recorder: Recorder;
  reaudit: Reaudit;
  options: RunOptions;
  /** A warning fails the build of Rust code, so a repair must be built without the options of `prove`, which silence lints. */
  deniesWarnings: boolean;
  show(doing: string): void;
}

/** What the audit says of some files in their present versions. */
export interface Reading {
  files: TestFile[];
  /** The present facts of a test of the original. Undefined if it is gone, or can no longer be read. */
  now(test: Test): Test | undefined;
  /** Of a test of the original, or of `files`. */
  code(test: Test): TestCode | undefined;
}

export interface Trial extends Pick<RunOptions, "narrow" | "verbose" | "together"> {
  env?: Record<string, string>;
  /** The versions hold statements of the recorder. */
  records?: boolean;
  /** The compiler rejects this test's version. */
  onFault?(test: Test): void;
}

export type Results = Map<Test, TestResult>;

/** Test files of one language, whose tests can be given other versions and run. A test is named by its original facts. */
export class Bench {
  readonly versions = new Map<Test, Version>();
  private readonly baseline: Results = new Map();

  /** `originals` has the lines of each file. They may be exchanged for others, if every test stays on its own. */
  constructor(
    readonly shop: Workshop,
    readonly files: TestFile[],
    readonly originals: Map<string, Line[]>,
    readonly writer: Writer,
  ) {}

  sheet(path: string): Sheet {
    const own = [...this.versions].filter(([test]) => test.location.file === path);
    return sheetOf(this.originals.get(path) as Line[], new Map(own), this.writer);
  }

  versionOf(test: Test): Version {
    return this.versions.get(test) ?? versionOf(this.originals.get(test.location.file) as Line[], test);
  }

  /** The test's present version with these edits, whose offsets are those of `code`. */
  editedVersion(test: Test, code: TestCode, edits: Edit[], imports: string[] = []): Version {
    const version = this.versionOf(test);
    return { lines: edited(version.lines, edits, code.span.start), imports: [...version.imports, ...imports] };
  }

  /** Audits the files of these tests. */
  async read(tests: Test[]): Promise<Reading> {
    const sheets = new Map(this.filesOf(tests).map(({ path }) => [path, this.sheet(path)]));
    const audited = await this.shop.reaudit([...sheets].map(([path, { text }]) => [path, text]));
    const byPath = new Map(audited.map((each) => [each.file.path, each]));
    function now(test: Test): Test | undefined {
      const { file } = test.location;
      const first = sheets.get(file)?.rangeOf(test)[0];
      return byPath.get(file)?.file.tests.find(({ startLine, name }) => startLine === first && name === test.name);
    }
    const codes = perObject<Test, TestCode | undefined>();
    const code = (test: Test): TestCode | undefined => {
      const read = byPath.get(test.location.file);
      const facts = read?.file.tests.includes(test) ? test : now(test);
      return (
        facts && read && codes(facts, () => codeOf(facts, read.file.tests, read.text, read.workspace, this.writer))
      );
    };
    // Which runner takes a file may be known only from the whole repository.
    const files = this.filesOf(tests).map((file) => ({ ...file, tests: byPath.get(file.path)?.file.tests ?? [] }));
    return { files, now, code };
  }

  /** Puts the present versions into the copy. */
  lay(records = false): void {
    const { scratch, recorder } = this.shop;
    for (const { path, language } of this.files) {
      const { text } = this.sheet(path);
      scratch.overlay(records ? recorder.files(language, path, text) : [[path, text]]);
    }
  }

  /** Runs the files of these tests in their present versions, and gives a result for every test that it was to run. */
  async run(tests: Test[], { env = {}, records, onFault, ...rest }: Trial): Promise<Results> {
    const { scratch, options } = this.shop;
    const files = this.filesOf(tests);
    const moved = new Map<Test, Test>();
    // A runner matches its results by lines, so the facts have to move with the text.
    const laid = files.map((file): TestFile => {
      const sheet = this.sheet(file.path);
      const own = file.tests.filter((test) => this.versions.get(test)?.lines.length !== 0);
      for (const test of own) moved.set(test, movedTo(test, sheet.rangeOf(test)));
      return { ...file, tests: own.map((test) => moved.get(test) as Test) };
    });
    const mend = (errors: Fault[][]): boolean => {
      const faulty = onFault ? this.blame(errors) : [];
      const before = faulty.map((test) => this.versions.get(test));
      for (const test of faulty) onFault?.(test);
      this.lay(records);
      return faulty.some((test, index) => this.versions.get(test) !== before[index]);
    };
    scratch.tidy();
    this.lay(records);
    scratch.sandbox.overrides = env;
    // The recorder is not written to pass every lint.
    const cargo = records || !this.shop.deniesWarnings ? options.cargo : undefined;
    const wanted = rest.narrow ? tests : [...moved.keys()];
    const placed = wanted.map((test) => moved.get(test) as Test);
    const results = await runTests(scratch, laid, placed, { ...options, ...rest, mend, cargo });
    scratch.sandbox.overrides = {};
    return new Map(wanted.map((test) => [test, results.get(moved.get(test) as Test) as TestResult]));
  }

  /** How these tests fare with no test of their files changed. It is asked only when something is red. */
  async before(tests: Test[]): Promise<Results> {
    const missing = tests.filter((test) => !this.baseline.has(test));
    if (missing.length === 0) return this.baseline;
    const versions = [...this.versions];
    this.versions.clear();
    for (const [test, result] of await this.run(missing, { narrow: this.isCompiled })) this.baseline.set(test, result);
    for (const [test, version] of versions) this.versions.set(test, version);
    return this.baseline;
  }

  /** Each test then has a process of its own, so that running its neighbours shows nothing about it. */
  get isCompiled(): boolean {
    return ["go", "rust"].includes(String(this.files[0]?.language));
  }

  /** The changed tests that hold a place of an error. An unused import is the fault of those that no longer use it. */
  blame(errors: Fault[][]): Test[] {
    const sheets = new Map<string, Sheet>();
    const culprits = ({ file, line }: Fault): Test[] => {
      const changed = [...this.versions.keys()].filter(({ location }) => location.file === file);
      if (changed.length === 0) return [];
      const sheet = sheets.get(file) ?? this.sheet(file);
      sheets.set(file, sheet);
      const holding = changed.filter((test) => sheet.rangeOf(test)[0] <= line && line <= sheet.rangeOf(test)[1]);
      const name = /(\w+)\W*$/.exec(sheet.lines[line - 1]?.text ?? "")?.[1] ?? "";
      const uses = ({ lines }: Version): boolean => textOf(lines).includes(name);
      const original = this.originals.get(file) as Line[];
      const losing = changed.filter((test) => uses(versionOf(original, test)) && !uses(this.versionOf(test)));
      return [holding, losing].find(({ length }) => length > 0) ?? changed;
    };
    return [...new Set(errors.flatMap((faults) => faults.map(culprits).find(({ length }) => length > 0) ?? []))];
  }

  private filesOf(tests: Test[]): TestFile[] {
    const paths = new Set(tests.map(({ location }) => location.file));
    return this.files.filter(({ path }) => paths.has(path));
  }
}

function movedTo(test: Test, [startLine, endLine]: [number, number]): Test {
  const line = test.location.line + startLine - test.startLine;
  return { ...test, startLine, endLine, location: { ...test.location, line } };
}
