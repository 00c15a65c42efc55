import { describe } from "vitest";
import { verdicts } from "./support.js";

describe("a literal read back", () => {
  verdicts("js", [
    ["a nested field", "tautology", "const a = { b: { c: 1 } }; expect(a.b.c).toBe(1);"],
    ["a destructured field", "tautology", "const { a, ...rest } = { a: 1, b: 2 }; expect(a).toBe(1);"],
    ["the rest of a pattern", "tautology", "const [a, ...rest] = [1, 2]; expect(rest).toEqual([2]);"],
    ["a field that was spread in", "tautology", "const a = { ...{ b: 1 } }; expect(a.b).toBe(1);"],
    ["a field that production code spread in", "real", "const a = { ...quote(1) }; expect(a.cents).toBe(290);"],
    ["a computed key", "tautology", "const a = { b: 1 }; for (const key of ['b', 'c']) expect(a[key]).toBe(1);"],
    ["a list that the test fills", "tautology", "const a = []; a.push(1); expect(a.length).toBe(1);"],
    ["a list that a callback fills", "real", "const a = []; each(() => a.push(1)); expect(a).toEqual([1]);"],
    ["a flag that a callback sets", "real", "let hit = false; each(() => { hit = true; }); expect(hit).toBe(true);"],
    ["a field that a callback sets", "real", "const s = {}; each(() => { s.hit = 1; }); expect(s.hit).toBe(1);"],
    ["a slot that a callback sets", "real", "const s = {}; each((n) => { s[n] = 1; }); expect(s).toEqual({ 290: 1 });"],
    ["a literal inside one that production code got", "real", "const a = { n: 1 }; tip({ a }); expect(a.n).toBe(1);"],
    ["a variable from outside the test", "real", "fare(1); expect(count).toBe(0);", { top: "let count = 0;" }],
    ["a value that we must have misread", "real", "const a = 1; expect(a).toBe(2);"],
    ["a falsy value that is claimed truthy", "real", "const a = 0; expect(a).toBeTruthy();"],
    ["a present value", "tautology", "const a = 0; expect(a).toBeDefined();"],
    ["a template, which is always truthy", "tautology", "expect(`${fare(1)}`).toBeTruthy();"],
    ["arithmetic on literals", "tautology", "const a = 2 * 3 + 1; expect(a).toBe(7);"],
    ["text multiplied", "tautology", "const a = 'a' * 3; expect(a).toBeNaN();"],
    ["a mapped literal", "tautology", "expect([1, 2].map((n) => n * 2)).toEqual([2, 4]);"],
    ["a literal mapped through production code", "real", "expect([1].map((n) => fare(n))).toEqual([290]);"],
    ["a method that no table lists", "real", "expect('a'.toCents()).toBe(1);"],
    ["a constant beside a real check", "real beside tautology", "expect(true).toBe(true); expect(fare(1)).toBe(290);"],
    [
      "a look at the setup beside a real check",
      "real",
      "const a = [1]; expect(a.length).toBe(1); expect(fare(1)).toBe(290);",
    ],
    ["a constant beside a weak check", "tautology~", "expect(true).toBe(true); expect(() => fare(1)).not.toThrow();"],
    ["a getter compared with itself", "real", "const m = new Meter(); expect(m.total).toBe(m.total);"],
    ["two variables", "real", "const a = fare(1), b = fare(1); expect(a).toBe(b);"],
    ["two calls", "real", "expect(fare(1)).toBe(fare(1));"],
    [
      "a value against itself, whatever the name says",
      "tautology",
      "const a = quote(1); expect(a).toBe(a);",
      { name: "keeps its identity" },
    ],
  ]);
  verdicts("py", [
    ["a tuple with its message", "tautology", 'assert (fare(1) == 290, "wrong fare")'],
    ["the type of a literal", "tautology", "assert isinstance(True, bool)"],
    [
      "the length of a literal, in a handler",
      "tautology",
      'try:\n    fare(1)\nexcept Exception:\n    assert len("abc") > 1',
    ],
    ["either outcome", "tautology", "r = quote(1)\nassert r is None or r is not None"],
    ["an alternative that pins something", "real", "r = fare(1)\nassert r is None or r == 290"],
    ["alternatives that pin nothing", "hollow-assertion", "r = quote(1)\nassert r is not None or isinstance(r, dict)"],
    ["alternatives about literals alone", "tautology", "a = 1\nassert a == 1 or a > 0"],
    ["a mock that was just made", "tautology", "m = mock.Mock()\nassert m is not None"],
    [
      "a dataclass of the test's own",
      "tautology",
      "r = Ride(5, cents=450)\nassert r.cents == 450 and r.km == 5",
      { top: "class Ride:\n    km: int\n    cents: int" },
    ],
    [
      "a subclass of a production class",
      "real",
      'r = Sub(opts={"a": 1})\nassert r.opts["a"] == 1',
      { top: "class Sub(Meter):\n    def __init__(self, opts):\n        super().__init__()\n        self.opts = opts" },
    ],
    [
      "a list that an overridden method fills",
      "real",
      "seen = []\nclass Sub(Meter):\n    def start(self, km):\n        seen.append(km)\nSub().go()\nassert seen == []",
    ],
    [
      "a function that production code decorates",
      "real",
      '@each\ndef f():\n    return 1\nassert f() == 1 and repr(f) == "x"',
    ],
    [
      "a function that a library may change",
      "real",
      "import functools\n@functools.cache\ndef f():\n    return 1\nassert f() == 1",
    ],
  ]);
  verdicts("go", [
    ["a production struct's field", "tautology", "q := Quote{Km: 5}\nrequire.Equal(t, 5, q.Km)"],
    ["a field left at zero", "tautology", "q := Quote{Km: 5}\nif q.Cents != 0 { t.Fail() }"],
    ["a production constant put in a field", "tautology", "q := Quote{Zone: Outer}\nrequire.Equal(t, Outer, q.Zone)"],
    [
      "the length of a list of production structs",
      "tautology",
      "q := Quote{Legs: []Quote{{Km: 1}}}\nif len(q.Legs) != 1 { t.Fail() }",
    ],
    ["a field after a method has run", "real", "q := Quote{Km: 5}\nq.Save()\nrequire.Equal(t, 5, q.Km)"],
    ["a number that was lent out", "real", 'n := 0\nfmt.Sscan("0", &n)\nrequire.Equal(t, 0, n)'],
    ["a number written through a pointer", "real", "n := 0\np := &n\n*p = Fare(1)\nrequire.Equal(t, 0, n)"],
    ["a method of a typed literal", "real", 'var z Zone = 2\nrequire.Equal(t, "zone", z.String())'],
    [
      "a table's own flag under a condition on the result",
      "real",
      "for _, c := range []struct{ bad bool }{{true}} {\nif Validate(1) == nil { if c.bad { t.Fail() } }\n}",
    ],
  ]);
  verdicts("rs", [
    [
      "a variant that was just built",
      "tautology",
      "let z = Zone::Outer(1); match z { Zone::Outer(n) => assert_eq!(n, 1), _ => panic!() }",
    ],
    [
      "a variant in a field",
      "tautology",
      "let q = Quote { cents: 1, zone: Zone::Inner }; assert_eq!(q.zone, Zone::Inner);",
    ],
    ["two production values compared whole", "real", "assert_ne!(Zone::Inner, Zone::Outer(1));"],
    ["an unsigned result at least zero", "tautology", "assert!(fare(1) >= 0);"],
    ["an unknown result at least zero", "real", "assert!(missing(1) >= 0);"],
    ["a new list that production code fills", "real", "let mut v = Vec::new(); fill(&mut v); assert!(v.is_empty());"],
    [
      "a production value's own `len`",
      "real",
      "let q = Quote { cents: 1, zone: Zone::Inner }; assert_eq!(q.len(), 1);",
    ],
    ["either outcome of a call", "tautology", 'let r = parse("5"); assert!(r.is_ok() || r.is_err());'],
  ]);
});

