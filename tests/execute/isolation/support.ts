import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { source } from "../../support/audit.js";
import { hasTool } from "../../support/toolchains.js";
import { forRunner, HAS_PYTEST } from "../prove/support.js";

/** Every folder, process and listener that these tests aim at is one that they made. */

export const ON_LINUX = process.platform === "linux";
export const AVAILABLE = {
  javascript: true,
  python: HAS_PYTEST,
  go: hasTool("go", "version"),
  rust: hasTool("cargo", "--version"),
};
export const GO_MOD = "module example.com/shop\n\ngo 1.21\n";
export const CARGO_TOML = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n';

const PRELUDE =
  'const assert = require("node:assert"), fs = require("node:fs"), net = require("node:net"), os = require("node:os");';

/** A node:test project with one test for each step. Each test goes on to check `fee`, so it is proven if the step works. */
export function steps(byName) {
  const tests = Object.entries(byName).map(
    ([name, step]) => `it("${name}", async () => {\n${step};\nassert.equal(fee(3), 27);\n});`,
  );
  return forRunner("node:test", {
    "fees.js": "exports.fee = (days) => 15 + days * 4;",
    "fees.test.js": [`${PRELUDE} const { fee } = require("./fees.js");`, ...tests].join("\n"),
  });
}

/** In each language, a test named after `step` that checks nothing. `act` runs only when a mutant flips `isTest`. */
export function flipped(language, act) {
  return {
    javascript: () =>
      forRunner("node:test", {
        "mode.js": "exports.isTest = () => true;",
        "mode.test.js": `${PRELUDE} const { isTest } = require("./mode.js");\nit("step", () => { if (!isTest()) { ${act} } });`,
      }),
    python: () => ({
      "mode.py": "def is_test():\n    return True\n",
      "test_mode.py": `import os, shutil\nfrom mode import is_test\ndef test_step():\n    if not is_test():\n        ${act}\n`,
    }),
    go: () => ({
      "go.mod": GO_MOD,
      "mode.go": "package shop\n\nfunc IsTest() bool { return true }\n",
      "mode_test.go": source`
        package shop
        import ("os"; "testing")
        var _ = os.Args
        func TestStep(t *testing.T) {
          if !IsTest() { ${act} }
        }`,
    }),
    rust: () => ({
      "Cargo.toml": CARGO_TOML,
      "src/lib.rs": `pub fn is_test() -> bool { true }\n#[test]\nfn step() {\n    if !is_test() { ${act} }\n}\n`,
    }),
  }[language]();
}

/** A listener on loopback, or on the Unix socket at `path`. The kernel accepts for it while this process waits. */
export async function listener(path) {
  const server = createServer((socket) => socket.destroy());
  await once(path ? server.listen(path) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address();
}

export function connectTo(...address) {
  const args = JSON.stringify(address);
  return `await new Promise((done, fail) => { const s = net.connect(...${args}, () => done(s.destroy())).on("error", fail); })`;
}
