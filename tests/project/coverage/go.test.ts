import { expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { code, hidden } from "./support.js";

const MODULE = { "go.mod": "module example.com/shop\n" };
const large = (...paths) => Object.fromEntries(paths.map((path) => [path, code(path, 20)]));

test.each([
  [
    "hidden code reaches past an entry that hides none",
    ["# Other modules.", "- audit", "- examples", "- tax"],
    [true, true],
  ],
  ["hidden code ends at a blank line", ["# Other modules.", "- audit", "", "- tax"], [true, false]],
  ["examples does not reach the code below", ["# Sample programs.", "- examples", "- audit", "- tax"], [false, false]],
])("a comment about %s", async (_, entries, mild) => {
  const { of } = await audit({
    ...MODULE,
    ...large("audit/audit.go", "examples/basket.go", "tax/tax.go"),
    "codecov.yml": `ignore:\n${entries.map((entry) => `  ${entry}\n`).join("")}`,
  });
  expect(of("coverage-omit").map((finding) => finding.mild)).toEqual(mild);
});

test.each([
  ["internal/readme/main.go", "package main", false],
  ["internal/readme/main.go", "package readme", true],
  ["cmd/readme/main.go", "package main", true],
  ["cmd/readme/main.go", "//go:build ignore_readme\n\npackage main", false],
])("%s that opens with %j is production code: %s", async (path, opening, shipped) => {
  const files = {
    ...MODULE,
    [path]: code(path).replace("package shop", opening),
    "codecov.yml": `ignore:\n  - ${path}\n`,
  };
  expect(await hidden(files)).toEqual(shipped ? [path] : []);
});

test.each([
  ["go test -coverprofile=main.out", []],
  ["go test", ["cache.go"]],
])("beside a run for one package, `%s` leaves %j hidden", async (second, files) => {
  const Makefile = `test:\n\tgo test -coverprofile=queue.out ./queue\n\t${second}\n`;
  expect(await hidden({ ...MODULE, ...large("cache.go", "queue/queue.go"), Makefile })).toEqual(files);
});
