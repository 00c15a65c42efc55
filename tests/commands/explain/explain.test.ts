import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ruleDocs } from "../../../src/commands/explain/pages.js";
import { RULE_IDS } from "../../../src/config/rule-ids.js";
import { crucible, folder, PROJECT_ROOT } from "../../support/repository.js";

const doc = (path) => readFileSync(join(PROJECT_ROOT, "docs", path), "utf8").replaceAll("\r\n", "\n");

it("the rule pages in docs are what `npm run docs` writes", () => {
  const paths = ["rules.md", ...readdirSync(join(PROJECT_ROOT, "docs/rules")).map((name) => `rules/${name}`)];
  expect(new Map(paths.map((path) => [path, doc(path)]))).toEqual(ruleDocs());
});

describe("explain", () => {
  it("lists every rule, outside any repository", () => {
    const { status, stdout } = crucible(folder(), ["explain"]);
    expect([status, stdout.match(/(?<=^ {2})\S+/gm).toSorted()]).toEqual([0, RULE_IDS.toSorted()]);
  });

  it("prints a rule's page, with its samples", () => {
    const { status, stdout, stderr } = crucible(folder(), ["explain", "hollow-assertion"]);
    expect([status, stderr, stdout]).toEqual([0, "", ruleDocs().get("rules/hollow-assertion.md")]);
    expect(stdout).toContain("assert fare(5) is not None");
  });

  it("suggests the rule that a slip was meant for", () => {
    expect(crucible(folder(), ["explain", "tautolgy"])).toEqual({
      status: 2,
      stdout: "",
      stderr: 'crucible: there is no built-in rule "tautolgy". Did you mean "tautology"?\n',
    });
  });
});
