import { describe, expect, test } from "vitest";
import { factsOf, lastTestOf, rustFiles, verdicts } from "./support.js";

const library = (source, top = "") => ({ top, files: { "src/lib.rs": source } });

describe("production code that a call does not name", () => {
  const trait = "pub trait Short { fn len(&self) -> usize; }";
  const counted = 'assert_eq!("abc".trim().len(), 3);';
  const route = library("pub struct Route;");
  const bump = library("#[macro_export]\nmacro_rules! bump { ($a:ident) => { $a += 0 } }");
  verdicts("rs", [
    ["a trait for a built-in type", "real", counted, library(`${trait}\nimpl Short for str {}`)],
    ["a trait for every type", "real", counted, library(`${trait}\nimpl<T: ?Sized> Short for T {}`)],
    ["a trait for its own type alone", "tautology", counted, library(`${trait}\nimpl Short for Route {}`)],
    [
      "a trait's method that a helper is also named after",
      "no-assertion~",
      "let _ = Lazy.twice();",
      library(
        "pub trait Ext { fn twice(self) {} }\nimpl<T> Ext for T {}",
        "struct Lazy;\nmod other {\n  fn twice() {}\n}",
      ),
    ],
    ["collecting into its type", "real", "let all: Route = [1].iter().collect(); assert_eq!(all.len(), 1);", route],
    ["collecting with a type argument", "real", "assert_eq!([1].iter().collect::<Route>().len(), 1);", route],
    ["collecting into a list", "tautology", "let all: Vec<_> = [1].iter().collect(); assert_eq!(all.len(), 1);"],
    ["a macro that may assign", "real", "let mut km = 1; bump!(km); assert_eq!(km, 1);", bump],
    ["a macro that cannot assign", "tautology", "let km = 1; bump!(km); assert_eq!(km, 1);", bump],
  ]);
});

describe("the repository's own macros on the test's items", () => {
  const macros = (top) =>
    library(
      `#[proc_macro_derive(Label)]\npub fn label(_: T) -> T { todo!() }
      #[proc_macro_attribute]\npub fn cached(_: T, _: T) -> T { todo!() }
      #[macro_export]\nmacro_rules! record { ($($t:tt)*) => {} }`,
      top,
    );
  const labelled = 'assert_eq!(Stop.to_string(), "stop");';
  const copy = "fn price() -> u32 { 4 }";
  verdicts("rs", [
    ["a derive", "real", labelled, macros("#[derive(Debug, Label)]\nstruct Stop;")],
    ["a built-in derive", "tautology", labelled, macros("#[derive(Debug)]\nstruct Stop;")],
    ["a macro around a type", "real", labelled, macros("record! { struct Stop; }")],
    ["an attribute", "real", "assert_eq!(price(), 4);", macros(`#[cached]\n${copy}`)],
    ["an attribute by its path", "real", "assert_eq!(price(), 4);", macros(`#[cab::other]\n${copy}`)],
    ["a built-in attribute", "self-mock", "assert_eq!(price(), 4);", macros(`#[inline]\n${copy}`)],
    ["an attribute on the test", "tautology~", "assert_eq!(1 + 1, 2);", macros("#[cab::test]")],
  ]);
});

describe("assertions that the repository offers", () => {
  const equal = (name) => library(`pub fn ${name}(a: u32, b: u32) { assert!(a == b) }`);
  const macro = "macro_rules! assert_on { ($e:expr) => { assert!($e) } }";
  const on = "fn on() -> bool { true }";
  verdicts("rs", [
    ["a function", "real", "assert_equal(1, 1);", equal("assert_equal")],
    ["a function that is no assertion", "no-assertion~", "assertive(1, 1);", equal("assertive")],
    ["a test of an exported macro", "unknown", "assert_on!(on());", library(`#[macro_export]\n${macro}`, on)],
    ["a use of the test's own macro", "self-mock", "assert_on!(on());", { top: `${macro}\n${on}` }],
  ]);
});

