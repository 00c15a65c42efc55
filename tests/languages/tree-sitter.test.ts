import { describe, expect, it } from "vitest";
import { Parser } from "web-tree-sitter";
import { source } from "../../src/core/base/source.js";
import { loadGrammar, parserFor } from "../../src/languages/tree-sitter/parser.js";

const PYTHON = source`
  @mark.rows("a", [(1,), (-2.5), (), {"k": None}])
  def test_größe(a: int = 1):
      """😀 doc"""
      x: dict[str, int] | None = f(a.b, *c, k=b'x' "y", **d).e[0, 1]  # why

      # between
      assert not x.y in z and 1 < 2 <= a + b * 3 or q is not None, "message"
      with raises(E) as caught:
          a.b[0] = await g([  # inside
              True, ...
          ])
          raise E(f"{a}")
      return -x
`;
const GO = source`
  package a
  type I interface {
    Close()
  }
  func TestGröße(t *testing.T) {
    a, b := f(&x.Y{K: "😀", L: []*T{{1}}}, -1.5).Z[0], map[string][]int{"k": nil} // why

    // between
    a += 1 + 2*3 // after
    rows := []struct{ n int }{
      {n: 1}, // inside
      {n: g([]byte("x"))},
    }
    if a {
      return !a || b == c && d
    }
  }
`;
const RUST = source`
  use a::{b, c};
  #[test]
  fn plain() { f(1); }
  #[test]
  fn größe() {
      let mut a: Vec<u8> = b::c(&mut d, -1.5, "😀")?.e.await[0].f::<T>();
      let _ = S { k: (1,), l, ..T::new() };
      assert!(a + 1 * 2 == 3 && !b, "why");
      *a = 1;
      a.b = [(), (x), m!(1; 2)].map(|x, _| x || y);
      if a { g(true); }
  }
`;
const SAMPLES = [
  ["python", PYTHON],
  ["go", GO],
  ["rust", RUST],
] as const;

/** The text with each of its characters left out in turn, most of which are syntax errors. */
function damagedForms(text: string) {
  return Array.from(text, (_, at) => [...text].toSpliced(at, 1).join(""));
}

function childrenByCursor(cursor) {
  const children = [];
  if (!cursor.gotoFirstChild()) return children;
  do {
    const { nodeType: type, nodeIsNamed, startIndex: start, endIndex: end } = cursor;
    const field = cursor.currentFieldName ?? undefined;
    if (nodeIsNamed || field)
      children.push({ type, field, start, end, children: nodeIsNamed ? childrenByCursor(cursor) : [] });
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return children;
}

describe.each(SAMPLES)("reading %s", (id, text) => {
  it("finds in the parser's memory the tree that the documented cursor walks", async () => {
    const language = await loadGrammar(id);
    const parser = new Parser().setLanguage(language);
    const parse = parserFor(id, { comments: [], leaves: [] });
    for (const each of [text, " ".repeat(300) + text, ...damagedForms(text).filter((_, at) => at % 4 === 0)]) {
      expect(parse(each).root.children, each).toEqual(childrenByCursor(parser.parse(each).walk()));
    }
  });
});
