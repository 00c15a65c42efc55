import { describe, expect, it } from "vitest";
import { source } from "../../../src/core/base/source.js";
import { lowerModule } from "../../../src/languages/go/lower/module.js";
import { outlineOf } from "../../../src/languages/go/scan/outline.js";
import { loadGrammar } from "../../../src/languages/tree-sitter/parser.js";

await loadGrammar("go");

const list = (nodes, separator = ", ") => nodes.map(show).join(separator);
const body = (nodes) => `{${list(nodes, "; ")}}`;
const SHOW = {
  literal: (node) => JSON.stringify(node.value),
  name: (node) => node.name,
  member: ({ object, key }) => `${show(object)}${typeof key === "string" ? `.${key}` : `[${show(key)}]`}`,
  call: (node) => `${show(node.callee)}(${list(node.args)})`,
  operator: (node) => `${node.op}<${list(node.operands)}>`,
  collection: ({ type, entries }) =>
    `${show(type)}[${entries.map(({ key, value }) => (key ? `${key}: ` : "") + show(value)).join(", ")}]`,
  function: (node) => `func(${list(node.params.map(({ target }) => target))})${body(node.body)}`,
  class: (node) => `class(${list(node.bases)})`,
  import: (node) => `import ${node.specifier}`,
  assign: (node) => `${show(node.target)} ${node.declares ? ":=" : "="} ${show(node.value)}`,
  block: (node) => body(node.body),
  branch: (node) => `if ${show(node.condition)} ${body(node.consequent)} else ${body(node.otherwise)}`,
  loop: (node) =>
    `for ${list([node.index, node.target, node.over, node.condition].filter(Boolean))} ${body(node.body)}`,
  exit: (node) => `${node.how} ${show(node.value)}`.trim(),
  opaque: (node) => `?<${list(node.children)}>`,
};
const show = (node) => (node ? SHOW[node.kind](node) : "");
const lower = (text, outline?) => lowerModule("a.go", text, (path) => path, outline);
const file = (text) => lower(`package a\n${text}`);
const statements = (text) => list(file(`func f() {\n${text}\n}`).body[0].value.body, "; ");

describe("Go statements", () => {
  it.each([
    ['x := "a\\tb\\u00e9" + `c\\n`', 'x := +<"a\\tbé", "c\\\\n">'],
    ["f(0x10, 0755, 1_000, -2.5, 'a', nil, true)", "f(16, 493, 1000, -2.5, 97, null, true)"],
    ["f(9007199254740993)", 'f(compute<"9007199254740993">)'],
    ["a, err := f(xs...)", "[a, err] := f(spread<xs>)"],
    ["n += 2; n--; *p = 1", "n = +<n, 2>; n = +<n, -1>; p.* = 1"],
    ["v, ok := m[k]", "[v, ok] := [m[k], lookup<m, k>]"],
    ["v, ok := f().(*pkg.T)", "[v, ok] := {$held := f(); [$held, instance-of<$held, pkg.T>]}"],
    ["v := x.(T); _ = x.(T)", "v := same<x>; _ = unwrap<instance-of<x, T>>"],
    ["var n int; var p *T; var e error; var b pkg.Buffer", "n := 0; p := null; e := null; b := pkg.Buffer[]"],
    ["var _ I = T{}", "type-check<T[]>"],
    ["f(new(T), &T{A: 1}, *p)", "f(reference<T[]>, reference<T[A: 1]>, same<p>)"],
    ["f(make(map[int]int), make([]int, 0, 4), make([]byte, 4))", "f([], [], ?<4>)"],
    ["xs = append(xs, 1)", "xs = [spread<xs>, 1]"],
    ["f(int64(5), string(b), []byte(s), (*T)(nil))", "f(5, compute<b>, compute<s>, ?<same<T>, null>)"],
    ["Map[int](x); Map[Row](x, y); handlers[tt.name](x)", "Map(x); Map(x, y); handlers[tt.name](x)"],
    ["go f(); defer g(); ch <- 1; v := <-ch", "background<f()>; defer<g()>; ch.$send(1); v := ?<ch>"],
    [
      'if v := f(); v != 1 { panic("no") } else if w { g() }',
      '{v := f(); if !=<v, 1> {throw "no"} else {if w {g()} else {}}}',
    ],
    ["for i, v := range xs { continue }", "for i, v, xs {continue}"],
    ["for i := 0; i < n; i++ { f() }", "{i := 0; for <<i, n> {f(); i = +<i, 1>}}"],
    ["switch x { default: d(); case 1, 2: a(); break }", "{if or<==<x, 1>, ==<x, 2>> {a()} else {d()}}"],
    ["switch { case p: a(); fallthrough; case q: b() }", "{if p {a(); {b()}} else {if q {b()} else {}}}"],
    [
      "switch v := x.(type) { case nil: a(); case *T: b() }",
      "{v := x; if ==<x, null> {a()} else {if instance-of<x, T> {b()} else {}}}",
    ],
    ["select { case v := <-ch: a(); case <-late: b() }", "{if ?<v := ?<ch>> {a()} else {?<?<late>>; b()}}"],
    ["const (A = iota + 1; B)", "A := +<0, 1>; B := +<1, 1>"],
    [
      "rows := []struct{ in, want int; bad bool }{{1, 2, true}, {in: 3}}",
      "rows := [[in: 1, want: 2, bad: true], [in: 3, want: 0, bad: false]]",
    ],
    ['m := map[string]*pkg.T{"a": {N: 1}}', "m := [a: pkg.T[N: 1]]"],
    ["m := map[Level]int{High: 1}", "m := [1, spread<?<High>>]"],
    ["g := func() (n int, err error) { return }", "g := func(){n := 0; err := null; return [n, err]}"],
  ])("lowers %s", (text, expected) => {
    expect(statements(text)).toBe(expected);
  });

  it("gives an expression the same tree whether or not a comment makes it take the long way", () => {
    const short = statements('check(t, &pkg.T{A: []int{1, -2}, B: f("x").G(!ok)}, 1.5)');
    expect(short).toBe('check(t, reference<pkg.T[A: [1, -2], B: f("x").G(not<ok>)]>, 1.5)');
    expect(statements('check(t, &pkg.T{A: []int{1, -/**/2}, B: f("x").G(!/**/ok)}, 1.5)')).toBe(short);
  });
});

