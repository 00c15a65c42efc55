import { describe, expect, it } from "vitest";
import { audit, source } from "../../support/audit.js";
import { GO_MOD } from "./support.js";

const PRODUCTION = source`
  package fare
  type Quote struct{ Cents int }
  type Level int
  type Gateway interface{ Debit(cents int) int }
  func (l Level) String() string { return names[l] }
  func (q *Quote) Total() int { return q.Cents + 1 }
  func Fare(km int) int { return 250 + km*40 }
  func Legs(km int) []int { return []int{Fare(km)} }
  func Rates() map[string]int { return rates }
  func NewQuote(km int) *Quote { return &Quote{Fare(km)} }
  func Parse(text string) (*Quote, error) { return parse(text) }
  func Validate(km int) error { if km < 0 { return errShort }; return nil }
  func Charge(g Gateway, km int) { g.Debit(Fare(km)) }
  func Fill(q *Quote) { q.Cents = 1 }
  func Each(visit func(int)) { visit(1) }
  func Stream(out chan int) { out <- 1 }
  func Reverse(b []byte) { b[0], b[2] = b[2], b[0] }
  func Save(path string) { write(path) }
`;

function goFile(imports, code) {
  const specs = ["testing", ...imports].map((path) => path.replace(/[^ ]+$/, '"$&"'));
  return `package fare\nimport (\n${specs.join("\n")}\n)\n${code}\n`;
}

async function verdictsOf(imports, code) {
  return (await audit({ ...GO_MOD, "fare.go": PRODUCTION, "fare_test.go": goFile(imports, code) })).verdicts;
}

/** Each row is a verdict and the body of a test. */
function judges(library, imports, rows, declarations = "") {
  describe(library, () => {
    it.each(rows)("%s: %s", async (verdict, body) => {
      const verdicts = await verdictsOf(imports, `${declarations}\nfunc TestFare(t *testing.T) {\n${body}\n}`);
      expect(verdicts.TestFare).toBe(verdict);
    });
  });
}

judges(
  "the language",
  [],
  [
    ["real", "switch Fare(5) { case 450: default: t.Fail() }"],
    ["real", 'if _, ok := Rates()["night"]; !ok { t.Fail() }'],
    ["real", "var q Quote; Fill(&q); if q.Cents != 1 { t.Fail() }"],
    ["real", "q := &Quote{Cents: 1}; if q.Total() != 2 { t.Fail() }"],
    ["real", "var q *Quote; if q.Total() != 0 { t.Fail() }"],
    ["real", 'if Level(1).String() != "high" { t.Fail() }'],
    ["real", 'for _, tt := range []struct{ l Level; s string }{{1, "high"}} { if tt.l.String() != tt.s { t.Fail() } }'],
    ["real", "n := 0; Each(func(int) { n++ }); if n != 1 { t.Fail() }"],
    ["real", "var got []int; Each(func(n int) { got = append(got, n) }); if len(got) != 1 { t.Fail() }"],
    [
      "real",
      "ch := make(chan int); go Stream(ch); select { case n := <-ch: if n != 1 { t.Fail() }; default: t.Fail() }",
    ],
    [
      "real",
      "for _, tt := range []struct{ check func(int) }{{func(n int) { if n != 450 { t.Fail() } }}} { tt.check(Fare(5)) }",
    ],
    ["real", "t.Cleanup(func() { if Fare(5) != 450 { t.Fail() } })"],
    ["real", 'b := []byte("abc"); Reverse(b); if string(b) != "cba" { t.Fail() }'],
    ["tautology", "if len(Legs(5)) < 0 { t.Fail() }"],
    ["tautology", "q := &Quote{Cents: 1}; if q.Cents != 1 { t.Fail() }"],
  ],
);

