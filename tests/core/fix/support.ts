import { languageOf } from "../../../src/core/base/paths.js";
import { codeOf } from "../../../src/core/fix/code.js";
import { edited, linesOf, textOf } from "../../../src/core/fix/lines.js";
import { pinningsOf } from "../../../src/core/fix/pinning.js";
import { sitesOf } from "../../../src/core/fix/site.js";
import { openExaminers } from "../../../src/engine/pipeline/examiner.js";
import { WRITER as go } from "../../../src/languages/go/source.js";
import { WRITER as javascript } from "../../../src/languages/javascript/source.js";
import { WRITER as python } from "../../../src/languages/python/source.js";
import { WRITER as rust } from "../../../src/languages/rust/source.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";

export const WRITERS = { javascript, python, go, rust };
export const SURROUNDINGS = { texts: ["/srv/work/shop", "hunter2-from-env", "ada"], now: Date.UTC(2030, 5, 15) };

const indented = (text, by) => text.replace(/^(?=.)/gm, by);

/** Each takes the body of one test, and gives a project with that test in its last file. */
export const js = (body, { head = "", opening = 'test("fare", () => {', file = "fare.test.js" } = {}) => ({
  "package.json": '{ "scripts": { "test": "jest" }, "devDependencies": { "jest": "^30.0.0" } }',
  "fare.js":
    "export function fare(km) { return 250 + km * 40; }\nexport function quote(km) { return { cents: fare(km) }; }\nexport async function load(km) { return fare(km); }\n",
  [file]: `${head}import { fare, load, quote } from "./fare.js";\n${opening}\n${indented(body, "  ")}\n});\n`,
});

export const py = (body, { head = "", opening = "def test_fare():", indent = "    " } = {}) => ({
  "pytest.ini": "[pytest]\n",
  "fares.py":
    'def fare(km): return 250 + km * 40\ndef quote(km): return {"cents": fare(km)}\nasync def load(km): return fare(km)\ndef pay(bank): bank.charge(5)\n',
  "test_fares.py": `from fares import fare, load, pay, quote\n${head}${opening}\n${indented(body, indent)}\n`,
});

export const golang = (body, imports = "", name = "TestFare") => ({
  "go.mod": "module example.com/fare\n",
  "fare.go":
    "package fare\ntype Quote struct { Cents int }\nfunc (q *Quote) Add(km int) int { return q.Cents + km }\nfunc Fare(km int) int { return 250 + km*40 }\nfunc Parse(text string) (*Quote, error) { return &Quote{len(text)}, nil }\nfunc Save(km int) error { return nil }\n",
  "fare_test.go": `package fare\n\nimport (\n\t"testing"\n${imports})\n\nfunc ${name}(t *testing.T) {\n${indented(body, "\t")}\n}\n`,
});

export const rs = (body) => ({
  "Cargo.toml": '[package]\nname = "fare"\nversion = "0.1.0"\n',
  "src/lib.rs":
    "pub enum Zone { Inner }\npub fn fare(km: u32) -> u32 { 250 + km * 40 }\npub fn parse(text: &str) -> Result<u32, String> { Ok(text.len() as u32) }\n",
  "tests/fare.rs": `use fare::{fare, parse, Zone};\n#[test]\nfn prices() {\n${indented(body, "    ")}\n}\n`,
});

/** The first test of the project's last file. */
export async function read(files) {
  const [path, text] = Object.entries(files).at(-1);
  const language = languageOf(path);
  const { examine, workspace } = await openExaminers(memorySnapshot(files), { assertionFunctions: [] })(language);
  const { tests } = examine(path);
  const writer = WRITERS[language];
  const codeFor = (test) => codeOf(test, tests, text, workspace, writer);
  return { tests, test: tests[0], text, writer, codeFor, code: codeFor(tests[0]) };
}

/** The test's body once the edits are made, without its indentation. */
export function bodyAfter({ text, span, test }, edits) {
  const lines = textOf(edited(linesOf(text.slice(span.start, span.end)), edits, span.start)).split("\n");
  const body = lines.slice(test.location.line - test.startLine + 1, test.language === "python" ? undefined : -1);
  return body.join("\n").replace(new RegExp(`^${/^\s*/.exec(body[0])[0]}`, "gm"), "");
}

/** As the probe of JavaScript describes a value or, with `dict`, that of Python. A description stays as it is. */
export function seen(value, dict = false) {
  if (value === null) return { is: "nothing", value: dict ? "None" : "null" };
  if (typeof value !== "object")
    return typeof value === "boolean"
      ? { is: "boolean", value }
      : { is: typeof value === "number" ? "number" : "text", value: String(value) };
  if ("is" in value) return value;
  if (Array.isArray(value)) return { is: "list", length: value.length, items: value.map((item) => seen(item, dict)) };
  const entries = Object.entries(value).map(([key, part]) => [key, seen(part, dict)]);
  return dict ? { is: "map", size: entries.length, entries } : { is: "object", plain: true, entries };
}

/** `results` has, for each site, the results of its call. Both runs see the same. */
export async function pin(files, ...results) {
  const { code } = await read(files);
  const sightings = sitesOf(code).map((site, index) => {
    const values = results[index]?.map((value) => seen(value, code.test.language === "python"));
    return { site, runs: values ? [[values], [values]] : [] };
  });
  const { pinnings, obstacle } = pinningsOf(code, sightings, SURROUNDINGS);
  const bodies = pinnings.map(({ edits }) => bodyAfter(code, edits));
  return { body: bodies[0], bodies, obstacle: obstacle.reason, hidden: obstacle.hidden, ...pinnings[0] };
}