describe("Go files", () => {
  it("hoists imports, types and methods above variables, and leaves a package's unset variable open", () => {
    const module = file(
      'import (m "math"; . "dot")\nvar db *DB\ntype S[T any] struct{ m.Base; n int }\nfunc (s *S[T]) Get() {}',
    );
    expect(module.body.map(show)).toEqual(["m := import math", "S := class(m.Base)", "S.Get := func(){}", "db := ?<>"]);
    expect(module.body[2].value.receiver).toBe("s");
    expect(module.wildcards.map(show)).toEqual(["import dot"]);
  });

  it.each([
    ["", { shape: "nothing" }],
    ["error", { shape: "nothing", fallible: true }],
    ["uint8", { shape: "unsigned" }],
    ["any", { shape: "abstract" }],
    ["*pkg.T", { shape: "named", optional: true, name: { key: "T" } }],
    ["([]int, error)", { shape: "collection", fallible: true, parts: [{ shape: "collection" }, { fallible: true }] }],
    ["(a, b bool)", { shape: "boolean", parts: [{ shape: "boolean" }, { shape: "boolean" }] }],
  ])("notes the result type `%s`", (result, note) => {
    expect(file(`func f() ${result} {}`).body[0].value.returns).toMatchObject(note);
  });

  it("gives the same module when bodies are parsed on demand", () => {
    const text = source`
      package a
      // Größe is { not code.
      func Größe(v interface{}) struct{ n int } { return f("}", '}') }
      var table = map[string]func(){"a": func() { g() }}
      func (s S) Text() (text string) {
        text = \`
      }
      func Fake() {\` // trailing
        return
      }
      const Last = 1
    `;
    const deferred = lower(text, outlineOf(text));
    expect(Object.getOwnPropertyDescriptor(deferred.body[0].value, "body").get).toBeTypeOf("function");
    expect(deferred).toEqual(lower(text));
  });

  it("marks a syntax error and keeps the functions around it", () => {
    const module = file("func a() { x := := }\nfunc b() { g() }");
    expect(module.damaged.map(({ start }) => start < module.body[1].start)).toContain(true);
    expect(show(module.body[1])).toBe("b := func(){g()}");
  });

  it("calls a file unreadable when it is not Go, or is nested past the limit", () => {
    expect(lower("<<<<<<< ???").unreadable).toBe("it is not valid Go");
    expect(file(`var x = ${"f(".repeat(5000)}${")".repeat(5000)}`).unreadable).toMatch(/nested more than/);
  });
});
