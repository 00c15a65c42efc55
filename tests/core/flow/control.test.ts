import { describe } from "vitest";
import { verdicts } from "./support.js";

const PIN = "expect(fare(1)).toBe(290);";

describe("a failure under a condition", () => {
  verdicts("js", [
    ["a conditional throw", "real", "if (fare(1) !== 290) throw new Error('wrong');"],
    ["a throw after an early return", "real", "if (fare(1) === 290) return; throw new Error('wrong');"],
    ["a failure on the right of `or`", "real", "fare(1) === 290 || fail('wrong');"],
    [
      "a helper that always throws, under a condition",
      "real",
      "if (fare(1) !== 290) stop(); ",
      { top: "function stop() { throw new Error('wrong'); }" },
    ],
    ["a throw that the code must not reach, or must contain", "real", "each(() => { throw new Error('boom'); });"],
    [
      "a throw that is a callback's input",
      "hollow-assertion~",
      "expect(each(() => { throw new Error('boom'); })).toBeDefined();",
    ],
    ["a throw that is a trap", "real", "each(() => { throw new Error('should not be called'); });"],
    ["a failure handed over as a callback", "real", "each(fail);"],
    [
      "a constant failure as a marker",
      "real",
      "try { fare(-1); expect(true).toBe(false); } catch (e) { expect(e.message).toBe('no'); }",
    ],
    ["a throw that stages an error", "no-assertion~", "try { throw new Error('boom'); } catch {} fare(1);"],
    [
      "a throw that breaks out of a stream",
      "no-assertion",
      "try { for (const n of fare(1)) throw new Error('boom'); } catch {}",
    ],
    ["a handler that only fails", "unverified-output", "try { fare(1); } catch (e) { fail(e); }"],
    [
      "a handler that fails around a library call",
      "unverified-output",
      "try { JSON.parse('1'); } catch (e) { fail(e); }",
    ],
  ]);
  verdicts("py", [
    [
      "a polling helper that gives up",
      "real",
      "until(lambda: fare(1) == 290)",
      {
        top: "def until(done):\n    while time.time() < 5:\n        if done():\n            return\n    raise AssertionError('late')",
      },
    ],
    [
      "a handler that skips by raising",
      "no-assertion~",
      "try:\n    fare(1)\nexcept KeyError:\n    raise pytest.skip('no')",
    ],
    ["a throw that is expected", "real", "with pytest.raises(KeyError):\n    raise KeyError(fare(1))"],
    ["a comparison that is there to throw", "no-assertion~", "try:\n    Meter() < 1\nexcept TypeError:\n    pass"],
    ["a comparison that is returned", "inert-assertion", "return fare(1) == 290"],
    ["both sides of a dropped conjunction", "inert-assertion", "fare(1) == 290 and not fare(2) == 1"],
  ]);
  verdicts("go", [
    ["a mismatch looked for and then asserted", "real", "if got := Fare(1); got != 290 { require.Equal(t, 290, got) }"],
    ["a match that is only logged", "no-assertion~", 'if Fare(1) == 290 { t.Log("fine") }'],
    ["a callback that must not run", "real", 'Run(func() { t.Fatal("ran") })'],
    ["a deferred check", "real", "n := Fare(1)\ndefer func() { require.Equal(t, 290, n) }()"],
    [
      "a cleanup under a condition",
      "real",
      "n := Fare(1)\nif len(os.Args) > 0 { t.Cleanup(func() { require.Equal(t, 290, n) }) }",
    ],
    [
      "a recovered panic that fails the test",
      "unverified-output",
      "defer func() { if r := recover(); r != nil { t.Fail() } }()\nFare(1)",
    ],
    [
      "a helper's check on its own argument",
      "real",
      "need(t, 1)\nrequire.Equal(t, 290, Fare(1))",
      { top: "func need(t *testing.T, n int) { if n < 0 { t.Fatal() } }" },
    ],
  ]);
  verdicts("rs", [
    [
      "arms that all fail but one",
      "real",
      'match parse("5") { Ok(Quote { cents: 1, .. }) => {}, Ok(_) => panic!(), Err(_) => panic!() }',
    ],
    [
      "a pattern after a check of the same value",
      "real",
      'let r = parse("5"); assert!(r.is_ok()); if let Ok(q) = r { assert_eq!(q.cents, 1); }',
    ],
    [
      "a pattern after an unwrap",
      "conditional-assertion",
      'let q = parse("5").unwrap(); if let Zone::Outer(n) = q.zone { assert_eq!(n, 1); }',
    ],
    [
      "a success guard in a detached thread",
      "real",
      "std::thread::spawn(|| assert!(save(1).is_ok())); assert_eq!(fare(1), 290);",
    ],
    ["a caught panic that is looked at", "real", "let r = std::panic::catch_unwind(|| fare(1)); assert!(r.is_err());"],
  ]);
});

