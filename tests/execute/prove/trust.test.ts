import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { BIN, folder, writeFiles } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { fingerprint, forRunner, HAS_PYTEST, installed, prove } from "./support.js";

const ASSERT = 'const assert = require("node:assert");';
const WAIT = { timeout: 60_000 };

describe("false accusations", () => {
  it("breaks the copy of a workspace package that node_modules links to", () => {
    const root = folder(
      forRunner("node:test", {
        "packages/money/package.json": '{ "name": "@shop/money", "main": "dist/index.js" }',
        "packages/money/dist/index.js": "exports.cents = (euros) => euros * 100;",
        "test/money.test.js": `${ASSERT} it("converts", () => { assert.equal(require("@shop/money").cents(2), 200); });`,
      }),
    );
    mkdirSync(join(root, "node_modules/@shop"), { recursive: true });
    symlinkSync(join(root, "packages/money"), join(root, "node_modules/@shop/money"), "junction");
    expect(prove(root).outcomes).toEqual({ converts: "proven" });
  });

  it("follows the code that git starts, and still accuses a test that runs only git", () => {
    const git = (args) => `require("node:child_process").execFileSync("git", ${args}, { encoding: "utf8" }).trim()`;
    const root = folder(
      forRunner("node:test", {
        "fee.js": "function fee() { return 4; }\nconsole.log(String(fee()));",
        "fee.test.js": `${ASSERT}
          it("charges", () => { assert.equal(${git('["-c", "alias.fee=!node fee.js", "fee"]')}, "4"); });
          it("has git", () => { assert.match(${git('["--version"]')}, /git/); });`,
      }),
    );
    expect(prove(root).outcomes).toEqual({ charges: "proven", "has git": "unreached" });
  });

  it.runIf(HAS_PYTEST)("follows the Python code that git starts", () => {
    const root = folder({
      "fee.py": "def fee():\n    return 4\nprint(fee())\n",
      "test_fee.py": source`
        import subprocess, sys
        def test_charges():
            assert subprocess.check_output(["git", "-c", f"alias.fee=!{sys.executable} fee.py", "fee"]).strip() == b"4"`,
    });
    expect(prove(root).outcomes).toEqual({ test_charges: "proven" });
  });

  // The two forms that pip leaves in site-packages: a path, or a finder that maps the name to a folder.
  it.runIf(HAS_PYTEST).each([
    ["a path", (root) => ({ "money.pth": join(root, "lib") })],
    [
      "a finder",
      (root) => ({
        "money.pth": "import money_finder",
        "money_finder.py": source`
          import sys
          from importlib.util import spec_from_file_location
          class Finder:
              def find_spec(self, name, path=None, target=None):
                  return spec_from_file_location(name, ${JSON.stringify(join(root, "lib/money/__init__.py"))}) if name == "money" else None
          sys.meta_path.append(Finder())`,
      }),
    ],
  ])("breaks the copy of a Python package whose editable install is %s", (_form, installOf) => {
    const root = folder({
      "lib/money/__init__.py": "from .convert import cents\n",
      "lib/money/convert.py": "def cents(euros):\n    return euros * 100\n",
      "tests/test_money.py": "from money import cents\ndef test_converts():\n    assert cents(2) == 200\n",
    });
    const ask = (python, code) => execFileSync(python, ["-B", "-c", code], { encoding: "utf8" }).trim();
    execFileSync("python3", ["-m", "venv", "--without-pip", join(root, ".venv")]);
    const packages = ask(join(root, ".venv/bin/python"), "import site; print(site.getsitepackages()[0])");
    writeFiles(packages, {
      ...installOf(root),
      "pytest.pth": ask("python3", "import pytest; print(pytest.__path__[0] + '/..')"),
    });
    const before = fingerprint(root);
    expect(prove(root, [], { env: { VIRTUAL_ENV: "" } }).outcomes).toEqual({ test_converts: "proven" });
    expect(fingerprint(root)).toEqual(before);
  });

  it("does not take a runner that exits 0 without running the test for a green run", () => {
    const root = installed(
      forRunner("vitest", {
        "vitest.config.mjs": 'export default { test: { testNamePattern: "matches nothing" } };',
        "total.js": "exports.total = (a, b) => a + b;",
        "total.test.js": 'it("adds", () => { expect(require("./total.js").total(1, 2)).toBeDefined(); });',
      }),
    );
    const { status, stderr, outcomes } = prove(root);
    expect(outcomes).toEqual({ adds: "inconclusive: did not run: its runner did not run it" });
    expect(stderr).toContain("crucible: no test got a verdict. total.test.js:1  adds: did not run");
    expect(status).toBe(2);
  });
});