judges(
  "the standard library",
  ["errors", "fmt", "io", "log", "os", "strings", "testing/quick", "acme.io/verify"],
  [
    ["real", "if !errors.Is(Validate(-1), io.EOF) { t.Fail() }"],
    ["real", 'if !strings.Contains(Level(1).String(), "hi") { t.Fail() }'],
    ["real", 'if fmt.Sprint(Level(1)) != "high" { t.Fail() }'],
    ["real", 'var l Level = 1; if fmt.Sprint(l) != "high" { t.Fail() }'],
    ["real", 'if Fare(5) != 450 { log.Fatal("wrong") }'],
    ["real", "if err := quick.Check(func(n int) bool { return Fare(n) > 0 }, nil); err != nil { t.Fatal(err) }"],
    ["tautology", 'if !strings.Contains("abc", "b") { t.Fail() }'],
    ["no-assertion", "fmt.Println(Fare(5))"],
    ["unverified-output", 'Save("out"); if _, err := os.Stat("out"); err != nil { t.Fatal(err) }'],
    ["unknown", "verify.That(t, Fare(5))"],
  ],
);

judges(
  "testify",
  ["github.com/stretchr/testify/assert", "github.com/stretchr/testify/require"],
  [
    ["real", 'assert.Equalf(t, 450, Fare(5), "km %d", 5)'],
    ["real", "require.New(t).Len(Legs(5), 1)"],
    ["real", "require.NoError(t, Validate(5))"],
    ["real", '_, err := Parse("x"); require.Error(t, err)'],
    ["real", "assert.Nil(t, NewQuote(-1))"],
    ["real", "assert.Panics(t, func() { Fare(-1) })"],
    ["real", "assert.Eventually(t, func() bool { return Fare(5) == 450 }, 1, 1)"],
    ["real", "assert.EventuallyWithT(t, func(c *assert.CollectT) { assert.Equal(c, 450, Fare(5)) }, 1, 1)"],
    ["real", 'q, err := Parse("5"); if assert.NoError(t, err) { assert.Equal(t, 450, q.Cents) }'],
    ["hollow-assertion", 'q, err := Parse("5"); require.NoError(t, err); assert.NotNil(t, q)'],
    ["hollow-assertion", "assert.IsType(t, &Quote{}, NewQuote(5))"],
    ["unverified-output", "assert.NotEmpty(t, Legs(5))"],
    ["unverified-output", "assert.NotPanics(t, func() { Fare(5) })"],
    ["tautology", "assert.GreaterOrEqual(t, len(Legs(5)), 0)"],
  ],
);

judges(
  "testify's mock",
  ["github.com/stretchr/testify/assert", "github.com/stretchr/testify/mock"],
  [
    ["real", 'g := new(gateway); g.On("Debit", 450).Return(1).Once(); Charge(g, 5); g.AssertExpectations(t)'],
    ["real", 'g := new(gateway); Charge(g, 5); g.AssertCalled(t, "Debit", 450)'],
    ["real", 'g := new(gateway); Charge(g, 0); g.AssertNotCalled(t, "Debit")'],
    ["real", 'g := newGateway(t); g.On("Debit", 450).Return(1); Charge(g, 5)'],
    ["mock-only-assertion", 'g := new(gateway); Charge(g, 5); g.AssertCalled(t, "Debit", mock.Anything)'],
    ["mock-only-assertion", 'g := new(gateway); Charge(g, 5); g.AssertNumberOfCalls(t, "Debit", 1)'],
    ["self-mock", 'g := new(gateway); g.On("Debit", 5).Return(1); assert.Equal(t, 1, g.Debit(5))'],
  ],
  source`
  type gateway struct{ mock.Mock }
  func (g *gateway) Debit(cents int) int { return g.Called(cents).Int(0) }
  func newGateway(t *testing.T) *gateway {
    g := &gateway{}
    g.Mock.Test(t)
    t.Cleanup(func() { g.AssertExpectations(t) })
    return g
  }
`,
);

