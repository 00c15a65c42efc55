import { describe, expect, it } from "vitest";
import type { LanguageId } from "../../src/core/model/snapshot.js";
import { loadLanguage } from "../../src/languages/index.js";

const FILES: Record<LanguageId, [string, (code: string) => string]> = {
  javascript: ["a.test.tsx", (code) => `it("a", () => { const x = ${code};\n expect(x).toBe(1) });\n`],
  python: ["test_a.py", (code) => `def test_a():\n    x = ${code}\n    assert x == 1\n`],
  go: ["a_test.go", (code) => `package a\nfunc TestA(t *testing.T) {\n\tx := ${code}\n}\n`],
  rust: ["tests/a.rs", (code) => `#[test]\nfn a() {\n let x = ${code};\n}\n`],
};
const LANGUAGES = Object.keys(FILES) as LanguageId[];
const TOO_DEEP = "it is nested more than 400 levels deep";

async function load(id: LanguageId, code: string, before = "") {
  const [path, wrap] = FILES[id];
  const read = (asked) => (asked === path ? before + wrap(code) : undefined);
  const snapshot = { paths: [path], has: (asked) => asked === path, read, whyUnreadable: () => "it is absent" };
  return (await loadLanguage(id)).open(snapshot).load(path);
}

/** What comes first, what repeats, the middle, and what repeats after it. */
function form([head, left, middle = "", right = ""]: string[], times: number) {
  return head + left.repeat(times) + middle + right.repeat(times);
}

const EVERYWHERE = [
  ["", "(", "1", ")"],
  ["", 'f(")", ', "1", ")"],
  ["1", " + 1"],
  ["a", ".b"],
  ["a", ".b(1, 2)"],
  ["a", "[0]"],
];
const FORMS: Record<LanguageId, string[][]> = {
  javascript: [
    ["", "async a => ", "1"],
    ["", "a ? {} : ", "1"],
    ["", "<a>don't {1}", "", "</a>"],
    ["1 as ", "A<B, ", "C", ">"],
    ["1; if (a) b;", " else if (a) b;"],
    ["1;", "if (a)\n", "b"],
    ["", "`${", "1", "}`"],
    ["", "[/]/, ", "", "]"],
    ["0; ", "for (;;) ", "b"],
  ],
  python: [
    ["", "lambda: ", "1"],
    ["", "a if b else ", "1"],
    ["1\n    if a: b", "\n    elif a: b"],
  ],
  go: [
    ["", "func() {", "", "}"],
    ["1\nif a {}", " else if a {}"],
  ],
  rust: [
    ["", "|a| ", "1"],
    ["if a {}", " else if a {}"],
    ["", "m!(", "", ")"],
    ["1; use ", "a::{", "", "}"],
  ],
};

describe.each(LANGUAGES)("limits on %s", (id) => {
  it.each([...EVERYWHERE, ...FORMS[id]])("refuses %j and %j past the limit, and reads it below", async (...parts) => {
    expect((await load(id, form(parts, 5000))).unreadable).toBe(TOO_DEEP);
    const shallow = await load(id, form(parts, 60));
    expect([shallow.unreadable, shallow.damaged]).toEqual([undefined, []]);
  });

  it("refuses 50,000 nested brackets", async () => {
    expect((await load(id, form(["", "(", "1", ")"], 50_000))).unreadable).toBe(TOO_DEEP);
  });

  it.each([
    [800, ["1", " + 1"]],
    [400, ["a", ".b(1)"]],
    [20_000, ["f(", "1, ", ")"]],
  ])("reads %i links of %j", async (times, parts) => {
    const module = await load(id, form(parts, times));
    expect([module.unreadable, module.damaged]).toEqual([undefined, []]);
  });
});

it.each([
  ["statements with no semicolons", ["1\n", "a.b(c)\n"]],
  ["sibling elements", ["<a>", "<b c='('>don't (</b>{x}<c/>", "</a>"]],
  ["brackets in prose", ["1\n", "f('(', /[(]/, `(`) // (\n"]],
])("does not take thousands of %s for nesting", async (_, parts) => {
  expect((await load("javascript", form(parts, 3000))).unreadable).toBeUndefined();
});

it.each(["a: () => void\n", "a: <T extends U>(b: T) => P<T>\n"])(
  "reads a type with many members %j",
  async (member) => {
    expect((await load("javascript", `1 as {${member.repeat(1200)}}`)).unreadable).toBeUndefined();
    expect((await load("javascript", `${"void\n".repeat(50_000)}a`)).unreadable).toBe(TOO_DEEP);
  },
);

it.each(["python", "go", "rust"] as const)("gives up on %s that is all syntax errors", async (id) => {
  expect((await load(id, ")".repeat(50_000))).unreadable).toBe("it has too many syntax errors");
});

it("stops writing out a Rust macro that doubles without end", async () => {
  const bomb = "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*); m!($($t)* $($t)*); } }\n";
  expect(JSON.stringify((await load("rust", "m!(a)", bomb)).body)).toContain("the macro m! could not be expanded");
});

it("reads Go's `new` of a value", async () => {
  expect((await load("go", "f(new(int32(5)), new([]int))")).damaged).toEqual([]);
});
