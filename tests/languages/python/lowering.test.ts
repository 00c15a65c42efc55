import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { open } from "./workspace.js";

const load = (text) => open({ "m.py": text }).load("m.py");
const list = (nodes, separator = "; ") => nodes.map(show).join(separator);

function show(node) {
  switch (node.kind) {
    case "literal":
      return JSON.stringify(node.value);
    case "name":
      return node.name;
    case "member":
      return typeof node.key === "string"
        ? `${show(node.object)}.${node.key}`
        : `${show(node.object)}[${show(node.key)}]`;
    case "call":
      return `${show(node.callee)}(${node.args.map((arg, at) => (node.names?.[at] ? `${node.names[at]}=` : "") + show(arg)).join(", ")})`;
    case "operator":
      return `(${node.op} ${list(node.operands, " ")})`;
    case "collection":
      return `[${node.entries.map(({ key, value }) => (key ? `${key}: ` : "") + show(value)).join(", ")}]`;
    case "import":
      return `<${node.specifier}>`;
    case "assign":
      return `${show(node.target)} ${node.declares ? ":=" : "="} ${show(node.value)}`;
    case "function":
      return `fn(${node.params.map(({ target }) => show(target))}){${list(node.body)}}`;
    case "block":
      return `with ${show(node.manager)}${node.target ? ` as ${show(node.target)}` : ""}{${list(node.body)}}`;
    case "branch":
      return `if ${show(node.condition)}{${list(node.consequent)}}{${list(node.otherwise)}}`;
    case "loop":
      return `${node.over ? `for ${show(node.target)} of ${show(node.over)}` : `while ${show(node.condition)}`}{${list(node.body)}}`;
    case "try": {
      const handlers = node.handlers.map(
        (each) => `catch ${list(each.catches, "|")} ${each.target?.name ?? "_"}{${list(each.body)}}`,
      );
      return `try{${list(node.body)}}${handlers.join("")}else{${list(node.otherwise)}}finally{${list(node.finalizer)}}`;
    }
    case "exit":
      return node.value ? `${node.how} ${show(node.value)}` : node.how;
    default:
      return node.kind;
  }
}

