import { expect, test } from "vitest";
import { source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { forRunner, HAS_PYTEST, installed } from "../prove/support.js";
import { fix } from "./support.js";

const CHANCE = "needs-a-person: its result may depend on a random number";
const MACHINE = "needs-a-person: its result depends on what is installed or set on this machine";

test.runIf(HAS_PYTEST)(
  "Python: what is rarely random, or needs a program or a module that is there, is not pinned",
  () => {
    const fares = source`
    import random, subprocess
    from maps import HAS_MAPS
    def lucky(km):
        return 0 if random.random() < 1e-9 else km * 40
    def metered(km):
        return km * 40 + subprocess.run(["true"]).returncode
    def mapped(km):
        return km * 40 if HAS_MAPS else 0
    def plain(km):
        return km * 40  # No random.random() here.`;
    const maps = "try:\n    import json\n    HAS_MAPS = True\nexcept ImportError:\n    HAS_MAPS = False\n";
    const names = ["lucky", "metered", "mapped", "plain"];
    const tests = names.map((name) => `def test_${name}():\n    assert fares.${name}(5) is not None\n`).join("");
    const root = folder({ "fares.py": fares, "maps.py": maps, "test_fares.py": `import fares\n${tests}` });
    expect(fix(root, ["--warnings"]).outcomes).toEqual({
      test_lucky: CHANCE,
      test_metered: MACHINE,
      test_mapped: MACHINE,
      test_plain: "repaired",
    });
  },
);

test("JavaScript: nor is it there, and nor is the fallback for a slip", () => {
  const fares = source`
    let maps;
    try { maps = require("path"); } catch {}
    exports.lucky = (km) => (Math.random() < 1e-9 ? 0 : km * 40);
    exports.metered = (km) => km * 40 + require("node:child_process").spawnSync("true").status;
    exports.mapped = (km) => (maps ? km * 40 : 0);
    exports.slips = (ride) => { try { return ride.legs.length; } catch { return ride.km * 2; } };
    exports.plain = (ride) => { try { throw new RangeError("far"); } catch { return ride.km * 2; } };`;
  const calls = ["lucky(5)", "metered(5)", "mapped(5)", "slips({ km: 5 })", "plain({ km: 5, by: 2 })"];
  const tests = calls.map(
    (call) => `it("${call.split("(")[0]}", () => {\n  expect(fares.${call}).toBeDefined();\n});\n`,
  );
  const files = { "fares.js": fares, "fares.test.js": `const fares = require("./fares.js");\n${tests.join("")}` };
  expect(fix(installed(forRunner("jest", files)), ["--warnings"]).outcomes).toEqual({
    lucky: CHANCE,
    metered: MACHINE,
    mapped: MACHINE,
    slips: expect.stringMatching(/^hides-a-failure: the code under test fails and falls back \(TypeError: Cannot read/),
    plain: "repaired",
  });
});

test.runIf(hasTool("go", "version"))("Go: nor is what turns on the date, wherever the other date comes from", () => {
  const fare = source`
    package fare
    import ("math/rand"; "os/exec"; "time")
    func Valid(km int, until time.Time) bool { return km > 0 && !time.Now().After(until) }
    func Timed(km int) int { start := time.Now(); _ = time.Since(start); return km * 40 }
    func Lucky(km int) int { if rand.Intn(1e9) == 0 { return 0 }; return km * 40 }
    func Metered(km int) int { if _, err := exec.LookPath("sh"); err != nil { return 0 }; return km * 40 }`;
  const tests = ["Valid(5, expiry())", "Timed(5)", "Lucky(5)", "Metered(5)"].map(
    (call) => `func Test${call.split("(")[0]}(t *testing.T) {\n\tcents := ${call}\n\t_ = cents\n}\n`,
  );
  const root = folder({
    "go.mod": "module example.com/fare\n\ngo 1.21\n",
    "fare.go": fare,
    "help_test.go": 'package fare\nimport "time"\nfunc expiry() time.Time { return time.Time{}.AddDate(2999, 0, 0) }\n',
    "fare_test.go": `package fare\n\nimport "testing"\n\n${tests.join("\n")}`,
  });
  expect(fix(root, ["--warnings"]).outcomes).toEqual({
    TestValid: "needs-a-person: its result may depend on the hour or the day",
    TestTimed: "repaired",
    TestLucky: CHANCE,
    TestMetered: MACHINE,
  });
});
