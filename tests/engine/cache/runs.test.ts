import { execFile } from "node:child_process";
import { readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { brief, CART, hollow, real, testFile } from "../../support/cart.js";
import { generateProject } from "../../support/generate.js";
import { BIN, crucible, folder, git, repository, writeFiles } from "../../support/repository.js";

const HOLLOW = { ...CART, "tests/cart.test.ts": testFile(hollow("prices two items")) };
const FINDING = "hollow-assertion tests/cart.test.ts prices two items";
const AUDIT = ["audit", "--format", "json"];

const run = (root, cache, args = AUDIT, env = {}) =>
  crucible(root, args, { env: { CRUCIBLE_CACHE_DIR: cache, ...env } });
const found = (...args) => brief(JSON.parse(run(...args).stdout));
const entriesIn = (cache) =>
  readdirSync(join(cache, "crucible-entries")).map((name) => join(cache, "crucible-entries", name));
const written = (cache) => statSync(join(cache, "crucible-entries/ledger")).size;

it("gives one report cold and warm, on one thread and many, after each of a series of edits", () => {
  const files = generateProject(6);
  const [root, cache] = [repository(files), folder()];
  const edits = [
    () => {},
    () => writeFiles(root, { "tests/helpers.py": files["tests/helpers.py"].replace("assert a == b", "pass") }),
    () => writeFiles(root, { "fare.js": "export const fare = () => 1;\n", "tests/helpers/mod.rs": "" }),
    () => writeFiles(root, { "crucible.json": '{ "assertionFunctions": ["note"], "rules": { "tautology": "off" } }' }),
    () => renameSync(join(root, "helpers_test.go"), join(root, "helpers.txt")),
  ];
  const reports = edits.map((edit) => {
    edit();
    const cold = run(root, cache, [...AUDIT, "--no-cache"], { CRUCIBLE_THREADS: "1" });
    expect([run(root, cache, AUDIT, { CRUCIBLE_THREADS: "3" }), run(root, cache)]).toEqual([cold, cold]);
    return cold.stdout;
  });
  expect(new Set(reports).size).toBe(edits.length);
});

it("answers a fresh checkout in another folder without working anything out again", () => {
  const [root, clone, cache] = [repository(HOLLOW), folder(), folder()];
  run(root, cache);
  const before = written(cache);
  git(clone, "clone", root, ".");
  expect([found(clone, cache), written(cache)]).toEqual([[FINDING], before]);
});

it("sees an edit that keeps a long-settled file's size and modification time", async () => {
  const [root, cache] = [repository(HOLLOW), folder()];
  const path = join(root, "tests/cart.test.ts");
  utimesSync(path, 1e9, 1e9);
  // No call can set the time at which an inode changed, so it has to age.
  await sleep(3100);
  expect(found(root, cache)).toEqual([FINDING]);
  writeFileSync(path, readFileSync(path, "utf8").replace("toBeDefined()", "toBe(10)     "));
  utimesSync(path, 1e9, 1e9);
  expect(found(root, cache)).toEqual([]);
});

it("keeps apart the answers for other paths, levels, baselines and commands", () => {
  const [root, cache] = [folder({ ...HOLLOW, "tests/sound.test.ts": testFile(real("prices one item", 1)) }), folder()];
  const statusOf = (...args) => run(root, cache, args).status;
  expect([statusOf("audit"), statusOf("audit", "tests/sound.test.ts"), statusOf("list")]).toEqual([1, 0, 0]);
  run(root, cache, ["audit", "--update-baseline"]);
  expect([statusOf("audit"), statusOf("audit", "--no-baseline")]).toEqual([0, 1]);
  writeFiles(root, { "crucible.json": '{ "rules": { "hollow-assertion": "warning" } }' });
  expect([statusOf("audit", "--no-baseline"), statusOf("audit", "--no-baseline", "--fail-on=warning")]).toEqual([0, 1]);
});

it("writes nothing with --no-cache", () => {
  const cache = folder();
  expect([found(folder(HOLLOW), cache, [...AUDIT, "--no-cache"]), readdirSync(cache)]).toEqual([[FINDING], []]);
});

it("works on through a cache that is corrupt, or that cannot be written", () => {
  const [root, cache] = [folder(HOLLOW), folder()];
  const first = run(root, cache);
  for (const entry of entriesIn(cache))
    writeFileSync(entry, readFileSync(entry, "latin1").replaceAll("hollow", "fellow"));
  expect([run(root, cache), run(root, join(root, "package.json", "cache"))]).toEqual([first, first]);
});

it("stays out of the audit and of git when it is put inside the work tree", () => {
  const root = repository(HOLLOW);
  expect([found(root, join(root, ".cache")), git(root, "status", "--short")]).toEqual([[FINDING], ""]);
});

it("gives the same report to runs that fill it at once", async () => {
  const [root, cache] = [folder(generateProject(4)), folder()];
  const options = { cwd: root, env: { ...process.env, CRUCIBLE_CACHE_DIR: cache } };
  const start = () =>
    new Promise((done) => execFile(process.execPath, [BIN, ...AUDIT], options, (_, stdout) => done(stdout)));
  const reports = [...(await Promise.all([start(), start(), start()])), await start()];
  expect(reports).toEqual(Array(4).fill(run(root, cache, [...AUDIT, "--no-cache"]).stdout));
});

it("refuses a number of threads that is none", () => {
  expect(run(folder(HOLLOW), folder(), AUDIT, { CRUCIBLE_THREADS: "many" })).toEqual({
    status: 2,
    stdout: "",
    stderr: 'crucible: CRUCIBLE_THREADS must be a number from 1 to 99, not "many"\n',
  });
});