judges(
  "gomock",
  ["go.uber.org/mock/gomock"],
  [
    ["real", "g := NewMockGateway(gomock.NewController(t)); g.EXPECT().Debit(450).Return(1); Charge(g, 5)"],
    [
      "mock-only-assertion",
      "g := NewMockGateway(gomock.NewController(t)); g.EXPECT().Debit(gomock.Any()); Charge(g, 5)",
    ],
  ],
  source`
  type MockGateway struct { ctrl *gomock.Controller; recorder *MockGatewayMockRecorder }
  type MockGatewayMockRecorder struct{ mock *MockGateway }
  func NewMockGateway(ctrl *gomock.Controller) *MockGateway {
    mock := &MockGateway{ctrl: ctrl}
    mock.recorder = &MockGatewayMockRecorder{mock}
    return mock
  }
  func (m *MockGateway) EXPECT() *MockGatewayMockRecorder { return m.recorder }
  func (m *MockGateway) Debit(cents int) int { return m.ctrl.Call(m, "Debit", cents)[0].(int) }
  func (mr *MockGatewayMockRecorder) Debit(cents any) *gomock.Call {
    return mr.mock.ctrl.RecordCallWithMethodType(mr.mock, "Debit", nil, cents)
  }
`,
);

judges(
  "gomega",
  [". github.com/onsi/gomega"],
  [
    ["real", "NewWithT(t).Expect(Fare(5)).To(Equal(450))"],
    ["real", "Eventually(func() int { return Fare(5) }).WithTimeout(1).Should(Equal(450))"],
    ["hollow-assertion", "Expect(NewQuote(5)).NotTo(BeNil())"],
    ["hollow-assertion", '_, err := Parse("5"); Expect(err).NotTo(HaveOccurred())'],
    ["inert-assertion", "Expect(Fare(5) == 450)"],
    ["tautology", "Expect(true).To(BeTrue())"],
  ],
);

judges(
  "go-cmp",
  ["github.com/google/go-cmp/cmp"],
  [
    ["real", 'if diff := cmp.Diff([]int{450}, Legs(5)); diff != "" { t.Error(diff) }'],
    ["inert-assertion", "cmp.Equal([]int{450}, Legs(5))"],
  ],
);

judges(
  "gotest.tools",
  ["gotest.tools/v3/assert", "is gotest.tools/v3/assert/cmp", "gotest.tools/v3/golden"],
  [
    ["real", "assert.Check(t, is.Equal(Fare(5), 450))"],
    ["real", 'golden.Assert(t, Level(1).String(), "level.golden")'],
    ["hollow-assertion", "assert.Assert(t, NewQuote(5) != nil)"],
  ],
);

judges(
  "quicktest",
  ["qt github.com/frankban/quicktest", "generic github.com/go-quicktest/qt"],
  [
    ["real", "qt.New(t).Assert(Fare(5), qt.Equals, 450)"],
    ["real", "qt.Assert(t, 450, qt.Equals, Fare(5))"],
    ["real", "generic.Assert(t, generic.Equals(Fare(5), 450))"],
    ["hollow-assertion", "qt.Assert(t, NewQuote(5), qt.IsNotNil)"],
  ],
);

judges(
  "is",
  ["github.com/matryer/is"],
  [
    ["real", "is := is.New(t); is.Equal(Fare(5), 450)"],
    ["hollow-assertion", 'is := is.New(t); _, err := Parse("5"); is.NoErr(err)'],
  ],
);

judges(
  "goconvey",
  [". github.com/smartystreets/goconvey/convey"],
  [
    ["real", 'Convey("a ride", t, func() { So(Fare(5), ShouldEqual, 450) })'],
    ["hollow-assertion", 'Convey("a ride", t, func() { So(NewQuote(5), ShouldNotBeNil) })'],
  ],
);

judges(
  "snapshots and leaks",
  ["github.com/sebdah/goldie/v2", "go.uber.org/goleak", "github.com/google/uuid"],
  [
    ["real", 'goldie.New(t).AssertJson(t, "quote", NewQuote(5))'],
    ["real", "defer goleak.VerifyNone(t); Stream(nil)"],
    ["no-assertion", "uuid.Parse(Level(1).String())"],
  ],
);

