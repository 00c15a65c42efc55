import { describe, expect, it } from "vitest";
import { audit, source } from "../../support/audit.js";
import { manifest } from "./support.js";

const LIBRARY = source`
  pub fn fare(km: u32) -> u32 { 250 + km * 40 }
  pub fn parse(text: &str) -> Result<u32, String> { todo!() }
  pub fn validate(km: u32) -> std::io::Result<()> { todo!() }
  pub fn discount(km: u32) -> Option<u32> { todo!() }
  pub fn receipt(km: u32) -> String { todo!() }
  pub fn zone(km: u32) -> Zone { todo!() }
  pub fn charge(gateway: &dyn Gateway, km: u32) { todo!() }
  pub fn bump(ride: &mut Ride) { todo!() }
  pub enum Zone { Inner, Outer(u32), Far { km: u32 } }
  #[derive(Default, Clone)]
  pub struct Ride { pub km: u32, pub name: String }
  pub struct Log;
  impl Log { pub fn success(&self, text: &str) {} }
  #[mockall::automock]
  pub trait Gateway { fn debit(&self, cents: u32) -> u32; }
  #[macro_export]
  macro_rules! ride { ($key:ident => $km:expr) => { if $km == 0 { panic!() } else { $km } } }
`;

async function verdictOfFile(text, files = {}) {
  const all = {
    "Cargo.toml": manifest("cab"),
    "src/lib.rs": LIBRARY,
    "tests/rides.rs": `use cab::*;\n${text}`,
    ...files,
  };
  return (await audit(all)).verdicts.priced;
}

function verdictOf(body, items = "") {
  return verdictOfFile(`${items}\n#[test]\nfn priced() {\n${body}\n}`);
}

describe("the language", () => {
  it.each([
    ["real", 'assert_eq!(fare(5), 450, "for {km}", km = 5);'],
    ["real", 'assert!(parse("x").is_err());'],
    ["real", 'parse("x").unwrap_err();'],
    ["real", 'assert!(parse("x").err().is_some());'],
    ["real", "assert!(validate(5).is_ok());"],
    ["hollow-assertion", 'assert!(parse("5").is_ok());'],
    ["hollow-assertion", 'match parse("5") { Ok(_) => {} Err(e) => panic!("{e}") }'],
    ["real", "match zone(5) { Zone::Far { km: 5 } => {} _ => panic!() }"],
    ["real", "let Zone::Outer(1..=9) = zone(5) else { unreachable!() };"],
    ["conditional-assertion", "if let Some(cents) = discount(5) { assert_eq!(cents, 4); }"],
    ["real", "if let Some(cents) = discount(5) && cents == 4 { return; } panic!();"],
    ["inert-assertion", "matches!(zone(5), Zone::Inner);"],
    ["no-assertion", 'Log.success("done");'],
    ["no-assertion", 'let _ = format!("{:?}", fare(5));'],
    ["real", 'let cents = fare(5); assert_eq!(format!("{cents}"), "450");'],
    ["tautology", 'let cents = 450; assert_eq!(format!("{cents}"), "450");'],
    ["tautology", 'let ride = Ride { km: 1, name: "a".into() }; assert_eq!(ride.name, "a");'],
    ["tautology", "match Zone::Outer(3) { Zone::Outer(km) => assert_eq!(km, 3), _ => panic!() }"],
    ["tautology", 'let value = serde_json::json!({ "km": [1] }); assert_eq!(value["km"][0], 1);'],
    ["real", 'let value = serde_json::json!({ "km": [fare(1)] }); assert_eq!(value["km"][0], 290);'],
    ["real", "let ride: Ride = Default::default(); assert_eq!(ride.km, 0);"],
    ["real", 'let ride = Ride { name: "a".into(), ..Default::default() }; assert_eq!(ride.km, 0);'],
    ["real", 'let mut ride = Ride { km: 1, name: "a".into() }; bump(&mut ride); assert_eq!(ride.km, 1);'],
    [
      "real",
      "let mut ride = Ride::default(); let before = ride.clone(); bump(&mut ride); assert_eq!(ride.km, before.km);",
    ],
    ["real", "let mut all = Vec::new(); all.push(fare(1)); assert_eq!(all, vec![290]);"],
    ["real", "fn is_send<T: Send>() {} is_send::<Ride>();"],
    ["no-assertion", "fn touch(_: u32) {} touch(fare(1));"],
    ["real", "#[cfg(a)] fn go() { assert_eq!(fare(5), 450); } #[cfg(not(a))] fn go() {} go();"],
    ["real", 'snapbox::assert_data_eq!(receipt(5), str![["450"]]); let _ = str!["a"];'],
    ["real", "let _: fn(u32) -> u32 = fare;"],
    ["real", "let raw = fare(5); assert_eq!(&raw, &450);"],
    ["real", "runtime().block_on(async { assert_eq!(fare(5), 450) });"],
    [
      "unverified-output",
      'let out = std::process::Command::new("cab").output().unwrap(); assert!(out.status.success());',
    ],
    ["real", "tokio::select! { cents = fetch() => assert_eq!(cents, fare(1)), _ = tick() => panic!() }"],
    ["no-assertion", "let _ = ride!(km => 5);"],
    ["unknown", "acme::assert_priced!(fare(5), 450);"],
  ])("gives %s to %s", async (verdict, body) => {
    expect(await verdictOf(body)).toBe(verdict);
  });

  it.each([
    ["real", 'anyhow::ensure!(fare(5) == 450, "wrong");'],
    ["real", 'if fare(5) != 450 { anyhow::bail!("wrong"); }'],
    ["no-assertion", "fare(5);"],
  ])("gives %s to a test that returns a Result after %s", async (verdict, body) => {
    expect(await verdictOfFile(`#[test] fn priced() -> anyhow::Result<()> { ${body} Ok(()) }`)).toBe(verdict);
  });
});

