import { describe, expect, test } from "vitest";
import { factsOf, py, pyFiles, rs, rustFiles, verdictIn, verdicts } from "./support.js";

describe("a number that answers yes or no", () => {
  const files = {
    "src/bits.ts": `export function has(mask: number): number { return mask & 4; }
export function isOpen(hour: number): number { if (hour > 8) return 1; return 0; }
export function sum(a: number): number { if (!a) return 0; return a + 1; }`,
  };
  const options = { files, top: 'import { has, isOpen, sum } from "../src/bits";' };
  verdicts("js", [
    ["a test of a bit", "real", "expect(has(4)).toBeTruthy();", options],
    ["one or zero", "real", "expect(isOpen(9)).toBeTruthy();", options],
    ["a sum that may be zero", "hollow-assertion", "expect(sum(9)).toBeTruthy();", options],
  ]);
});

describe("a check on success", () => {
  const SCANNER = `package fare
type Scanner struct { err error }
func NewScanner(text string) *Scanner { return &Scanner{} }
func (s *Scanner) Next() (int, bool) { return 0, false }
func (s *Scanner) Err() error { return s.err }
func Receipt(km int) []byte { return nil }
func Path(km int) string { return "" }
func Set(q *Quote, legs []Quote) { q.Legs = legs }
`;
  const options = { files: { "scan.go": SCANNER }, top: 'import "encoding/json"\nimport "net/url"' };
  verdicts("go", [
    [
      "of the call that ends a scan",
      "unverified-output",
      's := NewScanner("a")\nfor _, ok := s.Next(); ok; _, ok = s.Next() {}\nrequire.NoError(t, s.Err())',
      options,
    ],
    [
      "of a library that reads the result",
      "real",
      "var parsed any\nrequire.NoError(t, json.Unmarshal(Receipt(5), &parsed))",
      options,
    ],
    [
      "of a library that validates the result",
      "real",
      "_, err := url.Parse(Path(5))\nrequire.NoError(t, err)",
      options,
    ],
    [
      "of opening a file that the result names",
      "unverified-output",
      "_, err := os.ReadFile(Path(5))\nrequire.NoError(t, err)",
      options,
    ],
    [
      "of a library that only makes the input",
      "hollow-assertion~",
      '_, err := url.Parse("a")\nrequire.NoError(t, err)\nq := &Quote{}\nSet(q, nil)\nrequire.NotNil(t, q.Legs)',
      options,
    ],
  ]);

  test("a call that only words a log message is not the call under test", async () => {
    const body = 'err := Validate(5)\nif err != nil {\n\tt.Logf("%v %v", err, Fare(5))\n}';
    expect((await factsOf("go", body)).grounds.unit).toBe("Validate(5)");
  });

  const WAIT = "let got = tokio::time::timeout(LIMIT, arrivals()).await;\n";
  const files = { "src/lib.rs": "pub async fn arrivals() -> u32 { 1 }" };
  verdicts("rs", [["of a wait with a time limit", "real", `${WAIT}assert!(got.is_ok());`, { files }]]);

  test.each([
    ['assert_eq!(parse("?"), Err("unreadable"));', "real"],
    ['assert_eq!(parse("b").unwrap().cents, 1);', "hollow-assertion~"],
  ])("beside a test with %s is %s", async (other, verdict) => {
    const text = `#[test]\nfn other() { ${other} }\n#[test]\nfn accepts() { assert!(parse("a").is_ok()); }`;
    expect(await verdictIn(rustFiles(text))).toBe(verdict);
  });
});

describe("a check of a built-in type", () => {
  test.each([
    ["float", "real"],
    ["int", "hollow-assertion"],
  ])("beside a test that expects %s of the same function is %s", async (other, verdict) => {
    const text = `def test_other():\n    assert isinstance(fare(1.5), ${other})\ndef test_whole():\n    assert isinstance(fare(1), int)`;
    expect(await verdictIn(pyFiles(text))).toBe(verdict);
  });
});

describe("a helper's answer that the test drops", () => {
  const ACTS = "def enable(meter):\n    meter.start(1)\n    return meter.rides is not None";
  const ASKS = "def matches(meter):\n    return meter.rides == [1]";
  const REAL = "\nassert fare(5) == 450";
  verdicts("py", [
    ["is no check if the helper also acts", "real", `enable(Meter())${REAL}`, { top: ACTS }],
    ["is a lost check if it only compares", "real beside inert-assertion", `matches(Meter())${REAL}`, { top: ASKS }],
  ]);
});

