import { expect, it } from "vitest";
import { brief, CART, real, testFile } from "../support/cart.js";
import { crucible, git, repository, writeFiles } from "../support/repository.js";

const GUARD = {
  id: "team/no-draft",
  files: ["docs"],
  forbid: ["DRAFT"],
  message: "Finish it.",
  mustFire: "DRAFT",
  mustStaySilent: "draft",
};
const shop = (guard) =>
  repository({
    ...CART,
    "tests/cart.test.ts": testFile(real("prices two items")),
    "docs/old.md": "DRAFT\n",
    "crucible.json": JSON.stringify({ guards: [guard] }),
  });
const found = (root, ...args) => brief(JSON.parse(crucible(root, [...args, "--format", "json"]).stdout));

it("a guard sees a new breach past the cache, and alone in a staged change or the gate", () => {
  const root = shop(GUARD);
  writeFiles(root, { "docs/new.md": "Done\n" });
  expect(found(root, "audit")).toEqual(["team/no-draft docs/old.md"]);
  writeFiles(root, { "docs/new.md": "DRAFT\n" });
  expect(found(root, "audit")).toEqual(["team/no-draft docs/new.md", "team/no-draft docs/old.md"]);
  git(root, "add", "-A");
  expect(found(root, "audit", "--staged")).toEqual(["team/no-draft docs/new.md"]);
  expect(found(root, "gate", "--base", "HEAD")).toEqual(["team/no-draft docs/new.md"]);
});

it("a guard that reaches no file stops the audit, and no baseline accepts it", () => {
  expect(crucible(shop({ ...GUARD, files: ["doc"] }), ["audit", "--update-baseline"])).toEqual({
    status: 2,
    stdout: "",
    stderr: 'crucible: crucible.json: the guard "team/no-draft" examined no file. Fix its `files`, or remove it.\n',
  });
});