describe("doubles", () => {
  const mocked = (factory) => ({ top: `jest.mock("../src/fare"${factory});` });
  verdicts("js", [
    ["an automock's canned answer", "self-mock", "fare.mockReturnValue(1); expect(fare(1)).toBe(1);", mocked("")],
    ["an automock's default answer", "self-mock", "expect(fare(1)).toBeUndefined();", mocked("")],
    [
      "a factory that keeps the unit real",
      "real",
      "expect(fare(1)).toBe(290);",
      mocked(', () => ({ ...jest.requireActual("../src/fare"), tip: jest.fn() })'),
    ],
    [
      "a factory that imports what it replaces",
      "real",
      "expect(fare(1)).toBe(290);",
      mocked(', () => require("../src/fare")'),
    ],
    [
      "a mock that is taken back",
      "real",
      "expect(fare(1)).toBe(290);",
      { top: 'jest.mock("../src/fare"); jest.unmock("../src/fare");' },
    ],
    [
      "a mock of a computed path",
      "real",
      "expect(jest.requireActual(path).fare(1)).toBe(290);",
      { top: "jest.mock(path);" },
    ],
    [
      "a mock of a module that does not exist",
      "self-mock",
      'expect(require("./gone").a()).toBe(1);',
      { top: 'jest.mock("./gone", () => ({ a: () => 1 }));' },
    ],
    [
      "a default import of an automock",
      "self-mock",
      "expect(api.get()).toBe(1);",
      { top: 'import api from "axios"; jest.mock("axios");' },
    ],
    [
      "a double's own implementation",
      "self-mock",
      "const f = jest.fn().mockImplementation(() => 1); expect(f()).toBe(1);",
    ],
    ["a double that runs production code", "real", "const f = jest.fn(fare); expect(f(1)).toBe(290);"],
    [
      "a fake that production code has written to",
      "real",
      "const s = { get: jest.fn() }; tip(s); expect(s.get()).toBe(1);",
    ],
    [
      "a double put on an instance",
      "self-mock",
      "const m = new Meter(); m.start = jest.fn(() => 1).mockReturnValue(1); expect(m.start()).toBe(1);",
    ],
    [
      "a double put on a class",
      "self-mock",
      "Meter.make = jest.fn().mockReturnValue(1); expect(Meter.make()).toBe(1);",
    ],
    ["a double that only the test calls", "self-mock", "const f = jest.fn(); f(1); expect(f).toHaveBeenCalledWith(1);"],
    ["a callback that was passed in", "real", "const f = jest.fn(); each(f); expect(f).toHaveBeenCalled();"],
    [
      "a callback among options",
      "real",
      "const o = { onDone: jest.fn() }; tip(o); expect(o.onDone).toHaveBeenCalled();",
    ],
    [
      "a collaborator's method",
      "mock-only-assertion",
      "const o = { debit: jest.fn() }; tip(o); expect(o.debit).toHaveBeenCalledTimes(1);",
    ],
    [
      "an exact count of calls",
      "real",
      "const o = { debit: jest.fn() }; tip(o); expect(o.debit).toHaveBeenCalledTimes(3);",
    ],
    ["no call at all", "real", "const o = { debit: jest.fn() }; tip(o); expect(o.debit).not.toHaveBeenCalled();"],
    [
      "arguments that match anything",
      "mock-only-assertion",
      "const o = { debit: jest.fn() }; tip(o); expect(o.debit).toHaveBeenCalledWith(expect.any(Number));",
    ],
    [
      "the length of the record of calls",
      "mock-only-assertion",
      "const s = jest.spyOn(console, 'log'); fare(1); expect(s.mock.calls.length).toBe(1);",
    ],
    [
      "an argument in the record of calls",
      "real",
      "const s = jest.spyOn(console, 'log'); fare(1); expect(s.mock.calls[0][0]).toBe(1);",
    ],
    ["a check inside an implementation", "real", "each(jest.fn((n) => expect(n).toBe(290)));"],
    [
      "an answer given to something that is no double",
      "conditional-assertion",
      "fare.mockImplementation((n) => expect(n).toBe(1));",
    ],
    [
      "a copy written in the test file",
      "self-mock",
      "expect(copy(1).cents).toBe(290);",
      { top: "function copy(km) { return { cents: 250 + km * 40 }; }" },
    ],
    [
      "a predicate copied into the test file",
      "self-mock",
      "expect(copy(1)).toBe(false);",
      { top: "const copy = (km) => km > 30;" },
    ],
    [
      "a local function as the oracle",
      "real",
      "expect(fare(1)).toBe(copy(1));",
      { top: "const copy = (km) => 250 + km * 40;" },
    ],
    [
      "a local oracle against a literal",
      "real",
      "expect(290).toBeLessThan(copy());",
      { top: "const copy = () => Date.now();" },
    ],
    [
      "a helper from another file, which is then the unit",
      "real",
      "expect(sample().a).toBe(1);",
      {
        top: 'import { sample } from "./helpers";',
        files: { "test/helpers.ts": "export const sample = () => ({ a: 1 });" },
      },
    ],
  ]);
  verdicts("py", [
    [
      "a patched method with its call",
      "self-mock",
      'with mock.patch.object(Meter, "start", return_value=1) as m:\n    r = Meter().start(2)\nassert r == 1\nm.assert_called_once_with(2)',
    ],
    [
      "the real function once its patch has ended",
      "real",
      'with mock.patch("fares.fare", return_value=1):\n    pass\nassert fares.fare(1) == 290',
    ],
    [
      "a name that was imported before the patch",
      "real",
      'with mock.patch("fares.fare", return_value=1):\n    assert fare(1) == 290',
    ],
    [
      "a patch as a decorator",
      "self-mock",
      "m.return_value = 1\nassert fares.fare(1) == 1",
      { top: '@mock.patch("fares.fare")', params: "m" },
    ],
    [
      "a patch that was started",
      "self-mock",
      'm = mock.patch("fares.Meter.start").start()\nm.return_value = 1\nassert Meter.start() == 1',
    ],
    [
      "a function set in the unit's place",
      "self-mock",
      'monkeypatch.setattr("fares.fare", lambda km: 1)\nassert fares.fare(1) == 1',
      { params: "monkeypatch" },
    ],
    ["a constant that is patched", "real", 'with mock.patch("fares.LIMIT", 1):\n    assert fares.is_long(2) is True'],
    ["a patch of a computed member", "real", "with mock.patch.object(fares, os.name):\n    assert fare(1) == 290"],
    [
      "a double given as the replacement",
      "self-mock",
      'with mock.patch("fares.fare", mock.Mock(return_value=1)):\n    assert fares.fare(1) == 1',
    ],
    ["a side effect that is a list", "self-mock", "m = mock.Mock()\nm.side_effect = [1, 2]\nassert m() == 1"],
    ["a member that was set on a double", "self-mock", "m = mock.Mock(cents=1)\nassert m.cents == 1"],
    [
      "a member that production code may have set",
      "real",
      "m = mock.Mock()\nm.cents = 1\neach(m)\nassert m.cents == 1 and m.km == 2",
    ],
    ["a double that another returns", "real", "m = mock.Mock()\neach(m)\nm.return_value.debit.assert_called_with(1)"],
    [
      "a double that another was told to return",
      "real",
      "inner = mock.Mock()\nm = mock.Mock(return_value=inner)\neach(m)\nm().debit.assert_called_with(1)",
    ],
    ["a member of a wrapping double", "real", 'm = mock.Mock(wraps="a")\neach(m)\nassert m.format.call_count == 2'],
    [
      "a double on something we do not follow",
      "real",
      "app.bank.debit = mock.Mock()\nfare(1)\napp.bank.debit.assert_called_with(1)",
      { params: "app" },
    ],
    [
      "a hook that went through a third party",
      "real",
      "task = app.task(before=mock.Mock())\nfare(task)\ntask.before.assert_called()",
      { params: "app" },
    ],
    ["a misspelt assertion", "inert-assertion", "m = mock.Mock()\neach(m)\nm.called_once_with(1)"],
  ]);
  const bank = "type mockBank struct{ mock.Mock }\nfunc (m *mockBank) Debit(n int) int { return m.Called(n).Int(0) }";
  const generated = "type MockBank struct{ ctrl *gomock.Controller }\nfunc (m *MockBank) Debit(n int) int { return 0 }";
  verdicts("go", [
    [
      "an expectation that is never verified",
      "no-assertion~",
      'b := &mockBank{}\nb.On("Debit", 1)\nPay(b)',
      { top: bank },
    ],
    [
      "a verification with no expectation in sight",
      "real",
      "b := &mockBank{}\nPay(b)\nb.AssertExpectations(t)",
      { top: bank },
    ],
    ["a strict expectation", "real", "b := &MockBank{}\nb.EXPECT().Debit(1).Return(1)\nPay(b)", { top: generated }],
    [
      "a call that must not happen",
      "real",
      "b := &MockBank{}\nb.EXPECT().Debit(gomock.Any()).Times(0)\nPay(b)",
      { top: generated },
    ],
    [
      "an expectation that only the test meets",
      "self-mock",
      "b := &MockBank{}\nb.EXPECT().Debit(1)\nb.Debit(1)",
      { top: generated },
    ],
    [
      "an accessor over production output",
      "real",
      "if _, ok := first(Fare(1)); ok { t.Fail() }",
      { top: "func first(n int) (int, bool) { switch n { case 1: return 1, true }\nreturn 0, false }" },
    ],
    [
      "a check in a hand-written double",
      "real",
      "Pay(&fake{t: t})",
      { top: "type fake struct{ t *testing.T }\nfunc (f *fake) Debit(n int) { require.Equal(f.t, 1, n) }" },
    ],
  ]);
});