describe("a check that is all there is to say", () => {
  const files = {
    "driver.go": `package fare
func Flags() Registry { return registry }`,
  };
  const LOOKUP = 'for _, name := range []string{"a", "b"} {\n\trequire.NotNil(t, Flags().Lookup(name))\n}';
  verdicts("go", [["a lookup of each key in a table", "real", LOOKUP, { files }]]);

  const BRANCHES = "if SWITCH { assert_eq!(fare(1), 290); } else { assert_eq!(fare(2), 330); }";
  const top = `macro_rules! by_flag { ($flag:expr) => { ${BRANCHES.replace("SWITCH", "$flag")} } }`;
  verdicts("rs", [
    ["a branch that a macro's argument chooses", "real", "by_flag!(true);", { top }],
    ["a branch that is written to be dead", "real beside inert-assertion", BRANCHES.replace("SWITCH", "true")],
  ]);
});

describe("a check on which answer was given", () => {
  const js = (source) => ({ top: 'import { vet } from "../src/vet";', files: { "src/vet.ts": source } });
  const VET = "class KIND { code = 1; }\nexport function vet(km) { if (km < 0) return new KIND(); }";
  const WAITED = "load(1).then(() => { expect(true).toBe(true); done(); });";
  verdicts("js", [
    [
      "an error that a validator returns",
      "real",
      "expect(vet(-1)).toBeTruthy();",
      js(VET.replaceAll("KIND", "FareError")),
    ],
    ["any other object", "hollow-assertion~", "expect(vet(-1)).toBeTruthy();", js(VET.replaceAll("KIND", "Refund"))],
    ["a marker in a callback that the test waits for", "tautology~", WAITED, { params: "done" }],
    [
      "a value from a function that another test makes throw",
      "hollow-assertion~",
      "expect(quote(1)).toBeDefined();",
      { top: 'test("refuses", () => { expect(() => quote(-1)).toThrow(); });' },
    ],
    [
      "a sum of lengths that is not negative",
      "tautology",
      "expect(quote(1).legs.length + quote(2).legs.length).toBeGreaterThanOrEqual(0);",
    ],
    ["a sum that may be", "real", "expect(quote(1).legs.length + quote(2).cents).toBeGreaterThanOrEqual(0);"],
    [
      "a truth that was just tested",
      "hollow-assertion",
      "const long = isLong(1);\nif (long) expect(long).toBeTruthy();",
    ],
    [
      "the first thing that was rendered",
      "hollow-assertion~",
      "expect(render(each).container.firstChild).toBeTruthy();",
      { top: 'import { render } from "@testing-library/react";' },
    ],
    [
      "the class of a marker",
      "hollow-assertion~",
      "expect(vet(1)).toBeDefined();",
      js("class Free {}\nexport function vet(km): Free { return other(km); }"),
    ],
    ["the same marker after the call", "tautology", "await load(1);\nexpect(true).toBe(true);"],
  ]);

  const made = (member) => py(`class Free:\n    ${member}\ndef price(km) -> Free:\n    return Free()`);
  verdicts("py", [
    [
      "a match of a compiled pattern",
      "real",
      'assert re.compile("29").match(str(fare(1))) is not None',
      { top: "import re" },
    ],
    ["a row that a query finds", "real", "fare(1)\nassert Meter.objects.filter(km=1).exists()"],
    ["the first such row", "real", "fare(1)\nassert Meter.query.filter_by(km=1).first() is not None"],
    ["any row at all", "unverified-output", "fare(1)\nassert Meter.objects.all().exists()"],
    ["the type of a marker", "hollow-assertion~", "assert isinstance(price(1), Free)", made("pass")],
    ["the type of a record", "hollow-assertion", "assert isinstance(price(1), Free)", made("cents: int")],
  ]);

  const vet = (says) =>
    rs(
      `pub fn vet(km: u32) -> Result<(), String> { if km > 9 { return Err(String::new()); } ${says}("near"); Ok(()) }`,
    );
  verdicts("rs", [
    ["an empty test for the other platforms", "no-assertion~", "", { top: '#[cfg(not(target_arch = "aarch64"))]' }],
    ["an empty test for all of them", "no-assertion", ""],
    ["success of a validator that logs", "real", "vet(1).unwrap();", vet("debug!")],
    ["success of a function that prints", "unverified-output", "vet(1).unwrap();", vet("println!")],
  ]);
});

describe("a result that is only logged, after success was checked", () => {
  const files = {
    "send.go": `package fare
import "fmt"
func (q *Quote) Send(to string) (string, error) { fmt.Println(to); return "id" + to, nil }
func (q *Quote) Label(to string) (string, error) { return "to" + to, nil }`,
  };
  const logged = (method) => `text, err := MustParse().${method}("a")\nrequire.NoError(t, err)\nt.Log(text)`;
  verdicts("go", [
    ["is a receipt if the call acts", "hollow-assertion~", logged("Send"), { files }],
    ["is an ignored answer if not", "hollow-assertion", logged("Label"), { files }],
  ]);
});
