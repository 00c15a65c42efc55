import { describe, expect, it } from "vitest";
import { show, workspaceOf } from "./support.js";

async function load(text, file = "a.ts", parser = "oxc") {
  return (await workspaceOf({ [file]: text }, { parser })).load(file);
}

const LOWERINGS = [
  ["casts vanish", "f(a as T, b!, <T>c)", "f(a, b, c)"],
  ["undefined is null", "f(undefined, void 0, -1, 2n)", "f(null, null, -1, 2)"],
  ["new is a call", "new A(b?.c, d['e'], f[0], g[h])", "A(b.c, d.e, f.0, g[h])"],
  ["lodash is not the discard", "const [, x] = _.zip()", "[_, x] := $_.zip()"],
  ["operators", "typeof a === 'b' && !('k' in c)", '<and>(<==>(<type-of>(a), "b"), <not>(<has-member>(c, "k")))'],
  ["templates", "f(`a`, `a${b}`)", 'f("a", <concat>("a", b))'],
  ["a compound assignment", "a += 1", "a = <+>(a, 1)"],
  ["a pattern's default", "const { a = 1, ...b } = c", "[a: a, <spread>(b)] := c; if <==>(a, null) {a = 1} else {}"],
  ["a computed key may be any key", "x = { [k]: 1 }", "x = [<spread>(<compute>(k, 1))]"],
  ["functions are hoisted", "f(); function f() { return 1 }", "f := fn(){return 1}; f()"],
  ["a var leaves its block", "if (a) { var b = 1 }", "b := null; if a {b = 1} else {}"],
  ["yield* waits", "f(function* () { yield* g() })", "f(fn(){<await>(g())})"],
  ["require and import()", "f(require('a'), import('b'), require(c))", "f(import(a), import(b), ?(c))"],
  [
    "type imports vanish",
    "import type A from 'a'; import b, { type C, d as e } from 'b'",
    "b := import(b).default; e := import(b).d",
  ],
  [
    "mocks come after the runner and before other imports",
    "import { a } from './a'; import { vi } from 'vitest'; f(); vi.mock(import('./a'))",
    'vi := import(vitest).vi; vi.mock("./a"); a := import(./a).a; f()',
  ],
  ["a template table", "it.each`a | b\n${1} | ${2}\n${3} | ${4}`", "it.each([[a: 1, b: 2], [a: 3, b: 4]])"],
  [
    "a switch with shared arms",
    "switch (a) { case 1: case 2: f(); break; default: g() }",
    "{$switch := a; if <or>(<==>($switch, 1), <==>($switch, 2)) {f()} else {g()}}",
  ],
  ["a counting loop", "for (let i = 0; i < n; i++) f()", "{i := 0; loop(<<>(i, n)){f(); i = <+>(i, 1)}}"],
  ["try", "try { f() } catch { g() } finally { h() }", "try {f()} catch {g()} finally {h()}"],
  [
    "a parameter property",
    "class A extends B { constructor(private c) {} }",
    "A := class(B)[constructor: fn(c){this.c = c}]",
  ],
  ["an enum", "enum A { B, C = 5, D }", "A := [B: 0, C: 5, D: 6]"],
  ["a namespace", "namespace A { export const b = 1 }", "A := {b := 1; [b: b]}"],
  ["satisfies", "a satisfies B", "<type-check>(a)"],
  [
    "a type-level assertion",
    "type A = Expect<Equal<B, C>>; type D = E<F>; assertEqual<G, H>(true)",
    "<type-check>(); $type := null; <type-check>()",
  ],
  ["an expected type error", "it('a', () => {\n// @ts-expect-error\nf(1)\n})", 'it("a", fn(){<type-check>(); f(1)})'],
  [
    "a type error quieted for setup",
    "it('a', () => {\n// @ts-expect-error\nglobal.b = 1\n})",
    'it("a", fn(){global.b = 1})',
  ],
];