describe("a mutant that does harm", () => {
  it("loses no other verdict when it makes a loop endless, or ends the process", () => {
    const root = installed(
      forRunner("mocha", {
        "count.js": "exports.limit = () => 2; exports.isDone = (at) => at > 2; exports.isSafe = () => true;",
        "test/count.test.js": source`
          ${ASSERT} const { isDone, isSafe, limit } = require("../count.js");
          it("spins", () => { const most = limit(); for (let at = 0; at !== most; at += 2); });
          it("spins through the mutant", () => { while (!isDone(3)); });
          it("exits", () => { if (!isSafe()) process.kill(process.pid, "SIGKILL"); });
          it("asks to exit", () => { if (!isSafe()) process.exit(3); });
          it("pins", () => { assert.equal(limit(), 2); });
          it("checks nothing", () => { limit(); });`,
      }),
    );
    const lost = "inconclusive: timed out on broken code";
    expect(prove(root).outcomes).toEqual({
      spins: lost,
      "spins through the mutant": lost,
      exits: lost,
      "asks to exit": expect.stringContaining("every wrong result of `isSafe` crashed other code"),
      pins: "proven",
      "checks nothing": "survived",
    });
  });
});

describe("cleaning up", () => {
  /** A confined process has another id inside, so it is found by a word in its arguments. */
  const isAlive = (word) => execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" }).includes(word);

  /** Its test starts a child that ignores SIGTERM, and hangs. */
  function hangingProject() {
    const [temporary, word] = [folder(), randomUUID()];
    const child = `process.on("SIGTERM", () => {}); setInterval(() => "${word}", 99)`;
    const root = folder(
      forRunner("node:test", {
        "total.js": "exports.total = (a, b) => a + b;",
        "test/total.test.js": source`
          ${ASSERT}
          it("hangs", () => { require("node:child_process").spawnSync(process.execPath, ["-e", ${JSON.stringify(child)}]); });
          it("pins", () => { assert.equal(require("../total.js").total(1, 2), 3); });`,
      }),
    );
    return { root, temporary, word, env: { ...process.env, TMPDIR: temporary } };
  }

  it.each(["SIGINT", "SIGKILL"])("leaves no process, copy or change behind on %s", async (signal) => {
    const { root, temporary, word, env } = hangingProject();
    const before = fingerprint(root);
    const run = spawn(process.execPath, [BIN, "prove"], { cwd: root, env, stdio: "ignore" });
    await expect.poll(() => isAlive(word), WAIT).toBe(true);
    run.kill(signal);
    await expect.poll(() => [isAlive(word), readdirSync(temporary)], WAIT).toEqual([false, []]);
    expect(fingerprint(root)).toEqual(before);
  });

  it("ends the whole process group of a test that times out, and judges the rest", () => {
    const { root, temporary, word, env } = hangingProject();
    expect(prove(root, ["--timeout", "3s"], { env }).outcomes).toEqual({
      hangs: "inconclusive: fails on unchanged code: timed out after 3 s",
      pins: "proven",
    });
    expect([isAlive(word), readdirSync(temporary)]).toEqual([false, []]);
  });

  it("removes an old copy whose process is gone, and no other", () => {
    const [stale, living] = ["crucible-scratch-4194305-abcdef", `crucible-scratch-${process.pid}-abcdef`];
    const temporary = folder({ [`${stale}/a`]: "", [`${living}/a`]: "" });
    for (const name of [stale, living]) utimesSync(join(temporary, name), 0, 0);
    prove(folder(forRunner("node:test", { "a.test.js": 'it("is empty", () => {});' })), [], {
      env: { TMPDIR: temporary },
    });
    expect(readdirSync(temporary)).toEqual([living]);
  });

  it("makes the copy at the same path each time, unless a living process has that", () => {
    const [temporary, log] = [folder(), folder()];
    const test = `it("notes", () => { require("node:fs").writeFileSync(${JSON.stringify(join(log, "path"))}, __dirname); });`;
    const root = folder(forRunner("node:test", { "a.test.js": test }));
    function nameOfCopy(owner, name) {
      if (owner) {
        writeFiles(temporary, { [`${name}/crucible-scratch-${owner}-abcdef/a`]: "" });
        utimesSync(join(temporary, name), 0, 0);
      }
      prove(root, ["--no-cache", "--allow-write", log], { env: { TMPDIR: temporary } });
      return /crucible-scratch-[\w-]+/.exec(readFileSync(join(log, "path"), "utf8"))[0];
    }
    const usual = nameOfCopy();
    expect(nameOfCopy(4194305, usual)).toBe(usual);
    expect(nameOfCopy(process.pid, usual)).not.toBe(usual);
    expect(readdirSync(temporary)).toEqual([usual]);
  });
});

