import { describe, expect, test } from "vitest";
import { jsFiles, lastTestOf, pyFiles, rustFiles, verdictIn, verdicts } from "./support.js";

describe("production code that runs with no call of it in the test", () => {
  const table = (type) => `for _, row := range []struct{ value ${type}; want string }{{1, "a"}, {2, "b"}} {
\trequire.Equal(t, row.want, fmt.Sprintf("%v", row.value))
}`;
  const property = (body) =>
    `holds := func(km int) bool { return ${body} }\nif err := quick.Check(holds, nil); err != nil {\n\tt.Error(err)\n}`;
  verdicts("go", [
    ["formatting a column of a production type", "real", table("Zone")],
    ["formatting a column of numbers", "tautology", table("int")],
    ["a property that is kept in a variable", "real", property("Fare(km) >= km"), { top: 'import "testing/quick"' }],
  ]);

  const top = 'import { render } from "@testing-library/react";\nimport React from "react";';
  const view = (body) =>
    `let seen;\nclass View extends React.Component { render() { ${body} return null; } }\nrender(new View());\nexpect(seen.cents).toBe(450);`;
  verdicts("js", [["a component class that a library renders", "real", view("seen = quote(5);"), { top }]]);

  const kept = (body) => `let cents = 450;\nconst hooks = { start() { ${body} } };\nexpect(cents).toBe(450);`;
  verdicts("js", [
    ["a method that we never see called", "unknown", kept("cents = fare(5);")],
    ["such a method with no production code in it", "tautology", kept("cents = 1;")],
  ]);

  const CONVERTS =
    'fn open() -> Result<(), cab::Error> { std::fs::File::open("")?; Ok(()) }\nassert!(open().is_err());';
  verdicts("rs", [["an error that `?` converts in the test's own function", "real", CONVERTS]]);
});

describe("a value that the test does use", () => {
  const PATCH = "const meter = new Meter();\nconst { start } = meter;\nmeter.start = jest.fn().mockReturnValue(1);\n";
  verdicts("js", [
    ["a real method that is put back", "real", `${PATCH}meter.start = start;\nexpect(meter.start(1)).toBe(1);`],
    ["a mock that stays", "self-mock", `${PATCH}expect(meter.start(1)).toBe(1);`],
  ]);
  verdicts("go", [
    [
      "an error that a loop's condition reads",
      "no-assertion~",
      'for _, err := Parse("a"); err == nil; _, err = Parse("b") {}',
    ],
  ]);
});

describe("a literal that production code has a hand in", () => {
  const WRAPPED = "@each\ndef wrapped(): pass\ndef plain(): pass";
  const write = (name) => `${name}.label = "a"\nassert ${name}.label == "a"`;
  const LOCKED = "@each\ndef target(): pass\ndef main():\n    with target:\n        return 'ok'\nassert main() == 'ok'";
  verdicts("py", [
    ["a member of a function that it decorates", "real", write("wrapped"), { top: WRAPPED }],
    ["a member of a plain function", "tautology", write("plain"), { top: WRAPPED }],
    ["what a block that it manages returns", "real", LOCKED],
    [
      "an argument that its decorator passes on",
      "unknown",
      "assert km in (1, 2)",
      { params: "km", top: '@each\n@pytest.mark.parametrize("km", (1, 2))' },
    ],
    [
      "an argument that the runner passes",
      "tautology",
      "assert km in (1, 2)",
      { params: "km", top: '@pytest.mark.parametrize("km", (1, 2))' },
    ],
  ]);

  test.each([
    ["fare(1)", "real"],
    ["pass", "tautology"],
  ])("a field of the test case after `%s` is %s", async (action, verdict) => {
    const text = `class TestTracer(unittest.TestCase):
    def setUp(self):
        self.tracer = None
    def test_is_removed(self):
        ${action}
        assert self.tracer is None`;
    expect(await verdictIn(pyFiles(text))).toBe(verdict);
  });

  verdicts("js", [
    [
      "a member of a shared variable that we never saw set",
      "real",
      "expect(meter.total).toBe(1);",
      { top: "let meter;" },
    ],
    ["a member of the test's own null", "tautology", "const meter = null;\nexpect(meter?.total).toBe(1);"],
    ["a comparison that must not compile", "real", '// @ts-expect-error\nquote(5).cents === "a";'],
    ["a comparison that is only dropped", "inert-assertion", 'quote(5).cents === "a";'],
  ]);
});

