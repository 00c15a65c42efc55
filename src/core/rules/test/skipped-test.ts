import type { Rule } from "../../model/detector.js";
import type { Skip } from "../../model/facts.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

const FORMS: Record<Skip["form"], [saw: string, fix: string]> = {
  skip: ["The test is skipped on every run", "Mend it and remove the skip, or delete it."],
  ignored: [
    "The test is ignored, and CI never asks for ignored tests",
    "Remove `#[ignore]`, or run `cargo test -- --ignored` in CI.",
  ],
  todo: ["The test is still to be written", "Write it, or delete it."],
  xfail: ["The test passes whether it fails or not", "Mend it, or give the mark `strict=True`."],
  "empty-table": ["The test's table has no rows", "Add a row, or delete the test."],
  "commented-out": ["The test is commented out", "Bring it back, or delete it."],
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
    return { location, message: `${saw}${given}, so whatever it guards can break unnoticed.`, fix };
  }),
  page: {
    why: "A disabled test still counts in people's minds, while what it guarded decays.",
    firesWhen:
      "The test is disabled on every run: `.skip`, `xit`, `@pytest.mark.skip`, an unconditional `t.Skip`, `#[ignore]`, an empty table, or it is commented out. It is a warning when a reason is given, as an argument or an adjacent comment, and for `todo` and a bare non-strict `xfail`.",
    silentOn: "Platform, version and `-short` conditions. `#[ignore]` when CI asks for ignored tests.",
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
