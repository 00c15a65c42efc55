import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findOnPath } from "../../../src/execute/isolation/host.js";
import { memoryLimit } from "../../../src/execute/isolation/limits.js";
import { mechanismFor } from "../../../src/execute/isolation/mechanism.js";
import { profileOf } from "../../../src/execute/isolation/seatbelt.js";
import { crucible, folder, PROJECT_ROOT } from "../../support/repository.js";
import { prove } from "../prove/support.js";
import { ON_LINUX, steps } from "./support.js";

describe.runIf(ON_LINUX)("with no working sandbox", () => {
  function pathWith(files) {
    const tools = folder(files);
    for (const name of Object.keys(files)) chmodSync(join(tools, name), 0o755);
    symlinkSync(findOnPath("git"), join(tools, "git"));
    return { env: { PATH: tools } };
  }

  it.each([
    ["is missing", {}, /bubblewrap is not installed.*apt-get install bubblewrap.*--no-isolation/s],
    [
      "cannot start",
      { bwrap: '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1' },
      /uid map: Permission denied.*Ubuntu 24.04.*Docker.*--no-isolation/s,
    ],
  ])("prove runs nothing and says what to do when bubblewrap %s", (_how, tools, message) => {
    const [root, options] = [folder(steps({ fine: "" })), pathWith(tools)];
    expect(crucible(root, ["prove"], options)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
    expect(prove(root, ["--no-isolation"], options).outcomes).toEqual({ fine: "proven" });
  });
});

it("Windows is refused, with the way out", () => {
  expect(() => mechanismFor("win32")).toThrow(/WSL 2.*--no-isolation/s);
});

it.each([
  [["--allow-write", "no-such-folder"], "--allow-write no-such-folder: there is no such file or folder"],
  [["--max-memory", "lots"], "Give a size such as 800M or 4G."],
])("%j is refused", (args, message) => {
  const stderr = expect.stringContaining(message);
  expect(crucible(folder(steps({ fine: "" })), ["prove", ...args])).toEqual({ status: 2, stdout: "", stderr });
});

it("no runner can start a process past the sandbox", () => {
  const root = join(PROJECT_ROOT, "src", "execute");
  const starters = readdirSync(root, { recursive: true }).filter(
    (file) =>
      file.endsWith(".ts") &&
      !/^(agents|isolation)/.test(file) &&
      /child_process|startChild/.test(readFileSync(join(root, file), "utf8")),
  );
  // These start taskkill and the janitor, which are not the project's code.
  expect(starters.sort()).toEqual([join("runners", "cleanup.ts"), join("runners", "scratch.ts")]);
});

it.each([
  ["has room for a small suite", 0, 16_384, 512],
  ["grows with the passing run", 1000, 16_384, 3512],
  ["leaves half of the machine", 1000, 4096, 2048],
  ["is never below what the tests need", 3000, 4096, 4500],
])("the memory limit %s", (_what, peak, machine, limit) => {
  expect(memoryLimit(peak * 2 ** 20, machine * 2 ** 20)).toBe(limit * 2 ** 20);
});

describe("the macOS profile", () => {
  const policy = { writable: ['/w/a ") (allow default'], network: false, replaced: new Map(), revealed: [] };
  const rules = (change, about) =>
    profileOf({ ...policy, ...change })
      .profile.split("\n")
      .filter((rule) => about.test(rule));

  it("denies by default, and signals only its own processes", () => {
    expect(rules({}, /default|signal/)).toEqual(["(deny default)", "(allow signal (target same-sandbox))"]);
  });

  it("allows writes only to devices and to the given folders", () => {
    const writes = rules({}, /file-write/).filter((rule) => !rule.includes("/dev/"));
    expect(writes).toEqual(['(allow file-read-data file-write* (subpath (param "P0")))']);
  });

  it("opens the network only when asked", () => {
    const open = (network) =>
      rules({ network }, /allow network(\*|-outbound)/).filter((rule) => !rule.includes("unix-socket"));
    expect([open(false), open(true)]).toEqual([[], ["(allow network* system-socket)"]]);
  });

  it("hides the user's workspace packages, but not the installed ones", () => {
    const redirect = { origin: "/shop", standIn: "", kept: ["/shop/node_modules"] };
    expect(profileOf({ ...policy, redirect }).paths.slice(0, 2)).toEqual(["/shop", "/shop/node_modules"]);
    expect(rules({ redirect }, /"P[01]"/)).toEqual([
      '(deny file-read-data (subpath (param "P0")))',
      '(allow file-read-data (subpath (param "P1")))',
    ]);
  });

  it("is given paths as parameters, and hands on the loader's variables", () => {
    const command = { program: "node", args: ["a.js"], cwd: "/w", env: { A: "1", DYLD_LIBRARY_PATH: "/l" } };
    const { program, args, env } = mechanismFor("darwin").confine(command, policy);
    expect([program, args[0], ...args.slice(2), env]).toEqual([
      ...["/usr/bin/sandbox-exec", "-p", `-DP0=${policy.writable[0]}`, "--"],
      ...["/usr/bin/env", "DYLD_LIBRARY_PATH=/l", "node", "a.js", { A: "1" }],
    ]);
  });
});
