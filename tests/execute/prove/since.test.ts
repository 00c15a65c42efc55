import { describe, expect, it } from "vitest";
import { crucible, repository, writeFiles } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { forRunner, HAS_PYTEST, prove } from "./support.js";

const SHOP = `const FEE = 2;
function total(a, b) {
  return a + b + FEE;
}
function greet(name) {
  return "Hello " + name;
}
function lines(count) {
  return Array(count).fill(1);
}
module.exports = { total, greet, lines };
`;
const TESTS = `const assert = require("node:assert"); const shop = require("../src/shop.js");
it("adds", () => { assert.equal(shop.total(1, 2), 5); });
it("greets", () => { assert.ok(shop.greet("Ada")); });
it("lists", () => { for (const line of shop.lines(1)) assert.equal(line, 1); });
`;
const PROJECT = forRunner("node:test", { "src/shop.js": SHOP, "test/shop.test.js": TESTS });

/** Proves a change to a project. Each edit is a path, a text in it and what replaces that. */
function since(project, ...edits) {
  const root = repository(project);
  const files = { ...project };
  for (const [path, from, to] of edits) files[path] = files[path].replace(from, to);
  writeFiles(root, files);
  const { status, outcomes, report } = prove(root, ["--since", "main"]);
  const findings = report.findings.map(({ rule, line, message }) => `${rule} ${line} ${message}`);
  return { status, outcomes, findings, older: report.counts.preexisting };
}

describe("--since proves only what the change concerns", () => {
  it("takes the tests of the changed function, and not the others of its file", () => {
    expect(since(PROJECT, ["src/shop.js", "a + b + FEE", "FEE + b + a"])).toEqual({
      status: 0,
      outcomes: { adds: "proven" },
      findings: [],
      older: 0,
    });
  });

  it("takes the tests of the functions that use a changed constant", () => {
    expect(since(PROJECT, ["src/shop.js", "FEE = 2", "FEE = 1 + 1"]).outcomes).toEqual({ adds: "proven" });
  });

  it("takes a new test, and not the old ones beside it", () => {
    const added = 'it("adds more", () => { assert.ok(shop.total(2, 2)); });';
    expect(since(PROJECT, ["test/shop.test.js", /$/, added])).toMatchObject({
      status: 1,
      outcomes: { "adds more": "survived" },
    });
  });

  it("runs nothing for a comment", () => {
    const root = repository(PROJECT);
    writeFiles(root, { "src/shop.js": SHOP.replace("return a", "// The sum.\n  return a") });
    expect(crucible(root, ["prove", "--since", "main"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Nothing relevant changed"),
    });
  });

  it("does not pass for want of a runner", () => {
    const project = forRunner("jest", { "src/shop.js": SHOP, "test/a.test.js": 'it("is empty", () => {});' });
    expect(since(project, ["src/shop.js", "a + b", "b + a"]).status).toBe(2);
  });
});

describe("--since fails only on what the change introduced", () => {
  it("leaves out a test that was weak before", () => {
    expect(since(PROJECT, ["src/shop.js", "Hello", "Hi"])).toEqual({
      status: 0,
      outcomes: { greets: "survived" },
      findings: [expect.stringMatching(/^unnoticed-change 5 `greet` changed, and no test checks it/)],
      older: 1,
    });
  });

  it("reports an untouched test that the change made check nothing", () => {
    const { status, findings } = since(PROJECT, ["src/shop.js", "Array(count)", "Array(0)"]);
    expect(findings).toContainEqual(expect.stringMatching(/^unexecuted-check 4 /));
    expect(status).toBe(1);
  });
});

describe("unnoticed-change", () => {
  const SMALLEST = (edit) => expect.stringContaining(`passes when ${edit}.`);

  it("names a new function that no test runs", () => {
    expect(since(PROJECT, ["src/shop.js", /$/, "function tax(a) { return a / 5; }\n"])).toMatchObject({
      status: 0,
      findings: ["unnoticed-change 12 `tax` changed, and no test runs it."],
    });
  });

  it("shows the smallest edit of a new condition that gets through", () => {
    const { findings } = since(PROJECT, ["src/shop.js", "return a +", "if (a > 100) return 0;\n  return a +"]);
    expect(findings).toEqual([SMALLEST("`a > 100` becomes `a >= 100`")]);
  });

  it("follows a source file into the built file that the tests load", () => {
    const source = "export function fee(days: number) {\n  return 2;\n}\n";
    const root = repository({
      ...forRunner("node:test", {
        "test/fee.test.js":
          'const assert = require("node:assert");\nit("charges", () => { assert.equal(require("../dist/fee.js").fee(1), 2); });',
      }),
      "src/fee.ts": source,
      ".gitignore": "dist",
    });
    const condition = "  if (days > 7) return 9;\n  return 2";
    writeFiles(root, { "src/fee.ts": source.replace("  return 2", condition) });
    writeFiles(root, {
      "dist/fee.js": `exports.fee = f;\nfunction f(days) {\n${condition};\n}\n//# sourceMappingURL=fee.js.map\n`,
      "dist/fee.js.map": JSON.stringify({
        version: 3,
        sources: ["../src/fee.ts"],
        names: [],
        mappings: ";AAAA;AACA;AACA",
      }),
    });
    const { outcomes, report } = prove(root, ["--since", "main"]);
    expect(outcomes).toEqual({ charges: "proven" });
    expect(report.findings).toMatchObject([
      { file: "src/fee.ts", line: 2, message: SMALLEST("`days > 7` becomes `days >= 7`") },
    ]);
  });

  it.runIf(HAS_PYTEST)("edits Python", () => {
    const project = {
      "fees.py": "def fee(days):\n    return days * 2\n",
      "test_fees.py": "from fees import fee\ndef test_fee():\n    assert fee(3) == 6\n",
    };
    const { findings } = since(project, ["fees.py", "    return", "    if days > 7:\n        return 9\n    return"]);
    expect(findings).toEqual([SMALLEST("`days > 7` becomes `days >= 7`")]);
  });

  it.runIf(hasTool("go", "version"))("edits Go", () => {
    const project = {
      "go.mod": "module fees\n\ngo 1.21\n",
      "fees.go": "package fees\n\nfunc Fee(days int) int {\n\treturn days\n}\n",
      "fees_test.go":
        'package fees\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee(3) != 3 {\n\t\tt.Fail()\n\t}\n}\n',
    };
    const { findings } = since(project, ["fees.go", "return days", "return days + days/7"]);
    expect(findings).toEqual([SMALLEST("`days + days/7` becomes `days - days/7`")]);
  });

  it.runIf(hasTool("cargo", "--version"))("edits Rust, whose tests share the file", () => {
    const project = {
      "Cargo.toml": '[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `pub fn fee(days: u32) -> u32 {\n    days\n}\npub fn tax() -> u32 { 1 }
#[cfg(test)]\nmod tests {\n#[test]\nfn charges() { assert_eq!(super::fee(3), 3); }\n#[test]\nfn taxes() { super::tax(); }\n}\n`,
    };
    const { outcomes, findings } = since(project, [
      "src/lib.rs",
      "    days\n",
      "    if days > 7 { 9 } else { days }\n",
    ]);
    expect(outcomes).toEqual({ charges: "proven" });
    expect(findings).toEqual([SMALLEST("`days > 7` becomes `days >= 7`")]);
  });
});
