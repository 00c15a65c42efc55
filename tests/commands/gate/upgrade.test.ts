import { expect, test } from "vitest";
import { CART, real, testFile } from "../../support/cart.js";
import { branch, gateJson } from "./support.js";

const TESTS = "tests/cart.test.ts";
const manifest = (own, vitest) =>
  JSON.stringify({ version: own, scripts: { test: "vitest run" }, devDependencies: { vitest } }, null, 2);
const project = (own, six, note = "1.0") =>
  `[project]\nname = "cart"\nversion = "${own}"\n# since ${note}\n[tool.poetry.dependencies.six]\nversion = "${six}"\n`;
const FILES = {
  ...CART,
  "package.json": manifest("1.0.0", "4.0.0"),
  "pyproject.toml": project("1.0.0", "1.16"),
  [TESTS]: testFile(real("prices two items"), real("prices seven items", 7)),
};

test.each([
  ["a dependency in package.json", { "package.json": manifest("1.0.0", "4.1.0") }, []],
  ["a dependency in a table of its own", { "pyproject.toml": project("1.0.0", "1.17") }, []],
  ["the package itself in package.json", { "package.json": manifest("1.0.1", "4.0.0") }, ["test-removed"]],
  ["the package itself in TOML", { "pyproject.toml": project("1.0.1", "1.16") }, ["test-removed"]],
  ["nothing but a comment", { "pyproject.toml": project("1.0.0", "1.16", "1.1") }, ["test-removed"]],
])("a lost test is excused only by an upgrade: a new version of %s", (_, edits, errors) => {
  const result = gateJson(branch(FILES, { ...edits, [TESTS]: testFile(real("prices two items")) }));
  expect([result.status, result.errors]).toEqual([errors.length, errors]);
});
