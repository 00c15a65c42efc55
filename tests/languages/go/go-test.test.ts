import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { audit } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { fixture, open } from "./support.js";

function goTest(files, ...args) {
  const env = { ...process.env, GOWORK: "off", GOPROXY: "off", GOFLAGS: "-buildvcs=false" };
  return spawnSync("go", ["test", "-vet=off", ...args, "./..."], { cwd: folder(files), encoding: "utf8", env }).stdout;
}

function holds(condition, tags) {
  if (condition.is === "not") return !holds(condition.of, tags);
  if (condition.is === "tag") return tags.includes(condition.name);
  return condition.of[condition.is === "all" ? "every" : "some"]((each) => holds(each, tags));
}

describe.runIf(hasTool("go", "version"))("beside the real go test", { timeout: 180_000 }, () => {
  it.each([[[]], [["slow", "db"]]])("we list the tests that it lists with the tags %j", (tags) => {
    const files = fixture("collection");
    const workspace = open(files);
    const ours = workspace.testFiles().flatMap((file) => {
      const { placements, requirements } = workspace.collection(file);
      const runs = placements[0]?.directory === "" && requirements.every(({ runsIf }) => holds(runsIf, tags));
      return runs ? workspace.declarations(file).filter(({ uncollected }) => !uncollected) : [];
    });
    const theirs = goTest(files, `-tags=${tags}`, "-list=.").match(/^(Test|Fuzz|Example).*/gm);
    expect(theirs).toContain("TestPlain");
    expect(ours.map(({ name }) => name).sort()).toEqual(theirs.sort());
  });

  it("broken code turns red exactly the tests that we call real", async () => {
    const files = fixture("frauds");
    const { verdicts } = await audit(files);
    const broken = { ...files, "fare.go": files["fare.go"].replace("perKilometre = 40", "perKilometre = 41") };
    const red = goTest(broken).match(/(?<=^--- FAIL: )\w+/gm);
    const real = Object.keys(verdicts).filter((name) => verdicts[name] === "real");
    expect(goTest(files)).toMatch(/^ok/);
    expect(real.sort()).toEqual(red.sort());
    expect(Object.fromEntries(Object.entries(verdicts).filter(([name]) => !real.includes(name)))).toEqual({
      TestFareIsTraced: "no-assertion",
      TestQuoteIsNotNil: "hollow-assertion",
      TestParseGivesNoError: "hollow-assertion",
      TestLiteralIsReadBack: "tautology",
      TestMismatchIsLogged: "inert-assertion",
      TestMismatchIsRecovered: "inert-assertion",
      TestStubIsReadBack: "self-mock",
      TestFareIsSkipped: "skipped-test",
      ExampleFare_misplaced: "uncollected-test",
    });
  });
});
