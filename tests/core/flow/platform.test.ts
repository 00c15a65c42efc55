import { describe, expect, test } from "vitest";
import { MAX_STEPS_PER_TEST } from "../../../src/core/base/limits.js";
import { factsOf, verdictIn, verdicts } from "./support.js";

describe("a test that only exercises the platform", () => {
  const MAP = 'const stops = new Map();\nstops.set("a", 1);\nexpect(stops.get("a")).toBe(1);';
  const NEAR = 'const stops = new Set(["a"]);\nexport function isNear(stop) { return stops.has(stop); }';
  test.each([
    ["a map", "tautology", MAP],
    ["a matcher of literals", "tautology", "expect(new Date(0)).toEqual(expect.objectContaining({ a: 1 }));"],
    [
      "a map that an unknown package fills",
      "real",
      `${MAP}\nfill(new Map());`,
      { top: 'import { fill } from "acme";' },
    ],
    ["a setup file may hold a polyfill", "tautology~", MAP, { jest: { setupFiles: ["./setup.js"] } }],
    ["an import for its effect may be a polyfill", "real", MAP, { top: 'import "acme";' }],
    ["a module of the repository may add methods", "tautology~", MAP, { top: 'import { fare } from "./fare";' }],
    ["an unknown runner may load anything", "real", MAP, { scripts: {} }],
    ["a hook may prepare it", "tautology~", MAP, { top: "beforeEach(() => {});" }],
    [
      "a hook does not soften another finding",
      "tautology",
      "new Map();\nexpect(1).toBe(1);",
      { top: "beforeEach(() => {});" },
    ],
    ["an error", "tautology", 'expect(new TypeError("far").message).toContain("far");'],
    ["a method that the tables lack", "tautology~", 'expect((1000).toLocaleString()).toBe("1,000");'],
    ["a path", "tautology", 'expect(path.basename("a/b")).toBe("b");', { top: 'import path from "node:path";' }],
    ["the current folder", "real", 'expect(path.resolve("a")).toBe("/a");', { top: 'import path from "node:path";' }],
    ["mocks that a hook clears", "tautology~", MAP, { top: "beforeEach(() => { jest.clearAllMocks(); });" }],
    ["a copy of production code that uses a set", "tautology~", 'expect(isNear("a")).toBe(true);', { top: NEAR }],
    [
      "a shared helper that does",
      "real",
      'expect(isNear("a")).toBe(true);',
      { top: 'import { isNear } from "./near.test";' },
    ],
    ["global state", "real", "expect(new URL(window.location.href).port).toBe(1);"],
    ["a setting", "real", "expect(new URL(process.env.BASE).port).toBe(1);"],
    ["a snapshot", "real", "expect(new Date(0)).toMatchSnapshot();"],
  ])("%s: %s", async (_, verdict, body, { top = "", ...manifest } = {}) => {
    const files = {
      "package.json": JSON.stringify({ scripts: { test: "jest" }, devDependencies: { jest: "^30.0.0" }, ...manifest }),
      "fare.js": "export const fare = 1;",
      "near.test.js": NEAR,
      "zone.test.js": `${top}\ntest("subject", () => {\n${body}\n});`,
    };
    expect(await verdictIn(files)).toBe(verdict);
  });
  const TOP = { top: "import json" };
  const UNASKED = "import json\n@pytest.fixture(autouse=True)\ndef prepared(tmp_path):\n    each(tmp_path)";
  verdicts("py", [
    ["json, after a fixture that every test gets", "tautology~", 'assert json.loads("30") == 30', { top: UNASKED }],
    [
      "a file that it may have written",
      "real",
      'assert open(tmp_path / "a").read() == ""',
      { top: UNASKED, params: "tmp_path" },
    ],
    [
      "a folder that it may have filled",
      "real",
      'assert tmp_path.read_text() == ""',
      { top: UNASKED, params: "tmp_path" },
    ],
    [
      "a file that it may have made",
      "unverified-output",
      'assert (tmp_path / "a").exists()',
      { top: UNASKED, params: "tmp_path" },
    ],
    [
      "json, after the search path was set",
      "tautology~",
      'assert json.loads("30") == 30',
      { top: 'import json, sys\nsys.path.insert(0, "..")' },
    ],
    ["a production constant", "real", 'assert json.loads("30") == LIMIT', TOP],
    ["beside a constant check", "tautology", 'assert True\nassert json.loads("30") == 30', TOP],
    ["json, there and back", "tautology", 'assert json.loads(json.dumps({"a": 1})) == {"a": 1}', TOP],
    [
      "a temporary file",
      "tautology",
      'path = tmp_path / "a"\npath.write_text("b")\nassert path.exists()',
      { params: "tmp_path" },
    ],
    [
      "a temporary file that is opened",
      "tautology",
      'assert open(tmp_path / "a").read() == ""',
      { params: "tmp_path" },
    ],
    ["a file of the repository", "real", 'assert json.load(open("package.json"))["name"] == "cab"', TOP],
    [
      "a file of the repository that must exist",
      "unverified-output",
      'assert os.path.exists(os.path.join("docs", "a"))',
    ],
    [
      "a plugin's marker may change it",
      "real",
      'assert json.dumps(1) == "2"',
      { top: "import json\n@pytest.mark.patched" },
    ],
    [
      "a call at the top may change it",
      "real",
      'assert json.dumps(1) == "2"',
      { top: "import json\nfares.each(json)" },
    ],
  ]);
  const FILE = 'path := filepath.Join(t.TempDir(), "a")\nos.WriteFile(path, nil, 0o600)\n';
  verdicts("go", [
    [
      "a temporary file",
      "tautology",
      `${FILE}got, _ := os.ReadFile(path)\nrequire.Len(t, got, 3)`,
      { top: 'import "path/filepath"' },
    ],
    ["a file of the repository", "real", 'got, _ := os.ReadFile("go.mod")\nrequire.Len(t, got, 3)'],
  ]);
  const READ =
    'let dir = tempfile::tempdir().unwrap();\nlet text = std::fs::read_to_string(dir.path().join("a")).unwrap();\n';
  verdicts("rs", [
    ["a temporary file", "tautology", `${READ}assert_eq!(text, "1");`],
    ["a conversion to the crate's type", "real", `${READ}assert_eq!(text.parse::<Quote>().unwrap().cents, 1);`],
    ["a file of the repository", "real", 'assert_eq!(std::fs::read_to_string("Cargo.toml").unwrap(), "1");'],
  ]);
});

