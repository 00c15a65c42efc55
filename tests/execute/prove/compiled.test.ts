import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { mutantsOf } from "../../../src/execute/prove/compiled/operators.js";
import { calledByCompiler } from "../../../src/execute/prove/rust/constants.js";
import { crucible, folder, PROJECT_ROOT } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";

const SLOW = { timeout: 600_000 };

/** Each test in the fixtures has the outcome that it should get in its name. */
function proveFixture(name) {
  const root = folder();
  cpSync(join(PROJECT_ROOT, "fixtures", "prove", name), root, { recursive: true });
  const before = readdirSync(root, { recursive: true });
  const { status, stdout } = crucible(root, ["prove", "--format", "json", "--workers", "2"]);
  const { tests, functions } = JSON.parse(stdout);
  return {
    status,
    written: readdirSync(root, { recursive: true }).filter((path) => !before.includes(path)),
    count: tests.length,
    proven: tests.filter((test) => test.outcome === "proven").length,
    misjudged: tests.filter((test) => !test.name.toLowerCase().includes(test.outcome)),
    unnoticed: functions.filter((found) => found.status === "unnoticed").map((found) => found.name),
    of: Object.fromEntries(tests.map((test) => [test.name, test.reason ?? test.changes[0]?.change])),
  };
}

describe.runIf(hasTool("go", "version"))("prove on a Go workspace", () => {
  it("names the weak tests and no other, though one function cannot be instrumented", SLOW, () => {
    expect(proveFixture("go")).toMatchObject({
      status: 1,
      written: [],
      count: 25,
      proven: 15,
      misjudged: [],
      unnoticed: ["Folder"],
      of: {
        TestProvenError: "returned `nil` instead of its error",
        TestSurvivedNotNil: 'returned `&Item{Name: "crucible", cents: 4}` instead of `&Item{Name: "tea", cents: 3}`',
        TestSurvivedNoCheck: "did nothing",
        TestInconclusiveNotInstrumented: "it calls `Retry`, which crucible cannot follow",
        TestInconclusiveForeignProcess: "it starts a subprocess, which crucible cannot follow",
      },
    });
  });
});

describe.runIf(hasTool("go", "version"))("prove on Go code that does not build", () => {
  it("blames that package alone, and reads CRLF files like any other", SLOW, () => {
    const test =
      'package a\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {\n\tif One() != 1 {\n\t\tt.Fail()\n\t}\n}\n';
    const root = folder({
      "go.mod": "module example.com/a\n",
      "bad/a.go": "package a\n\nfunc One() int { return missing }\n",
      "bad/a_test.go": test,
      "good/a.go": "\uFEFFpackage a // é\r\n\r\nfunc One() int {\r\n\treturn 1\r\n}",
      "good/a_test.go": test,
    });
    expect(JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout).tests).toMatchObject([
      { file: "bad/a_test.go", reason: "did not build or load: ./a.go:3:25: undefined: missing" },
      { file: "good/a_test.go", outcome: "proven" },
    ]);
  });
});

it.runIf(hasTool("go", "version"))(
  "does not take a goroutine that a package starts as it loads for a call by the test",
  () => {
    const root = folder({
      "go.mod": "module a\n",
      "a.go": "package a\nvar swept = make(chan bool)\nfunc init() { go sweep() }\nfunc sweep() { close(swept) }\n",
      "a_test.go":
        'package a\nimport ("testing"; "time")\nfunc TestWaits(t *testing.T) {\ntime.Sleep(time.Second)\nif 1+1 != 2 { t.Fail() }\n}\n',
    });
    expect(JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout).tests).toMatchObject([
      { outcome: "unreached" },
    ]);
  },
);

describe.runIf(hasTool("cargo", "--version"))("prove on a Cargo workspace", () => {
  it("names the weak tests and no other, though one type cannot be instrumented", SLOW, () => {
    expect(proveFixture("rust")).toMatchObject({
      status: 1,
      written: [],
      count: 27,
      proven: 17,
      misjudged: [],
      unnoticed: [],
      of: {
        proven_const_function: "returned `5` instead of `4`",
        proven_panic: "returned instead of panicking",
        survived_is_ok:
          'returned `Ok(Item { name: "crucible", price: 4 })` instead of `Ok(Item { name: "tea", price: 3 })`',
        inconclusive_called_by_the_compiler: "it calls `limit`, which crucible cannot follow",
      },
    });
  });
});

describe("Rust functions that must stay const", () => {
  it("are those that constants, statics and const blocks call, at any depth", () => {
    const called = calledByCompiler([
      "const A: [u8; 2] = outer(); static mut B: u8 = of_static(); fn f() { const { in_block() }; at_run_time() }",
      "const fn outer() -> [u8; 2] { inner::<u8>() } const fn free() { unused() } fn g<const N: usize>() { generic() }",
    ]);
    expect([...called].sort()).toEqual(["in_block", "inner", "of_static", "outer"]);
  });
});