describe("helpers", () => {
  it.each([
    ["real", "costs!(5 => 450);"],
    ["hollow-assertion", "costs!(some 5);"],
    ["unknown", "costs!(no rule fits);"],
    ["real", "let got = 450; costs!(5 => got);"],
  ])("picks the rule of a local macro, and gives %s to %s", async (verdict, body) => {
    const macro = source`
      macro_rules! costs {
          (some $km:literal) => { assert!(discount($km).is_some()) };
          ($($km:literal => $cents:expr),+) => { $(let got = fare($km); assert_eq!(got, $cents);)+ };
      }
    `;
    expect(await verdictOf(body, macro)).toBe(verdict);
  });

  it("follows a macro and a method that other files define", async () => {
    const files = {
      "tests/common/mod.rs":
        "mod more;\npub struct Meter(pub u32);\nmacro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) } }",
      "tests/common/more.rs":
        "impl super::Meter {\n    pub fn shows(&self, cents: u32) { assert_eq!(self.0, cents); }\n}",
    };
    const using = (body) => verdictOfFile(`#[macro_use] mod common;\n#[test] fn priced() { ${body} }`, files);
    expect([await using("same!(fare(5), 450);"), await using("common::Meter(fare(5)).shows(450);")]).toEqual([
      "real",
      "real",
    ]);
  });

  it.each([
    ["real", "#[cfg(test)]"],
    ["no-assertion", ""],
  ])("gives %s when a function among production code that asserts is marked %j", async (verdict, attribute) => {
    const text = `${LIBRARY}\n${attribute} fn costs(cents: u32) { assert_eq!(cents, 450); }\n#[test] fn priced() { costs(fare(5)); }`;
    expect(await verdictOfFile("", { "src/lib.rs": text })).toBe(verdict);
  });

  it("lets an included file see the helpers of the file that includes it", async () => {
    const files = { "tests/part.rs": "#[test] fn priced() { costs(fare(5)); }" };
    const text = 'fn costs(cents: u32) { assert_eq!(cents, 450); }\ninclude!("part.rs");';
    expect(await verdictOfFile(text, files)).toBe("real");
  });

  it("follows a builder that a helper module of the crate defines", async () => {
    const files = {
      "src/lib.rs": `${LIBRARY}\n#[cfg(test)] mod testutil;\n#[cfg(test)] mod tests { use crate::testutil::Tester; #[test] fn priced() { Tester::new(5).expects(450).run(); } }`,
      "src/testutil.rs": source`
        pub struct Tester { km: u32, want: Option<u32> }
        impl Tester {
            pub fn new(km: u32) -> Tester { Tester { km, want: None } }
            pub fn expects(&mut self, want: u32) -> &mut Tester { self.want = Some(want); self }
            pub fn run(&self) { if let Some(want) = self.want { assert_eq!(crate::fare(self.km), want); } }
        }
      `,
    };
    expect(await verdictOfFile("", files)).toBe("real");
  });
});