describe("a subject that is more than it looks", () => {
  const CHILD =
    'const Child = (props, context) => { expect(typeof context.zone).toBe("object"); expect(context.zone.cents).toBe(1); };';
  verdicts("js", [
    [
      "a function that an unlisted assertion is given",
      "real",
      "const run = () => fare(-1);\nexpect(run).toMatch(/short/);",
    ],
    ["a function that is only shown to be one", "tautology", "const run = () => 1;\nexpect(run).toBeDefined();"],
    ["a constant check that cannot pass", "real", "expect(1 + 1).toBe(3);"],
    [
      "a placeholder after an assertion on types",
      "tautology~",
      "type Same = Expect<Equal<1, 1>>;\nexpect(true).toBe(true);",
    ],
  ]);

  test("a component's further parameters come from whoever renders it", async () => {
    const files = jsFiles("", {
      "test/fare.test.ts": "",
      "test/view.test.tsx": `import { Meter } from "../src/fare";\n${CHILD}\ntest("shares", () => { <Meter><Child /></Meter>; });`,
    });
    expect(await verdictIn(files)).toBe("real");
  });

  const files = { "tests/labels.py": 'name = "cab"' };
  verdicts("py", [
    ["a constant of another module", "real", 'assert labels.name == "cab"', { top: "import labels", files }],
  ]);

  test("a generated value of a production type may have its own equality", async () => {
    const text = "#[quickcheck]\nfn is_reflexive(zone: Zone) -> bool { zone == zone }";
    expect(await verdictIn(rustFiles(text))).toBe("real");
  });
});

describe("a test that is empty on purpose", () => {
  test.each([
    ['if (process.version < "v8") it("needs a newer Node", () => {});', "no-assertion~"],
    ['it("needs a newer Node", () => {});', "no-assertion"],
  ])("%s is %s", async (text, verdict) => {
    expect(await verdictIn(jsFiles(text))).toBe(verdict);
  });

  const files = {
    "pyproject.toml": '[project.entry-points.pytest11]\nkit = "kit"',
    "kit.py": "import pytest\n@pytest.fixture\ndef disk():\n    yield {}",
  };
  verdicts("py", [["with a fixture that the package ships", "no-assertion~", "pass", { params: "disk", files }]]);
});

describe("code in a test file that is no copy of the product", () => {
  verdicts("js", [["a line with the type that it must have", "real", "fare(5); // $ExpectType number"]]);

  test.each([
    ["{}", ["src/fare.ts"]],
    ['{ "dependencies": { "src": "1" } }', []],
  ])("with the manifest %s, `src/fare` is %j", async (manifest, expected) => {
    const text = 'import { fare as price } from "src/fare";\ntest("charges", () => { expect(price(5)).toBe(450); });';
    const { targets } = await lastTestOf(jsFiles(text, { "package.json": manifest }));
    expect(targets.map(({ file }) => file)).toEqual(expected);
  });

  const KIT = `package fare
import "github.com/stretchr/testify/mock"
type Host struct{ mock.Mock }
var HostMock = &Host{}
func Send(url string) int { return HostMock.MethodCalled("Send", url).Int(0) }`;
  const BODY = 'HostMock.On("Send", "a").Return(1)\nrequire.Equal(t, 1, Send("a"))\nHostMock.AssertExpectations(t)';
  verdicts("go", [
    ["a mock that the package ships", "real", BODY, { files: { "host.go": KIT } }],
    ["the same mock in a test file", "self-mock", BODY, { files: { "host_test.go": KIT } }],
  ]);
});

describe("a promise that must be rejected, of an object that we lost track of", () => {
  const SEES = "(error) => { expect(error).toBeDefined(); }";
  const top = "const context = globalThis.shared;";
  verdicts("js", [
    [
      "with a throw where it is not",
      "real",
      `await context.db.find().then(() => { throw new Error("none"); }, ${SEES});`,
      { top },
    ],
    ["with no such throw", "tautology", `await context.db.find().then(() => {}, ${SEES});`, { top }],
  ]);
});

describe("what another file of the tests holds", () => {
  const files = { "test/app.ts": "export class Users { static seen = []; }" };
  const top = 'import { Users } from "./app";';
  verdicts("js", [
    ["a list that its code may fill", "real", "expect(Users.seen).toHaveLength(3);", { top, files }],
    [
      "the same list in the test's file",
      "tautology",
      "expect(Users.seen).toHaveLength(0);",
      { top: "class Users { static seen = []; }" },
    ],
  ]);
});

test.each([
  ["self.assertEqual(fare(5), 450)", "real"],
  ["self.assertIsNotNone(fare(5))", "hollow-assertion"],
  ["self.assertPriced(fare(5))", "unknown"],
])("under a base class that cannot be read, `%s` is %s", async (check, verdict) => {
  const text = `from oslotest import base\nclass FareTest(base.BaseTestCase):\n    def test_five(self):\n        ${check}`;
  expect(await verdictIn(pyFiles(text))).toBe(verdict);
});
