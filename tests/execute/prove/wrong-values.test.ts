import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { REPLACEMENTS } from "../../../src/execute/agents/operators.js";
import { spoil, vary } from "../../../src/execute/agents/wrong-values.js";
import { agentPath } from "../../../src/execute/runners/agent-path.js";
import { HAS_PYTEST } from "./support.js";

describe("a wrong value keeps its shape", () => {
  class Point {
    x = 1;
  }

  it.each([
    [-1, -2],
    ["", "crucible"],
    ['{ "a": [1, "b"] }', '{"a":[2,"crucible"]}'],
    ["[not JSON]", "crucible"],
    [[], ["crucible"]],
    [{ a: [true, null] }, { a: [false, "crucible"] }],
    [new Map([["a", 1]]), new Map([["a", 2]])],
    [Buffer.from([1]), Buffer.from([2])],
    [new Point(), Object.assign(new Point(), { x: 2 })],
  ])("%o", (real, wrong) => {
    expect(vary("wrong", real)).toStrictEqual(wrong);
  });

  it("changes what a React element shows, but not its component, context or ref", () => {
    const context = { $$typeof: Symbol.for("react.context"), _currentValue: 1 };
    const element = { $$typeof: Symbol.for("react.element"), type: context, ref: null, props: { value: 1 } };
    expect(vary("wrong", element)).toStrictEqual({ ...element, props: { value: 2 } });
    expect(vary("wrong", { ...element, type: "p" }).type).toBe("crucible");
  });

  it("ends on a cycle, and leaves the real value alone", () => {
    const real = { count: 1 };
    real.self = real;
    expect([vary("wrong", real).count, real.count]).toEqual([2, 1]);
  });

  it("can be put back when it was made in place", () => {
    const point = new Point();
    const repair = spoil(point);
    const during = point.x;
    repair();
    expect([during, point.x]).toEqual([2, 1]);
  });
});

describe("no wrong string names a folder that a test's cleanup could delete", () => {
  const PATHS = ["/tmp/x/build", "./x", "a/", "..", "~/x", "C:\\x", "build"];
  const dangerous = (wrong) => wrong.filter((text) => !PATHS.includes(text) && !/^\w[^\\/:]*$|^crucible/.test(text));

  it("in JavaScript", () => {
    const input = { args: ["/home", ".", ""] };
    expect(
      dangerous(PATHS.flatMap((path) => Object.values(REPLACEMENTS).map(({ replace }) => replace(path, input)))),
    ).toEqual([]);
  });

  it.runIf(HAS_PYTEST)("in Python", () => {
    const code = `import json, sys, crucible_operators
print(json.dumps([how[0](path, ["/home", ".", ""]) for path in sys.argv[1:] for how in crucible_operators.REPLACEMENTS.values()]))`;
    const output = execFileSync("python3", ["-B", "-c", code, ...PATHS], {
      cwd: agentPath("python"),
      encoding: "utf8",
    });
    expect(dangerous(JSON.parse(output))).toEqual([]);
  });
});
