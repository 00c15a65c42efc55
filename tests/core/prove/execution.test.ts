import { describe, expect, it } from "vitest";
import { Schedule } from "../../../src/core/prove/schedule.js";
import { VERDICT_RULES } from "../../../src/core/rules/prove/index.js";
import { Probes } from "../../../src/execute/prove/probes.js";
import { parserOf } from "../../../src/execute/prove/source/parsed.js";
import { caseOf, PINS, projectOf, reach, testsIn } from "./support.js";

/** The verdict after a green run that executed every line of the test but those that say `unrun`. */
async function quickly(project, more = {}, quick = true, adjust = (test) => test) {
  const [test] = (await testsIn(project)).map(adjust);
  const { file } = test.location;
  const lines = project[file].split("\n");
  const probes = new Probes();
  probes.addTests((await parserOf([file]))(file, project[file]), [test]);
  const marks = (probes.marks.get(file) ?? []).filter(({ line }) => !lines[line - 1].includes("unrun"));
  const cases = [caseOf(test, [], { marks: marks.map(({ id }) => id), ...more })];
  const schedule = new Schedule(false);
  schedule.add(test, { status: "passed", cases }, probes.routesOf(test));
  const verdicts = schedule.verdicts(quick);
  const findings = VERDICT_RULES.flatMap(({ id, detect }) =>
    detect(verdicts).detections.map((found) => ({ id, ...found })),
  );
  const shown = findings.map(({ id, mild, location }) => `${mild ? "warning" : "error"} ${id} ${location.line}`);
  return { ...verdicts[0], findings, line: [verdicts[0].outcome, ...shown].join(", ") };
}

const js = (body) => projectOf(`\n${body}\n`);
const python = (body) => ({
  "shop.py": "def total(a):\n    return sum(a)\ndef parse(a):\n    return [int(a)]\n",
  "test_shop.py": `import pytest\nfrom shop import parse, total\ndef test_it():\n${body.replace(/^/gm, "    ")}\n`,
});
const go = (name, body) => ({
  "go.mod": "module shop\n",
  "shop.go": "package shop\nfunc Lines() []int { return nil }\n",
  "shop_test.go": `package shop\nimport "testing"\nfunc ${name}(t *testing.${name[0]}) {\n${body}\n}\n`,
});
const LOOP = "for (const line of order({}).lines) {\nexpect(line.cents).toBe(3); // unrun\n}";
const GO_LOOP = 'for _, n := range Lines() {\nif n != 1 { t.Error("wrong") } // unrun\n}';
const ERROR = "unreached, error unexecuted-check 4";