describe("checks that may not run", () => {
  verdicts("js", [
    [
      "after a return on the result",
      "conditional-assertion",
      "const q = quote(1); if (!q) return; expect(q.cents).toBe(290);",
    ],
    [
      "a weak check under a condition",
      "conditional-assertion",
      "const q = quote(1); if (q) expect(q.legs.length).toBeGreaterThan(0);",
    ],
    [
      "after an attempt that returns",
      "conditional-assertion",
      "try { fare(-1); return; } catch {} expect(fare(1)).toBe(290);",
    ],
    ["under a condition on an input", "real", "const km = fare(0); if (km) expect(quote(km).cents).toBe(1);"],
    ["under a condition on the platform", "real", `if (process.platform === "linux") ${PIN}`],
    [
      "under a filter on the items of a result",
      "real",
      "for (const leg of quote(1).legs) if (leg.paid) expect(leg.cents).toBe(1);",
    ],
    ["in a branch that is never taken", "inert-assertion", `if (false) { ${PIN} }`],
    ["in a branch that is always taken", "real", `if (true) { ${PIN} } else { return; }`],
    ["after both arms have left", "no-assertion~", `if (isLong(1)) { return; } else { return; } ${PIN}`],
    [
      "in a function that a library was given out of our sight",
      "real",
      `require("proxyquire")("../src/fare", { a: { b: { c: { d: { e: { f() { ${PIN} } } } } } } });`,
    ],
    [
      "a type-level check in a function that is never called",
      "real",
      "function typesOnly() { expectTypeOf(fare(1)).toBeNumber(); }",
      { top: 'import { expectTypeOf } from "expect-type";' },
    ],
    ["a claim that the compiler enforces", "real", "quote(1) satisfies object;"],
  ]);
});

