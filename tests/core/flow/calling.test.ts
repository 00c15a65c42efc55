import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, jsFiles, verdicts } from "./support.js";

const PINNED = "expect(fare(1)).toBe(290);";
const AVA = 'import test from "ava";';
const KIT = 'import * as kit from "acme-kit";';
const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

describe("classes", () => {
  const BASE = "class Base:\n    def verify(self, cents): assert cents == 290\n";
  verdicts("py", [
    [
      "super() in a method that is itself inherited, past an unknown base",
      "real",
      "Leaf().verify(fare(1))",
      {
        top: `import acme\n${BASE}class Middle(Base):\n    def verify(self, cents): super().verify(cents)\nclass Leaf(acme.Mixin, Middle): pass`,
      },
    ],
    [
      "super() in a class method",
      "real",
      "Leaf.verify(fare(1))",
      {
        top: "class Base:\n    @classmethod\n    def verify(cls, cents): assert cents == 290\nclass Leaf(Base):\n    @classmethod\n    def verify(cls, cents): super().verify(cents)",
      },
    ],
    [
      "a base that is inherited twice",
      "real",
      "Both().verify(fare(1))",
      { top: `${BASE}class Left(Base): pass\nclass Right(Base): pass\nclass Both(Left, Right): pass` },
    ],
    ["super() outside a class", "real", "meter = Meter()\nassert super(Meter, meter).start(1) == fare(1)"],
    [
      "a member of a dotted or a computed base",
      "real",
      "assert Ride(km=1).cents == 290",
      { top: "import acme\nclass Ride(fares.Meter, acme.mixin()): pass" },
    ],
    [
      "an instance whose call is inherited from production code",
      "real",
      "assert Ride()(1) == 290",
      { top: "class Ride(Meter): pass" },
    ],
    [
      "a helper under an unknown decorator",
      "real",
      "verify(fare(1))",
      { top: "import acme\n@acme.retry\ndef verify(cents): assert cents == 290" },
    ],
    [
      "a property that is read as the file loads",
      "real",
      "assert CENTS == 290",
      { top: "class Ride:\n    @property\n    def cents(self): return fare(1)\nCENTS = Ride().cents" },
    ],
  ]);
  verdicts("js", [
    [
      "super in an object literal",
      "real",
      "const ride = { cents() { return super.valueOf(); } }; expect(ride.cents()).toBe(fare(1));",
    ],
    [
      "super in a static field",
      "real",
      "expect(Ride.cents).toBe(fare(1));",
      { top: "class Ride extends Meter { static cents = super.rate(); }" },
    ],
    [
      "a hand-written mock with no fields",
      "real",
      "expect(quote(new MockBank())).toEqual({ cents: 290 });",
      { top: "class MockBank { pay() {} }" },
    ],
  ]);
  verdicts("rs", [
    [
      "a function in a field",
      "real",
      "let rig = Rig { verify: |cents| assert_eq!(cents, 290) }; (rig.verify)(fare(1));",
      { top: "struct Rig { verify: fn(u32) }" },
    ],
    [
      "a field that the struct's rest fills in",
      "real",
      "let rig = Rig { km: 1, ..Rig::default() }; assert_eq!(rig.len, 0);",
      { top: "#[derive(Default)] struct Rig { km: u32, len: u32 }" },
    ],
    [
      "a write through a pointer",
      "real",
      "let mut cents = 0; let slot = &mut cents; *slot = fare(1); assert_eq!(cents, 290);",
    ],
    [
      "a pattern that holds a literal and a reference",
      "real",
      "let (1, &cents) = (1, &fare(1)) else { return }; assert_eq!(cents, 290);",
    ],
    [
      "a value that the other arm refuses",
      "real",
      'let quote = match parse("1") { Ok(quote) => quote, Err(_) => panic!() }; assert_eq!(quote.cents, 290);',
    ],
    [
      "text written into a buffer",
      "real",
      'let mut text = String::new(); writeln!(text, "{}", fare(1)); assert_eq!(text, "290");',
    ],
    [
      "a write to what a call lends",
      "real",
      "let mut all = vec![0]; *slot(&mut all) = fare(1); assert_eq!(all[0], 290);",
    ],
  ]);
  verdicts("go", [
    [
      "a field that a positional literal does not list",
      "real",
      "quote := Quote{1}; require.Equal(t, Fare(1), quote.Cents)",
    ],
    [
      "a check in a function that replaces a production variable",
      "real",
      "OnFare = func(cents int) { require.Equal(t, 290, cents) }; Fare(1)",
      { files: { "hook.go": "package fare\nvar OnFare func(int)\n" } },
    ],
    ["a deferred panic", "real", 'if Fare(1) != 290 { defer panic("wrong") }'],
    [
      "a mock that is a list, with no fields",
      "real",
      "ids := MockIDs{1}; Pay(ids); require.Equal(t, 1, ids.Len())",
      { top: "type MockIDs []int\nfunc (m MockIDs) Len() int { return len(m) }" },
    ],
    ["a recover outside any function", "real", "require.Equal(t, early, Fare(1))", { top: "var early = recover()" }],
  ]);
});