describe("unexecuted-check", () => {
  it.each([
    [
      "the rest of a `try`",
      js("try { const sum = total();\nexpect(sum).toBe(3); // unrun\n} catch {}"),
      "the test caught it",
    ],
    ["a loop over nothing", js(LOOP), "the loop around it ran zero times"],
    ["a callback", js("order({}).lines.forEach((line) =>\nexpect(line).toBe(3), // unrun\n)"), "was never called"],
    [
      "a handler",
      js("try { total([1]) } catch (error) {\nexpect(error.code).toBe(3); // unrun\n}"),
      "nothing was thrown",
    ],
    [
      "a branch on the result",
      js("const made = order({}); if (made.paid) {\nexpect(made.cents).toBe(3); // unrun\n}"),
      "the condition before it",
    ],
  ])("fails a test whose only check lies in %s that does not run", async (_what, project, cause) => {
    const { line, findings } = await quickly(project);
    expect(line).toBe(ERROR);
    expect(findings[0].message).toContain(cause);
  });

  it("is silent when the loop runs", async () => {
    expect((await quickly(js(LOOP.replace("unrun", "")))).line).toBe("executed");
  });

  it("only warns when another check is executed, and lists each that is not", async () => {
    const { line, findings } = await quickly(js(`${LOOP}\n${LOOP}\n${PINS}`));
    expect(line).toBe("executed, warning unexecuted-check 4");
    expect(findings[0].evidence.map(({ location }) => location.line)).toEqual([7]);
  });

  it("only warns when the check says what no item may be, which holds for no items too", async () => {
    expect((await quickly(js(LOOP.replace(".toBe", ".not.toBe")))).line).toBe("executed, warning unexecuted-check 4");
  });

  it("only warns when code that the audit cannot read may check too", async () => {
    const project = js(`${LOOP}\nverify(total([1]))`);
    const adjust = (test) => ({ ...test, unknown: [{ reason: "it calls `verify`" }] });
    expect((await quickly(project, {}, true, adjust)).line).toBe("executed, warning unexecuted-check 4");
  });

  it.each([
    ["a failure that must not be reached", 'order({}).on("error", () => {\nexpect.unreachable(); // unrun\n});'],
    [
      "a check that there is no error",
      "try { total([1]) } catch (error) {\nexpect(error).toBe(undefined); // unrun\n}",
    ],
    ["a failure behind a call that must throw", 'try { total([1]);\nexpect.fail("no"); // unrun\n} catch {}'],
    ["an assertion that only reports", "const sum = total([1]); if (sum !== 3) {\nexpect(sum).toBe(3); // unrun\n}"],
    ["a check for another platform", `if (process.platform === "aix") {\n${PINS}; // unrun\n}`],
  ])("is silent on %s", async (_what, body) => {
    expect((await quickly(js(`${body}\n${PINS}`))).line).toBe("executed");
  });

  it("gives no verdict on a test that is all for another platform", async () => {
    const project = js(`if (process.platform === "aix") return;\n${PINS}; // unrun`);
    expect((await quickly(project)).reason).toBe("a condition, such as the platform, kept its assertions from running");
    expect((await quickly(project, {}, false)).reason).toContain("no suitable mutation: a condition");
  });

  it.each([
    ["has no check", js("total([1])"), {}],
    ["ran where no mark was seen", js(LOOP), { marks: undefined }],
    ["starts a process that may execute its checks", js(LOOP), { blind: "it forks" }],
    ["is a fuzz target", go("FuzzLines", GO_LOOP), {}],
  ])("does not call a test executed that %s", async (_what, project, more) => {
    expect((await quickly(project, more)).reason).toBe("it has no assertion that crucible can watch");
  });

  it("still sees the checks of a test that calls a function with no probe", async () => {
    expect((await quickly(js(LOOP), { blind: "it calls `new`", inProcess: true })).outcome).toBe("unreached");
  });

  it("is silent on a callback that only says that there must be no error", async () => {
    const project = js(`order({}).on("end", (error) => {\nexpect(error).toBe(3); // unrun\n});\n${PINS}`);
    const adjust = (test) => ({ ...test, checks: test.checks.map((check) => ({ ...check, claim: "succeeds" })) });
    expect((await quickly(project, {}, true, adjust)).line).toBe("executed");
  });

  it("reads Go", async () => {
    expect((await quickly(go("TestLines", GO_LOOP))).line).toBe("unreached, error unexecuted-check 5");
  });

  it("leaves a test that runs no production code to `unreached`", async () => {
    const body = "for (const n of []) {\nexpect(n).toBe(3); // unrun\n}\nexpect(1).toBe(1)";
    expect((await quickly(js(body), {}, false)).line).toBe("unreached, error unreached 2");
  });
});

