import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { audit } from "../../support/audit.js";
import { folder, PROJECT_ROOT } from "../../support/repository.js";
import { fixture } from "./support.js";

const MODULES = join(PROJECT_ROOT, "node_modules");
const BINS = { vitest: "vitest/vitest.mjs", jest: "jest/bin/jest.js" };

function run(runner, files, args) {
  const cwd = folder(files);
  symlinkSync(MODULES, join(cwd, "node_modules"), "junction");
  const { stdout } = spawnSync(process.execPath, [join(MODULES, BINS[runner]), ...args], { cwd, encoding: "utf8" });
  return JSON.parse(stdout);
}

/** Title -> `passed` or `failed`, as the real runner reports it. */
function outcomes(runner, files) {
  const args = runner === "jest" ? ["--json", "--runInBand"] : ["run", "--reporter=json", "--maxWorkers=1"];
  const results = run(runner, files, args).testResults.flatMap((file) => file.assertionResults);
  return Object.fromEntries(results.map(({ title, status }) => [title, status]));
}

async function collectedVerdicts(files) {
  const { verdicts } = await audit(files);
  return Object.entries(verdicts).filter(([, verdict]) => verdict !== "uncollected-test");
}

it("lists the tests that `vitest list` does", async () => {
  const files = fixture("vitest");
  const listed = run("vitest", files, ["list", "--json"]).map(({ name }) => name.split(" > ").at(-1));
  expect((await collectedVerdicts(files)).map(([name]) => name).sort()).toEqual(listed.sort());
  expect(listed).toHaveLength(11);
});

describe.each([
  ["vitest", "src/fare.ts", 6],
  ["jest", "src/fare.js", 3],
])("under the real %s", (runner, unit, frauds) => {
  const files = fixture(runner);

  it("exactly the tests that we call collected run, and pass", async () => {
    const expected = (await collectedVerdicts(files)).map(([name]) => [name, "passed"]);
    expect(outcomes(runner, files)).toEqual(Object.fromEntries(expected));
  });

  it("broken code leaves the frauds green and turns their look-alikes red", async () => {
    const verdicts = await collectedVerdicts(files);
    const expected = verdicts.map(([name, verdict]) => [name, verdict === "real" ? "failed" : "passed"]);
    const broken = { ...files, [unit]: files[unit].replace("250 +", "251 +") };
    expect(outcomes(runner, broken)).toEqual(Object.fromEntries(expected));
    expect(verdicts.filter(([, verdict]) => verdict !== "real" && verdict !== "unknown")).toHaveLength(frauds);
  });
});

it.each(["vitest", "jest"])("both parsers give the same facts on the %s fixture", async (name) => {
  const { facts } = await audit(fixture(name));
  expect((await audit(fixture(name), { parser: "typescript-estree" })).facts.files).toEqual(facts.files);
  expect(facts.tests.length).toBeGreaterThan(8);
});