describe("lowering Python", () => {
  it.each([
    ["assert a.b.c == 1, explain(a)", "$assert((== a.b.c 1))"],
    ["assert (a, 'why')", '$assert([a, "why"])'],
    ["a not in b", "(not (contains b a))"],
    ["a is not None", "(not (is a null))"],
    ["0 < a <= 9", "(and (< 0 a) (<= a 9))"],
    ["f(1, *a, k=-2)", "f(1, (spread a), k=-2)"],
    ["a['k'][0][i][1:]", "(compute a.k.0[i] (compute 1))"],
    ["x = {'a': 1, **b}", "x := [a: 1, (spread b)]"],
    ["x = f'a{b!r}c' 'd'", 'x := (concat (concat "a" b "c") "d")'],
    ["x = 'a\\n' r'\\n' '''q'''", 'x := "a\\n\\\\nq"'],
    ["x = '\\U0001F600 \\101 \\f \\d'", 'x := "😀 A \\f \\\\d"'],
    ["x = 1_000 + 0x10", "x := (+ 1000 16)"],
    ["x = 9007199254740993", 'x := (compute "9007199254740993")'],
    ["a = b = f()", "b := f(); a := b"],
    ["a, b = c", "[a, b] := c"],
    ["a.n += 1", "a.n = (+ a.n 1)"],
    ["x = [f(a) for a in b if a]", "x := for a of b{if a{f(a)}{}}"],
    ["x = lambda a: a if c else b", "x := fn(a){return if c{a}{b}}"],
    ["import a.b, c.d as e", "_ = <a.b>; a := <a>; e := <c.d>"],
    ["from ..m import x as y, z", "y := <..m>.x; z := <..m>.z"],
    ["with a as b, c:\n  d", "with a as b{with c{d}}"],
    ["with (a as b, c as d):\n  e", "with a as b{with c as d{e}}"],
    ["with (a as b):\n  e", "with a as b{e}"],
    ["if a:\n  b\nelif c:\n  d\nelse:\n  e", "if a{b}{if c{d}{e}}"],
    ["for a in b:\n  if a: break\nelse:\n  raise E", "for a of b{if a{break}{}}; if (not a){throw E}{}"],
    [
      "try:\n  a\nexcept (E, F) as e:\n  b\nexcept:\n  pass\nelse:\n  c\nfinally:\n  d",
      "try{a}catch E|F e{b}catch  _{}else{c}finally{d}",
    ],
    [
      "match f():\n  case 1: a\n  case P() if g: b\n  case _: c",
      "$subject := f(); if (== $subject 1){a}{if (and (instance-of $subject P) g){b}{c}}",
    ],
    ["def f():\n  global n\n  n = 1\n  m = 2", "f := fn(){n = 1; m := 2}"],
    ["def f(a, /, b=1, *c, d: int, **e):\n  'doc'\n  ...\n  pass", "f := fn(a,b,c,d,e){}"],
    ["größe = é.ü", "größe := é.ü"],
  ])("keeps the meaning of %j", (text, expected) => {
    expect(list(load(`${text}\n`).body)).toBe(expected);
  });

  it("gives a class its constructor, receivers, getters and fields", () => {
    const [{ value }] = load(source`
      class Cart(Base[T], metaclass=Meta):
          size: int
          def __init__(self, items): ...
          @staticmethod
          def empty(kind): ...
          @property
          def total(self): ...
          @total.setter
          def total(self, value): ...
    `).body;
    expect(list(value.bases)).toBe("Base");
    expect(value.fields).toEqual([{ name: "size", type: { shape: "number" } }]);
    expect(value.members.map(({ key, value }) => [key, value.receiver, value.params.length, value.getter])).toEqual([
      ["constructor", "self", 1, false],
      ["empty", undefined, 1, false],
      ["total", "self", 0, true],
    ]);
  });

  it.each([
    ["None", { shape: "nothing" }],
    ["'bool'", { shape: "boolean" }],
    ["typing.Optional[dict[str, int | None]]", { shape: "collection", optional: true }],
    ["Cart | None", { shape: "named", optional: true, name: { name: "Cart" } }],
    ["Union[Day, Night]", { shape: "abstract" }],
    ["Coroutine[Any, Any, str]", { shape: "text" }],
  ])("reads the result type %s", (annotation, expected) => {
    expect(load(`def f() -> ${annotation}: ...\n`).body[0].value.returns).toMatchObject(expected);
  });

  it("gives production code, whose bodies are parsed late, the tree that it gives test code", () => {
    const text = source`
      import os
      class Cart:
          async def total(
              self, rate=")",
          ):
              rate = 1  # a comment (
              note = """
      def not_a_function(): it's text
      """
              def inner(): return [1,
      2]
              return note + \
      inner()
          def short(self): return 1
      def last(items):
          return {item: "a long enough line to be hidden from the parser" for item in items}
    `;
    const workspace = open({ "shop.py": text, "tests/shop.py": text });
    expect(JSON.stringify(workspace.load("shop.py").body)).toBe(JSON.stringify(workspace.load("tests/shop.py").body));
    expect(workspace.load("shop.py").comments).toEqual([]);
  });

  it("lists comments and docstrings in order", () => {
    const text = "'''a'''\nx = 1 + \\\n  2  # b\n";
    expect(load(text).comments.map(({ start, end }) => text.slice(start, end))).toEqual(["'''a'''", "# b"]);
  });

  it("keeps what surrounds a syntax error, and marks the damage", () => {
    const module = load("def good():\n  a\n\ndef bad():\n  x = = 1\n");
    expect(show(module.body[0])).toBe("good := fn(){a}");
    expect(module.damaged).toHaveLength(1);
  });

  it.each([
    ["<<< ??? >>>", "it is not valid Python"],
    [`x = ${"[".repeat(2000)}${"]".repeat(2000)}`, "it is nested more than 400 levels deep"],
  ])("says why it can read nothing (%#)", (text, reason) => {
    expect(load(text).unreadable).toBe(reason);
  });
});