describe("arguments", () => {
  verdicts("js", [
    [
      "an argument that is left out is undefined",
      "tautology",
      "const verify = (cents) => expect(cents).toBeUndefined(); verify();",
    ],
    [
      "the rest of a callback's arguments",
      "conditional-assertion",
      "each((...all) => { expect(all).toEqual([290]); });",
    ],
    [
      "a loop over the rest of a helper's arguments",
      "real",
      "const verify = (...all) => { for (const cents of all) expect(cents).toBe(290); }; verify(fare(1));",
    ],
    [
      "a handler in an object that is passed twice",
      "conditional-assertion",
      "const on = { fare(cents) { expect(cents).toBe(290); } }; tip(on); tip(on);",
    ],
    ["a function that production code made", "real", "expect(quote(1)(2)).toBe(290);"],
    [
      "a variable that never holds a function",
      "no-assertion~",
      "let hook = null; if (isLong(1)) hook = false; hook?.();",
    ],
    [
      "the test's handle, given to a function with no name",
      "unknown",
      "(await load(1))(t);",
      { params: "t", top: AVA },
    ],
    [
      "a production file's function that takes the test's handle",
      "real",
      "probe(t);",
      {
        params: "t",
        top: `${AVA} import { probe } from "../src/probe";`,
        files: { "src/probe.js": "export function probe(t) { t.is(process.pid, 4); }" },
      },
    ],
    ["a destructuring default", "real", "let cents; ({ cents = 0 } = quote(1)); expect(cents).toBe(290);"],
  ]);
  verdicts("py", [
    [
      "keywords beside a positional argument",
      "real",
      "verify(1, cents=fare(1))",
      { top: 'def verify(km, **got): assert got["cents"] == 290' },
    ],
    ["a fixture of paths, which cannot fail the test", "no-assertion~", "fare(tmp_path)", { params: "tmp_path" }],
    [
      "an import with a stand-in",
      "real",
      "try:\n    from fares import quote as made\nexcept ImportError:\n    made = None\nassert made(1) == 290",
    ],
    ["a manager that is not a call", "real", "meter = Meter()\nwith meter:\n    assert fare(1) == 290"],
    ["a write to a slice", "real", "cents = [0]\ncents[:] = [fare(1)]\nassert cents == [290]"],
    [
      "a tuple of suppressed types that takes in failures",
      "inert-assertion",
      "with contextlib.suppress((KeyError, AssertionError)):\n    assert fare(1) == 290",
      { top: "import contextlib" },
    ],
    [
      "a tuple of types that takes in failures",
      "inert-assertion",
      "try:\n    assert fare(1) == 290\nexcept (KeyError, AssertionError):\n    pass",
    ],
  ]);
});