describe("handlers", () => {
  verdicts("js", [
    [
      "one that keeps the error for later",
      "real",
      "let error; try { fare(-1); } catch (e) { error = e; } expect(error).toBeDefined();",
    ],
    ["one that notes the failure", "real", `let failed = 0; try { ${PIN} } catch { failed = 1; }`],
    [
      "one in a helper that reports it",
      "real",
      "holds();",
      { top: `function holds() { try { ${PIN} return true; } catch { return false; } }` },
    ],
    ["one that retries", "real", `for (let i = 0; i < 3; i++) { try { ${PIN} break; } catch {} }`],
    [
      "one that only checks that there is an error",
      "inert-assertion",
      `try { ${PIN} } catch (e) { expect(e).toBeDefined(); }`,
    ],
    ["a swallowed check beside a real one", "real beside inert-assertion", `${PIN} try { ${PIN} } catch {}`],
    [
      "a swallowed check beside a weak one",
      "inert-assertion~",
      `expect(() => fare(1)).not.toThrow(); try { ${PIN} } catch {}`,
    ],
    [
      "a swallowed crash, whatever the name claims",
      "no-assertion",
      "try { fare(1); } catch {}",
      { name: "does not crash" },
    ],
  ]);
  verdicts("py", [
    [
      "a tuple that holds the base class",
      "inert-assertion",
      "try:\n    assert fare(1) == 290\nexcept (KeyError, builtins.Exception):\n    pass",
    ],
    ["a computed exception type", "real", "try:\n    assert fare(1) == 290\nexcept errors():\n    pass"],
    [
      "a suppressed failure",
      "inert-assertion",
      "import contextlib\nwith contextlib.suppress(AssertionError):\n    assert fare(1) == 290",
    ],
    [
      "a context manager that checks after its block",
      "real",
      "with raising():\n    fare(-1)",
      {
        top: "import contextlib\n@contextlib.contextmanager\ndef raising():\n    try:\n        yield\n    except ValueError:\n        return\n    else:\n        pytest.fail('no')",
      },
    ],
    [
      "a context manager class that checks on exit",
      "real",
      "with Raising() as r:\n    fare(-1)",
      {
        top: "class Raising:\n    def __enter__(self): return self\n    def __exit__(self, kind, error, trace): assert kind is ValueError",
      },
    ],
    ["a context manager of a third party", "unknown", "import acme\nwith acme.watch(Meter()):\n    fare(1)"],
    ["a return inside a with", "no-assertion~", "with open('a') as f:\n    return fare(1)"],
  ]);
});

describe("promises and done", () => {
  const done = { params: "done" };
  verdicts("js", [
    ["a floating chain that the test outlasts", "real", "load(1).then((n) => expect(n).toBe(290)); await load(2);"],
    ["a pending check that is awaited later", "real", "const p = expect(load(-1)).rejects.toThrow(); await p;"],
    ["a rejection's content", "real", "await expect(load(-1)).rejects.toEqual(1);"],
    ["a promise that only has to settle", "unverified-output", "await expect(load(1)).resolves.not.toThrow();"],
    ["done reached from an event", "real", "new Meter().on('paid', () => done());", done],
    ["done given to an event", "real", "new Meter().on('paid', done);", done],
    ["done reached from a plain callback", "unverified-output", "each(() => done());", done],
    ["done given an error to pass on", "unverified-output", "each((error) => done(error));", done],
    [
      "done given a new error under a condition",
      "real",
      "each((n) => { if (n !== 290) done(new Error('wrong')); });",
      done,
    ],
    ["done called straight away", "no-assertion~", "fare(1); done();", done],
    ["done beside a real check", "real", "each((n) => { expect(n).toBe(290); done(); });", done],
    [
      "a type check in a callback that must run",
      "unverified-output",
      "each((n) => { expect(typeof n).toBe('number'); done(); });",
      done,
    ],
    ["a promise that an event resolves", "real", "await new Promise((resolve) => new Meter().on('paid', resolve));"],
    [
      "a promise that is resolved under a condition",
      "real",
      "await new Promise((resolve) => each((n) => { if (n === 290) resolve(n); }));",
    ],
    [
      "a promise that is rejected under a condition",
      "real",
      "await new Promise((_, reject) => { if (fare(1) !== 290) reject(); });",
    ],
    [
      "a promise that is rejected as input",
      "no-assertion~",
      "each(new Promise((_, reject) => reject(new Error('boom'))));",
    ],
    [
      "one planned marker in a callback",
      "unverified-output",
      "expect.assertions(1); each(() => expect(true).toBe(true));",
    ],
    [
      "planned markers that count calls",
      "real",
      "expect.assertions(2); each(() => expect(true).toBe(true)); each(() => expect(1).toBe(1));",
    ],
    ["a plan whose checks we cannot find", "unknown", "expect.assertions(1); fare(1);"],
    ["a polled condition", "real", "await vi.waitUntil(() => isLong(40));", { top: 'import { vi } from "vitest";' }],
    ["a check in a timer", "real", `setTimeout(() => { ${PIN} done(); }, 5);`, done],
  ]);
});
