import { describe, expect, test } from "vitest";
import { readIni } from "../../../src/repo/formats/ini.js";
import { readJson } from "../../../src/repo/formats/json.js";
import { readToml } from "../../../src/repo/formats/toml.js";

describe("a value is found with its line", () => {
  test.each([
    ["strict JSON", readJson, '{\n"a": {\n"b": [\n"x"]}}', ["a", "b", 0], { a: { b: ["x"] } }, 4],
    ["JSON with comments and a trailing comma", readJson, '// why\n{"a":\n1,}', ["a"], { a: 1 }, 3],
    [
      "TOML, past a comment that repeats it",
      readToml,
      '[a]\n# b = ["x"]\nb = [\n  "x",\n]',
      ["a", "b", 0],
      { a: { b: ["x"] } },
      4,
    ],
    ["INI with a continued value", readIni, "[a]\nB =\n\t# why\n\tx\n", ["a", "b", 1], { a: { b: "\nx" } }, 4],
  ])("%s", (_, read, text, path, data, line) => {
    const document = read("file", text);
    expect([document.data, document.locate(path).line, document.problem]).toEqual([data, line, undefined]);
  });
});

describe("a malformed file is a problem with its line, and holds nothing", () => {
  test.each([
    [readJson, '{\n"a" 1}', 2, "not valid JSON: colon expected"],
    [readJson, "", 1, "not valid JSON: value expected"],
    [readToml, "[a]\nb = = 1", 2, expect.stringMatching(/^not valid TOML: /)],
    [readIni, "[a]\nb = 1\nloose", 3, "not valid INI: expected a [section] or key = value"],
  ])("%o: %j", (read, text, line, reason) => {
    expect(read("file", text)).toMatchObject({ data: {}, problem: { file: "file", line, reason } });
  });
});
