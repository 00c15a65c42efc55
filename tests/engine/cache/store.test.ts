import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cacheDirectory } from "../../../src/engine/cache/place.js";
import { openStore } from "../../../src/engine/cache/store.js";
import { folder } from "../../support/repository.js";

const entriesIn = (directory) =>
  readdirSync(join(directory, "crucible-entries"))
    .filter((name) => /^[0-9a-f]{32}$/.test(name))
    .map((name) => join(directory, "crucible-entries", name));

it("gives a text back to the same build only", () => {
  const directory = folder();
  openStore({ directory, build: "one" }).put("key", "價格");
  expect(["one", "two"].map((build) => openStore({ directory, build }).get("key"))).toEqual(["價格", undefined]);
});

it.each([
  ["cut short", (text) => text.slice(0, -1)],
  ["emptied", () => ""],
  ["changed in one character", (text) => text.replace("fail", "fall")],
])("takes an entry that was %s for absent", (_, corrupt) => {
  const directory = folder();
  const store = openStore({ directory, build: "one" });
  store.put("key", '{"verdict":"fail"}');
  for (const file of entriesIn(directory)) writeFileSync(file, corrupt(readFileSync(file, "utf8")));
  expect(store.get("key")).toBe(undefined);
});

it("empties itself past its bound, and leaves alone what else is in the folder", () => {
  const directory = folder({ "notes.txt": "mine" });
  const put = (key) => openStore({ directory, build: "one" }, 20_000).put(key, "x".repeat(8000));
  const counts = ["a", "b", "c", "d", "e"].map((key) => [put(key), entriesIn(directory).length][1]);
  expect([counts, existsSync(join(directory, "notes.txt"))]).toEqual([[1, 2, 3, 1, 2], true]);
});

it.each([
  [{}, "linux", "/home/a/.cache/crucible"],
  [{}, "darwin", "/home/a/Library/Caches/crucible"],
  [{ LOCALAPPDATA: "/local" }, "win32", "/local/crucible/Cache"],
  [{ XDG_CACHE_HOME: "/xdg" }, "darwin", "/xdg/crucible"],
  [{ XDG_CACHE_HOME: "relative" }, "linux", "/home/a/.cache/crucible"],
  [{ XDG_CACHE_HOME: "/xdg", CRUCIBLE_CACHE_DIR: "/chosen" }, "linux", "/chosen"],
])("with %j on %s, lies in %s", (env, platform, expected) => {
  expect(cacheDirectory(env, platform, () => "/home/a")).toBe(expected);
});
