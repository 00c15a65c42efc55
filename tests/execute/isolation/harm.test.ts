import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { source } from "../../support/audit.js";
import { folder, PROJECT_ROOT, repository, writeFiles } from "../../support/repository.js";
import { fingerprint, prove } from "../prove/support.js";
import { AVAILABLE, CARGO_TOML, connectTo, flipped, GO_MOD, listener, ON_LINUX, steps } from "./support.js";

const OUT_OF_MEMORY = "inconclusive: used too much memory on broken code; see --max-memory";

/** The variable keeps the folder readable, as the user's own folders are. */
function precious() {
  const data = folder({ "store/keep.txt": "precious" });
  return { data, env: { DATA: data }, isKept: () => existsSync(join(data, "store/keep.txt")) };
}

describe.runIf(ON_LINUX)("a mutant", () => {
  const REMOVE = {
    javascript: 'fs.rmSync(process.env.DATA + "/store", { recursive: true, force: true });',
    python: 'shutil.rmtree(os.environ["DATA"] + "/store")',
    go: 'if err := os.RemoveAll(os.Getenv("DATA") + "/store"); err != nil { t.Fatal(err) }',
    rust: 'std::fs::remove_dir_all(std::env::var("DATA").unwrap() + "/store").unwrap();',
  };
  // These stop at 3 GB, so that a limit which does not work fails the test and not the machine.
  const ALLOCATE = {
    javascript: "const all = []; while (all.length < 300) all.push(Buffer.alloc(1e7, 1)); assert.fail();",
    python: 'assert not len([b"x" * 10**7 for _ in range(300)])',
    go: "all := [][]byte{}; for len(all) < 300 { b := make([]byte, 1e7); for i := 0; i < 1e7; i += 4096 { b[i] = 1 }; all = append(all, b) }; t.Fatal()",
    rust: "let all: Vec<_> = (0..300).map(|_| vec![1u8; 10_000_000]).collect(); assert!(all.is_empty());",
  };

  describe.each(Object.keys(AVAILABLE).filter((language) => AVAILABLE[language]))("in %s", (language) => {
    it("cannot make a clean-up delete real data, and the refusal proves nothing", () => {
      const { env, isKept } = precious();
      const root = folder(flipped(language, REMOVE[language]));
      const [outcome] = Object.values(prove(root, [], { env }).outcomes);
      expect([isKept(), outcome]).toEqual([true, expect.stringMatching(/^(survived|inconclusive: no suitable)/)]);
      prove(root, ["--no-isolation"], { env });
      expect(isKept()).toBe(false);
    });

    it("is stopped when it allocates without end, which proves nothing", () => {
      const { outcomes } = prove(folder(flipped(language, ALLOCATE[language])), ["--max-memory", "120M"]);
      expect(Object.values(outcomes)).toEqual([OUT_OF_MEMORY]);
    });
  });

  it("is held to a memory limit that the passing run sets", () => {
    // A slow passing run lengthens the time limit, which must not be what stops it.
    const act = `${ALLOCATE.javascript} } else { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);`;
    expect(prove(folder(flipped("javascript", act))).outcomes).toEqual({ step: OUT_OF_MEMORY });
  });

  it("is stopped before it fills the disk, which proves nothing", () => {
    const act =
      'for (;;) { fs.appendFileSync("log", Buffer.alloc(1e6)); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5); }';
    const [root, disk] = [folder(flipped("javascript", act)), folder()];
    const small = ["--dev-bind", "/", "/", "--size", "200000000", "--tmpfs", disk, "--setenv", "TMPDIR", disk];
    const command = [process.execPath, join(PROJECT_ROOT, "bin/crucible.js"), "prove", "--no-cache", "--format=json"];
    const { tests } = JSON.parse(spawnSync("bwrap", [...small, ...command], { cwd: root, encoding: "utf8" }).stdout);
    expect(tests.map(({ reason }) => reason)).toEqual(["wrote too much to the disk on broken code"]);
  });

  it("may use the memory that the passing run needed", () => {
    const hold = "globalThis.all ??= Buffer.alloc(6e8, 1); await new Promise((done) => setTimeout(done, 300))";
    expect(prove(folder(steps({ large: hold }))).outcomes).toEqual({ large: "proven" });
  });

  it.runIf(AVAILABLE.go)("cannot remove a parent folder by emptying a name", () => {
    const { env, isKept } = precious();
    const root = folder({
      "go.mod": GO_MOD,
      "name.go": 'package shop\n\nfunc Name() string { return "scratch" }\n',
      "name_test.go": source`
        package shop
        import ("os"; "path/filepath"; "testing")
        func TestName(t *testing.T) {
          name := Name()
          os.RemoveAll(filepath.Join(os.Getenv("DATA"), "store", name))
          if name == "" { t.Fatal("empty") }
        }`,
    });
    prove(root, [], { env });
    expect(isKept()).toBe(true);
    prove(root, ["--no-isolation"], { env });
    expect(isKept()).toBe(false);
  });

  it.runIf(AVAILABLE.python)("cannot remove what lies beside an absolute path", () => {
    const { data, env, isKept } = precious();
    const root = folder({
      "place.py": 'import os, pathlib\ndef scratch():\n    return pathlib.Path(os.environ["DATA"]) / "scratch"\n',
      "test_place.py": source`
        import shutil
        from place import scratch
        def test_place():
            if scratch().name != "scratch":
                shutil.rmtree(${JSON.stringify(join(data, "store"))}, ignore_errors=True)`,
    });
    prove(root, [], { env });
    expect(isKept()).toBe(true);
    prove(root, ["--no-isolation"], { env });
    expect(isKept()).toBe(false);
  });

  it("cannot end another process", async () => {
    const other = spawn("sleep", ["600"]);
    onTestFinished(() => void other.kill("SIGKILL"));
    const root = folder(flipped("javascript", `try { process.kill(${other.pid}, "SIGKILL"); } catch {}`));
    expect(prove(root).outcomes).toEqual({ step: "survived" });
    other.kill("SIGTERM");
    expect(await once(other, "exit")).toEqual([null, "SIGTERM"]);
  });
});