it.runIf(hasTool("cargo", "--version")).each([
  ["unnoticed", "/// The fee."],
  ["unsettled", "/// ```\n/// assert_eq!(shop::fee(), 4);\n/// ```"],
])("calls a function %s under the comment %j, since doc tests are not run", SLOW, (status, comment) => {
  const root = folder({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `${comment}\npub fn fee() -> u8 { 4 }\n#[test]\nfn runs() { fee(); }\n`,
  });
  const { functions } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(functions).toMatchObject([{ name: "fee", status }]);
});

it.runIf(hasTool("go", "version"))("reports a Go test that skips itself on a wrong result", SLOW, () => {
  const root = folder({
    "go.mod": "module a\n",
    "a.go": "package a\nfunc One() int { return 1 }\n",
    "a_test.go": 'package a\nimport "testing"\nfunc TestOne(t *testing.T) {\nif One() != 1 { t.Skip("changed") }\n}\n',
  });
  const { tests } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(tests).toMatchObject([{ outcome: "survived" }]);
});

it.runIf(hasTool("cargo", "--version"))("proves a Rust test that has the test attribute twice", SLOW, () => {
  const root = folder({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn fee() -> u8 { 4 }\n#[test]\n#[test]\nfn is_four() { assert_eq!(fee(), 4); }\n",
  });
  const { tests } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(tests).toMatchObject([{ outcome: "proven" }]);
});

it.runIf(hasTool("cargo", "--version"))("spares Rust tests of derived code and of constants", SLOW, () => {
  const root = folder({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "#[derive(Debug)]\npub enum Fee { Flat(u8) }\npub const RATE: u8 = 2;\n",
    "tests/shop.rs": `use shop::*;
      #[test]
      fn derived() {
          let text = format!("{:?}", Fee::Flat(4));
          assert!(text.contains("4"));
      }
      #[test]
      fn constant() {
          let twice = RATE.pow(2);
          assert!(twice < 5);
      }
      #[test]
      fn library() {
          // Neither a Fee nor the RATE.
          let twice = 2u8.pow(2);
          assert!(twice < 5);
      }`,
  });
  const { tests } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(tests.map(({ outcome }) => outcome)).toEqual(["inconclusive", "inconclusive", "unreached"]);
});

it.runIf(hasTool("cargo", "--version"))("reports Rust's `all` over nothing", SLOW, () => {
  const root = folder({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `pub fn upto(last: u8) -> Vec<u8> { (0..last).collect() }
      #[test]
      fn nothing() { assert!(upto(0).iter().all(|n| *n < 3)); }
      #[test]
      fn something() { assert!(upto(3).iter().all(|n| *n < 3)); }`,
  });
  const { tests } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(tests.map(({ outcome }) => outcome)).toEqual(["unreached", "proven"]);
});

it.runIf(hasTool("cargo", "--version"))("reports a panic that comes of a call's arguments", SLOW, () => {
  const test = (name, call) => `#[test]\n#[should_panic]\nfn ${name}() {\n${call};\n}\n`;
  const root = folder({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `pub fn share(n: u8) -> u8 { 12 / n }\n#[track_caller]\npub fn part(n: u8) -> u8 { 6 / n }\n
      ${test("early", "share(Vec::<u8>::new()[0])")}${test("own", "share(0)")}${test("unseen", "part(0)")}`,
  });
  const { tests } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(tests.map(({ outcome }) => outcome)).toEqual(["unreached", "proven", "inconclusive"]);
});

it.runIf(hasTool("cargo", "--version"))("gives a wrong exit code", SLOW, () => {
  const root = folder({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `use std::process::ExitCode;\npub fn run(n: u8) -> ExitCode { ExitCode::from(n) }
      #[test]
      fn dropped() { let _ = run(0); }
      #[test]
      fn compared() { assert_eq!(run(2), ExitCode::from(2)); }`,
  });
  const { tests } = JSON.parse(crucible(root, ["prove", "--format", "json"]).stdout);
  expect(tests.map(({ outcome }) => outcome)).toEqual(["survived", "proven"]);
});

it("tries a wrong result before an error that was never seen, and after one that was", () => {
  const order = (...traits) => mutantsOf("f", new Set(["flag", ...traits]), true).map(({ operator }) => operator);
  expect(order("more")).toEqual(["wrong", "empty", "swallow", "reword", "skip"]);
  expect(order("more", "error")).toEqual(["swallow", "wrong", "reword", "empty", "skip"]);
});
