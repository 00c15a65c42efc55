import { describe, expect, it } from "vitest";
import { readYaml } from "../../../src/repo/formats/yaml.js";

describe("readYaml", () => {
  it("locates a list item, and the enclosing key of a path that is not there", () => {
    const document = readYaml("a.yml", "on: push\nignore:\n  - src/a\n  - src/b\n");
    expect(document.data).toEqual({ on: "push", ignore: ["src/a", "src/b"] });
    expect(document.locate(["ignore", 1])).toEqual({ file: "a.yml", line: 4, column: 5 });
    expect(document.locate(["ignore", 7]).line).toBe(2);
  });

  it("merges anchors under the table's own keys, and locates a merged key where it is written", () => {
    const document = readYaml("a.yml", ".a: &a\n  x: 1\n  y: 1\nb:\n  y: 2\n  <<: [*a]\n");
    expect(document.data).toMatchObject({ b: { x: 1, y: 2 } });
    expect(document.locate(["b", "x"]).line).toBe(2);
  });

  it("keeps GitLab's !reference apart from a plain list", () => {
    expect(readYaml("a.yml", "a: !reference [.b, script]\n").data).toEqual({ a: { "!reference": [".b", "script"] } });
  });

  it("reads the last of several documents, and an empty file as an empty table", () => {
    expect(readYaml("a.yml", "spec: {}\n---\na: 1\n---\n").data).toEqual({ a: 1 });
    expect(readYaml("a.yml", "# nothing\n").data).toEqual({});
  });

  it("names the line of a syntax error and of an alias with no anchor", () => {
    expect(readYaml("a.yml", "a: 1\nb:\n\tc: 1\n").problem?.line).toBe(3);
    expect(readYaml("a.yml", "a: 1\nb: *c\n").problem).toEqual({
      file: "a.yml",
      line: 2,
      reason: "not valid YAML: no anchor named c is defined before this alias",
    });
  });

  it("refuses an alias bomb", () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    const document = readYaml("a.yml", ["a0: &a0 x", ...levels].join("\n"));
    expect(document.problem?.reason).toBe("not valid YAML: its aliases expand to over a million values");
  });
});
