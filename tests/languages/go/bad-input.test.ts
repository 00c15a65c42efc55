import { describe, expect, it } from "vitest";
import { audit } from "../../support/audit.js";
import { fixture, GO_MOD } from "./support.js";

const project = fixture("frauds");
const testOf = (body) => ({
  ...project,
  "fare_test.go": `package fare\nimport "testing"\nfunc TestFare(t *testing.T) {\n${body}\n}`,
});

describe("Go that is damaged or odd", () => {
  it.each(["fare.go", "fare_test.go"])("is still examined when a piece is cut out of %s", async (file) => {
    const text = project[file];
    for (let at = 0; at < text.length; at += 37) {
      const { facts } = await audit({ ...project, [file]: text.slice(0, at) + text.slice(at + 9) });
      expect(facts.files.map(({ path }) => path)).toEqual(["fare_test.go"]);
    }
  });

  it("makes a test with a syntax error unknown, and judges its neighbour", async () => {
    const text =
      'package a\nimport "testing"\nfunc TestBroken(t *testing.T) { x := := 1 }\nfunc TestEmpty(t *testing.T) {}\n';
    expect((await audit({ ...GO_MOD, "a_test.go": text })).verdicts).toEqual({
      TestBroken: "unknown",
      TestEmpty: "no-assertion",
    });
  });

  it.each(["a_test.go", "z_test.go"])("makes only the user of a broken helper in %s unknown", async (file) => {
    const head = 'package a\nimport "testing"\n';
    const { verdicts } = await audit({
      ...GO_MOD,
      [file]: `${head}func broken(t *testing.T) { x := := 1 }\nfunc idle(t *testing.T) {}\nfunc TestOwn(t *testing.T) {}\n`,
      "m_test.go": `${head}func TestBroken(t *testing.T) { broken(t) }\nfunc TestIdle(t *testing.T) { idle(t) }\n`,
    });
    expect(verdicts).toMatchObject({ TestBroken: "unknown", TestIdle: "no-assertion" });
  });

  it("gets the same verdicts with a byte order mark and CRLF", async () => {
    const saved = Object.entries(project).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
    const { verdicts } = await audit(Object.fromEntries(saved));
    expect(verdicts.ExampleFare).toBe("real");
    expect(verdicts).toEqual((await audit(project)).verdicts);
  });

  it("does not overflow the stack on a switch with thousands of cases", async () => {
    const cases = Array.from({ length: 5000 }, (_, index) => `case ${index}: t.Fail()`).join("\n");
    expect((await audit(testOf(`switch Fare(5) {\n${cases}\n}`))).verdicts).toEqual({ TestFare: "unknown" });
  });
});
