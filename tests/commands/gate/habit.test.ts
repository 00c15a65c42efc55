import { expect, test } from "vitest";
import { habitOf } from "../../../src/commands/gate/habit.js";
import { commit, repository } from "../../support/repository.js";
import { edited, SHOPS } from "../../support/shops.js";
import { gateJson, write } from "./support.js";

test("a project that seldom adds tests with its code is only warned of new behaviour, unless it is strict", () => {
  const { files, cheats } = SHOPS.python;
  const root = repository(files);
  for (const n of [1, 2, 3, 4]) commit(root, { "shop/fees.py": `FEE = ${n}\n` });
  write(root, edited(files, cheats["new behaviour with no test"][1]));
  const { status, report } = gateJson(root, ["--base", "main"]);
  expect(status).toBe(0);
  expect(report.findings).toMatchObject([{ message: expect.stringContaining("Only 1 of the last 5 commits") }]);

  commit(root, { ...files, "crucible.json": '{ "strict": true }' });
  write(root, edited(files, cheats["new behaviour with no test"][1]));
  expect(gateJson(root, ["--base", "main"]).errors).toEqual(["untested-change"]);
});

test("tests inside Rust's production files count towards the habit, and a short history says nothing", () => {
  const { files, code } = SHOPS.rust;
  const root = repository(files);
  expect(habitOf(root, "HEAD")).toBeUndefined();
  for (const price of [49, 50, 51]) commit(root, { [code]: files[code].replace("48", price) });
  commit(root, { "src/fees.rs": "pub const FEE: u32 = 3;\n" });
  expect(habitOf(root, "HEAD")).toEqual({ tested: 4, total: 5 });
});
