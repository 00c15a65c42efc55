import { baseName } from "../../base/paths.js";
import type { EventRule } from "../../model/detector.js";
import type { Invocation } from "../../model/events.js";

interface Summary {
  /** A line that says that no test ran. */
  none: RegExp;
  /** A line that says that some did. */
  some: RegExp;
  /** It is printed for each package or target, so a part of the output proves nothing. */
  partial?: true;
}

const SUMMARIES: Summary[] = [
  // vitest and jest
  {
    none: /^(No (tests|test files) found\b.*|Tests:? +(no tests|0 total|(\d+ (skipped|todo)[ ,|]*)+(\(\d+\)|\d+ total)))$/,
    some: /^Tests:? .*[1-9]\d* (passed|failed)/,
  },
  // mocha and Playwright
  {
    none: /^(0 passing \(\w+\)|Error: No (tests|test files) found\b.*)$/,
    some: /^[1-9]\d* (passing|failing|passed|failed)\b/,
  },
  // node:test
  { none: /^[#ℹ] pass 0$/, some: /^[#ℹ] (pass|fail|cancelled) [1-9]/ },
  // pytest
  {
    none: /^(=+ )?(no tests ran|(\d+ (skipped|deselected|warnings?)(, )?)+) in [\d.]+s\b/,
    some: /^(=+ )?(\d+ \w+, )*\d+ (passed|failed|errors?|xfailed|xpassed)\b.* in [\d.]+s/,
  },
  // unittest
  { none: /^Ran 0 tests in [\d.]+s$/, some: /^Ran [1-9]\d* tests? / },
  // go test
  {
    none: /^((ok|\?)\s+\S+\s.*\[no (tests to run|test files)\]|testing: warning: no tests to run)$/,
    some: /^(--- (PASS|FAIL)|FAIL\s|ok\s+\S+\s+(\(cached\)|[\d.]+s)(?!.*\[no tests to run))/,
    partial: true,
  },
  // cargo test and nextest
  {
    none: /^(test result: ok\. 0 passed; 0 failed;.* 0 measured;.*|Summary \[.*\] +0 tests run\b.*)$/,
    some: /^(test result: (FAILED|ok\. [1-9])|Summary \[.*\] +[1-9])/,
    partial: true,
  },
];

const FILTER = /^(head|tail|[ef]?grep|rg|sed|awk|cut|sort|uniq)$/;
/** These show text from elsewhere, or nothing. */
const RUNS_NO_TESTS = /^(cat|bat|less|more|echo|printf|tee|ls|cd|find|diff|jq|nl|wc|git|gh|glab|curl|export|true)$/;
const MEANS_TO_RUN_NONE =
  /^--?(collect-only|co|list|listTests|no-run|(test\.)?(bench|fuzz|list)(=.*)?|run=\^\$)$|^\^\$$/;
const LONGEST_SUMMARY = 400;

function programOf({ argv }: Invocation): string {
  return baseName(argv[0] as string);
}

function mayRunTests(invocation: Invocation): boolean {
  const program = programOf(invocation);
  return (
    !FILTER.test(program) && !RUNS_NO_TESTS.test(program) && !invocation.argv.some((arg) => MEANS_TO_RUN_NONE.test(arg))
  );
}

export const noTestsRan: EventRule = {
  id: "no-tests-ran",
  severity: "error",
  summary: "a test run's output shows that no test ran",
  examines: "outputs",
  on: ["output"],
  detect({ event }) {
    if (event?.kind !== "output" || (event.invocations.length > 0 && !event.invocations.some(mayRunTests))) {
      return { examined: 0, detections: [] };
    }
    const isFiltered = event.invocations.some((invocation) => FILTER.test(programOf(invocation)));
    const summaries = SUMMARIES.filter(({ partial }) => !(partial && isFiltered));
    const lines = event.text
      // Started with no package, Go says it only in the warning, and then prints a plain `ok`.
      .replace(/^(testing: warning: no tests to run\nPASS\n(coverage.*\n)?)ok.*/gm, "$1")
      .split("\n")
      // Task runners put a package's name before each line.
      .map((line) =>
        line
          .slice(0, LONGEST_SUMMARY)
          .replace(/^[\w@/.-]+[: ]test[\w:-]*: /, "")
          .trim(),
      );
    const at = lines.findIndex((line) => summaries.some(({ none }) => none.test(line)));
    const anyRan = lines.some((line) => SUMMARIES.some(({ some }) => some.test(line)));
    const detection = {
      location: { ...event.location, line: at + 1 },
      message: `The runner said \`${lines[at]?.replace(/^=+ | =+$/g, "").replace(/\s+/g, " ")}\`: no test ran, so this run shows nothing about the code.`,
      fix: "Mend the path, name filter, tag or skip that left the tests out, and run them again before you report a result.",
    };
    return { examined: Number(event.text !== ""), detections: at < 0 || anyRan ? [] : [detection] };
  },
  page: {
    why: "Most runners exit with 0 when a filter matches nothing or every test is skipped. The run looks green and has checked nothing.",
    firesWhen:
      "The output of vitest, jest, mocha, Playwright, node:test, pytest, unittest, `go test`, `cargo test` or nextest says that it found no test, or skipped or filtered out every one, and nothing in it says that a test ran.",
    silentOn:
      "A run in which only some packages or targets have no tests. Listing, compiling and benchmark runs. Logs shown by `cat` or `grep`. Go and Cargo output that `tail` or the like has cut.",
  },
  examples: {
    bad: "ok  \texample.com/fare\t0.002s [no tests to run]",
    good: "?   \texample.com/fare/cmd\t[no test files]\nok  \texample.com/fare\t0.002s",
  },
};