describe("checks on the test's own values", () => {
  verdicts("rs", [
    [
      "a property behind a cast",
      "real",
      "fn p(km: u32) -> bool { fare(km) > km } quickcheck::quickcheck(p as fn(_) -> _);",
    ],
    ["a cell", "real", "let hit = std::cell::Cell::new(false); run(|| hit.set(true)); assert!(!hit.get());"],
    ["in a callback that carries them", "real", "let km = 1; run(move || assert_eq!(km, 1));"],
    ["beside that callback", "tautology", "let km = 1; run(|| {}); assert_eq!(km, 1);"],
    ["in a generic helper", "tautology~", "less(1, 2);", { top: "fn less<T: Km>(a: T, b: T) { assert!(a < b); }" }],
    ["in a plain helper", "tautology", "less(1, 2);", { top: "fn less(a: u8, b: u8) { assert!(a < b); }" }],
    ["an unwrap", "no-assertion~", "fn go() -> Result<(), Zone> { Ok(()) } go().unwrap();"],
  ]);
});

describe("code that is not meant to fail the test", () => {
  const poisoned = (inside) => `let _ = std::thread::spawn(|| { ${inside} }).join(); assert_eq!(fare(1), 290);`;
  verdicts("rs", [
    ["a thread that panics on purpose", "real", poisoned("save(1).unwrap(); panic!();")],
    ["a thread whose check is lost", "real beside inert-assertion", poisoned("assert_eq!(fare(2), 330);")],
    ["a panic after a return", "no-assertion~", "fare(1); return; panic!();"],
    ["a function that may be dead", "real", "#[allow(dead_code)] fn f() { assert_eq!(fare(1), 290); }"],
    [
      "a function that only calls helpers",
      "inert-assertion~",
      "fn typed() { costs(1); }",
      { top: "fn costs(km: u32) { assert_eq!(fare(km), 290); }" },
    ],
    ["a function that was forgotten", "inert-assertion", "fn priced() { assert_eq!(fare(1), 290); }"],
  ]);
});

describe("an unwrap before the call under test", () => {
  const top = 'fn quoted() { parse("5").unwrap(); }';
  verdicts("rs", [
    ["in a helper", "no-assertion~", "quoted(); fare(1);", { top }],
    ["in the test", "no-assertion~", 'parse("5").unwrap(); fare(1);'],
    ["stated as an assertion", "unverified-output", 'assert!(parse("5").is_ok()); fare(1);'],
  ]);
});

describe("printing", () => {
  verdicts("rs", [
    ["a value of a production type", "no-assertion~", 'let zone = zone(1); println!("{zone:?}");'],
    ["a result that may hold one", "no-assertion", 'let quote = parse("5"); println!("{quote:?}");'],
    ["a number", "no-assertion", 'let cents = fare(1); println!("{cents:?}");'],
  ]);
});

describe("time", () => {
  const wait = 'tokio::time::timeout(limit, serve(km)).await.expect("ends");';
  verdicts("rs", [
    ["a deadline for each row", "real", `for km in [1, 2] { ${wait} }`],
    ["a deadline that may not be reached", "unverified-output", `for km in rides() { ${wait} }`],
  ]);

  const sleep = "std::thread::sleep(pause);";
  test.each([
    ["in the test", true, sleep, ""],
    ["in a thread, as its work", false, `std::thread::spawn(|| { ${sleep} });`, ""],
    ["under a paused clock", false, sleep, "#[tokio::test(start_paused = true)]"],
  ])("a sleep %s is waited for: %s", async (_, expected, body, top) => {
    const facts = await factsOf("rs", `save(1); ${body} assert_eq!(fare(1), 290);`, { top });
    expect(facts.sleep !== undefined).toBe(expected);
  });
});

test("a wait that is unwrapped is quoted, and not the call that made its channel", async () => {
  const { checks } = await factsOf("rs", "let (tx, rx) = channel(); rx.await.unwrap();");
  expect(checks.map(({ subject }) => subject)).toEqual(["rx.await"]);
});

test("the tests that a macro passes through keep their own lines", async () => {
  const macro = "macro_rules! suite { ($($t:tt)*) => { mod one { use super::*; $($t)* } } }";
  const { location } = await lastTestOf(rustFiles(`${macro}\nsuite! {\n#[test]\nfn priced() { fare(1); }\n}`));
  expect(location.line).toBe(5);
});

test.each([
  ["wasm_bindgen_test", false],
  ["test", true],
])("without Cargo's harness, #[%s] is dropped: %s", async (attribute, dropped) => {
  const manifest = '[package]\nname = "cab"\n[[test]]\nname = "fare"\nharness = false\n';
  const { uncollected } = await lastTestOf(rustFiles(`#[${attribute}]\nfn main() {}`, { "Cargo.toml": manifest }));
  expect(uncollected !== undefined).toBe(dropped);
});
