import { describe, expect, it } from "vitest";
import { parserOf } from "../../../src/execute/prove/source/parsed.js";
import { routesOf } from "../../../src/execute/prove/source/routes.js";
import { testsIn } from "../../core/prove/support.js";

/** In each, the body starts on line 4. */
const PROJECTS = {
  js: (body) => ({
    "a.test.js": `import { expect, it } from "vitest";\nimport { total } from "./a.js";\nit("adds", (t) => {\n${body}\n});`,
    "a.js": "export const total = (a) => a + 1;",
  }),
  py: (body) => ({
    "test_a.py": `import pytest\nfrom a import total\ndef test_adds():\n${body.replace(/^/gm, " ")}\n`,
    "a.py": "def total(a):\n    return a + 1\n",
  }),
  go: (body) => ({
    "a_test.go": `package a\nimport "testing"\nfunc TestAdds(t *testing.T) {\n${body}\n}\n`,
    "a.go": "package a\nfunc Total(a int) int { return a + 1 }\n",
    "go.mod": "module a\ngo 1.21\n",
  }),
  rs: (body) => ({
    "src/lib.rs": `pub fn total<T>(a: u8) -> u8 { a + 1 }\n#[test] #[should_panic]\nfn adds() {\n${body}\n}\n`,
    "Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n',
  }),
};

async function routesIn(language, body) {
  const project = PROJECTS[language](body);
  const [file] = Object.keys(project);
  const [[test], parse] = [await testsIn(project), await parserOf([file])];
  return routesOf(parse(file, project[file]), test, () => 0);
}

describe("the last line of a check", () => {
  it.each([
    ["a bracket in a comment", "js", "expect(total(1)).toBe( // )\n2,\n);\ntotal(2);", 6],
    ["a bracket in a pattern", "js", "expect(total(1)).toMatch(/\\(/);\ntotal(2);", 4],
    ["a chain with a comment in it", "js", "expect(total(1))\n// why\n.toBe(2);\ntotal(2);", 6],
    ["one item of a list", "js", "[\nexpect(total(1)).toBe(2),\ntotal(2),\n];", 5],
    ["a bracket in a long string", "py", 'assert total(1) == """\n(\n"""\ntotal(2)', 6],
    ["a block that must raise", "py", "with pytest.raises(TypeError):\n a = None\n total(a)\ntotal(2)", 6],
  ])("is found past %s", async (_what, language, body, lastLine) => {
    expect((await routesIn(language, body))[0].lastLine).toBe(lastLine);
  });
});

describe("what keeps a run from a check", () => {
  const CAUGHT = "\nexpect(total(1)).toBe(2); } catch {}";
  const WRONG = "\nif Total(1) != 2 { t.Fail() }";

  it.each([
    ["caught", "js", `try { [1].map((a) => { return a; });${CAUGHT}`],
    ["caught", "js", `try { const skipped = total(0);${CAUGHT}`],
    ["exit", "js", `try { if (total(0)) return;${CAUGHT}`],
    ["exit", "js", `try { if (total(0)) t.skip();${CAUGHT}`],
    ["caught", "go", `defer func() { if recover() != nil { return } }()${WRONG}`],
    ["exit", "go", `defer Total(0)${WRONG}`],
  ])("is `%s` in %s: %s", async (gate, language, body) => {
    const { steps } = (await routesIn(language, body)).at(-1);
    expect(steps.some((step) => step.gate === "caught") ? "caught" : "exit").toBe(gate);
  });

  it.each([
    ["branch", 't.test("a", { skip: true }, () => { expect(total(1)).toBe(2); });'],
    ["callback", "total(1, () => { expect(total(1)).toBe(2); });"],
  ])("is `%s` for the function in %s", async (gate, body) => {
    expect((await routesIn("js", body))[0].steps[2].gate).toBe(gate);
  });
});

it.each([
  ["py", "with pytest.raises(TypeError):\n a = None\n total(a)"],
  ["js", "expect(() => {\nconst a = null;\ntotal?.(a);\n}).toThrow();"],
  ["rs", "let a = 255;\ntotal::<u8>(a);"],
])("finds the call that is expected to fail in %s", async (language, body) => {
  expect((await routesIn(language, body)).at(-1).unit).toEqual(["total"]);
});
