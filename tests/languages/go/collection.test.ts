import { describe, expect, it } from "vitest";
import { open } from "./support.js";

/** Name -> whether the runner finds it. */
function found(text, others = {}) {
  const declarations = open({ "a_test.go": `package a\n${text}\n`, ...others }).declarations("a_test.go");
  return Object.fromEntries(declarations.map(({ name, uncollected }) => [name, !uncollected]));
}

describe("what a Go file declares", () => {
  it.each([
    [
      "func Test(*testing.T) {}\nfunc Test_x(t *T) {}\nfunc FuzzA(f *testing.F) {}",
      { Test: true, Test_x: true, FuzzA: true },
    ],
    ["func TestMain(m *testing.M) {}\nfunc BenchmarkA(b *testing.B) {}\nfunc ExampleA() {}", {}],
    ["func Testfoo(t *testing.T) {}\nfunc xTestBar(t *testing.T) {}", { Testfoo: false, xTestBar: false }],
    ["// testFoo is lost.\nfunc testFoo(t *testing.T) {}", { testFoo: false }],
    ["func testFoo(t *testing.T) {}\nvar all = []any{testFoo}", {}],
    ["func testServer(t *testing.T) *Server {}\nfunc testSetup(t *testing.T) { t.Helper() }", {}],
    ["func ExampleA() {\n// Note.\n\n// unordered OUTPUT:\n// 1\n}", { ExampleA: true }],
    ["func ExampleA() {\n// Note.\n// Output: 1\n}", { ExampleA: false }],
    ["func ExampleA() {\n// Output: 1\n\n// Note.\n}", { ExampleA: false }],
    ["func ExampleA(t *testing.T) {\n// Output: 1\n}", { ExampleA: false }],
    ["type S struct{ suite.Suite }\n// suite.Run(t, new(S))\nfunc (s *S) TestA() {}", { TestA: false }],
    ["type S struct{ suite.Suite }\ntype Outer struct{ S }\nfunc (s *S) TestA() {}", { TestA: true }],
    ["type db struct{ mock.Mock }\nfunc (d *db) TestConnection() {}", {}],
    ["type S struct{}\nvar _ = Suite(&S{})\nfunc (s *S) TestA(c *C) {}", { TestA: true }],
    ["type s struct{}\nvar _ = Run(s{})\nfunc (s) TestA(t *testing.T) {}", { TestA: true }],
  ])("in %j", (text, expected) => {
    expect(found(text)).toEqual(expected);
  });

  it("follows a suite's type and its run into a sibling file", () => {
    const sibling = "package a\ntype Base struct{ suite.Suite }\ntype S struct{ Base }\nvar _ = suite.Run(t, new(S))";
    expect(found("func (s *S) TestA() {}", { "b_test.go": sibling })).toEqual({ TestA: true });
  });

  it("gives an example its expected output", () => {
    const workspace = open({ "a_test.go": "package a\nfunc Example() {\n\t// Output:\n\t// 1\n\t// 2\n}" });
    expect(workspace.declarations("a_test.go")[0].expects).toMatchObject({ claim: "snapshot", expected: "1\n2" });
  });

  it("still counts the tests that follow an unclosed brace", () => {
    expect(found("func TestA(t *testing.T) {\nif x {\n}\nfunc TestB(t *testing.T) {}")).toEqual({
      TestA: true,
      TestB: true,
    });
  });

  it("takes tests in a misnamed file for lost, unless a test calls them", () => {
    const files = { "a_tests.go": "package a\nfunc TestA(t *testing.T) {}" };
    const names = (workspace) => workspace.declarations("a_tests.go").map(({ name }) => name);
    expect(open(files).testFiles()).toEqual(["a_tests.go"]);
    expect(names(open(files))).toEqual(["TestA"]);
    expect(names(open({ ...files, "b/b_test.go": "package b\nfunc TestB(t *testing.T) { a.TestA(t) }" }))).toEqual([]);
  });
});

describe("how a Go file is collected", () => {
  const collect = (path, header = "", others = {}) =>
    open({ [path]: `${header}package a`, ...others }).collection(path);
  const tag = (name) => ({ is: "tag", name });
  const unknown = { is: "unknown" };

  it.each([
    ["// Licence.\n\n//go:build slow\n", [tag("slow")]],
    [
      "//go:build !slow && (linux || go1.22)\n",
      [
        {
          is: "all",
          of: [
            { is: "not", of: tag("slow") },
            { is: "any", of: [unknown, unknown] },
          ],
        },
      ],
    ],
    ["//go:build !race\n", [unknown]],
    ["//go:build slow &&\n", [unknown]],
    ["// +build a,b c\n\n", [{ is: "any", of: [{ is: "all", of: [tag("a"), tag("b")] }, tag("c")] }]],
    ["// +build slow\n", []],
    ["// go:build slow\n\n", []],
    ["/*\n//go:build slow\n*/\n", []],
  ])("under the header %j", (header, conditions) => {
    expect(collect("a_test.go", header).requirements.map(({ runsIf }) => runsIf)).toEqual(conditions);
  });

  it("depends on a platform suffix, but not on a name that is only the platform", () => {
    expect(collect("a_windows_test.go").requirements.map(({ runsIf }) => runsIf)).toEqual([unknown]);
    expect(collect("windows_test.go").requirements).toEqual([]);
  });

  it("places a file in its nearest module", () => {
    expect(collect("sub/x/a_test.go", "", { "sub/go.mod": "module sub" }).placements).toEqual([
      { runner: "go", directory: "sub", config: "sub/go.mod" },
    ]);
  });

  it("knows the files that no run finds", () => {
    const specs = { "a_test.go": 'package a\nimport . "github.com/onsi/ginkgo/v2"' };
    const bootstrap = { "suite_test.go": "package a\nfunc TestAll(t *testing.T) { RunSpecs(t) }" };
    expect(collect("_a_test.go").uncollected.why).toContain('starts with "_"');
    expect(collect("a_test.go", "//go:build ignore\n\n").uncollected.why).toContain("`ignore`");
    expect(collect("a_test.go", "//go:build ignore || slow\n\n").uncollected).toBeUndefined();
    expect(collect("a_test.go", "", specs).uncollected.why).toContain("RunSpecs");
    expect(collect("a_test.go", "", { ...specs, ...bootstrap }).uncollected).toBeUndefined();
  });
});
