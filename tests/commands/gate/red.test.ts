import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { passesOnOldCode } from "../../../src/core/rules/change/passes-on-old-code.js";
import { git, PROJECT_ROOT, repository } from "../../support/repository.js";
import { edited, SHOPS } from "../../support/shops.js";
import { hasTool } from "../../support/toolchains.js";
import { branch, gate, gateJson, write } from "./support.js";

const AVAILABLE = {
  javascript: true,
  python: hasTool("python3", "-m", "pytest", "--version"),
  go: hasTool("go", "version"),
  rust: hasTool("cargo", "--version"),
};

function installed(root) {
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"), "junction");
  mkdirSync(join(root, ".git", "info"), { recursive: true });
  writeFileSync(join(root, ".git", "info", "exclude"), "node_modules\n");
  return root;
}

function red(root, ...args) {
  const { status, stderr, errors, report } = gateJson(installed(root), ["--red", ...args]);
  return { status, stderr, errors, outcomes: report.red?.map(({ outcome }) => outcome) };
}

const PROVEN = { status: 0, stderr: "", errors: [], outcomes: ["red"] };
const CAUGHT = { status: 1, stderr: "", errors: ["passes-on-old-code"], outcomes: ["green"] };

describe.each(Object.entries(SHOPS))("in %s", (language, { files, honest, alsoGreen }) => {
  const { shared, bad, good } = passesOnOldCode.samples.find((sample) => sample.language === language);

  describe.runIf(AVAILABLE[language])("--red", () => {
    test("fails a new test that also passes on the old code, and leaves the tree alone", () => {
      const root = branch(files, alsoGreen);
      expect(red(root)).toEqual(CAUGHT);
      expect(git(root, "status", "--porcelain", "--ignored")).toBe("!! node_modules\n");
    });

    test("passes a new test that fails on the old code", () => {
      expect(red(branch(files, honest["new behaviour with its test"]))).toEqual(PROVEN);
    });

    test("fires on the rule's bad sample", () => {
      expect(red(branch(shared, bad)).errors).toContain("passes-on-old-code");
    });

    test("counts a test of a function that does not exist yet as red", () => {
      const outcome = /go|rust/.test(language) ? "absent" : "red";
      expect(red(branch(shared, good))).toEqual({ ...PROVEN, outcomes: [outcome] });
    });
  });
});

describe("--red", () => {
  const { files, honest, alsoGreen, tests } = SHOPS.javascript;

  test("shows a test that cannot load on the old code as such", () => {
    const root = branch(files, {
      "src/tax.js": "export const tax = (cents) => cents / 5;\n",
      "test/tax.test.js":
        'import { expect, it } from "vitest";\nimport { tax } from "../src/tax.js";\nit("takes a fifth", () => { expect(tax(35)).toBe(7); });\n',
    });
    const { status, stdout } = gate(installed(root), ["--red"]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("takes a fifth: red: cannot load on the old code")]);
  });

  test("does not count a test that fails on the new code too", () => {
    const edits = [...honest["new behaviour with its test"], [tests, "600", "601"]];
    expect(red(branch(files, edits))).toEqual({ ...CAUGHT, outcomes: ["failing"] });
  });

  test("runs nothing for a change to tests alone", () => {
    expect(red(branch(files, alsoGreen.slice(1)))).toEqual({ ...PROVEN, outcomes: [] });
  });

  test("with --staged runs the index, not the working tree", () => {
    const root = repository(files);
    write(root, edited(files, alsoGreen));
    git(root, "add", "-A");
    write(root, edited(files, honest["new behaviour with its test"]));
    expect(red(root, "--staged")).toEqual(CAUGHT);
  });

  test("is refused when the runner is not installed", () => {
    const { status, stdout, stderr } = gate(branch(files, alsoGreen), ["--red"]);
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("could run none"),
    });
  });
});

test.runIf(AVAILABLE.rust)("--red counts the inline test of a new Rust module as one that cannot load", () => {
  const tax = "pub fn tax(c: u32) -> u32 { c / 5 }\n#[test]\nfn takes_a_fifth() { assert_eq!(tax(35), 7); }\n";
  const root = branch(SHOPS.rust.files, [
    ["src/lib.rs", "pub fn total", "pub mod tax;\npub fn total"],
    ["src/tax.rs", "", tax],
  ]);
  expect(red(root)).toEqual({ ...PROVEN, outcomes: ["absent"] });
});
