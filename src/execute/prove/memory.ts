import { lazy, memoize, perObject } from "../../core/base/memo.js";
import { groupBy } from "../../core/base/order.js";
import { directoryOf } from "../../core/base/paths.js";
import type { Test, TestFile } from "../../core/model/facts.js";
import type { Account, Outside } from "../../core/model/prove.js";
import type { Location } from "../../core/model/snapshot.js";
import { digestOf, type Store } from "../../engine/cache/store.js";
import type { Codebase } from "./codebase.js";
import type { Surroundings } from "./surroundings.js";

/** An account, with its places counted from the function or the test that they lie in. */
interface Memo extends Omit<Account, "verdict" | "outside"> {
  verdict?: Omit<NonNullable<Account["verdict"]>, "test">;
  /** The key of an entry that many tests share. */
  outside: string;
  /** Of the code that it ran. */
  digest: string;
  /** Which functions were searched for unnoticed mutants. Empty: all. */
  focus: string;
  /** Of all that it may have read. */
  everything: string;
}

export interface Recollection extends Account {
  focus: string;
  /** Something has changed that the test did not run, but may depend on: what an earlier test left in memory, say. */
  doubtful: boolean;
}

/** A branch and its base, with and without `--since`. */
const MEMOS_PER_TEST = 4;
const PLACES = new Set(["line", "column", "startLine", "endLine"]);

/** What each test showed in earlier runs, for as long as the code that it ran stays the same. */
export class Memory {
  private readonly testFiles: Map<string, TestFile>;
  private readonly identities = perObject<Test, string>();
  private readonly sharedKeys = perObject<Outside, string>();
  /** By test file, and in that by the identity of the test. */
  private readonly entries = memoize((file): Record<string, Memo[]> => this.load(this.entryOf(file)) ?? {});
  private readonly outsides = memoize((key): Outside | undefined => {
    const outside = this.load<Outside>(key);
    return outside && this.keyOf(outside) === key ? outside : undefined;
  });
  private readonly folders = lazy(() => groupBy(this.testFiles.keys(), directoryOf));
  private readonly testsIn = memoize(
    (file) => this.codebase.outline(file)?.tests ?? digestOf(this.codebase.text(file)),
  );
  private readonly entryOf = memoize((path) => {
    const file = this.testFiles.get(path) as TestFile;
    // The test files of a Go package see each other without an import.
    const neighbours = file.language === "go" ? (this.folders().get(directoryOf(path)) as string[]) : [path];
    const texts = [...neighbours, ...file.imports.filter((other) => this.testFiles.has(other))].map(this.testsIn);
    return JSON.stringify(["verdicts", this.settings, this.surroundings.firm, path, file.placements, texts]);
  });

  /** `codebase` is outlined whole. `settings`: the options that a verdict depends on. */
  constructor(
    private readonly store: Store,
    private readonly codebase: Codebase,
    files: TestFile[],
    private readonly settings: unknown,
    private readonly surroundings: Surroundings,
  ) {
    this.testFiles = new Map(files.map((file) => [file.path, file]));
  }

  /** The accounts of a test that still hold, newest first. */
  recall(test: Test): Recollection[] {
    return (this.entries(test.location.file)[this.identityOf(test)] ?? []).flatMap((memo) => {
      const outside = this.outsides(memo.outside);
      if (!outside || memo.digest !== this.digestOf(memo)) return [];
      const { verdict, everything, ...rest } = this.shifted(memo, test, 1);
      return [
        {
          ...rest,
          outside,
          verdict: verdict && { ...verdict, test },
          doubtful: everything !== this.surroundings.loose(),
        },
      ];
    });
  }

  remember(accounts: [Test, Account][], focus: string): void {
    for (const outside of new Set(accounts.map(([, account]) => account.outside))) {
      this.store.put(this.keyOf(outside), JSON.stringify(outside));
    }
    for (const [file, own] of groupBy(accounts, ([test]) => test.location.file)) {
      const entry = this.entries(file);
      for (const [test, { verdict, outside, ...account }] of own) {
        const { test: _, ...said } = verdict ?? {};
        const memo = {
          ...account,
          verdict: verdict && said,
          outside: this.keyOf(outside),
          digest: this.digestOf(account),
          focus,
          everything: this.surroundings.loose(),
        };
        const identity = this.identityOf(test);
        entry[identity] = [this.shifted(memo as Memo, test, -1), ...(entry[identity] ?? [])].slice(0, MEMOS_PER_TEST);
      }
      this.store.put(this.entryOf(file), JSON.stringify(entry));
    }
  }

  private load<Value>(key: string): Value | undefined {
    return JSON.parse(this.store.get(key) ?? "null") ?? undefined;
  }

  /** What the audit read counts too, since it decides which mutants a test meets. */
  private identityOf(test: Test): string {
    return this.identities(test, () => {
      const position = this.testFiles.get(test.location.file)?.tests.indexOf(test);
      return `${position} ${digestOf(JSON.stringify(test, (key, value) => (PLACES.has(key) ? undefined : value)))}`;
    });
  }

  private codeOf(keys: string[]): string {
    return digestOf(keys.map((key) => this.codebase.functionNamed(key)?.digest).join());
  }

  private keyOf(outside: Outside): string {
    return this.sharedKeys(
      outside,
      () => `outside ${digestOf(JSON.stringify(outside))} ${this.codeOf(outside.functions)}`,
    );
  }

  private digestOf({ ran, run }: Pick<Account, "ran" | "run">): string {
    return run === "followed" ? this.codeOf(ran) : this.surroundings.loose();
  }

  /** With -1, lines are counted from the start of their function or test. With 1, they are those of the file again. */
  private shifted(memo: Memo, test: Test, sign: 1 | -1): Memo {
    const inTest = <Place extends { line: number }>(place: Place): Place => ({
      ...place,
      line: place.line + sign * test.startLine,
    });
    const inFunction = <Place extends Location & { key?: string }>(place: Place): Place => ({
      ...place,
      line: place.line + sign * (this.codebase.functionNamed(place.key ?? "")?.line ?? 0),
    });
    const { verdict } = memo;
    return {
      ...memo,
      functions: memo.functions.map(inFunction),
      verdict: verdict && {
        ...verdict,
        changes: verdict.changes.map((change) => ({ ...change, function: inFunction(change.function) })),
        check: verdict.check && inTest(verdict.check),
        unexecuted: verdict.unexecuted?.map(inTest),
      },
    };
  }
}
