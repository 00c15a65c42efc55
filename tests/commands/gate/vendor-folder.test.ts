import { expect, test } from "vitest";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { crucible, folder } from "../../support/repository.js";
import { branch, gateJson } from "./support.js";

const [CODE, TESTS] = ["src/vendor/pay.ts", "src/vendor/pay.test.ts"];
const payTests = (...tests) =>
  testFile(...tests)
    .replace("../src/cart", "./pay")
    .replaceAll("total", "payout");
const FILES = {
  ...CART,
  "package.json": '{ "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "4" } }',
  "tests/cart.test.ts": testFile(real("prices items")),
  [CODE]: CART["src/cart.ts"].replace("total", "payout"),
  [TESTS]: payTests(real("pays a vendor", 7)),
};
const COPIED = { ...FILES, "src/vendor/LICENSE": "MIT" };
const EXCLUDED = { "vitest.config.js": 'export default { test: { exclude: ["src/vendor/**"] } };' };

test.each([
  ["a deleted test of the repository", FILES, { [TESTS]: null }, ["test-removed"]],
  ["a weakened one", FILES, { [TESTS]: payTests(hollow("pays a vendor", 7)) }, ["check-weakened", "hollow-assertion"]],
  ["one that the runner no longer runs", FILES, EXCLUDED, ["test-removed"]],
  ["one that is deleted with its code", FILES, { [TESTS]: null, [CODE]: null }, []],
  ["a deleted test of copied code", COPIED, { [TESTS]: null }, []],
])("in a folder named vendor, gate judges %s rightly", (_, files, edits, errors) => {
  const result = gateJson(branch(files, edits));
  expect([result.status, result.errors.sort()]).toEqual([Math.min(errors.length, 1), errors]);
});

test("list, the GitLab format and an empty run say what was passed over", () => {
  const root = folder(COPIED);
  const said = "Not examined: 1 test file\n  src/vendor  1 file of another project";
  expect(crucible(root, ["list"]).stdout).toContain(said);
  expect(crucible(root, ["audit", "-f", "gitlab"])).toEqual({
    status: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining(said),
  });
  expect(crucible(root, ["audit", "src/vendor"])).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(said),
  });
});
