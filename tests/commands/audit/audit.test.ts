import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { brief, CART, hollow, real, testFile } from "../../support/cart.js";
import { BIN, commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const MIXED = {
  ...CART,
  "tests/cart.test.ts": testFile(real("prices two items")),
  "тесты и spec/价格.test.ts": testFile(hollow("prices three items", 3)),
};
const FINDING = "hollow-assertion тесты и spec/价格.test.ts prices three items";
const json = (cwd, ...args) => JSON.parse(crucible(cwd, [...args, "--format", "json"]).stdout);

describe.each([
  ["with git", repository],
  ["without git", folder],
])("audit %s", (_, make) => {
  it("counts a test file whose link leads out of the repository, also after a cached run", () => {
    const [root, outside] = [make(MIXED), folder(MIXED)];
    symlinkSync("cart.test.ts", join(root, "tests/inside.test.ts"));
    expect(json(root, "audit").passedOver ?? []).toEqual([]);
    symlinkSync(join(outside, "tests/cart.test.ts"), join(root, "tests/outside.test.ts"));
    const { status, stdout, stderr } = crucible(root, ["audit"]);
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toContain("1 file whose symbolic link is broken or leads out of the repository");
  });

  it("exits 1 with the report on standard output and nothing else", () => {
    const { status, stdout, stderr } = crucible(make(MIXED), ["audit", "--format", "json"]);
    expect([status, stderr, brief(JSON.parse(stdout))]).toEqual([1, "", [FINDING]]);
  });

  it("narrows to the paths given, and keeps the root", () => {
    const root = make(MIXED);
    expect(crucible(root, ["audit", "tests"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("1 test examined"),
    });
    expect(brief(json(root, "audit", "тесты и spec"))).toEqual([FINDING]);
    expect(brief(json(folder(), "audit", root))).toEqual([FINDING]);
    expect(brief(json(folder(), "audit", "--root", root, "тесты и spec/价格.test.ts"))).toEqual([FINDING]);
  });
});

it("reports on the current folder, with paths from the top of the work tree", () => {
  const report = json(join(repository(MIXED), "тесты и spec"), "audit");
  expect([brief(report), report.examined.tests]).toEqual([[FINDING], 1]);
});

it("takes ignored paths and assertion functions from crucible.json", () => {
  const handed = 'import { verify } from "acme";\nit("prices a crate", () => {\n  verify(total(9));\n});\n';
  const config = JSON.stringify({ ignore: ["тесты и spec"], assertionFunctions: ["verify"] });
  const root = folder({ ...MIXED, "tests/cart.test.ts": testFile(handed), "crucible.json": config });
  expect(json(root, "list").tests).toMatchObject([
    { file: "tests/cart.test.ts", line: 4, name: "prices a crate", verdict: "real" },
  ]);
});

it("lists each test with the check that earned its verdict", () => {
  const { status, stdout } = crucible(folder(MIXED), ["list"]);
  expect(stdout).toMatch(/3 {2}real +prices two items {2}\(line 4: total\(2\) equals 10\)/);
  expect([status, stdout.split("\n").at(-2)]).toEqual([0, "2 tests: 1 real, 1 hollow-assertion"]);
});

describe("exit 2, with one message", () => {
  it.each([
    ["an empty folder", {}, ["audit"], "no tests were examined in"],
    ["an empty folder to list", {}, ["list"], "no tests were examined in"],
    ["a mistyped path", MIXED, ["audit", "tset"], "no such file or folder: tset"],
    ["a path outside the root", MIXED, ["audit", "--root", "tests", "src"], "is outside the root"],
    ["a broken crucible.json", { ...MIXED, "crucible.json": "{ nope" }, ["audit"], "crucible.json:1: not valid JSON"],
    ["a broken baseline", { ...MIXED, "crucible-baseline.json": "{}" }, ["audit"], "crucible-baseline.json"],
    ["an unknown format", MIXED, ["audit", "--format", "pdf"], "Allowed choices are text, json"],
    [
      "a missing coverage report",
      MIXED,
      ["audit", "--coverage", "lcov.info"],
      "cannot read lcov.info: it does not exist",
    ],
    ["an output that cannot be written", MIXED, ["audit", "--output", "tests"], "cannot write tests"],
    ["--staged without git", MIXED, ["audit", "--staged"], "--staged needs a git work tree"],
  ])("for %s", (_, files, args, message) => {
    const { status, stdout, stderr } = crucible(folder(files), args);
    expect([status, stdout, stderr.trimEnd().split("\n")]).toEqual([2, "", [expect.stringContaining(message)]]);
  });

  it("still gives a program its JSON when nothing was examined", () => {
    const { status, stdout } = crucible(folder(), ["audit", "--format", "json"]);
    expect([status, JSON.parse(stdout).verdict]).toEqual([2, "nothing-examined"]);
  });
});

describe("output", () => {
  const long = (index) => hollow(`prices ${index} ${"very ".repeat(2200)}dear items`, index);
  const large = () =>
    folder({
      ...CART,
      ...Object.fromEntries(
        [0, 1].map((half) => [
          `tests/${half}.test.ts`,
          testFile(...Array.from({ length: 500 }, (_, index) => long(half * 500 + index))),
        ]),
      ),
    });

  it("of 10 MB arrives whole through a pipe", () => {
    const { stdout } = crucible(large(), ["audit", "--format", "json"]);
    expect(stdout.length).toBeGreaterThan(10 * 1024 * 1024);
    expect(JSON.parse(stdout).counts.errors).toBe(1000);
  });

  it("stops quietly when the reader leaves", () => {
    const script = '{ "$0" "$1" audit; echo "status $?" >&2; } | head -n 1';
    const { stdout, stderr } = spawnSync("sh", ["-c", script, process.execPath, BIN], {
      cwd: large(),
      encoding: "utf8",
    });
    expect([stdout, stderr]).toEqual(["tests/0.test.ts\n", "status 1\n"]);
  });

  it("goes to --output, with the verdict on standard error", () => {
    const root = folder(MIXED);
    const { status, stdout, stderr } = crucible(root, ["audit", "--format", "json", "--output", "out/r.json"]);
    expect([status, stdout, stderr]).toEqual([1, "", "Failed: 1 error (2 tests examined). Report: out/r.json\n"]);
    expect(brief(JSON.parse(readFileSync(join(root, "out/r.json"), "utf8")))).toEqual([FINDING]);
  });

  it("has colour only when forced or on a terminal, and never with NO_COLOR", () => {
    const root = folder(MIXED);
    const settings = [
      { NO_COLOR: "", FORCE_COLOR: "", CI: "true" },
      { NO_COLOR: "", FORCE_COLOR: "1" },
      { FORCE_COLOR: "1" },
    ];
    expect(settings.map((env) => crucible(root, ["audit"], { env }).stdout.includes("\x1b["))).toEqual([
      false,
      true,
      false,
    ]);
  });
});

describe("--update-baseline", () => {
  it("turns a red run green, and leaves only the baseline behind", () => {
    const root = folder(MIXED);
    const before = readdirSync(root);
    expect(crucible(root, ["audit", "--update-baseline"])).toMatchObject({
      status: 0,
      stderr: "crucible-baseline.json has 1 finding: 1 added, 0 removed.\n",
    });
    expect(readdirSync(root).filter((name) => !before.includes(name))).toEqual(["crucible-baseline.json"]);
    expect(json(root, "audit")).toMatchObject({ verdict: "pass", counts: { baselined: 1 } });
    expect(brief(json(root, "audit", "--no-baseline"))).toEqual([FINDING]);
    writeFiles(root, { "тесты и spec/价格.test.ts": testFile(real("prices three items", 3)) });
    expect(crucible(root, ["audit"]).stdout).toContain("Fixed: 1 baseline entry");
  });

  it("writes files that git merges when two branches mend different tests", () => {
    const names = ["a", "b", "c", "d"];
    const version = (make, name) => ({
      [`tests/${name}.test.ts`]: testFile(make(`prices ${name}`, name.charCodeAt(0))),
    });
    const root = repository(Object.assign({}, CART, ...names.map((name) => version(hollow, name))));
    const record = (files) => {
      writeFiles(root, files);
      crucible(root, ["audit", "--update-baseline"]);
      commit(root, {});
    };
    record({});
    git(root, "branch", "other");
    record(version(real, "a"));
    git(root, "checkout", "other");
    record(version(real, "c"));
    git(root, "merge", "main");
    expect(json(root, "audit")).toMatchObject({ verdict: "pass", counts: { baselined: 2 }, fixed: [] });
  });
});