describe("members", () => {
  verdicts("js", [
    [
      "a key held in a constant",
      "tautology",
      'const key = "km"; const ride = { km: 1, cents: fare(1) }; expect(ride[key]).toBe(1);',
    ],
    [
      "a computed key of a list that was filled",
      "real",
      "const all = []; all.push(fare(1)); expect(all[LIMIT]).toBe(290);",
    ],
    ["a method of a production list", "real", "LIMIT.push(1); expect(LIMIT.includes(1)).toBe(true);"],
    ["a chain that starts at the value", "real", "fare(1).should.equal(290);"],
    ["a field named like a method", "real", "expect(quote(1).filter).toBe(290);"],
    [
      "a member of either of two results",
      "real",
      "const ride = isLong(1) ? quote(1) : quote(2); expect(ride.cents).toBe(290);",
    ],
    [
      "a member of either of two libraries",
      "real",
      "const lib = isLong(1) ? loose : strict; lib.equal(fare(1), 290);",
      { top: 'import loose from "node:assert"; import strict from "node:assert/strict";' },
    ],
    [
      "a member of a result or of its stand-in",
      "real",
      "const ride = isLong(1) ? quote(1) : { cents: 290 }; expect(ride.cents).toBe(290);",
    ],
    [
      "a member that neither literal has",
      "real",
      "const ride = isLong(1) ? { km: 1 } : { km: 2 }; tip(ride); expect(ride.cents).toBe(290);",
    ],
    [
      "a loop over either of two lists",
      "real",
      "for (const cents of isLong(1) ? [290] : [...[fare(1)]]) expect(cents).toBe(290);",
    ],
    ["a method of the environment itself", "real", 'fare(1); expect(process.env.includes("A")).toBe(true);'],
    [
      "an unlisted member of an assertion",
      "no-assertion~",
      "fare(1); assert.equal.length;",
      { top: 'import assert from "node:assert";' },
    ],
    [
      "an assertion that is named and not called",
      "inert-assertion",
      "fare(1); assert.equal;",
      { top: 'import assert from "node:assert";' },
    ],
    ["an unknown library's member that is only read", "no-assertion~", "fare(1); kit.version;", { top: KIT }],
    [
      "an unknown library that only a hook calls",
      "no-assertion~",
      "fare(1);",
      { top: `${KIT} beforeEach(() => { kit.reset(); kit.seed(fare(1)); });` },
    ],
  ]);
  verdicts("py", [
    [
      "a method that is taken from a library's class",
      "no-assertion~",
      'socket.socket.bind(fare(1), ("", 0))',
      { top: "import socket" },
    ],
  ]);
  verdicts("rs", [
    [
      "a field of a command's output",
      "real",
      'let out = std::process::Command::new("cab").output().unwrap(); assert_eq!(out.stdout.len(), 3);',
    ],
  ]);
});

describe("modules", () => {
  const PACKAGE = { "tests/__init__.py": "" };
  verdicts("py", [
    [
      "production code that a helper module passes on",
      "hollow-assertion~",
      "assert quote(1)",
      { top: "from tests.kit import *", files: { ...PACKAGE, "tests/kit.py": "from fares import quote\n" } },
    ],
    [
      "production code that a helper module renames",
      "hollow-assertion~",
      "assert priced(1)",
      { top: "from tests.kit import *", files: { ...PACKAGE, "tests/kit.py": "from fares import quote as priced\n" } },
    ],
    [
      "a helper module in a package",
      "real",
      "kit.verify(fare(1))",
      {
        top: "from tests import kit",
        files: { ...PACKAGE, "tests/kit.py": "def verify(cents): assert cents == 290\n" },
      },
    ],
    [
      "a production module in a package",
      "hollow-assertion~",
      "assert zones.listed()",
      {
        top: "from cab import zones",
        files: { "cab/__init__.py": "", "cab/zones.py": "def listed(): return {'inner': 1}\n" },
      },
    ],
    ["a name that is defined by itself", "real", "assert fare(1) == round", { top: "round = round" }],
  ]);
  verdicts("js", [
    [
      "a default import of a module with no default",
      "hollow-assertion",
      "expect(fares.quote(1)).toBeTruthy();",
      { top: 'import fares from "../src/fare";' },
    ],
    [
      "a default import of a mocked module",
      "self-mock",
      "expect(rates.base()).toBe(250);",
      {
        top: 'jest.mock("../src/rates", () => ({ base: jest.fn(() => 250) })); import rates from "../src/rates";',
        files: { "src/rates.ts": "export const base = () => 1;" },
      },
    ],
    [
      "a constant that a suite reads before its line",
      "real",
      "expect(LATE).toBe(290);",
      { top: 'describe("early", () => { const seen = LATE; }); var LATE = fare(1);' },
    ],
  ]);
});

describe("limits", () => {
  test("only so many checks of one test are kept", async () => {
    const { checks } = await factsOf(
      "js",
      repeated(2001, () => PINNED),
    );
    expect(checks).toHaveLength(2000);
  });

  verdicts("js", [
    [
      "a table of many rows",
      "real",
      `const all = [${repeated(450, (km) => `fare(${km}),`)}]; for (const cents of all) expect(cents).toBe(290); if (isLong(1)) expect(all).toEqual([]);`,
    ],
  ]);

  test("a file that cannot be followed to its end keeps the tests found so far, and says so", async () => {
    const chain = `const n0 = 1;\n${repeated(6000, (index) => `const n${index + 1} = n${index};`)}\nexport const last = n6000;`;
    const text = `test("a", () => { ${PINNED} });\nconst { last } = require("./support/chain");`;
    const { facts, verdicts: found } = await audit(jsFiles(text, { "test/support/chain.ts": chain }));
    expect(found).toEqual({ a: "real" });
    expect(facts.files.flatMap((file) => file.unknown.map(({ reason }) => reason.split(":")[0]))).toEqual([
      "its tests cannot all be found",
    ]);
  });
});