describe.each(["oxc", "typescript-estree"])("lowering with %s", (parser) => {
  it.each(LOWERINGS)("%s", async (_, text, tree) => {
    expect((await load(text, "a.ts", parser)).body.map(show).join("; ")).toBe(tree);
  });

  it("reads JSX in a .js file", async () => {
    const { body } = await load("<A b='c' d><i>{e}</i></A>", "a.js", parser);
    expect(body.map(show)).toEqual(['A([b: "c", d: true, children: $element([children: e])])']);
  });

  it("counts offsets in UTF-16 units", async () => {
    const text = "// é😀\nf()";
    const { body, comments } = await load(text, "a.ts", parser);
    expect([text.slice(body[0].start, body[0].end), comments]).toEqual(["f()", [{ start: 0, end: 6 }]]);
  });

  it("names the line of a syntax error", async () => {
    expect((await load("f();\nf(;", "a.ts", parser)).unreadable).toMatch(/^it has a syntax error on line 2 /);
  });
});

describe("exports", () => {
  const exported = ({ exports }) => Object.fromEntries([...exports].map(([name, node]) => [name, show(node)]));

  it("lists those of an ES module", async () => {
    const module = await load(
      "export const { a } = b; export { c as d } from 'e'; export * from 'f'; export default 1",
    );
    expect(exported(module)).toEqual({ a: "a", d: "import(e).c", default: "$default" });
    expect(module.wildcards.map(show)).toEqual(["import(f)"]);
  });

  it("lists those of CommonJS, and reads them back through the same variable", async () => {
    const module = await load("exports = module.exports = f; exports.a = 1; g(module.exports.a)", "a.js");
    expect([show(module.whole), exported(module)]).toEqual(["$exports", { a: "$exports$a" }]);
    expect(module.body.map(show)).toEqual(["$exports := f", "exports = $exports", "$exports$a := 1", "g($exports$a)"]);
  });
});

describe("declared types", () => {
  it.each([
    ["Promise<boolean>", "boolean", undefined],
    ["x is string", "boolean", undefined],
    ["asserts x", "nothing", undefined],
    ["User | null", "named", true],
    ["'a' | 'b'", "text", undefined],
    ["Cat | Dog", "abstract", undefined],
    ["readonly string[]", "collection", undefined],
  ])("%s is %s", async (type, shape, optional) => {
    const { returns } = (await load(`function f(x): ${type} {}`)).body[0].value;
    expect([returns.shape, returns.optional]).toEqual([shape, optional]);
  });
});

describe("bad input", () => {
  it.each([
    ["brackets", `${"(".repeat(50_000)}1${")".repeat(50_000)}`],
    ["operators", `${"!".repeat(100_000)}1`],
    ["arrows", `${"a =>\n".repeat(50_000)}1`],
    ["else if", `${"if (a) {} else ".repeat(50_000)}{}`],
  ])("refuses %s nested past the limit", async (_, text) => {
    expect((await load(text)).unreadable).toBe("it is nested more than 400 levels deep");
  });

  it("does not count brackets in strings and comments", async () => {
    const { body } = await load(`f("${"(".repeat(9000)}") // ${"{".repeat(9000)}`);
    expect(body[0].args[0].value).toHaveLength(9000);
  });

  it("reads a string of several megabytes", async () => {
    const { body } = await load(`f("${'a\\"'.repeat(2_000_000)}")`);
    expect(body[0].args[0].value).toHaveLength(4_000_000);
  });

  it("lowers the whole of a long chain", async () => {
    const { body } = await load(`a${" + a".repeat(500)}; f()`);
    expect(body.map(show)).toEqual([`${"<+>(".repeat(500)}a${", a)".repeat(500)}`, "f()"]);
  });

  it("marks an error that the parser recovers from", async () => {
    expect((await load("const a;\nf()", "a.js")).damaged).toEqual([{ start: 6, end: 7 }]);
  });

  it("takes a top-level return and Flow annotations", async () => {
    const module = await load("// @flow\nconst a: number = 1;\nif (a) return;", "a.js");
    expect([module.body.length, module.damaged]).toEqual([2, []]);
  });
});
