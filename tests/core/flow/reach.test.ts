import { describe } from "vitest";
import { verdicts } from "./support.js";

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
