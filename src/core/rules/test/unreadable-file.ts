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
        message: `Nothing can be read from this test file, because ${unreadable}. Its tests went unexamined.`,
        fix: "Mend the file, or list it under `ignore` in crucible.json if it is not a test.",
      })),
  }),
  page: {
    why: "A file that cannot be read would otherwise look the same as one with nothing wrong.",
    firesWhen: "Nothing can be read from a test file, because of its syntax, size, nesting or permissions.",
    silentOn:
      "A syntax error that the parser recovers from: the tests that it touches are unknown, and the rest are judged. Fixture and testdata trees.",
  },
  samples: samples({
    javascript: [js(PINNED.javascript).slice(0, -3), js(PINNED.javascript)],
    python: [py(PINNED.python).replace("():", "(]]]"), py(PINNED.python)],
    go: [go(PINNED.go).replace("func ", "func ]").replace("(t", "t"), go(PINNED.go)],
    rust: [rs(PINNED.rust).replace("fn ", "]"), rs(PINNED.rust)],
  }),
};
