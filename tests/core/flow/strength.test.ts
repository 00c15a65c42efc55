import { describe, expect, test } from "vitest";
import { factsOf, py, verdicts } from "./support.js";

/** `made` is whatever this production source exports under that name. */
const js = (source, more = {}) => ({
  top: 'import { made } from "../src/made";',
  files: { "src/made.ts": source, ...more },
});
const TRUTHY = "expect(made()).toBeTruthy();";

describe("truthiness depends on what production code returns", () => {
  verdicts("js", [
    ["an evident predicate", "real", "expect(isLong(40)).toBeTruthy();"],
    ["an evident number", "hollow-assertion", "expect(fare(1)).toBeTruthy();"],
    ["a constant", "hollow-assertion~", "expect(LIMIT).toBeTruthy();"],
    ["a function itself", "hollow-assertion~", "expect(fare).toBeTruthy();"],
    ["a module itself", "hollow-assertion~", 'expect(require("../src/fare")).toBeTruthy();'],
    ["an instance", "hollow-assertion~", "expect(new Meter()).toBeTruthy();"],
    ["an initialised field", "hollow-assertion~", "expect(new Meter().total).toBeTruthy();"],
    ["a declared predicate", "real", TRUTHY, js("export function made(): boolean { return other(); }")],
    ["a declared text", "hollow-assertion~", TRUTHY, js("export function made(): string { return other(); }")],
    [
      "a type from outside",
      "real",
      TRUTHY,
      js('import { T } from "acme"; export function made(): T { return other(); }'),
    ],
    ["a declared variable", "real", "expect(made).toBeTruthy();", js("export const made: boolean = other();")],
    [
      "an object or null",
      "hollow-assertion~",
      TRUTHY,
      js("export function made(n) { if (n) return { n }; return null; }"),
    ],
    ["an object or false", "real", TRUTHY, js("export function made(n) { return n > 1 && { n }; }")],
    ["nothing", "real", TRUTHY, js("export function made(n) { if (n) return null; return; }")],
    [
      "a call of another function",
      "hollow-assertion~",
      TRUTHY,
      js("const inner = () => `a${1}`.length; export const made = () => inner();"),
    ],
    ["a call of itself", "real", TRUTHY, js("export const made = () => made().next;")],
    ["a typed parameter", "hollow-assertion~", TRUTHY, js("export const made = (n: number) => n;")],
    ["a lookup", "real", TRUTHY, js("export const made = (map) => map.get(1);")],
    [
      "a CommonJS function",
      "hollow-assertion~",
      'expect(require("../src/old")()).toBeTruthy();',
      { files: { "src/old.js": "module.exports = () => 'a';" } },
    ],
    [
      "a member of an exported object",
      "hollow-assertion~",
      "expect(made.a()).toBeTruthy();",
      js("export const made = { a: () => [1] };"),
    ],
    [
      "a method of an exported instance",
      "hollow-assertion~",
      "expect(made.a()).toBeTruthy();",
      js("class A { a() { return 1; } } export const made = new A();"),
    ],

    ["a name that is not exported", "real", "expect(made).toBeTruthy();", js("export const other = 1;")],
    [
      "what a test library renders",
      "hollow-assertion~",
      "expect(render(quote(1)).container).toBeTruthy();",
      { top: 'import { render } from "@testing-library/react";' },
    ],
    [
      "a variable assigned on two paths",
      "hollow-assertion",
      "let r; if (isLong(1)) r = fare(1); else r = fare(2); expect(r).toBeTruthy();",
    ],
    ["a conditional of booleans", "real", "expect(fare(1) === 290 ? true : false).toBeTruthy();"],
  ]);
  verdicts("py", [
    [
      "a property",
      "hollow-assertion~",
      "assert A().info",
      py("class B:\n    @property\n    def info(self): return {'a': 1}\nclass A(B): pass"),
    ],
    ["a field that the constructor sets", "hollow-assertion~", "assert Meter().rides"],
    [
      "a field that starts as None",
      "real",
      "assert A().flag",
      py("class A:\n    def __init__(self): self.flag = None"),
    ],
    ["a declared field", "real", "assert A().flag", py("class A:\n    flag: bool")],
    ["a field of a class with no constructor", "real", "assert A().flag", py("class A: pass")],
    ["a class with its own truth", "real", "assert A()", py("class A:\n    def __bool__(self): return False")],
    ["a decorated function", "real", "assert made()", py("import acme\n@acme.wrap\ndef made(): return 1")],
    [
      "a method known only by its name",
      "hollow-assertion~",
      "assert made().total()",
      py("class A:\n    def total(self): return 1\ndef made(): return other()"),
    ],
    [
      "a static method",
      "hollow-assertion~",
      "assert A.made()",
      py("class A:\n    @staticmethod\n    def made(): return 1"),
    ],
    ["every item's presence", "hollow-assertion~", "assert all(x is not None for x in quote(1))"],
    ["every item's truth", "real", "assert all(quote(1))"],
    ["a length as a condition", "unverified-output", "assert len(quote(1))"],
  ]);
});

