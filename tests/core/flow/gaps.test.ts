import { describe, expect, test } from "vitest";
import { factsOf, verdicts } from "./support.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** For each language: a real check, and one body for each way of being accused. */
const BODIES = {
  js: ["expect(fare(1)).toBe(290);", "", "fare(1);", "expect(quote(1)).toBeDefined();", "expect(1).toBe(1);"],
  py: ["assert fare(1) == 290", "pass", "fare(1)", "assert quote(1) is not None", "assert 1 == 1"],
  go: ["require.Equal(t, 290, Fare(1))", "", "Fare(1)", "require.NotNil(t, MustParse())", "require.True(t, true)"],
  rs: ["assert_eq!(fare(1), 290);", "", "fare(1);", 'assert!(parse("1").is_ok());', "assert!(true);"],
};

/** Rows of [language, the gap, a statement that has it, what surrounds it]. */
const GAPS = [
  ["js", "a name that nothing defines", "const kept = mystery(1);"],
  ["js", "a member of such a name", "const kept = mystery.run(1);"],
  ["js", "an import that leads nowhere", "const kept = gone(1);", { top: 'import { gone } from "./gone";' }],
  [
    "js",
    "a name that a helper module lacks",
    "const kept = gone(1);",
    { top: 'import { gone } from "./kit";', files: { "test/kit.ts": "export const other = 1;" } },
  ],
  [
    "js",
    "a helper module that is not text",
    "const kept = run(1);",
    { top: 'import { run } from "./kit";', files: { "test/kit.ts": "export function run( {{{" } },
  ],
  [
    "js",
    "a helper's method on an object that we lost",
    "const kept = (this.page ?? this.pages().first).confirm(1);".replaceAll("this.", "world."),
    { top: "class Page {\n  confirm(km) {\n  }\n}\nconst world = delete LIMIT;" },
  ],
  ["js", "a helper that calls itself", "walk(1);", { top: "function walk(n) { if (n) walk(n - 1); }" }],
  [
    "js",
    "helpers nested too deep",
    "h0();",
    { top: times(14, (n) => `function h${n}() { ${n < 13 ? `h${n + 1}();` : ""} }`).join("\n") },
  ],
  [
    "js",
    "a helper's helper entered too often",
    "a();",
    { top: `function a() { b(); }\nfunction b() { ${"c();".repeat(41)} }\nfunction c() {}` },
  ],
  ["js", "too many functions to choose from", `for (const f of [${times(25, () => "() => 1")}]) f();`],
  ["js", "text that could not be decoded", 'const text = "caf\ufffd";'],
  [
    "py",
    "a name that nothing defines",
    "kept = helpers.gone(1)",
    { top: "import helpers", files: { "tests/helpers.py": "" } },
  ],
  ["py", "a fixture that nothing defines", "kept = rig.run(1)", { params: "rig" }],
  ["py", "a helper that calls itself", "walk(1)", { top: "def walk(n):\n    if n: walk(n - 1)" }],
  ["go", "a name that nothing defines", "kept := mystery(1)"],
  [
    "go",
    "a helper's method on an object that we lost",
    "c := make(chan rig)\nr := <-c\nr.confirm()",
    { top: "type rig struct{}\nfunc (r rig) confirm() {}" },
  ],
  [
    "go",
    "a helper with a syntax error",
    "run()",
    { files: { "kit_test.go": "package fare\nfunc run() { if x := ; { ) }\n" } },
  ],
  ["rs", "a name that a helper module lacks", "let kept = kit::gone(1);", { top: "mod kit {}" }],
];

describe.each(GAPS.map(([language, gap, statement, options]) => ({ language, gap, statement, options })))(
  "$language: $gap",
  ({ language, statement, options }) => {
    const [real, ...accused] = BODIES[language];
    const isUnknown = async (body) => (await factsOf(language, body, options)).unknown.length > 0;

    test("makes unknown every test that would be accused, and only with the gap", async () => {
      for (const body of accused) {
        expect([body, await isUnknown(`${statement}\n${body}`), await isUnknown(body)]).toEqual([body, true, false]);
      }
    });

    test("leaves a test with a real check real", async () => {
      expect(await isUnknown(`${statement}\n${real}`)).toBe(false);
    });
  },
);

test("checks past the limit may be the real ones", async () => {
  const { unknown } = await factsOf("js", `${"expect(1).toBe(1);".repeat(2001)} expect(fare(1)).toBe(290);`);
  expect(unknown[0].reason).toBe("it has more than 2000 checks");
});

describe("what lies deep in a value is read", () => {
  const deep = (depth, inner) => `${"[".repeat(depth)}${inner}${"]".repeat(depth)}`;
  const chain = times(9, (n) => `let v${n + 1} = structuredClone(v${n});`).join("");
  verdicts("js", [
    ["a result", "real", `expect(${deep(9, "fare(1)")}).toEqual(${deep(9, "290")});`],
    ["a literal", "tautology", `expect(${deep(9, "1")}).toEqual(${deep(9, "1")});`],
    ["a result behind many copies", "real", `const v0 = []; ${chain} v0.push(fare(1)); expect(v9).toEqual([290]);`],
    [
      "a field that production code may write",
      "real",
      `const v = ${deep(12, "1")}; tip(v); expect(v${"[0]".repeat(12)}).toBe(1);`,
    ],
    ["a value too deep to follow", "unknown", `let v = [1]; ${"v = [v];".repeat(410)} tip(v);`],
    [
      "a callback",
      "real",
      `const hooks = ${deep(7, "verify")}; hooks[0].push(hooks); tip(hooks); tip(hooks);`,
      { top: "function verify() { expect(fare(1)).toBe(290); }" },
    ],
    [
      "a row of a long table",
      "real",
      `for (const n of [fare(1), ${times(410, (n) => n)}]) expect(n).toBeLessThan(500);`,
    ],
  ]);
});

describe("names that are resolved", () => {
  verdicts("rs", [["a closure that hides nothing", "real", "let verify = |km| assert_eq!(fare(km), 290); verify(1);"]]);
  verdicts("js", [
    [
      "a check on types by ts-snippet",
      "real",
      'expecter((code) => code)("const cents = fare(1);").toInfer("cents", "number");',
      { top: 'import { expecter } from "ts-snippet";' },
    ],
  ]);
  test("a method of either of two production objects is no helper's", async () => {
    const top = "class Other:\n    def start(self, km): pass";
    const body = "meter = Meter() if LIMIT else quote(1)\nmeter.start(1)";
    expect((await factsOf("py", body, { top })).unknown).toEqual([]);
  });
  test.each([
    ["inherits from production code", "class Rig(Meter): pass", 0],
    ["has no base", "class Rig: pass", 1],
  ])("a method that a class which %s lacks", async (_, rig, unknown) => {
    const top = `${rig}\nclass Other:\n    def start(self, km): pass`;
    expect((await factsOf("py", "Rig().start(1)", { top })).unknown).toHaveLength(unknown);
  });
  verdicts("go", [
    [
      "a closure that hides its helper",
      "real",
      "verify := func(km int) { verify(t, km) }\nverify(1)",
      { top: "func verify(t *testing.T, km int) { require.Equal(t, 290, Fare(km)) }" },
    ],
  ]);
  verdicts("js", [
    [
      "production code with an expect of its own is no helper",
      "real",
      "expect(parse(1)).toBe(1);",
      {
        top: 'import { parse } from "../src/parse";',
        files: {
          "src/parse.ts":
            "function expect(n) { return n; }\nexport function parse(n) {\n  expect(n).toString();\n  return 1;\n}",
        },
      },
    ],
  ]);
});