describe("a test that clears the environment", () => {
  it("leaves jest able to prove it and the next file", () => {
    const test = (name) => `${ASSERT} it("${name}", () => {
      for (const key of Object.keys(process.env)) delete process.env[key];
      assert.equal(require("./fee.js").fee(), 4);
    });`;
    const files = { "fee.js": "exports.fee = () => 4;", "a.test.js": test("first"), "b.test.js": test("second") };
    expect(prove(installed(forRunner("jest", files)), ["--workers", "1"]).outcomes).toEqual({
      first: "proven",
      second: "proven",
    });
  });

  it.runIf(HAS_PYTEST)("leaves pytest able to follow the process that it starts afterwards", () => {
    const root = folder({
      "fee.py": "def fee():\n    return 4\nprint(fee())\n",
      "test_fee.py": source`
        import os, subprocess, sys
        def test_fee():
            os.environ.clear()
            assert subprocess.check_output([sys.executable, "fee.py"]).strip() == b"4"`,
    });
    expect(prove(root).outcomes).toEqual({ test_fee: "proven" });
  });
});

describe("a truth value that production code asks for too, so that flipping every call cancels out", () => {
  const PROJECTS = {
    JavaScript: forRunner("node:test", {
      "a.js":
        "const has = (n) => n > 0;\nexports.has = has;\nexports.find = () => { const found = 1; return has(found) ? found : 0; };",
      "a.test.js": `${ASSERT} const { find, has } = require("./a.js");\nit("finds", () => { const found = find(); assert.ok(has(found)); });`,
    }),
    Python: HAS_PYTEST && {
      "a.py": "def has(n):\n    return n > 0\ndef find():\n    return 1 if has(1) else 0\n",
      "test_a.py": "from a import find, has\ndef test_finds():\n    found = find()\n    assert has(found)\n",
    },
    Go: hasTool("go", "version") && {
      "go.mod": "module a\n",
      "a.go":
        "package a\nfunc Has(n int) bool { return n > 0 }\nfunc Find() int {\nif Has(1) { return 1 }\nreturn 0\n}\n",
      "a_test.go": 'package a\nimport "testing"\nfunc TestFinds(t *testing.T) {\nif !Has(Find()) { t.Fail() }\n}\n',
    },
    Rust: hasTool("cargo", "--version") && {
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs":
        "pub fn has(n: u8) -> bool { n > 0 }\npub fn find() -> u8 { has(1) as u8 }\n#[test]\nfn finds() {\nassert!(has(find()));\n}\n",
    },
  };

  it.each(Object.entries(PROJECTS).filter(([, files]) => files))(
    "is flipped for the test alone in %s",
    (_language, files) => {
      expect(prove(folder(files)).report.tests).toMatchObject([
        { outcome: "proven", changes: [{ function: expect.stringMatching(/^has$/i) }] },
      ]);
    },
  );
});
