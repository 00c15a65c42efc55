import type { Rule } from "../../model/detector.js";
import type { Skip } from "../../model/facts.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

const FORMS: Record<Skip["form"], [saw: string, fix: string]> = {
  skip: ["The test is skipped on every run", "Fix it and remove the skip, or delete it."],
  ignored: [
    "The test has `#[ignore]`, and no CI job runs it",
    "Remove `#[ignore]`, or run the test in CI with `cargo test -- --ignored`.",
  ],
  todo: ["The test is still to be written", "Write it, or delete it."],
  xfail: ["The test passes whether it fails or not", "Fix it, or give the mark `strict=True`."],
  override: [
    "The test is an empty override of an inherited test",
    "Mark it as skipped, with a reason, or write it for this class.",
  ],
  "empty-table": ["The test's table has no rows", "Add a row, or delete the test."],
  "commented-out": ["The test is commented out", "Uncomment it, or delete it."],
};

export const skippedTest: Rule = {
  id: "skipped-test",
  severity: "error",
  summary: "a test that is disabled on every run",
  examines: "tests",
  detect: onVerdict("skipped-test", (test) => {
    const { form, location, reason } = test.skip as Skip;
    const [saw, fix] = FORMS[form];
    const given = reason ? ` ("${reason.slice(0, 100)}")` : "";
    return { location, message: `${saw}${given}, so it does not notice when the code breaks.`, fix };
  }),
  page: {
    why: "A disabled test makes the code look tested, but nobody notices when that code breaks.",
    firesWhen:
      "The test is disabled on every run: `.skip`, `xit`, `@pytest.mark.skip`, an unconditional `t.Skip`, `#[ignore]`, an empty table, an empty override of an inherited test, or it is commented out.\n\nIt is a warning when a reason is given: as an argument, in the title after `SKIP:`, `TODO:` or `FIXME:`, in a comment beside the test, or in a comment about the skip above its suite or at the head of the file. It is also a warning for `todo`, a non-strict `xfail`, an empty override, a commented-out test that calls a name which its file no longer knows, and Rust's `#[ignore]`, which marks tests that run only on request.",
    silentOn:
      "The rule does not report a test that runs only when a condition is true, such as a platform, a version or the absence of `-short`. It accepts `#[ignore]` when CI runs the ignored tests.",
  },
  samples: samples({
    javascript: [
      js(PINNED.javascript, undefined, "test.skip"),
      js(PINNED.javascript, undefined, 'test.skipIf(process.platform === "win32")'),
    ],
    python: [
      `@pytest.mark.skip\n${py(PINNED.python)}`,
      `@pytest.mark.skipif(sys.platform == "win32", reason="no meter there")\n${py(PINNED.python)}`,
    ],
    go: [go(`t.SkipNow()\n${PINNED.go}`), go(`if runtime.GOOS == "windows" {\n\tt.SkipNow()\n}\n${PINNED.go}`)],
    rust: [
      rs(PINNED.rust, undefined, "#[test]\n#[ignore]\n"),
      rs(PINNED.rust, undefined, "#[test]\n#[cfg_attr(windows, ignore)]\n"),
    ],
  }),
};
