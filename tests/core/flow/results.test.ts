import { describe } from "vitest";
import { verdicts } from "./support.js";

const PINNED = "expect(fare(1)).toBe(290);";

describe("what production code returns", () => {
  const js = (source) => ({ top: 'import { made } from "../src/made";', files: { "src/made.js": source } });
  verdicts("js", [
    [
      "a library's value may be anything",
      "real",
      "expect(made()).toBeTruthy();",
      js("export const made = () => process;"),
    ],
    [
      "a promise with a handler of its own",
      "real",
      "expect(await made()).toBeTruthy();",
      js("export const made = () => fetch().catch(() => false);"),
    ],
    [
      "a frozen object",
      "hollow-assertion~",
      "expect(made()).toBeTruthy();",
      js("export const made = () => Object.freeze({ km: 1 });"),
    ],
    [
      "a field that the constructor is given",
      "real",
      "expect(new made(1).km).toBeTruthy();",
      js("export class made { constructor(km) { this.km = km; } }"),
    ],
    [
      "a static method that a class lacks",
      "real",
      "expect(made()).toBeTruthy();",
      js("class Ride {} export const made = () => Ride.latest();"),
    ],
    ["a method that is picked by a key", "real", "expect(quote(1)[LIMIT]()).toBeTruthy();"],
    [
      "a long chain of methods",
      "real",
      "expect(made.a().b().c().d().e().f().g().h().i()).toBeTruthy();",
      js("export const made = {};"),
    ],
    [
      "a null that other code may have replaced",
      "real",
      "expect(made()).toBeTruthy();",
      js("export function made() { const ride = { km: null }; fill(ride); return ride.km; }"),
    ],
  ]);
  verdicts("go", [
    [
      "a production variable that holds a struct",
      "hollow-assertion~",
      "require.NotNil(t, Flat)",
      { files: { "flat.go": "package fare\ntype Rate struct{ Cents int }\nvar Flat = &Rate{Cents: 1}\n" } },
    ],
    [
      "a method in another file than its type",
      "hollow-assertion~",
      "_, err := MustParse().Total(); require.NoError(t, err)",
      { files: { "total.go": "package fare\nfunc (q *Quote) Total() (int, error) { return 1, nil }\n" } },
    ],
    [
      "a method that a known type lacks",
      "unknown",
      "require.NoError(t, MustParse().Total())",
      { files: { "total.go": "package fare\ntype Bill struct{}\nfunc (b *Bill) Total() error { return nil }\n" } },
    ],
    [
      "a method of an unknown type, known by its name",
      "hollow-assertion~",
      "_, err := Bills()[0].Total(); require.NoError(t, err)",
      {
        files: {
          "total.go":
            "package fare\ntype Bill struct{}\nfunc Bills() []*Bill { return nil }\nfunc (b *Bill) Total() (int, error) { return 1, nil }\n",
        },
      },
    ],
  ]);
  const RUST = {
    files: {
      "src/lib.rs":
        "pub struct Quote { pub cents: u32 }\npub fn parse(text: &str) -> Result<Quote, String> { todo!() }\npub fn cheapest() -> Option<Quote> { None }\nimpl Quote { pub fn total(&self) -> Result<u32, String> { Ok(1) } }\n",
    },
  };
  verdicts("rs", [
    ["an unsigned field of what was unwrapped", "tautology", 'assert!(parse("1").unwrap().cents >= 0);', RUST],
    ["a method of what was unwrapped", "hollow-assertion~", 'assert!(parse("1").unwrap().total().is_ok());', RUST],
    ["an option that is only unwrapped", "hollow-assertion~", "cheapest().unwrap();", RUST],
  ]);
});

describe("success", () => {
  verdicts("go", [
    [
      "the stated check names the unit, not the call after it",
      "unverified-output",
      "require.NoError(t, MustParse().Save()); Fare(1)",
    ],
    [
      "an error that either of two calls gave",
      "unverified-output",
      'err := MustParse().Close(); if os.Getenv("A") == "" { err = MustParse().Save() }; require.NoError(t, err)',
    ],
    ["a library's call on a result", "unverified-output", "require.NoError(t, os.Chdir(fmt.Sprint(Fare(1))))"],
  ]);
  verdicts("rs", [
    ["a result that is converted before it is unwrapped", "unverified-output", "save(1).map(|_| 1).unwrap();"],
    [
      "a conversion of a result that must succeed",
      "unverified-output",
      "u8::try_from(LIMIT).unwrap();",
      { files: { "src/lib.rs": "pub const LIMIT: u32 = 30;\n" } },
    ],
  ]);
});

describe("checks that a wrong result gets round", () => {
  verdicts("js", [
    [
      "a result that a callback helped to make",
      "conditional-assertion",
      "const ride = quote((km) => km); if (ride) expect(ride.cents).toBe(290);",
    ],
  ]);
  verdicts("rs", [
    [
      "an unwrap whose panic is dropped was never a check",
      "no-assertion",
      "let _ = std::panic::catch_unwind(|| { save(1).unwrap(); });",
    ],
  ]);
});

describe("checks that are true by construction", () => {
  verdicts("js", [
    [
      "a planned constant that every path reaches",
      "tautology",
      "expect.assertions(1); fare(1); expect(true).toBe(true);",
    ],
    ["a null that is falsy", "tautology", "const ride = null; expect(ride).toBeFalsy();"],
    [
      "a variable that a function we never saw called may set",
      "real",
      'let cents = 0; const add = () => { cents += fare(0); }; fare(1); eval("add()"); expect(cents).toBe(0);',
    ],
    [
      "an object that is read back and compared with its twin",
      "tautology",
      "const ride = { zone: { km: 1 }, cents: fare(1) }; expect(ride.zone).toEqual({ km: 1 });",
    ],
    ["a result compared with itself", "tautology", "const ride = quote(1); expect(ride).toEqual(ride);"],
    ["a constant on one path, beside a real check", "real", `${PINNED} if (isLong(1)) expect(true).toBe(true);`],
    [
      "a planned marker on the path that a result picks",
      "real",
      "expect.assertions(1); if (isLong(31)) expect(true).toBe(true);",
    ],
  ]);
  verdicts("py", [
    ["an object's own equality", "real", "meter = Meter()\nassert meter == meter"],
    [
      "an alternative that is always true, in a swallowed check",
      "inert-assertion",
      "try:\n    assert fare(1) == 290 or True\nexcept Exception:\n    pass",
    ],
  ]);
  verdicts("go", [
    [
      "a struct that is read back and compared with its twin",
      "tautology",
      "quote := Quote{Legs: Quote{Km: 1}}; require.Equal(t, quote.Legs, Quote{Km: 1})",
    ],
  ]);
});
