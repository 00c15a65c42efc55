import { describe, expect, test } from "vitest";
import { judge } from "../../../src/core/verdict/judge.js";
import { factsOf, jsFiles, lastTestOf, pyFiles, verdictIn, verdicts } from "./support.js";

describe("a call that is not the one under test", () => {
  const RUN = 'let output = std::process::Command::new("cab").output().unwrap();\n';
  const PRINT = 'println!("{:?}", output.status.code());\n';
  verdicts("rs", [
    ["a printed part of a program's result", "unverified-output", `${RUN}${PRINT}assert!(output.status.success());`],
  ]);

  const style = (type) => ({
    files: {
      "style.go": `package fare
import "github.com/charmbracelet/lipgloss"
type Badge struct{}
func (Badge) Render(text string) string { return text }
type Styles struct { Title ${type} }
func NewStyles() *Styles { return &Styles{} }`,
    },
  });
  const RENDER = 's := NewStyles()\n_ = s.Title.Render("a")';
  verdicts("go", [
    ["a library's method with the name of one of ours", "no-assertion~", RENDER, style("lipgloss.Style")],
    ["our method of that name", "no-assertion", RENDER, style("Badge")],
  ]);

  const wrapper = (ending) => `def logged(test):
    def run():
        try:
            return test()
        except Exception:
            ${ending}
    return run
@logged`;
  verdicts("py", [
    ["a decorator that only passes an error on", "no-assertion~", "Meter().start(1)", { top: wrapper("raise") }],
    [
      "a decorator that fails on one",
      "unverified-output",
      "Meter().start(1)",
      { top: wrapper('pytest.fail("raised")') },
    ],
  ]);
});

test("points at the test's own weak check, and not at that of a helper", async () => {
  const files = pyFiles(
    "def prepare():\n    assert len(quote(1)) > 0\ndef test_quote():\n    prepare()\n    assert len(quote(2)) > 0",
  );
  expect(judge(await lastTestOf(files)).check.subject).toBe("quote(2)");
});

test("points at the check that says more than that a call succeeded", async () => {
  const facts = await factsOf("go", "q := &Quote{}\nrequire.NoError(t, q.Save())\nrequire.NotEmpty(t, q.Legs)");
  expect(judge(facts).check.subject).toBe("q.Legs");
});

test("takes a fixture that every test gets for no input of the call under test", async () => {
  const source = "class Fleet:\n    def ids(self):\n        return [1]\ndef reset(level): pass";
  const top = "from made import *\n@pytest.fixture(autouse=True)\ndef clean():\n    reset(1)";
  const verdictAfter = (setup) =>
    verdictIn(
      pyFiles(`${top}\ndef test_ids():\n    ${setup}\n    assert isinstance(Fleet().ids(), list)`, {
        "made.py": source,
      }),
    );
  expect([await verdictAfter("pass"), await verdictAfter("reset(2)")]).toEqual([
    "hollow-assertion~",
    "hollow-assertion",
  ]);
});

test("takes a hook for input to a method, and not to a plain function", async () => {
  const source =
    "export const ids = () => [1];\nexport class Fleet { ids() { return [1]; } }\nexport function reset(level) {}";
  const top = 'import { Fleet, ids, reset } from "../src/fleet";\nbeforeEach(() => { reset(1); });';
  const verdictOn = (call) =>
    verdictIn(
      jsFiles(`${top}\ntest("subject", () => { expect(${call}).toBeDefined(); });`, { "src/fleet.ts": source }),
    );
  expect([await verdictOn("ids()"), await verdictOn("new Fleet().ids()")]).toEqual([
    "hollow-assertion~",
    "hollow-assertion",
  ]);
});
