import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { brief, CART, real, testFile } from "../support/cart.js";
import { crucible, PROJECT_ROOT, repository, writeFiles } from "../support/repository.js";

const SHOP = { ...CART, "tests/cart.test.ts": testFile(real("prices two items"), real("prices a draft order", 3)) };
const each = (condition, examined = "tests.length") =>
  `({ examined: ${examined}, detections: tests.filter((test) => ${condition}).map((test) => ({ location: test.location, test, message: "m", fix: "f" })) })`;
const DRAFTS = each('test.name.includes("draft")');

function detector(body, id = "team/draft", fields = "") {
  return `import { defineDetector } from "crucible-audit/sdk";
    export default defineDetector({ apiVersion: 1, id: "${id}", severity: "error", summary: "s", detect: ({ tests }) => ${body}, ${fields} });`;
}

const audit = (root, ...args) => crucible(root, ["audit", "--format", "json", "--detectors", "checks", ...args]);

describe("--detectors", () => {
  it("is the only way that their code is run", () => {
    const root = repository({
      ...SHOP,
      "crucible.json": '{ "rules": { "team/draft": "error" } }',
      "checks/draft.js": `import { writeFileSync } from "node:fs";\nwriteFileSync("ran", "");\nconsole.log("noise");\n${detector(DRAFTS)}`,
    });
    expect([crucible(root, ["audit"]).status, existsSync(join(root, "ran"))]).toEqual([0, false]);
    const { status, stdout } = audit(root);
    expect([status, brief(JSON.parse(stdout))]).toEqual([1, ["team/draft tests/cart.test.ts prices a draft order"]]);
  });

  it("gives ids that the baseline, comments and configuration know, and is never answered from the cache", () => {
    const root = repository({ ...SHOP, "checks/draft/detector.ts": detector(each("false as boolean")) });
    expect(audit(root).status).toBe(0);
    writeFiles(root, { "checks/draft/detector.ts": detector(each("true")) });
    const counts = (...args) => JSON.parse(audit(root, ...args).stdout).counts;
    expect(counts("--update-baseline")).toMatchObject({ errors: 0, baselined: 2 });
    crucible(root, ["audit", "--update-baseline"]);
    expect(counts().baselined).toBe(2);
    writeFiles(root, {
      "crucible.json": '{ "rules": { "team/draft": "warning" } }',
      "tests/cart.test.ts": testFile(
        "// crucible-ignore team/draft: meant\n",
        real("prices two items"),
        real("prices four items", 4),
      ),
    });
    expect(counts("--no-baseline")).toMatchObject({ errors: 0, warnings: 1, suppressed: 1 });
  });

  it("shows in the report that a detector reached nothing", () => {
    const root = repository({ ...SHOP, "checks/draft.js": detector(each("false", "0")) });
    expect(crucible(root, ["audit", "--detectors", "checks"]).stdout).toMatch(/team\/draft +nothing/);
  });

  const at = (location) => `({ examined: 1, detections: [{ location: ${location}, message: "m", fix: "f" }] })`;

  it.each([
    [detector('{ throw new Error("boom"); }'), 'the detector "team/draft" threw: boom'],
    [detector("{ for (;;); }", "team/draft", "timeLimitMs: 50"), '"team/draft" exceeded its time limit of 50 ms'],
    [detector("process.exit(0)"), '"team/draft" threw: it called process.exit'],
    [detector("Promise.reject(1)"), '"team/draft" returned a promise'],
    [detector("[]"), '"team/draft" must return `{ examined, detections }`'],
    [
      detector(at('{ file: "src/cart.ts", line: 4 }')),
      '"team/draft" reported line 4 of src/cart.ts, whose lines are 1 to 3',
    ],
    [
      detector(at('{ file: "gone.ts", line: 1 }')),
      '"team/draft" reported "gone.ts", which is not a file of this repository',
    ],
    [detector(DRAFTS, "team/draft", "apiVersion: 2"), "draft.js is written for version 2"],
    [detector(DRAFTS, "tautology"), "draft.js needs an `id` that is not taken by a built-in rule"],
    ["export const helper = 1;", "draft.js has no `export default defineDetector"],
    ["export default (", "draft.js threw"],
  ])("fails by name on fault %#", (text, message) => {
    expect(audit(repository({ ...SHOP, "checks/draft.js": text }))).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  it("does not let a broken detector switch the hook's own rules off", () => {
    const root = repository({ ...SHOP, "checks/draft.js": detector("null.x", "team/draft", 'on: ["command"]') });
    const run = (command) =>
      crucible(join(root, "src"), ["hook", "--detectors", "checks"], {
        input: JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } }),
      });
    expect(run("ls")).toMatchObject({ status: 1, stderr: expect.stringContaining('"team/draft" threw') });
    expect(run("git commit -n")).toMatchObject({ status: 2, stderr: expect.stringMatching(/threw.*bypassed-gate/s) });
  });
});

it("verify refuses each kind of unproven detector, with its reason", () => {
  const tested = (id, body, check = "") => ({
    [`checks/${id}.js`]: detector(body, id),
    [`checks/${id}.test.js`]: `import { detect, write } from "crucible-audit/test";
      import { expect, test } from "vitest";
      import detector from "./${id}.js";
      test.each(["draft", "final"])("judges a %s", async (name) => {
        await detect(write("a/test_a.py", "def test_" + name + "():\\n    pass\\n"), { detectors: [detector] });
        ${check}
      });`,
  });
  const root = repository({
    ...SHOP,
    ...tested("always", each("true")),
    ...tested("blind", each("false", "0")),
    ...tested("constant", each('test.name.includes("draft")', "1")),
    ...tested(
      "elsewhere",
      each('test.name === "test_draft"', 'tests.filter((test) => test.language === "python").length'),
    ),
    ...tested("failing", DRAFTS, "expect(1).toBe(2);"),
    ...tested("never", each("false")),
    ...tested("sound", DRAFTS),
    "checks/untested.js": detector(DRAFTS, "untested"),
  });
  expect(crucible(root, ["verify", "checks"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("vitest, which is not installed"),
  });
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"), "junction");
  const { status, stdout } = crucible(root, ["verify", "checks", "--format", "json"]);
  expect([status, Object.fromEntries(JSON.parse(stdout).detectors.map(({ id, reasons }) => [id, reasons[0]]))]).toEqual(
    [
      1,
      {
        always: "it was never seen to stay quiet on input that it examined",
        blind: "it examined nothing in any of its tests",
        constant: "with its input removed, it still says that it examined 1",
        elsewhere: "it examined nothing in this repository",
        failing: expect.stringContaining('its tests fail: failing.test.js, "judges a draft"'),
        never: "it was never seen to fire",
        sound: undefined,
        untested: "no test runs it through the kit's `detect`",
      },
    ],
  );
});
