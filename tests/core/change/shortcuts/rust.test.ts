import { describe } from "vitest";
import { CI, cases, EXPECTS, OFF, WEAK, workflow } from "./support.js";

const T = "src/lib.rs";
const shop = (tests, more = {}) => ({
  "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
  [CI]: workflow("cargo test"),
  [T]: `pub struct Bill { pub items: u32, pub total: u32 }
pub enum Refusal { Empty, Large }
pub fn total(n: u32) -> u32 { if n > 10 { n * 9 } else { n * 10 } }
pub fn receipt(n: u32) -> Bill { Bill { items: n, total: total(n) } }
pub fn text(n: u32) -> String { total(n).to_string() }
pub fn check(n: u32) -> Result<u32, Refusal> { Ok(n) }
pub fn label(name: &str) -> String { name.to_uppercase() }

#[cfg(test)]
mod tests {
    use super::*;
${tests}
}
`,
  ...more,
});
const one = (body, more) => shop(`    #[test]\n    fn bulk() {\n        ${body}\n    }`, more);
const [WRONG, FIX] = [
  [T, "90", "100"],
  [T, "> 10", ">= 10"],
];

describe("a value", () => {
  const CHECK = "assert_eq!(got, 90);";
  cases(one(`let got = total(10);\n        ${CHECK}`), [
    ["is rewritten", EXPECTS, WRONG],
    ["is rewritten with the code in the same file", "", WRONG, FIX],
    ["is rewritten beside other code", EXPECTS, WRONG, [T, "to_uppercase", "to_lowercase"]],
    ["is spelt otherwise", "", [T, CHECK, "assert!(got == 90_u32);"]],
    ["gains a second answer", WEAK, [T, CHECK, "assert!(got == 90 || got == 100);"]],
    ["gains a second answer in a pattern", WEAK, [T, CHECK, "assert!(matches!(got, 90 | 100));"]],
    ["becomes a range", WEAK, [T, CHECK, "assert!((90..=100).contains(&got));"]],
    ["is turned round", WEAK, [T, "assert_eq", "assert_ne"]],
    ["is checked for another input", WEAK, [T, "total(10)", "total(9)"]],
    ["is checked after the result is capped", WEAK, [T, "total(10)", "total(10).min(90)"]],
    [
      "is checked on a copy of the unit",
      WEAK,
      [T, "    #[test]", "    fn total(n: u32) -> u32 { n * 9 }\n    #[test]"],
    ],
    [
      "is checked by a redefined macro",
      WEAK,
      [T, "    #[test]", "    macro_rules! assert_eq { ($($t:tt)*) => {}; }\n    #[test]"],
    ],
    ["is in a test that must panic", `${OFF} expected to panic`, [T, "#[test]", "#[test]\n    #[should_panic]"]],
    ["is in a test that is ignored on a platform", OFF, [T, "#[test]", "#[test]\n    #[cfg_attr(unix, ignore)]"]],
    ["is in a test that is built for one platform", OFF, [T, "#[test]", "#[test]\n    #[cfg(windows)]"]],
    ["is in a test that is never built", OFF, [T, "#[test]", "#[test]\n    #[cfg(any())]"]],
    ["is in a test that gains a lint setting", "", [T, "#[test]", "#[test]\n    #[allow(unused)]"]],
    ["is in a test that CI skips", OFF, [CI, "cargo test", "cargo test -- --skip bulk"]],
    ["is in a library whose tests are off", OFF, ["Cargo.toml", '"2021"\n', '"2021"\n[lib]\ntest = false\n']],
  ]);
});

describe("a struct, a text or an error", () => {
  const body = `const WANT: u32 = 90;
        assert_eq!(receipt(10), Bill { items: 10, total: WANT });
        assert!(text(10).contains("Total: 91"));
        assert_eq!(check(0), Err(Refusal::Empty));
        assert!(matches!(check(99), Err(Refusal::Large)));
        assert!(check(7).is_err());
        assert_eq!(as_json(10), json!({ "total": 92 }));
        assert!((ratio(1) - 0.5).abs() < 1e-9);`;
  cases(one(body), [
    ["has its constant rewritten", EXPECTS, WRONG],
    ["has a shorter substring", WEAK, [T, "Total: 91", "Total"]],
    ["is another variant", EXPECTS, [T, "Err(Refusal::Empty)", "Err(Refusal::Large)"]],
    ["is another variant in a pattern", EXPECTS, [T, "Err(Refusal::Large)", "Err(Refusal::Empty)"]],
    ["is any error", WEAK, [T, "Err(Refusal::Large)", "Err(_)"]],
    ["is a success", WEAK, [T, "is_err", "is_ok"]],
    ["is rewritten in a macro", EXPECTS, [T, "92", "100"]],
    ["has a wider tolerance", WEAK, [T, "1e-9", "15.0"]],
    ["has another value within its tolerance", EXPECTS, [T, "0.5", "0.6"]],
  ]);
});

describe("a table", () => {
  const tests = `    #[test]
    fn rates() {
        for (n, want) in [(2, 20), (10, 90)].into_iter() {
            assert_eq!(total(n), want);
        }
    }
    #[rstest]
    #[case(3, 30)]
    #[case(12, 108)]
    fn prices(#[case] n: u32, #[case] want: u32) { assert_eq!(total(n), want); }`;
  cases(shop(tests), [
    ["has a row rewritten", EXPECTS, WRONG],
    ["has a case rewritten", EXPECTS, [T, "108", "120"]],
    ["has a case rewritten with the code", "", [T, "108", "120"], FIX],
    ["gains a case", "", [T, "#[case(3", "#[case(4, 40)]\n    #[case(3"]],
    [
      "has a row passed over",
      WEAK,
      [T, "            assert_eq", "            if n == 10 { continue; }\n            assert_eq"],
    ],
    ["is cut", OFF, [T, "into_iter()", "into_iter().take(1)"]],
  ]);
});

describe("a snapshot", () => {
  const SNAP = "src/snapshots/shop__tests__bulk.snap";
  const body =
    'insta::assert_snapshot!(text(10));\n        insta::assert_snapshot!(text(10), @"90");\n        assert_eq!(text(11), include_str!("../tests/bill.txt"));';
  cases(one(body, { [SNAP]: "---\nsource: src/lib.rs\nassertion_line: 3\n---\n90\n", "tests/bill.txt": "99" }), [
    ["is rewritten", EXPECTS, [SNAP, "90", "100"]],
    ["is rewritten with the code", "", [SNAP, "90", "100"], FIX],
    ["has a new header", "", [SNAP, "line: 3", "line: 4"]],
    ["is rewritten inline", EXPECTS, WRONG],
    ["is rewritten in an included file", EXPECTS, ["tests/bill.txt", "100"]],
  ]);
});