describe("presence and type", () => {
  verdicts("js", [
    ["an error's presence", "real", "expect(quote(-1).error).toBeDefined();"],
    ["a search by predicate", "real", "expect(quote(1).legs.filter((leg) => leg.paid)).toBeDefined();"],
    ["a lookup by key", "real", "expect(quote(1).bucket('widgets')).toBeDefined();"],
    ["a lookup by a computed key", "real", "expect(quote(1)[process.argv[0]]).toBeDefined();"],
    ["a lookup by path", "real", "expect(quote(1)['static/a.html']).toBeDefined();"],
    ["a lookup by a key from the result", "real", "const q = quote(1); expect(q.getNode(q.root)).toBeDefined();"],
    ["a lookup by a literal key", "real", "expect(quote(1).schemas['Address']).toBeDefined();"],
    ["a type claim about the input", "hollow-assertion", "expect(quote(1 satisfies number)).toBeDefined();"],
    ["a method that always answers", "hollow-assertion~", "expect(new Meter().start('a')).toBeDefined();"],
    ["typeof against undefined", "hollow-assertion", "expect(typeof quote(1)).not.toBe('undefined');"],
    ["a matcher for anything", "hollow-assertion", "expect(quote(1)).toEqual(expect.anything());"],
    ["a type that is ruled out", "real", "expect(quote(1)).not.toBeInstanceOf(Array);"],
    ["the class that was just constructed", "hollow-assertion~", "expect(new Meter()).toBeInstanceOf(Meter);"],
    [
      "the one class that is declared",
      "hollow-assertion~",
      "expect(made()).toBeInstanceOf(A);",
      {
        top: 'import { A, made } from "../src/made";',
        files: { "src/made.ts": "export class A {} export function made(): A { return other(); }" },
      },
    ],
    ["a class that may be chosen", "real", "expect(quote(1).meter).toBeInstanceOf(Meter);"],
    ["an error's type", "real", "expect(quote(1)).toBeInstanceOf(RangeError);"],
    ["the expected value first", "unverified-output", "expect(0).toBeLessThan(quote(1).legs.length);"],
    ["a negated bound", "unverified-output", "expect(quote(1).legs.length).not.toBeLessThan(1);"],
    ["any text but the empty one", "unverified-output", "expect(quote(1).name).not.toBe('');"],
    ["a success status", "unverified-output", "expect(quote(1).status).toBe(200);"],
    ["a code that happens to be zero", "real", "expect(quote(1).code).toBe(0);"],
    [
      "the exit status of a process",
      "unverified-output",
      'expect(spawnSync("cab").status).toBe(0);',
      { top: 'import { spawnSync } from "node:child_process";' },
    ],
    [
      "a file that exists",
      "unverified-output",
      'fare(1); expect(existsSync("a")).toBe(true);',
      { top: 'import { existsSync } from "node:fs";' },
    ],
    [
      "a file that is gone",
      "real",
      'fare(1); expect(existsSync("a")).toBe(false);',
      { top: 'import { existsSync } from "node:fs";' },
    ],
    ["errors that are not empty", "real", "expect(quote(1).errors.length).toBeGreaterThan(0);"],
    [
      "a status with a body",
      "real",
      'await request(quote).get("/").expect(200, "290");',
      { top: 'import request from "supertest";' },
    ],
  ]);
  verdicts("py", [
    ["a `get` with no key", "hollow-assertion~", "assert quote(1).get(timeout=1) is not None"],
    ["a production object's own `exists`", "real", "assert Meter().exists()"],
    [
      "a condition that goes both ways with the result",
      "real",
      "on = os.name\nr = quote(1)\nassert (on and r.a == 1) or (not on and r.a is None)",
    ],
    ["a `get` with a key", "real", "assert quote(1).get('cents') is not None"],
    ["a function that must raise", "real", "pytest.raises(KeyError, Meter().start, 1)"],
  ]);
});

