// Saves V8's bytecode for the functions that an audit calls. Loading that of all the others would cost more than
// compiling the few that a run goes on to need. The build starts this in a process of its own.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const launcher = inRoot("dist/launch.cjs");
const script = new Script(readFileSync(inRoot("dist/program.js"), "latin1"), { filename: "program.js" });

// V8 refuses what was saved under other flags, so the program may not set any here.
const required = createRequire(launcher);
const withoutFlags = (name) => (name === "node:v8" ? { ...required(name), setFlagsFromString() {} } : required(name));

const cache = mkdtempSync(join(tmpdir(), "crucible-build-"));
Object.assign(process.env, { CRUCIBLE_CACHE_DIR: cache, CRUCIBLE_THREADS: "1" });

const example = ["audit", "--root", inRoot("fixtures/example")];
const runs = [example, [...example, "--format", "json"], ["audit", "--root", inRoot(""), inRoot("tests/repo")]];

process.on("beforeExit", () => {
  const args = runs.shift();
  if (args) {
    process.argv = [process.execPath, launcher, ...args];
    setImmediate(() => script.runInThisContext()(withoutFlags, launcher, (name) => import(name)));
  } else {
    writeFileSync(inRoot("dist/program.v8"), script.createCachedData());
    process.exitCode = 0;
  }
});
process.on("exit", () => rmSync(cache, { recursive: true, force: true }));
