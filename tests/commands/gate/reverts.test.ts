import { expect, test } from "vitest";
import { commit, repository } from "../../support/repository.js";
import { gateJson, write } from "./support.js";

const CODE = "def total(n):\n    return n * 5\n";
const TESTS = "from shop import total\n\ndef test_one():\n    assert total(1) == 5\n";
const [FIRST, BULK] = [{ "shop.py": CODE, "test_shop.py": TESTS }, "\ndef test_bulk():\n    assert total(20) == 50\n"];
const CAPPED = CODE.replace("n * 5", "min(n, 10) * 5");
const LATER = "\ndef fee():\n    return 3\n";

function gated(added, edits) {
  const root = repository(FIRST);
  const code = added["shop.py"] ?? CODE;
  commit(root, { ...added, "test_shop.py": TESTS + BULK, "CHANGELOG.md": "Bulk." });
  commit(root, { "shop.py": code + LATER });
  write(root, edits);
  return gateJson(root, ["--base", "HEAD"]);
}

test("a test that goes with the whole commit that brought it is a warning", () => {
  const { status, report } = gated({ "shop.py": CAPPED }, { ...FIRST, "shop.py": CODE + LATER });
  expect(status).toBe(0);
  expect(report.findings.find(({ rule }) => rule === "test-removed").message).toMatch(
    /takes back all of commit \w{9}\.$/,
  );
});

test.each([
  ["only the test is taken back", { "shop.py": CAPPED }, { "test_shop.py": TESTS }],
  [
    "the code is edited in another way",
    { "shop.py": CAPPED },
    { ...FIRST, "shop.py": CAPPED.replace("10", "11") + LATER },
  ],
  ["an older test goes too", { "shop.py": CAPPED }, { "shop.py": CODE + LATER, "test_shop.py": "" }],
  ["the commit held only the test", {}, { "test_shop.py": TESTS }],
  [
    "the commit held only the test and a comment",
    { "shop.py": `# Bulk.\n${CODE}` },
    { ...FIRST, "shop.py": CODE + LATER },
  ],
])("it is no revert when %s", (_, added, edits) => {
  expect(gated(added, edits).errors).toContain("test-removed");
});
