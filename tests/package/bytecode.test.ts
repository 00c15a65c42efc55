import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { expect, it } from "vitest";
import { PROJECT_ROOT } from "../support/repository.js";

const built = (name) => readFileSync(join(PROJECT_ROOT, "dist", name));

it("saves bytecode that V8 accepts, with the functions that an audit calls", () => {
  const [text, cachedData] = [built("program.js").toString("latin1"), built("program.v8")];
  const beforeAnyRun = new Script(`${text}\n`).createCachedData();
  expect(new Script(text, { cachedData }).cachedDataRejected).toBe(false);
  expect(cachedData.length).toBeGreaterThan(2 * beforeAnyRun.length);
});