describe("a mock of the repository's own code stands at a boundary if that code only wraps the outside", () => {
  const BRANCHES = Array.from({ length: 7 }, (_, index) => `if (km > ${index}) km--;`).join(" ");
  test.each([
    ["a request", true, "export const get = (url) => fetch(url);"],
    [
      "a client of a service",
      true,
      'import Stripe from "stripe";\nconst sdk = new Stripe();\nexport function get() { return sdk.pay(); }',
    ],
    [
      "a client that no table describes",
      true,
      'import OpenAI from "openai";\nexport class Chat { sdk = new OpenAI(); ask() { return this.sdk.ask(); } }',
    ],
    [
      "a wrapper of a wrapper",
      true,
      "const call = (url) => fetch(url);\nexport const api = { get: () => call(1), put: () => call(2) };",
    ],
    ["the clock", true, "export const get = () => Date.now();"],
    ["the environment", true, "export const get = () => process.env.HOME;"],
    ["settings", true, "export const LIMIT = 3;"],
    ["logic", false, "export const get = (km) => (km > 1 ? get(km - 1) : 250);"],
    ["logic that reads the clock", false, "export function get(km) { if (km) km++; if (Date.now()) km--; return km; }"],
    ["much logic around a request", false, `export function get(km) { ${BRANCHES} return fetch(km); }`],
    ["code too large to read", true, `export const get = () => [${"a,".repeat(MAX_STEPS_PER_TEST + 1)}];`],
    ["a barrel", false, 'export * from "./fare";'],
  ])("%s: %s", async (_, boundary, source) => {
    const options = { top: 'jest.mock("../src/client");', files: { "src/client.ts": source } };
    const { doubles } = await factsOf("js", "expect(fare(1)).toBe(290);", options);
    expect(doubles.map(({ replaces }) => replaces)).toEqual([boundary ? undefined : "src/client.ts"]);
  });

  const PY = `import requests, subprocess
def fetch(km): return km * 40
versions = {"git": [lambda: subprocess.run(["git"])]}
newest = versions["git"][0]
def version(): return subprocess.run(["git"])
class Tides:
    def __init__(self): self.session = requests.Session()
    def height(self): return self.session.get("a")
class Client:
    def price(self, km): return km * 40
`;
  test.each([
    ["version", true],
    ["newest", true],
    ["fetch", false],
    ["Tides", true],
    ["Tides.height", true],
    ["Client.price", false],
  ])("Python's %s: %s", async (name, boundary) => {
    const body = `with mock.patch("edge.${name}"):\n    assert fare(1) == 290`;
    const { doubles } = await factsOf("py", body, { files: { "edge.py": PY } });
    expect(doubles.map(({ replaces }) => replaces)).toEqual([boundary ? undefined : "edge.py"]);
  });

  test.each([
    ["a field that is a client", true, "type Bank struct{ web *http.Client }\nfunc (b Bank) Debit() { b.web.Do(nil) }"],
    ["logic", false, "type Bank struct{ cents int }\nfunc (b Bank) Debit() { b.cents-- }"],
  ])("a Go type with %s: %s", async (_, boundary, source) => {
    const files = { "bank.go": `package fare\nimport "net/http"\n${source}\n` };
    const { doubles } = await factsOf("go", "Pay(&fakeBank{})", {
      top: "type fakeBank struct{}\nfunc (fakeBank) Debit() {}",
      files,
    });
    expect(doubles.map(({ replaces }) => replaces)).toEqual([boundary ? undefined : "bank.go"]);
  });
});