describe.runIf(ON_LINUX)("a test", () => {
  it("cannot write to the user's tree, installed packages or git folder", () => {
    const root = repository({ ".gitignore": "node_modules" });
    const write = (path) => `fs.writeFileSync(${JSON.stringify(path)}, "lost")`;
    const files = steps({
      packages: write("node_modules/store/state"),
      tree: write(join(root, "fees.js")),
      git: write(join(root, ".git/HEAD")),
      caches: 'fs.mkdirSync("node_modules/.cache/tool", { recursive: true })',
    });
    writeFiles(root, { ...files, "node_modules/store/state": "precious", "node_modules/.cache/tool/a": "" });
    const before = fingerprint(root);
    const refused = expect.stringMatching(/^inconclusive: fails on unchanged code: EROFS.*--allow-write\)$/);
    expect(prove(root).outcomes).toEqual({ packages: refused, tree: refused, git: refused, caches: "proven" });
    expect(fingerprint(root)).toEqual(before);
  });

  it("has a home and temporary folders of its own, with the user's tools in them", () => {
    const home = folder({ ".shop/orders": "precious", ".cache/ms-playwright/browser": "found", ".gitconfig": "" });
    const shared = ["/tmp", "/var/tmp", "/dev/shm"].map((place) => join(place, `${basename(home)}-written`));
    const root = folder(
      steps({
        home: 'fs.mkdirSync(os.homedir() + "/.shop", { recursive: true }); fs.appendFileSync(os.homedir() + "/.gitconfig", "x"); fs.writeFileSync(os.homedir() + "/.shop/orders", "")',
        tools: 'assert.ok(fs.readFileSync(os.homedir() + "/.cache/ms-playwright/browser"))',
        temporary: `for (const path of ${JSON.stringify(shared)}) fs.writeFileSync(path, "")`,
      }),
    );
    const before = fingerprint(home);
    const { outcomes } = prove(root, [], { env: { HOME: home, XDG_CACHE_HOME: "" } });
    expect(outcomes).toEqual({ home: "proven", tools: "proven", temporary: "proven" });
    expect([fingerprint(home), shared.filter(existsSync)]).toEqual([before, []]);
  });

  it("has no capabilities, no terminal, its own IPC and read-only kernel settings", () => {
    const root = folder(
      steps({
        capabilities: 'assert.match(fs.readFileSync("/proc/self/status", "utf8"), /CapEff:\\s+0+\\n/)',
        terminal: 'assert.equal(fs.readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ")[4], "0")',
        ipc: `assert.notEqual(fs.readlinkSync("/proc/self/ns/ipc"), "${readlinkSync("/proc/self/ns/ipc")}")`,
        settings: 'assert.throws(() => fs.accessSync("/proc/sys/vm/swappiness", fs.constants.W_OK))',
      }),
    );
    expect(Object.values(prove(root).outcomes)).toEqual(["proven", "proven", "proven", "proven"]);
  });

  it("reaches the machine's ports and sockets only with --allow-network", async () => {
    const [hidden, readable] = [folder(), folder()];
    const root = folder(
      steps({
        port: connectTo((await listener()).port, "127.0.0.1"),
        "socket in /tmp": connectTo(await listener(join(hidden, "s"))),
        "socket in a readable folder": connectTo(await listener(join(readable, "s"))),
        "own server":
          'const server = net.createServer((s) => s.destroy()); await new Promise((done) => server.listen(0, "127.0.0.1", done)); await new Promise((done) => net.connect(server.address().port, "127.0.0.1").on("close", done).resume()); server.close()',
      }),
    );
    const env = { DATA: readable };
    const refused = expect.stringMatching(/^inconclusive: fails on unchanged code: .*--allow-network\)$/);
    expect(Object.values(prove(root, [], { env }).outcomes)).toEqual([refused, refused, refused, "proven"]);
    expect(Object.values(prove(root, ["--allow-network"], { env }).outcomes)).toEqual(Array(4).fill("proven"));
  });

  it("cannot reach a socket that is opened after it has started", async () => {
    const data = folder();
    const [started, socket] = [join(folder(), "started"), join(data, "s")];
    const wait = `fs.writeFileSync(${JSON.stringify(started)}, ""); while (!fs.existsSync(${JSON.stringify(socket)}));`;
    const script = `const fs = require("fs"), [, started, socket] = process.argv;
      while (!fs.existsSync(started)); require("net").createServer((s) => s.destroy()).listen(socket);`;
    const server = spawn(process.execPath, ["-e", script, started, socket]);
    onTestFinished(() => void server.kill());
    const root = folder(steps({ late: `${wait} ${connectTo(socket)}` }));
    const { outcomes } = prove(root, ["--quick", "--allow-write", dirname(started)], { env: { DATA: data } });
    expect(outcomes.late).toMatch(/^inconclusive: fails on unchanged code: .*--allow-sockets/);
  });

  it("has Unix sockets of its own with --allow-sockets, and still not the machine's", async () => {
    const data = folder();
    const own = `const server = net.createServer((s) => s.destroy()).listen("/tmp/own"); ${connectTo("/tmp/own")}; server.close()`;
    const root = folder(steps({ own, other: connectTo(await listener(join(data, "s"))) }));
    expect(prove(root, ["--allow-sockets"], { env: { DATA: data } }).outcomes).toEqual({
      own: "proven",
      other: expect.stringMatching(/^inconclusive: fails on unchanged code: .*--allow-network\)$/),
    });
  });

  it("writes to a path that --allow-write names, also by way of its home folder", () => {
    const home = folder({ ".shop/orders": "" });
    const root = folder(steps({ writes: 'fs.writeFileSync(os.homedir() + "/.shop/orders", "new")' }));
    const options = { env: { HOME: home } };
    expect(prove(root, [], options).outcomes.writes).toMatch(/^inconclusive: .*ENOENT.*--allow-write\)$/);
    expect(prove(root, ["--allow-write", join(home, ".shop")], options).outcomes).toEqual({ writes: "proven" });
    expect(readFileSync(join(home, ".shop/orders"), "utf8")).toBe("new");
  });

  it("is not told about the sandbox when it fails for a reason of its own", () => {
    const root = folder(steps({ missing: 'fs.readFileSync("/tmp/crucible-no-such-file")', fine: "" }));
    expect(prove(root).outcomes.missing).toMatch(/^inconclusive: fails on unchanged code: ENOENT[^(]*$/);
  });

  it("cannot lead crucible's own clean-up out of the copy", () => {
    const { data, env, isKept } = precious();
    const swap = `fs.rmSync(os.tmpdir(), { recursive: true }); fs.symlinkSync(${JSON.stringify(data)}, os.tmpdir())`;
    // Failing on its second run makes crucible tidy up and start again.
    const once = "assert.ok(!globalThis.ran); globalThis.ran = true";
    expect(prove(folder(steps({ swaps: `${swap}; ${once}` })), [], { env }).outcomes).toEqual({ swaps: "proven" });
    expect(isKept()).toBe(true);
  });

  it("loads the copy of a workspace package that an installed package imports", () => {
    const root = folder({
      ...steps({}),
      "fees.test.js":
        'const assert = require("node:assert"), test = require("node:test");\ntest("loads", () => { assert.equal(require("host").load("core").add(1, 2), 3); });',
      "packages/core/index.js": "exports.add = (a, b) => a + b;",
      "node_modules/host/index.js": "exports.load = (name) => require(name);",
    });
    symlinkSync("../packages/core", join(root, "node_modules/core"));
    expect(prove(root).outcomes).toEqual({ loads: "proven" });
  });
});

it.runIf(ON_LINUX && AVAILABLE.rust)("a build script cannot delete real data, and the reason names the option", () => {
  const { env, isKept } = precious();
  const root = folder({
    "Cargo.toml": CARGO_TOML,
    "build.rs": 'fn main() { std::fs::remove_dir_all(std::env::var("DATA").unwrap() + "/store").unwrap(); }',
    "src/lib.rs": "pub fn one() -> u8 { 1 }\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n",
  });
  expect(prove(root, [], { env }).outcomes.is_one).toMatch(/^inconclusive: .*--allow-write\)$/);
  expect(isKept()).toBe(true);
});