describe("success", () => {
  verdicts("go", [
    [
      "of a call whose effect goes unread",
      "unverified-output",
      'q, err := Parse("5")\nrequire.NoError(t, err)\nrequire.NoError(t, q.Save())\nq.Close()',
    ],
    ["of a call whose value is used", "unverified-output", 'q, err := Parse("5")\nrequire.NoError(t, err)\nq.Close()'],
    [
      "of setup alone, before an unchecked call",
      "no-assertion~",
      "setUp(t)\nFare(1)",
      { top: 'func setUp(t *testing.T) { require.NoError(t, os.Mkdir("a", 0)) }' },
    ],
    [
      "of production setup in a helper",
      "no-assertion~",
      "setUp(t)\nFare(1)",
      { top: 'func setUp(t *testing.T) { _, err := Parse("5"); require.NoError(t, err) }' },
    ],
    ["of a library call", "unverified-output", 'require.NoError(t, os.Mkdir("a", 0))'],
    ["under a name that is not err", "hollow-assertion~", 'if _, problem := Parse("5"); problem != nil { t.Fail() }'],
    [
      "of a callback that judges",
      "real",
      'q := &Quote{}\nrequire.NoError(t, q.Each(func(n int) error { if n != 1 { return fmt.Errorf("no") }; return nil }))',
    ],
    [
      "of a look at a file, beside a nil guard",
      "unverified-output",
      'require.NotNil(t, MustParse())\n_, err := os.Stat("a")\nrequire.NoError(t, err)',
    ],
    [
      "of a function that is only named like an error",
      "real",
      "if MapError(nil) != nil { t.Fail() }",
      { files: { "map.go": "package fare\nfunc MapError(error) *Quote { return nil }" } },
    ],
    ["in a fuzz target", "no-assertion~", "Fare(1)", { name: "FuzzFare" }],
  ]);
  verdicts("rs", [
    ["unwrapped and thrown away", "hollow-assertion~", 'parse("5").unwrap();'],
    ["of a downcast", "real", "assert!(zone(1).downcast_ref::<u8>().is_some());"],
    [
      "of a detector whose other answer a neighbour pins",
      "real",
      'assert!(secret("a").is_some());',
      { top: '#[test]\nfn clean() { assert!(secret("b").is_none()); }' },
    ],
    [
      "of a field that an action sets",
      "hollow-assertion~",
      "let mut app = start(); app.open(); assert!(app.browser.is_some());",
    ],
    ["of compiling nested items", "no-assertion~", "fn takes(_: Zone) {}"],
    ["of compiling the crate's macros", "no-assertion~", "trace!(1);", { top: "use cab::trace;" }],
    ["unwrapped for its effect", "unverified-output", "save(1).unwrap();"],
  ]);
});

describe("a check's facts", () => {
  test.each([
    ["js", "expect(fare(1)).toBeCloseTo(290, 2);", 0.01],
    ["py", "assert fare(1) == pytest.approx(290, 0.5)", 0.5],
  ])("hold its tolerance, larger being looser (%s)", async (language, body, tolerance) => {
    expect((await factsOf(language, body)).checks).toMatchObject([{ claim: "close", tolerance }]);
  });

  test("hold each side of a conjunction apart", async () => {
    const { checks } = await factsOf("py", "assert fare(1) == 290 and 1 < fare(2)");
    expect(checks.map(({ subject, claim, expected }) => [subject, claim, expected])).toEqual([
      ["fare(1)", "equals", "290"],
      ["fare(2)", "greater", "1"],
    ]);
  });

  test("quote a long subject on one short line", async () => {
    const { checks } = await factsOf("js", `expect(fare(\n  ${"1 + ".repeat(30)}1\n)).toBe(1);`);
    expect(checks[0].subject).toBe(`fare(${"1 + ".repeat(13)}1 …`);
  });
});
