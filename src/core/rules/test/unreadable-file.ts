import type { Rule } from "../../model/detector.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

export const unreadableFile: Rule = {
  id: "unreadable-file",
  severity: "error",
  summary: "a test file from which nothing can be read",
  examines: "test files",
  detect: ({ files }) => ({
    examined: files.length,
    detections: files
      .filter((file) => file.unreadable)
      .map(({ path, unreadable }) => ({
        location: { file: path, line: Number(/\bline (\d+)/.exec(unreadable as string)?.[1] ?? 1), column: 1 },
        message: `Nothing can be read from this test file, because ${unreadable}. Its tests were not examined.`,
        fix: "Fix the file. If it is not a test, list it under `ignore` in crucible.json.",
      })),
  }),
  page: {
    why: "Without this rule, a file that cannot be read would look like a file with no problems.",
    firesWhen: "Nothing can be read from a test file, because of its syntax, size, nesting or permissions.",
    silentOn:
      "The rule does not report a syntax error that the parser recovers from. The tests around that error are unknown, and the others are examined. It also ignores fixture and testdata folders.",
  },
  samples: samples({
    javascript: [js(PINNED.javascript).slice(0, -3), js(PINNED.javascript)],
    python: [py(PINNED.python).replace("():", "(]]]"), py(PINNED.python)],
    go: [go(PINNED.go).replace("func ", "func ]").replace("(t", "t"), go(PINNED.go)],
    rust: [rs(PINNED.rust).replace("fn ", "]"), rs(PINNED.rust)],
  }),
};
