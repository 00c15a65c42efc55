import { describe, expect, it } from "vitest";
import { enabledFeatures, readCargo } from "../../../src/languages/rust/config/manifest.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { source } from "../../support/audit.js";
import { manifest, open } from "./support.js";

const TEST = "#[test]\nfn priced() { assert_eq!(1, 1); }\n";

async function declared(text) {
  return (await open({ "tests/a.rs": text })).declarations("tests/a.rs");
}

describe("manifests", () => {
  const cargo = readCargo(
    memorySnapshot({
      "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/apart"]\ndefault-members = ["crates/app"]',
      "crates/app/Cargo.toml": manifest(
        "app",
        '[features]\ndefault = ["a"]\na = ["b/x"]\nc = []\n[dependencies]\nb = { path = "../../b", optional = true }',
      ),
      "crates/app/src/main.rs": "",
      "crates/app/src/bin/tool/main.rs": "",
      "crates/apart/Cargo.toml": manifest("apart"),
      "b/Cargo.toml": manifest("b"),
    }),
  );
  const names = (list) => list.map(({ name }) => name);

  it("counts path dependencies as members, and excluded packages as workspaces of their own", () => {
    expect(names(cargo.workspaceOf("").members)).toEqual(["app", "b"]);
    expect(names(cargo.workspaceOf("").defaultMembers)).toEqual(["app"]);
    expect(names(cargo.workspaceOf("crates/apart").members)).toEqual(["apart"]);
  });

  it("finds binaries and implied features, and drops a feature that is not declared", () => {
    const app = cargo.packageOf("crates/app");
    expect(names(app.targets)).toEqual(["app", "tool"]);
    expect([...enabledFeatures(app, ["default", "absent"])]).toEqual(["default", "a", "b"]);
  });
});

describe("resolution", () => {
  const files = {
    "Cargo.toml": manifest(
      "cab",
      '[dependencies]\nmoney = { path = "cents", package = "cents" }\njson = { package = "serde_json", version = "1" }',
    ),
    "cents/Cargo.toml": manifest("cents"),
    "cents/src/lib.rs": "",
    "src/lib.rs": "mod zones; mod commands { mod test; } #[cfg(all(test, unix))] mod checks;",
    "src/zones.rs": "#[cfg(test)] mod tests { mod edges {} } #[cfg(not(test))] mod real {}",
    "src/commands/test.rs": "pub fn run() {}",
    "src/checks.rs": "",
  };

  it.each([
    ["super::super", "src/zones.rs#tests::edges", { module: "src/zones.rs" }],
    ["super", "src/zones.rs", { module: "src/lib.rs" }],
    ["crate::zones::tests", "src/checks.rs", { module: "src/zones.rs#tests" }],
    ["cab", "tests/a.rs", { module: "src/lib.rs" }],
    ["money", "src/lib.rs", { module: "cents/src/lib.rs" }],
    ["json", "src/lib.rs", { external: "serde_json" }],
    ["self::absent", "src/lib.rs", undefined],
  ])("resolves %s from %s", async (specifier, from, expected) => {
    expect((await open(files)).resolve(specifier, from)).toEqual(expected);
  });

  it.each([
    ["src/zones.rs", "production"],
    ["src/zones.rs#tests::edges", "support"],
    ["src/zones.rs#real", "production"],
    ["src/checks.rs", "support"],
    ["src/commands/test.rs", "production"],
  ])("takes %s for %s", async (id, role) => {
    expect((await open(files)).role(id)).toBe(role);
  });
});

describe("lowering", () => {
  it("keeps offsets true past other scripts, raw strings, nested comments and macros", async () => {
    const text = `/* é /* } */ */ #[test] fn priced() { f('}', r#"😀"}"#); assert_eq!(vec![1], g!(2 => "a\\n")); }`;
    const [{ body }] = await declared(text);
    const [first, second] = body.body;
    expect(first.args.map(({ value }) => value)).toEqual(["}", '😀"}']);
    expect([second, ...second.args, ...second.args[1].args].map(({ start, end }) => text.slice(start, end))).toEqual([
      'assert_eq!(vec![1], g!(2 => "a\\n"))',
      "vec![1]",
      'g!(2 => "a\\n")',
      "2",
      '"a\\n"',
    ]);
  });

  it.each([
    ["io::Result<()>", { shape: "nothing", fallible: true }],
    ["Result<Option<Vec<u8>>, E>", { shape: "collection", fallible: true, optional: true }],
    ["Outcome", { shape: "unsigned", fallible: true }],
    ["impl Future<Output = bool> + 'a", { shape: "boolean" }],
    ["Box<dyn Shape>", { shape: "abstract", name: expect.objectContaining({ name: "Shape" }) }],
    ["&'a str", { shape: "text" }],
  ])("reads the result type %s", async (type, note) => {
    const workspace = await open({ "src/lib.rs": `fn f() -> ${type} { g() }\ntype Outcome = Result<usize, E>;` });
    expect(workspace.load("src/lib.rs").body[0].value.returns).toEqual(note);
  });

  it("lowers a production body when it is asked for", async () => {
    const workspace = await open({ "src/lib.rs": "fn f(a: bool) -> u8 { if a { 1 } else { 2 } }" });
    expect(workspace.load("src/lib.rs").body[0].value.body).toMatchObject([
      { kind: "branch", consequent: [{ how: "return", value: { value: 1 } }], otherwise: [{ value: { value: 2 } }] },
    ]);
  });

  it("refuses a file that is nested past the limit", async () => {
    const workspace = await open({ "tests/a.rs": `#[test] fn a() { ${"(".repeat(900)}1${")".repeat(900)}; }` });
    expect(workspace.load("tests/a.rs").unreadable).toBe("it is nested more than 400 levels deep");
  });

  it("gives up on a macro that never stops, and lists its tests as one", async () => {
    const tests = await declared(
      "macro_rules! more { () => { more!(); more!(); }; (x) => { #[test] fn a() {} } }\nmore!();",
    );
    expect(tests.map(({ name }) => name)).toEqual(["more!"]);
  });

  it("reads a file that is cut short at any point", async () => {
    const text = source`
      use a::{b, c::*};
      macro_rules! m { ($($a:expr),*) => { $(assert!($a);)* } }
      #[cfg_attr(all(a, b), ignore = "x")] #[test]
      fn a() { let S { a, .. } = m!(1, 2) else { return }; match a { A(1 | 2) if b => |x| x.0, _ => json!({"a": [1]}) } if let Some(x) = y { z? } }
    `;
    const counts = new Set();
    for (let end = 0; end <= text.length; end++) counts.add((await declared(text.slice(0, end))).length);
    expect([...counts]).toEqual([0, 1]);
  });
});

