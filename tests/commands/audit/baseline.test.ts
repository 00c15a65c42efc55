import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { commit, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";
import { gateJson } from "../gate/support.js";

const BASELINE = "crucible-baseline.json";
const update = (root, ...args) => crucible(root, ["audit", "--update-baseline", ...args]).stderr;
const accepted = (root) =>
  Object.values(JSON.parse(readFileSync(join(root, BASELINE), "utf8")).files).flatMap((entries) =>
    entries.map(({ test }) => test),
  );

function baselined(files) {
  const root = repository({ ...CART, ...files });
  update(root);
  commit(root, {});
  return root;
}

describe("a sparse checkout", () => {
  const FILES = {
    "web/a.test.ts": testFile(
      hollow("prices a"),
      'import { costs } from "../testing/costs";\nit("prices b", () => costs(total(3)));\n',
    ),
    "testing/costs.ts":
      'import { expect } from "vitest";\nexport const costs = (amount) => expect(amount).toBeDefined();\n',
    "api/c.test.ts": testFile(hollow("prices c", 4), real("prices d", 5)),
    ".github/workflows/crucible.yml": "# mine\n",
  };

  it("gives the report of a full one, keeps the baseline, and removes no test", () => {
    const root = baselined(FILES);
    const report = () => crucible(root, ["audit", "--no-baseline", "--no-cache", "-f", "json"]).stdout;
    const full = report();
    git(root, "sparse-checkout", "set", "web");
    expect(report()).toBe(full);
    expect(update(root)).toContain("has 3 findings: 0 added, 0 removed");
    writeFiles(root, { "web/e.test.ts": testFile(real("prices e", 6)) });
    expect(gateJson(root)).toMatchObject({ status: 0, errors: [] });
    expect(crucible(root, ["init"]).stdout).toMatch(/keep +\.github\/workflows\/crucible.yml/);
  });

  it("of a partial clone keeps the entries whose file or helper was never fetched", () => {
    const [origin, root] = [baselined(FILES), folder()];
    git(origin, "config", "uploadpack.allowFilter", "true");
    git(root, "clone", "--filter=blob:none", "--sparse", pathToFileURL(origin).href, ".");
    git(root, "sparse-checkout", "set", "web", "src");
    writeFiles(root, { "web/a.test.ts": FILES["web/a.test.ts"].replace(hollow("prices a"), real("prices a")) });
    expect(update(root)).toContain("has 2 findings: 0 added, 1 removed");
    expect(accepted(root)).toEqual(["prices c", "prices b"]);
    expect(gateJson(root)).toMatchObject({ status: 0, errors: [] });
  });

  it("of a partial clone does not call a changed file that it never fetched removed", () => {
    const [origin, root] = [baselined(FILES), folder()];
    git(origin, "config", "uploadpack.allowFilter", "true");
    git(root, "clone", "--filter=blob:none", pathToFileURL(origin).href, ".");
    git(root, "sparse-checkout", "set", "web", "src");
    commit(origin, { "api/c.test.ts": FILES["api/c.test.ts"] + real("prices e", 6) });
    git(root, "pull", "--no-stat", "--ff-only");
    expect(gateJson(root, ["--base", "HEAD~"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("git lacks the content of api/c.test.ts"),
    });
  });
});

describe("--staged", () => {
  it("--update-baseline keeps the entries that are not staged, also in a file that is partly staged", () => {
    const root = baselined({
      "tests/a.test.ts": testFile(hollow("prices a")),
      "tests/z.test.ts": testFile(hollow("prices z", 9)),
    });
    writeFiles(root, { "tests/a.test.ts": testFile(hollow("prices a"), real("prices one", 1)) });
    git(root, "add", "-A");
    writeFiles(root, {
      "tests/a.test.ts": testFile(hollow("prices a"), real("prices one", 1), hollow("prices later", 7)),
      "tests/b.test.ts": testFile(hollow("prices b", 3)),
    });
    update(root);
    writeFiles(root, {
      "tests/c.test.ts": testFile(hollow("prices c", 4)),
      "tests/z.test.ts": testFile(real("prices z", 9)),
    });
    git(root, "add", "tests/c.test.ts", "tests/z.test.ts");
    expect(update(root, "--staged")).toContain("has 4 findings: 1 added, 1 removed. Stage it");
    expect(accepted(root)).toEqual(["prices a", "prices later", "prices b", "prices c"]);
  });

  it.each([
    ["crucible.json", (root) => writeFiles(root, { "crucible.json": '{ "rules": { "hollow-assertion": "off" } }' })],
    [BASELINE, update],
  ])("obeys %s only once it is in the index", (name, write) => {
    const root = repository(CART);
    writeFiles(root, { "tests/a.test.ts": testFile(hollow("prices a")) });
    git(root, "add", "-A");
    write(root);
    const statuses = [["status"], ["add", "-N", name], ["add", name]].map((args) => {
      git(root, ...args);
      return crucible(root, ["audit", "--staged"]).status;
    });
    expect(statuses).toEqual([1, 1, 0]);
  });
});

it("gate and --staged read a baseline of over 8 MB, and gate sees it grow", () => {
  const padded = (...tests) => ({
    [BASELINE]:
      JSON.stringify({ version: 1, files: { "a.test.ts": tests.map((test) => ({ rule: "tautology", test })) } }) +
      " ".repeat(9 << 20),
  });
  const root = repository({ ...CART, "tests/a.test.ts": testFile(real("prices a")), ...padded("a", "b") });
  writeFiles(root, padded("a"));
  expect([gateJson(root).status, crucible(root, ["audit", "--staged"]).status]).toEqual([0, 0]);
  writeFiles(root, padded("a", "b", "c"));
  expect(gateJson(root).errors).toEqual(["gate-loosened"]);
});
