import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, goFiles, verdicts } from "./support.js";

const TYPES = {
  files: {
    "types.go": `package fare
type Saver interface { Save() error }
type Refusal struct { Why string }
func (r Refusal) Error() string { return r.Why }`,
  },
};

describe("a literal of a production type", () => {
  const asserts = (value, type) => `var x any = ${value}\nif _, ok := x.(${type}); !ok { t.Fail() }`;
  const rows = (field, row, check) => `for _, tt := range []struct{ ${field} }{${row}} { ${check} }`;
  verdicts("go", [
    ["asserted to have a production interface", "real", asserts("&Quote{}", "Saver"), TYPES],
    ["asserted to have a library's interface", "real", asserts("&Quote{}", "fmt.Stringer")],
    ["asserted to have its own type", "tautology", asserts("&Quote{}", "*Quote")],
    [
      "a fake, asserted to have a production interface",
      "real",
      asserts("fake{}", "Saver"),
      { ...TYPES, top: "type fake struct{}" },
    ],
    ["a nil pointer, asserted to have an interface", "real", `var r *Refusal\n${asserts("r", "error")}`, TYPES],
    ["a plain number, asserted to have a type", "tautology", asserts("5", "int")],
    ["an error, whose text is checked", "real", 'require.ErrorContains(t, Refusal{"far"}, "far")', TYPES],
    [
      "errors in a table, whose text is checked",
      "real",
      rows("err error", '{Refusal{"far"}}, {Refusal{"farther"}}', 'require.EqualError(t, tt.err, "far")'),
      TYPES,
    ],
    ["a field that is read back", "tautology", 'r := Refusal{Why: "far"}\nrequire.Contains(t, r.Why, "far")', TYPES],
    ["a constant that is formatted", "real", 'var z Zone = 2\nrequire.Equal(t, "2", fmt.Sprintf("%s", z))'],
    ["a constant that is read back", "tautology", "var z Zone = 2\nrequire.Equal(t, 2, z)"],
  ]);
});

describe("a helper that is given the address of an embedded suite", () => {
  test.each([
    ["s.Equal(450, Fare(5))", "real"],
    ["Fare(5)", "no-assertion"],
  ])("and runs %s: %s", async (body, verdict) => {
    const text = `import "github.com/stretchr/testify/suite"
type Base struct { suite.Suite }
type Rides struct { Base }
func ride(s *Base) { ${body} }
func (s *Rides) TestRide() { ride(&s.Base) }
func TestRides(t *testing.T) { suite.Run(t, new(Rides)) }`;
    expect((await audit(goFiles(text))).verdicts.TestRide).toBe(verdict);
  });
});

describe("a callback of a call before the last one", () => {
  const each = (body) =>
    `q := MustParse()\nrequire.NoError(t, q.Each(func(km int) error { ${body}; return nil }))\nPay(q)`;
  verdicts("go", [
    ["returns an error of its own", "real", each('if km != 5 { return fmt.Errorf("got %d", km) }')],
    ["returns a library's error", "real", each('if km != 5 { return os.NewSyscallError("km", nil) }')],
    ["only passes an error on", "unverified-output", each("if err := Validate(km); err != nil { return err }")],
  ]);
});

describe("a package's struct that another test changes", () => {
  test.each([
    ["q := usual\nq.Km = 9", false],
    ["for _, q := range []Quote{usual} { q.Km = 9 }", false],
    ["q := &usual\nq.Km = 9", true],
    ["usual.Km = 9", true],
  ])("%s: shared is %s", async (write, shared) => {
    const text = `var usual = Quote{Km: 5}
func TestLong(t *testing.T) {\n${write}\n}
func TestUsual(t *testing.T) { require.Error(t, usual.Save()) }`;
    const { findings } = await audit(goFiles(text));
    expect(findings.some(({ rule }) => rule === "shared-state")).toBe(shared);
  });
});

test.each([
  ["Test", []],
  ["Test1", ["vague-name"]],
])("a Go function named %s gets %j", async (name, rules) => {
  const { findings } = await audit(goFiles(`func ${name}(t *testing.T) { require.Equal(t, 450, Fare(5)) }`));
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

test("a finding names the call that the test checks, and not the one that its cleanup checks", async () => {
  const { checks } = await factsOf(
    "go",
    "q := MustParse()\nt.Cleanup(func() { require.NoError(t, q.Close()) })\nrequire.NoError(t, q.Save())\nPay(q)",
  );
  expect(checks.map(({ subject }) => subject)).toEqual(["q.Save()"]);
});

describe("a helper that is given all results of a call", () => {
  const top = `func must[T any](value T, err error) T { if err != nil { panic(err) }; return value }
func pin(got int, others ...int) { if got != 450 { panic(got) } }`;
  verdicts("go", [
    ["checks its success", "hollow-assertion~", 'must(Parse("5"))', { top }],
    ["passes its value on", "real", 'require.Equal(t, 450, must(Parse("5")).Cents)', { top }],
    ["is not one that is given literals", "tautology", "must(5, nil)", { top }],
    ["is not one whose other arguments are optional", "real", "pin(Fare(5))", { top }],
  ]);
});

describe("a test whose literals go through a helper", () => {
  const helper = `package fare
import "testing"
type Rig struct { T *testing.T }
func NewRig(t *testing.T) *Rig { return &Rig{T: t} }
func Same(t *testing.T, a, b int) { if a != b { t.Fail() } }`;
  const offered = { files: { "rig.go": helper } };
  verdicts("go", [
    ["that its package offers", "real", "Same(t, 1, 1)", offered],
    ["that its package offers, and come back", "real", "if NewRig(t).T != t { t.Fail() }", offered],
    ["that its package offers, before a constant check", "tautology", "NewRig(t)\nrequire.True(t, true)", offered],
    ["that only tests can use", "tautology", "Same(t, 1, 1)", { files: { "rig_test.go": helper } }],
  ]);
});

describe("a dropped error of the last call", () => {
  const files = {
    "close.go": `package fare
import "context"
func (q *Quote) Shutdown(ctx context.Context) error { return nil }
func (q *Quote) Move(to Zone) error { q.Zone = to; return nil }`,
  };
  const after = (call) => `q := MustParse()\nrequire.NoError(t, q.Move(1))\n_ = ${call}`;
  verdicts("go", [
    ["that takes only a context is cleanup", "unverified-output", after("q.Shutdown(t.Context())"), { files }],
    ["that takes input is ignored", "no-assertion~", after("q.Move(Outer)"), { files }],
  ]);
});
