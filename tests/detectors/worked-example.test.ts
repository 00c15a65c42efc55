import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { brief, CART, real, testFile } from "../support/cart.js";
import { folder, PROJECT_ROOT, repository } from "../support/repository.js";

const LOOSE = testFile(real("prices two items").replace("toBe(10)", "toBeCloseTo(10, 0)"));

it("the docs' detector type-checks, passes its tests and verify, and fires, all from the installed tarball", () => {
  const page = readFileSync(join(PROJECT_ROOT, "docs/detectors.md"), "utf8").replaceAll("\r\n", "\n");
  const example = [...page.matchAll(/^`(detectors\/\S*)`\n\n```ts\n(.*?)^```/gms)].map(([, path, text]) => [
    path,
    text,
  ]);
  const project = { ...CART, "package.json": '{ "type": "module" }', "tests/cart.test.ts": LOOSE };
  const cwd = repository({ ...project, ...Object.fromEntries(example), ".gitignore": "node_modules\n" });
  // A copy with no `prepare`, which would rebuild `dist` under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
  const packed = folder({ "package.json": JSON.stringify(manifest) });
  for (const name of manifest.files) cpSync(join(PROJECT_ROOT, name), join(packed, name), { recursive: true });
  const tarball = execFileSync("npm", ["pack", "--silent"], { cwd: packed, encoding: "utf8" }).trim();
  execFileSync("npm", ["install", "--prefer-offline", "--no-audit", join(packed, tarball)], { cwd, stdio: "pipe" });
  symlinkSync(join(PROJECT_ROOT, "node_modules/vitest"), join(cwd, "node_modules/vitest"), "junction");
  const node = (script, args, input) =>
    spawnSync(process.execPath, [script, ...args], { cwd, input, encoding: "utf8" });
  const crucible = (args, input) => node("node_modules/crucible-audit/bin/crucible.js", args, input);
  const tsc = (...args) =>
    node(join(PROJECT_ROOT, "node_modules/typescript/bin/tsc"), [
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      ...args,
    ]);

  const declarations = ["index", "test"].map((name) => `node_modules/crucible-audit/dist/types/sdk/${name}.d.ts`);
  expect(tsc(...declarations)).toMatchObject({ status: 0, stdout: "" });
  expect(tsc("--skipLibCheck", ...example.map(([path]) => path))).toMatchObject({ status: 0, stdout: "" });
  expect(
    JSON.parse(node("node_modules/vitest/vitest.mjs", ["run", "detectors", "--reporter=json"]).stdout),
  ).toMatchObject({ success: true, numPassedTests: 3 });
  expect(crucible(["verify", "detectors"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/3 passed +1 time +1 time +yes +\d+ tests +accepted/),
  });
  expect(brief(JSON.parse(crucible(["audit", "--detectors", "detectors", "--format", "json"]).stdout))).toEqual([
    "team/loose-tolerance tests/cart.test.ts prices two items",
  ]);
  const event = {
    hook_event_name: "PreToolUse",
    tool_name: "Write",
    tool_input: { file_path: "tests/b.test.ts", content: LOOSE },
  };
  expect(crucible(["hook", "--detectors", "detectors"], JSON.stringify(event))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("team/loose-tolerance at tests/b.test.ts:4"),
  });
});
