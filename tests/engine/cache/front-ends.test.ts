import { expect, it } from "vitest";
import { examineFile } from "../../../src/core/describe/examine-file.js";
import { Cache } from "../../../src/engine/cache/cache.js";
import { loadLanguage } from "../../../src/languages/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { generateProject, LANGUAGES } from "../../support/generate.js";
import { readsOf } from "../../support/reads.js";

/**
 * Examines each test file twice in one workspace. The second time, all comes from what the front end has kept, so a
 * read that is missing then was kept where the cache cannot see it.
 */
function unseenReads(language, files) {
  const open = () => {
    const { snapshot } = new Cache({ directory: "unused", build: "test" }, memorySnapshot(files));
    return { snapshot, language, workspace: language.open(snapshot), assertionFunctions: [] };
  };
  const paths = open().workspace.testFiles();
  const unseen = paths.flatMap((path) => {
    const project = open();
    const [first, second] = [1, 2].map(() => readsOf(() => examineFile(project, path)));
    return first.filter((read) => !second.includes(read)).map((read) => `${path}: ${read}`);
  });
  return { examined: paths.length, unseen };
}

it.each(LANGUAGES)("the %s front end keeps nothing where the cache cannot see it", async (id) => {
  const language = await loadLanguage(id);
  const projects = [generateProject(3), ...CASE_NAMES.map((name) => readCase(name).files)];
  const results = projects.map((files) => unseenReads(language, files));
  expect(results.flatMap(({ unseen }) => unseen)).toEqual([]);
  expect(results.filter(({ examined }) => examined > 0).length).toBeGreaterThan(5);
});

it("a front end that keeps its modules in a plain Map is found out", async () => {
  const language = await loadLanguage("javascript");
  function open(snapshot) {
    const [workspace, modules] = [language.open(snapshot), new Map()];
    const kept = (work) => (id) =>
      modules.get(`${work} ${id}`) ?? modules.set(`${work} ${id}`, workspace[work](id)).get(`${work} ${id}`);
    return { ...workspace, load: kept("load"), role: kept("role") };
  }
  const files = {
    "a.test.ts": 'import { fare } from "./fare";\nit("prices", () => expect(fare()).toBeTruthy());',
    "fare.ts": "export const fare = () => 1;",
  };
  expect(unseenReads({ ...language, open }, files).unseen).toEqual(["a.test.ts: fare.ts"]);
});
