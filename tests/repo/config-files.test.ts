import { expect, it } from "vitest";
import { pytestConfigFor } from "../../src/languages/python/project.js";
import { ConfigFiles, documentOf } from "../../src/repo/config-files.js";
import { memorySnapshot } from "../../src/repo/snapshot/memory.js";

it("parses a file once, and counts it for each reader that opens it", () => {
  const snapshot = memorySnapshot({ "a.toml": "b = 1" });
  const first = documentOf(snapshot, "a.toml");
  const files = new ConfigFiles(snapshot);
  expect(first.data).toEqual({ b: 1 });
  expect(files.open("a.toml")).toBe(first);
  expect(files.account()).toEqual({ configs: ["a.toml"], unknown: [] });
});

it("does not take a file that cannot be read for one that is absent", () => {
  const snapshot = {
    ...memorySnapshot({ "pyproject.toml": "" }),
    read: () => undefined,
    whyUnreadable: () => "too big",
  };
  const files = new ConfigFiles(snapshot);
  files.open("pyproject.toml");
  expect(files.account().unknown).toEqual([{ file: "pyproject.toml", line: 1, reason: "too big" }]);
  expect(pytestConfigFor(snapshot, "").malformed).toBe(true);
  expect(pytestConfigFor(memorySnapshot({}), "").malformed).toBe(false);
});