describe("declarations", () => {
  it.each([
    ['#[ignore = "slow"]', "slow"],
    ["#[ignore] // needs a printer", "needs a printer"],
    ["// needs a printer\n#[ignore]", "needs a printer"],
    ["/// Prices a ride.\n#[ignore]", undefined],
  ])("finds the reason of %j", async (attribute, reason) => {
    expect((await declared(`${attribute}\n${TEST}`))[0].skip).toMatchObject({ form: "ignored", reason });
  });

  it("makes requirements, not a skip, of cfg and of a conditional ignore", async () => {
    const [test] = await declared(
      `#[cfg(feature = "db")] mod a { #[cfg(unix)] #[cfg_attr(not(feature = "slow"), ignore)] ${TEST} }`,
    );
    expect(test.skip).toBeUndefined();
    expect(test.requirements.map(({ runsIf }) => runsIf.of?.[0] ?? runsIf)).toEqual([
      { is: "feature", name: "db" },
      { is: "unknown" },
      { is: "feature", name: "slow" },
    ]);
  });

  it("places a generated test where its name is given", async () => {
    const text = "macro_rules! t { ($n:ident) => { mod $n { #[test] fn $n() {} } } }\nt!(short);\nt!(long);";
    expect((await declared(text)).map(({ name, suite, at }) => [name, suite, at])).toEqual([
      ["short", ["short"], text.indexOf("short")],
      ["long", ["long"], text.indexOf("long")],
    ]);
  });

  it("counts the rows of a table, and skips no test for one ignored row", async () => {
    const [test] = await declared(
      "#[rstest] #[case(1, 2)] #[ignore] #[case::big(3, 4)] fn a(#[case] a: u8, #[case] b: u8) {}",
    );
    expect([test.rows.map((row) => row.entries.length), test.skip]).toEqual([[2, 2], undefined]);
  });
});

describe("collection", () => {
  it.each([
    ["a macro names its modules", { "src/lib.rs": "macro_rules! m { ($n:ident) => { mod $n; } }" }],
    ["automod lists its folder", { "src/lib.rs": 'automod::dir!("src");' }],
    ["a conditional path names it", { "src/lib.rs": '#[cfg_attr(unix, path = "stray.rs")] mod system;' }],
    [
      "a build script writes its modules",
      { "build.rs": 'fn main() { for f in read_dir("src") { write!(o, "mod {f};"); } }' },
    ],
    ["the manifest is broken", { "Cargo.toml": "[package" }],
  ])("accuses no file when %s", async (_, files) => {
    const why = async (others) =>
      (await open({ "src/stray.rs": TEST, ...others })).collection("src/stray.rs").uncollected?.why;
    expect([await why(files), await why({ "build.rs": 'fn main() { read_dir("contracts"); }' })]).toEqual([
      undefined,
      "no `mod` leads from a Cargo target to this file, so it is never compiled",
    ]);
  });

  it("reports a tests folder that no package owns", async () => {
    const workspace = await open({ "Cargo.toml": "[workspace]", "tests/a.rs": TEST });
    expect(workspace.collection("tests/a.rs").uncollected.why).toContain("a workspace but no package");
  });

  it("takes the inputs of compile tests for no test files", async () => {
    const workspace = await open({
      "tests/compile.rs": '#[test] fn a() { trybuild::TestCases::new().pass("tests/good/*.rs"); }',
      "tests/good/a.rs": TEST,
      "tests/ui/a.rs": TEST,
      "tests/other/a.rs": TEST,
    });
    expect(workspace.testFiles()).toEqual(["tests/compile.rs", "tests/other/a.rs"]);
  });

  it("names the package, the target and the features that it needs", async () => {
    const workspace = await open({
      "Cargo.toml": manifest("cab", '[[test]]\nname = "a"\nrequired-features = ["db"]'),
      "tests/a.rs": TEST,
    });
    expect(workspace.collection("tests/a.rs")).toMatchObject({
      placements: [{ runner: "cargo", directory: "", project: "cab", target: { kind: "test", name: "a" } }],
      requirements: [{ runsIf: { is: "feature", name: "db" }, location: { file: "Cargo.toml", line: 7 } }],
    });
  });
});