describe("an expected failure that comes too early", () => {
  const body = (match = "") => `with pytest.raises(ValueError${match}):\n    a = parse("x")\n    total(a)  # unrun`;

  it("fails the test, and names the function that was never called", async () => {
    const { line, findings } = await quickly(python(body()), { reaches: [reach("parse", ["swallow"])] });
    expect(line).toBe(ERROR);
    expect(findings[0].message).toMatch(/^`total` was never called/);
  });

  it("is only a warning if production code failed with the expected message", async () => {
    const { line } = await quickly(python(body(', match="invalid"')), { reaches: [reach("parse", ["swallow"])] });
    expect(line).toBe("executed, warning unexecuted-check 4");
  });

  it.each([
    ["TypeError", "unreached, error unexecuted-check 3"],
    ["/invalid/", "executed, warning unexecuted-check 3"],
  ])("tells a type from a message in `toThrow(%s)`", async (expected, line) => {
    const project = js(`expect(() => {\nconst a = order();\ntotal(a); // unrun\n}).toThrow(${expected}) // it's wrong`);
    expect((await quickly(project, { reaches: [reach("order", ["swallow"])] })).line).toBe(line);
  });

  it.each([
    [{ uncalled: ["total"] }, "unreached, error unexecuted-check 4"],
    [{ uncalled: ["total"], reaches: [reach("parse", ["swallow"])] }, "executed"],
    [{}, "executed"],
  ])("may come of the arguments, if a call would have been seen: %j", async (seen, line) => {
    expect((await quickly(python("with pytest.raises(IndexError):\n    total([][0])"), seen)).line).toBe(line);
  });

  it("is silent if that function did run", async () => {
    expect((await quickly(python(body()), { reaches: [reach("total")] })).line).toBe("executed");
  });

  it("reports a check behind the call that fails", async () => {
    const { findings } = await quickly(
      python('with pytest.raises(ValueError):\n    a = parse("x")\n    assert a == [1]  # unrun'),
    );
    expect(findings.map(({ message }) => message)).toEqual([
      "This assertion was never executed: the expected error came first.",
    ]);
  });
});

it.each([
  ["defer func() { _ = recover() }()", "unreached, error unexecuted-check 6"],
  ["defer func() { _ = recover() }(); if testing.Short() { return }", "inconclusive"],
])("knows what kept a Go test from its check after `%s`", async (first, line) => {
  const body = `${first}\nn := Lines()[0]\nif n != 1 { t.Error("wrong") } // unrun`;
  expect((await quickly(go("TestLines", body))).line).toBe(line);
});

it.each([
  ["expect(event.status).toBe(0)", ERROR],
  ["expect(event).toBe(undefined)", "executed"],
])("knows whether `%s` is meant to be executed in a callback", async (check, line) => {
  expect((await quickly(js(`order({}).on("end", (event) => {\n${check}; // unrun\n});`))).line).toBe(line);
});

it.each([
  [
    "const alert = document.querySelector('p');\nif (alert) {\nexpect(alert.id).toBe('a'); // unrun\n}",
    "unreached, error unexecuted-check 6",
  ],
  ["const tool = Bun.which('a');\nif (tool) {\nexpect(total(tool)).toBe(3); // unrun\n}", "inconclusive"],
  ["if (process.env.A) {\nexpect(process.env.A).toBe('a'); // unrun\n}", "inconclusive"],
])("knows whether a condition is about the value that the check looks at: %j", async (body, line) => {
  expect((await quickly(js(`total([1]);\n${body}`))).line).toBe(line);
});

it.each([
  [
    js("expect(order({}).lines.every((line) =>\nline.cents === 3 // unrun\n)).toBe(true)"),
    "unreached, error unexecuted-check 3",
  ],
  [js("expect(order({}).lines.every((line) => line.cents === 3)).toBe(true)"), "executed"],
  [js("expect(total([1]) > 0 || order({}).lines.every((line) =>\nline.cents // unrun\n)).toBe(true)"), "executed"],
  [js("expect(order({}).lines.every(Boolean)).toBe(true)"), "executed"],
  [python('assert all(\n    n == 3 for n in parse("1")  # unrun\n)'), "unreached, error unexecuted-check 4"],
  [python('assert all(\n    n != 3 for n in parse("1")  # unrun\n)'), "executed, warning unexecuted-check 4"],
])("takes a check of all items for a loop: %#", async (project, line) => {
  expect((await quickly(project)).line).toBe(line);
});
