import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { enabledFeatures, readCargo } from "../../../src/languages/rust/config/manifest.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { audit } from "../../support/audit.js";
import { folder, writeFiles } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { fixture } from "./support.js";

function cargoTest(cwd, args, pattern) {
  const { stdout } = spawnSync("cargo", ["test", "--offline", "--tests", ...args], { cwd, encoding: "utf8" });
  return [...stdout.matchAll(pattern)].map((found) => found[1]).sort();
}

function namesOf(tests) {
  return tests.map((test) => test.name).sort();
}

describe.runIf(hasTool("cargo", "--version"))("against the real cargo", () => {
  it("collects just the tests that cargo lists", async () => {
    const files = fixture("collection");
    const { facts } = await audit(files);
    const features = enabledFeatures(readCargo(memorySnapshot(files)).packageOf(""), ["default"]);
    const running = facts.tests.filter(
      (test) => !test.uncollected && test.gates.every(({ runsIf }) => features.has(runsIf.name)),
    );

    expect(namesOf(running)).toEqual(cargoTest(folder(files), ["--workspace", "--", "--list"], /(\w+): test$/gm));
    expect(running).toHaveLength(16);
    expect(namesOf(facts.tests.filter((test) => test.uncollected))).toEqual([
      "autotests_are_off",
      "library_tests_are_off",
      "mod_is_commented_out",
      "mod_rs_is_no_target",
      "nested",
      "test_lost_its_attribute",
      "undiscovered_in_2015",
      "without_a_harness",
    ]);
  });

  it("calls real just the tests that go red when the code is broken", async () => {
    const files = fixture("breakage");
    const verdicts = Object.entries((await audit(files)).verdicts);
    const real = verdicts.flatMap(([name, verdict]) => (verdict === "real" ? [name] : [])).sort();
    const root = folder(files);
    const green = () => cargoTest(root, [], /^test (\w+) \.\.\. ok$/gm);
    const before = green();
    writeFiles(root, { "src/lib.rs": files["src/lib.rs"].replace("250", "900") });
    const after = green();

    expect([before.length, after.length]).toEqual([14, 7]);
    expect(before.filter((name) => !after.includes(name))).toEqual(real);
    expect(verdicts.filter(([, verdict]) => verdict === "unknown")).toEqual([]);
  });
});