describe("libraries", () => {
  it.each([
    ["real", "use pretty_assertions::assert_eq;", "assert_eq!(fare(5), 450);"],
    ["tautology", "use pretty_assertions::assert_eq;", "assert_eq!(450, 450);"],
    ["real", "", "similar_asserts::assert_eq!(fare(5), 450);"],
    ["real", "", 'insta::assert_snapshot!(receipt(5), @"450");'],
    ["real", "", 'insta::assert_json_snapshot!("name", receipt(5), { ".id" => "[id]" });'],
    ["real", "", 'insta::glob!("*.txt", |path| { insta::assert_snapshot!(receipt(5)); });'],
    ["no-assertion", "", 'insta::glob!("*.txt", |path| { receipt(5); });'],
    ["real", "", "insta::with_settings!({ sort_maps => true }, { insta::assert_debug_snapshot!(zone(5)); });"],
    ["real", "use expect_test::expect;", 'expect![["450"]].assert_eq(&receipt(5));'],
    [
      "real",
      "use assert_cmd::Command;",
      'Command::cargo_bin("cab").unwrap().arg("5").assert().success().stdout("450");',
    ],
    ["unverified-output", "use assert_cmd::Command;", 'Command::cargo_bin("cab").unwrap().assert().success();'],
    ["unverified-output", "use assert_cmd::cargo::cargo_bin_cmd;", 'cargo_bin_cmd!().arg("5").assert().success();'],
    ["real", "use std::process::Command;", 'Command::cargo_bin("cab").unwrap().assert().failure();'],
    ["real", "", 'let dir = assert_fs::TempDir::new().unwrap(); receipt(5); dir.child("a").assert("450");'],
    ["real", "", 'snapbox::assert_data_eq!(receipt(5), "450");'],
    ["real", "", 'trybuild::TestCases::new().compile_fail("tests/ui/*.rs");'],
    ["real", "", "approx::assert_relative_eq!(fare(5) as f64, 450.0, epsilon = 0.1);"],
    ["hollow-assertion", "", "claims::assert_some!(discount(5));"],
    ["real", "", "claims::assert_some_eq!(discount(5), 4);"],
    ["real", "", "static_assertions::assert_impl_all!(Ride: Send, Sync);"],
    ["real", "use googletest::prelude::*;", "assert_that!(fare(5), eq(450));"],
    ["real", "", "assert_matches!(zone(5), Zone::Outer(km) if km > 1);"],
    ["real", "use proptest::prelude::*;", "proptest!(|(km in 0..9u32)| { prop_assert!(fare(km) >= 250); });"],
    [
      "real",
      "",
      "let mut mock = MockGateway::new(); mock.expect_debit().with(eq(450)).times(1).return_const(1); charge(&mock, 5);",
    ],
    [
      "mock-only-assertion",
      "",
      "let mut mock = MockGateway::new(); mock.expect_debit().times(1).return_const(1); charge(&mock, 5);",
    ],
    ["no-assertion", "", "let mut mock = MockGateway::new(); mock.expect_debit().return_const(1); charge(&mock, 5);"],
    [
      "self-mock",
      "",
      "let mut mock = MockGateway::new(); mock.expect_debit().return_const(1); assert_eq!(mock.debit(2), 1);",
    ],
    [
      "real",
      "",
      'let mut server = mockito::Server::new(); let mock = server.mock("GET", "/").create(); receipt(5); mock.assert();',
    ],
    [
      "real",
      "use wiremock::{Mock, MockServer};",
      "let server = MockServer::start().await; Mock::given(x).expect(1).mount(&server).await; receipt(5);",
    ],
    [
      "real",
      "use httpmock::prelude::*;",
      "let mock = MockServer::start().mock(|when, then| {}); receipt(5); mock.assert();",
    ],
    ["no-assertion", "", "serde_json::to_string(&fare(5));"],
  ])("gives %s after %j to %s", async (verdict, items, body) => {
    expect(await verdictOf(body, items)).toBe(verdict);
  });

  it.each([
    [
      "real",
      "#[rstest] #[case(5, 450)] fn priced(#[case] km: u32, #[case] cents: u32) { assert_eq!(fare(km), cents); }",
    ],
    [
      "hollow-assertion",
      "#[fixture] fn off() -> Option<u32> { discount(5) }\n#[rstest] fn priced(off: Option<u32>) { assert!(off.is_some()); }",
    ],
    ["real", '#[test_case(5 => 450; "short")] fn priced(km: u32) -> u32 { fare(km) }'],
    ["no-assertion", "#[test_case(5)] fn priced(km: u32) { fare(km); }"],
    ["real", "#[test_case(0 => panics)] fn priced(km: u32) { fare(km); }"],
    [
      "real",
      "use proptest::prelude::*;\nproptest! { #[test] fn priced(km in 0..9u32, (a, b) in pair::<u8, u8>()) { prop_assert!(fare(km) >= 250); } }",
    ],
    ["no-assertion", "proptest! { #[test] fn priced(km in any::<u32>()) { fare(km); } }"],
    ["real", "quickcheck! { fn priced(km: u32) -> bool { fare(km) >= 250 } }"],
    ["real", "#[quickcheck] fn priced(km: u32) -> bool { fare(km) >= 250 }"],
    ["real", "#[test] #[should_panic] fn priced() { fare(0); }"],
    ["unknown", "#[test] #[acme::golden] fn priced() { fare(0); }"],
    ["no-assertion", "#[tokio::test] #[serial] async fn priced() { fare(0); }"],
    ["skipped-test", "// #[test]\n// fn priced() {\n//     assert_eq!(fare(5), 450);\n// }"],
    [undefined, "/// #[test]\n/// fn priced() {\n///     assert_eq!(fare(5), 450);\n/// }\n#[test] fn other() {}"],
  ])("gives %s to the declaration %s", async (verdict, text) => {
    expect(await verdictOfFile(text)).toBe(verdict);
  });
});
