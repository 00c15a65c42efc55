import { describe, expect, it } from "vitest";
import { gapsIn } from "../../../src/core/findings/build-report.js";
import { brief, CART, fourFrauds, hollow, real, testFile } from "../../support/cart.js";
import { rendered, reportOn } from "../../support/report.js";

const SHOP = {
  ...fourFrauds((marker) => `${marker} crucible-ignore no-assertion: a smoke test`),
  "package.json": '{ "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "4" } }',
};

/** Code with one real test and one that cannot fail, in a folder. */
const PROJECTS = {
  javascript: (folder) => ({
    [`${folder}/pay.ts`]: CART["src/cart.ts"],
    [`${folder}/pay.test.ts`]: testFile(real("pays one vendor", 1), hollow("pays two vendors")).replace(
      "../src/cart",
      "./pay",
    ),
  }),
  python: (folder) => ({
    [`${folder}/pay.py`]: "def pay(count):\n    return count * 5\n",
    [`${folder}/test_pay.py`]:
      "from pay import pay\n\ndef test_pays_one_vendor():\n    assert pay(1) == 5\n\ndef test_pays_two_vendors():\n    pay(2)\n",
  }),
  go: (folder) => ({
    [`${folder}/pay.go`]: "package pay\n\nfunc Pay(count int) int { return count * 5 }\n",
    [`${folder}/pay_test.go`]:
      'package pay\n\nimport "testing"\n\nfunc TestPaysOneVendor(t *testing.T) {\n\tif Pay(1) != 5 {\n\t\tt.Fail()\n\t}\n}\n\nfunc TestPaysTwoVendors(t *testing.T) {\n\tPay(2)\n}\n',
  }),
  rust: (folder) => ({
    "src/lib.rs": `mod ${folder.slice(4)};\n${SHOP["src/lib.rs"]}`,
    [`${folder}/mod.rs`]:
      "pub fn pay(count: u32) -> u32 { count * 5 }\n\n#[test]\nfn pays_one_vendor() {\n    assert_eq!(pay(1), 5);\n}\n\n#[test]\nfn pays_two_vendors() {\n    pay(2);\n}\n",
  }),
};
const { javascript, python, go, rust } = PROJECTS;

describe("tests in a folder with a doubtful name", () => {
  it.each([
    ["javascript", "src/vendor"],
    ["javascript", "build"],
    ["javascript", "src/fixtures"],
    ["python", "shop/third_party"],
    ["python", "shop/fixtures"],
    ["go", "internal/vendor"],
    ["go", "fixtures"],
    ["rust", "src/vendor"],
    ["rust", "src/fixtures"],
  ])("are judged when the %s runner runs %s, and the real one is not accused", async (language, folder) => {
    const report = await reportOn({ ...SHOP, ...PROJECTS[language](folder) });
    expect([report.examined.tests, report.passedOver]).toEqual([6, undefined]);
    expect(brief(report)).toEqual([expect.stringMatching(/-assertion .*two.?vendors/i)]);
  });

  it.each([
    [
      "vitest excludes them",
      "not-run",
      { ...javascript("vendor"), "vitest.config.js": 'export default { test: { exclude: ["vendor/**"] } };' },
    ],
    [
      "the test script leaves them out",
      "not-run",
      { ...javascript("third_party"), "package.json": SHOP["package.json"].replace("vitest run", "vitest run tests") },
    ],
    ["pytest does not enter the folder", "not-run", python("build")],
    ["go does not enter testdata", "not-run", go("testdata/pay")],
    ["go does not enter a vendored package", "not-run", go("vendor/acme.dev/pay")],
    ["no mod declares them", "not-run", { ...rust("src/vendor"), "src/lib.rs": SHOP["src/lib.rs"] }],
    ["they have a licence of their own", "other-project", { ...javascript("vendor/pay"), "vendor/pay/LICENSE": "MIT" }],
    [
      "they are a sample project",
      "other-project",
      { ...python("tests/fixtures/app"), "tests/fixtures/app/pyproject.toml": "" },
    ],
    ["they are compiled from other tests", "generated", { "dist/cart.test.js": testFile(hollow("prices items")) }],
    ["they are broken on purpose", "unreadable", { "tests/fixtures/broken.test.ts": "it(]]] ((( `" }],
  ])("are counted and accused of nothing when %s", async (_, reason, files) => {
    const report = await reportOn({ ...SHOP, ...files });
    expect([brief(report), report.examined.tests, report.passedOver]).toMatchObject([[], 4, [{ reason }]]);
  });

  it("are unknown where the code that they call may be a helper", async () => {
    const { findings, unknown } = await reportOn({
      ...SHOP,
      "tests/fixtures/rates.py": "RATE = 5\n",
      "tests/fixtures/test_rates.py": "from rates import RATE\n\ndef test_rate_is_five():\n    assert RATE == 5\n",
    });
    expect([findings, unknown]).toMatchObject([[], [{ reason: expect.stringContaining("fixture folder") }]]);
  });

  it("are not judged by the defaults of a runner that the repository does not use", async () => {
    const files = {
      ...CART,
      "tests/cart.test.ts": testFile(real("prices items")),
      "release.py": "",
      ...python("tests/fixtures"),
    };
    expect((await reportOn(files)).passedOver).toEqual([
      { file: "tests/fixtures/test_pay.py", folder: "tests/fixtures", reason: "not-run" },
    ]);
  });
});

describe("what is passed over", () => {
  const FILES = { ...SHOP, ...go("testdata/pay") };

  it.each(["text", "json", "sarif", "github", "junit", "markdown", "html"])("is shown as %s", async (format) => {
    expect(await rendered(format, await reportOn(FILES), FILES)).toContain("testdata");
  });

  it("is shown for a change only in the files that changed", async () => {
    const report = await reportOn(FILES);
    const shown = ["testdata/pay/pay_test.go", "shop.go"].map((path) => gapsIn(report, [path]).passedOver.length);
    expect(shown).toEqual([1, 0]);
  });
});
