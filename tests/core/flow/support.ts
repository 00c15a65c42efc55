import { expect, test } from "vitest";
import { audit } from "../../support/audit.js";

/** Small projects in which one test's source text is judged. */

const indent = (text, by) => text.replace(/^/gm, by);

const JS_SOURCE = `
export const LIMIT = 30;
export function fare(km) { return 250 + km * 40; }
export function isLong(km) { return km > LIMIT; }
export function quote(km) { return { cents: fare(km) }; }
export async function load(km) { return fare(km); }
export function each(callback) { callback(fare(1)); }
export function tip(ride) { ride.cents += 100; }
export class Meter { total = 0; start(km) { this.total = fare(km); return this; } on(event, listener) { listener(); } }
`;

export function jsFiles(text, files = {}) {
  return {
    "package.json": '{ "devDependencies": { "jest": "^30.0.0" } }',
    "src/fare.ts": JS_SOURCE,
    "test/fare.test.ts": `import { LIMIT, Meter, each, fare, isLong, load, quote, tip } from "../src/fare";\n${text}\n`,
    ...files,
  };
}

const PY_SOURCE = `
LIMIT = 30
def fare(km): return 250 + km * 40
def is_long(km): return km > LIMIT
def quote(km): return {"cents": fare(km)}
def each(callback): callback(fare(1))
class Meter:
    def __init__(self): self.rides = []
    def start(self, km): self.rides.append(km)
`;

export function pyFiles(text, files = {}) {
  const header = "import os, time, unittest, pytest, fares\nfrom unittest import mock\nfrom fares import *\n";
  return {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "fares.py": PY_SOURCE,
    "tests/test_fares.py": `${header}${text}\n`,
    ...files,
  };
}

const GO_SOURCE = `package fare
type Zone int
type Quote struct { Km, Cents int; Zone Zone; Legs []Quote }
const Outer Zone = 2
func (z Zone) String() string { return "zone" }
func (q *Quote) Close() error { q.Km = 0; return nil }
func (q *Quote) Save() error { q.Cents = 0; return nil }
func (q *Quote) Each(f func(int) error) error { return f(q.Km) }
func Fare(km int) int { return 250 + km*40 }
func Parse(text string) (*Quote, error) { return &Quote{}, nil }
func Validate(km int) error { if km < 0 { return errShort }; return nil }
func Run(f func()) { f() }
func Pay(bank any) {}
func MustParse() *Quote { return nil }
`;

export function goFiles(text, files = {}) {
  const imports = [
    "fmt",
    "os",
    "testing",
    "github.com/stretchr/testify/require",
    "github.com/stretchr/testify/mock",
    "go.uber.org/mock/gomock",
    "acme.test/kit",
  ];
  const header = `package fare\n${imports.map((path) => `import "${path}"\n`).join("")}`;
  return {
    "go.mod": "module example.com/fare\n",
    "fare.go": GO_SOURCE,
    "fare_test.go": `${header}${text}\n`,
    ...files,
  };
}

const RUST_SOURCE = `
pub enum Zone { Inner, Outer(u32) }
pub struct Quote { pub cents: u32, pub zone: Zone }
pub fn fare(km: u32) -> u32 { 250 + km * 40 }
pub fn parse(text: &str) -> Result<Quote, String> { todo!() }
pub fn zone(km: u32) -> Zone { Zone::Inner }
pub fn save(km: u32) -> Result<(), String> { println!("{km}"); Ok(()) }
`;

export function rustFiles(text, files = {}) {
  return {
    "Cargo.toml": '[package]\nname = "cab"\n',
    "src/lib.rs": RUST_SOURCE,
    "tests/fare.rs": `use cab::*;\n${text}\n`,
    ...files,
  };
}

const WRAPPERS = {
  js: (body, { top = "", name = "subject", params = "", files }) =>
    jsFiles(`${top}\ntest("${name}", async (${params}) => {\n${body}\n});`, files),
  py: (body, { top = "", name = "test_subject", params = "", files }) =>
    pyFiles(`${top}\ndef ${name}(${params}):\n${indent(body, "    ")}`, files),
  go: (body, { top = "", name = "TestSubject", files }) =>
    goFiles(`${top}\nfunc ${name}(t *testing.${name.startsWith("Fuzz") ? "F" : "T"}) {\n${body}\n}`, files),
  rs: (body, { top = "", name = "subject", files }) => rustFiles(`${top}\n#[test]\nfn ${name}() {\n${body}\n}`, files),
};

export async function lastTestOf(files) {
  return (await audit(files)).facts.tests.at(-1);
}

export function factsOf(language, body, options = {}) {
  return lastTestOf(WRAPPERS[language](body, options));
}

/** The last test's verdict, followed by `~` when its finding is only a warning by exception. */
export async function verdictIn(files) {
  const { facts, findings, verdicts } = await audit(files);
  const last = facts.tests.at(-1);
  const beside = findings.find(
    ({ test, rule }) => test === last && (rule === "tautology" || rule === "inert-assertion"),
  );
  const verdict = verdicts[last.name];
  if (verdict === "real" && beside) return `real beside ${beside.rule}`;
  return findings.some(({ test, rule, mild }) => test === last && rule === verdict && mild) ? `${verdict}~` : verdict;
}

/** Rows of [what is protected, the verdict, the test's body, what surrounds it]. */
export function verdicts(language, rows) {
  test.each(rows.map(([title, verdict, body, options = {}]) => ({ title, verdict, body, options })))(
    "$title: $verdict",
    async ({ verdict, body, options }) => {
      expect(await verdictIn(WRAPPERS[language](body, options))).toBe(verdict);
    },
  );
}

/** Options that give a test this production code. */
export const py = (source, more) => ({ top: "from made import *", files: { "made.py": source }, ...more });
export const rs = (source, more) => ({ files: { "src/lib.rs": source }, ...more });