describe("suites", () => {
  it("judges testify's methods with what SetupTest stored", async () => {
    const code = source`
      type Rides struct { suite.Suite; quote *Quote }
      func (s *Rides) SetupTest() { s.quote = NewQuote(5) }
      func (s *Rides) TestPinned() { s.Require().Equal(450, s.quote.Cents) }
      func (s *Rides) TestPresent() { s.NotNil(s.quote) }
      func TestRides(t *testing.T) { suite.Run(t, new(Rides)) }
    `;
    expect(await verdictsOf(["github.com/stretchr/testify/suite"], code)).toEqual({
      TestPinned: "real",
      TestPresent: "hollow-assertion",
      TestRides: "real",
    });
  });

  it("judges gocheck's methods", async () => {
    const code = source`
      type Rides struct{}
      var _ = Suite(&Rides{})
      func (s *Rides) TestPinned(c *C) { c.Assert(Fare(5), Equals, 450) }
      func (s *Rides) TestPresent(c *C) { c.Check(NewQuote(5), NotNil) }
      func TestRides(t *testing.T) { TestingT(t) }
    `;
    expect(await verdictsOf([". gopkg.in/check.v1"], code)).toEqual({
      TestPinned: "real",
      TestPresent: "hollow-assertion",
      TestRides: "real",
    });
  });

  it("finds and judges ginkgo's specs", async () => {
    const code = source`
      func TestRides(t *testing.T) { RunSpecs(t, "rides") }
      var _ = Describe("a quote", func() {
        var quote *Quote
        BeforeEach(func() { quote = NewQuote(5) })
        It("is pinned", func() { Expect(quote.Cents).To(Equal(450)) })
        It("is present", Label("quick"), func() { Expect(quote).NotTo(BeNil()) })
        XIt("is off", func() { Expect(quote.Cents).To(Equal(1)) })
        DescribeTable("is tabled", func(km, want int) { Expect(Fare(km)).To(Equal(want)) }, Entry("one", 1, 290))
      })
    `;
    expect(await verdictsOf([". github.com/onsi/ginkgo/v2", ". github.com/onsi/gomega"], code)).toEqual({
      TestRides: "real",
      "is pinned": "real",
      "is present": "hollow-assertion",
      "is off": "skipped-test",
      "is tabled": "real",
    });
  });

  it("finds a test that is commented out", async () => {
    const code = "// func TestOff(t *testing.T) {\n// \tif Fare(5) != 450 { t.Fail() }\n// }";
    expect(await verdictsOf([], code)).toEqual({ TestOff: "skipped-test" });
  });
});

describe("a fork of a test library", () => {
  it("is read as the library", async () => {
    const imports = [". github.com/acme/ginkgo/v2", ". github.com/acme/gomega", "github.com/acme/testify/v2/assert"];
    const code = source`
      var _ = It("pinned", func() { Expect(Fare(5)).To(Equal(450)) })
      var _ = It("present", func() { Expect(NewQuote(5)).NotTo(BeNil()) })
      func TestRides(t *testing.T) { RunSpecs(t, "rides") }
      func TestPinned(t *testing.T) { assert.Equal(t, 450, Fare(5)) }
    `;
    expect(await verdictsOf(imports, code)).toEqual({
      pinned: "real",
      present: "hollow-assertion",
      TestRides: "real",
      TestPinned: "real",
    });
  });
});

describe("an empty test", () => {
  const empty = "func TestX(t *testing.T) {}";
  it("is no test if it keeps go doc from showing the whole file as the example", async () => {
    expect(await verdictsOf([], `func ExampleFare() { Fare(5) }\n${empty}`)).toEqual({});
  });

  it("is a test beside two examples", async () => {
    const examples = "func ExampleFare() { Fare(5) }\nfunc ExampleLegs() { Legs(5) }";
    expect(await verdictsOf([], `${examples}\n${empty}`)).toEqual({ TestX: "no-assertion" });
  });
});
