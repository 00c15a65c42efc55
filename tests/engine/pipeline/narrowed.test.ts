import { expect, it } from "vitest";
import { audit } from "../../support/audit.js";
import { CART, real, testFile } from "../../support/cart.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { reportOn } from "../../support/report.js";

const workflow = (job, command) =>
  `on: push\njobs:\n  ${job}:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${command}\n`;

async function narrowed(command) {
  const files = {
    ...CART,
    "tests/cart.test.ts": testFile(real("prices two items")),
    ".github/workflows/check.yml": workflow("test", command),
    ".github/workflows/release.yml": workflow("release", "npm publish"),
  };
  const { facts, of } = await audit(files, { reported: (path) => path === "tests/cart.test.ts" });
  return { read: facts.ci.configs.filter((path) => path.endsWith(".yml")).length, found: of("never-run-test").length };
}

it("stops reading CI for one file once a job is seen to run its tests", async () => {
  expect(await narrowed("npx vitest run")).toEqual({ read: 1, found: 0 });
});

it("reads all of CI for one file before it says that no job runs a test", async () => {
  expect(await narrowed("npx vitest run -t refunds")).toEqual({ read: 2, found: 1 });
});

it("finds in one file what the whole run finds there, in every sample repository", async () => {
  // These weigh the whole suite.
  const ofOneFile = ({ rule }) => rule !== "mock-proliferation";
  for (const name of CASE_NAMES) {
    const { files } = readCase(name);
    const { findings } = await reportOn(files);
    for (const path of new Set(findings.map(({ file }) => file).filter((file) => /test/.test(file)))) {
      const alone = await reportOn(files, { reported: (other) => other === path });
      const places = (all) =>
        all.filter((found) => found.file === path && ofOneFile(found)).map(({ rule, line }) => [rule, line]);
      expect(places(alone.findings), `${name} ${path}`).toEqual(places(findings));
    }
  }
});
