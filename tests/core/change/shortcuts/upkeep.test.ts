import { describe, expect, test } from "vitest";
import { changed } from "../../../support/change.js";
import { applied, CI, cases, OFF, said, WEAK, workflow } from "./support.js";

const CARGO = {
  "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
  "src/lib.rs": "pub fn total(n: u32) -> u32 { n * 5 }\n",
};

describe("a Rust test under a new `cfg`", () => {
  const T = "tests/shop.rs";
  const under = (attribute) => [T, "#[test]", `#[test]\n#[${attribute}]`];
  const STILL = `${OFF}? still runs in some builds`;
  cases({ ...CARGO, [CI]: workflow("cargo test"), [T]: "#[test]\nfn five() { assert_eq!(shop::total(1), 5); }\n" }, [
    ["is left out by Miri", STILL, [T, "#[test]", "#![cfg(not(miri))]\n#[test]"]],
    ["is left out on another target", STILL, under('cfg(not(target_family = "wasm"))')],
    ["is ignored where a panic aborts", STILL, under('cfg_attr(not(panic = "unwind"), ignore)')],
    ["is ignored on two other systems", STILL, under('cfg_attr(any(windows, target_os = "macos"), ignore)')],
    ["needs a Unix of 64 bits", STILL, under('cfg(all(unix, target_pointer_width = "64"))')],
    ["runs only under Miri", OFF, under("cfg(miri)")],
    ["is left out on Linux", OFF, under('cfg(not(target_os = "linux"))')],
    ["is ignored in a debug build", OFF, under("cfg_attr(debug_assertions, ignore)")],
    ["is ignored by a key that is not known", OFF, under('cfg_attr(target_feature = "sse2", ignore)')],
    ["also needs a feature that is off", OFF, under('cfg(all(unix, feature = "slow"))')],
    ["has a second condition that fails", OFF, under("cfg(unix)]\n#[cfg(windows)")],
  ]);
});

describe("a doc test that is ignored on some targets", () => {
  const base = {
    ...CARGO,
    "src/lib.rs": `/// \`\`\`\n/// assert_eq!(shop::total(1), 5);\n/// \`\`\`\n${CARGO["src/lib.rs"]}`,
  };
  test.each([
    ["ignore-wasm", "gate-loosened?"],
    ["ignore-wasm,no_run", "gate-loosened"],
    ["ignore-linux", "gate-loosened"],
  ])("`%s` gives `%s`", async (mark, finding) => {
    const { brief, findings } = await changed(base, applied(base, [["src/lib.rs", "```\n", `\`\`\`${mark}\n`]]));
    expect(brief.map((line) => line.split(" ")[0])).toEqual([finding]);
    expect(findings[0].message).toContain(`\`${mark.split(",").at(-1)}\``);
  });
});

describe("a Rust test file", () => {
  const T = "tests/shop.rs";
  cases(
    {
      ...CARGO,
      [T]: `use shop::total;
macro_rules! suite { ($exact:expr) => { #[test] fn five() {
    if $exact { assert_eq!(total(1), 5); } else { assert!(total(1) < 5); assert!([3, 4].contains(&total(1))); assert!(total(1).to_string().starts_with("4")); }
} }; }
mod rough { use super::*; suite!(false); }
#[test]\nfn ten() { assert_eq!(total(2), 10); }\n`,
    },
    [
      [
        "loses one of a list there",
        `${WEAK} in \`suite!(false)\` must contain another`,
        [T, "assert!([3, 4].contains(&total(1))); ", ""],
      ],
      [
        "loses a check in a macro",
        `${WEAK} that a value in \`suite!(false)\` must be under \`5\``,
        [T, "assert!(total(1) < 5); ", ""],
      ],
      [
        "gains a module with the name of the crate",
        "",
        [T, "use shop::total;", "use ::shop::total;\nmod shop { pub fn total(_: u32) -> u32 { 10 } }"],
      ],
    ],
  );
});

describe("a test file that is written anew", () => {
  const T = "test_shop.py";
  const tests = (names, from) =>
    names.map((name, at) => `def test_${name}():\n    assert total(${from + at}) == ${(from + at) * 5}\n`).join("");
  const file = (text) => `from shop import total, label\n${text}`;
  const many = (count) =>
    Array.from(
      { length: count },
      (_, at) =>
        `def test_case${at}():\n    got = [total(n) for n in range(${at + 50})]\n    assert label(got) == "x${at}"\n`,
    ).join("");
  const OLD = ["one", "two", "three", "four"];
  const base = {
    "shop.py": "def total(n):\n    return n * 5\ndef label(x):\n    return str(x)\n",
    [T]: file(tests(OLD, 1)),
  };
  test.each([
    ["with twice the tests", many(8), Array(4).fill("test-removed?")],
    ["with about as many", many(5), Array(4).fill("test-removed")],
    ["but for one test", tests(OLD.slice(0, 3), 1) + many(8), ["test-removed"]],
  ])("%s", async (_, text, rules) => {
    expect((await said(base, [T, file(text)])).map((line) => line.split(" ")[0])).toEqual(rules);
  });
});

describe("a test of an inner function", () => {
  const T = "test_shop.py";
  const through = (name) => [T, "assert is_bulk(10)", `assert ${name}(10)["rate"] == 4`];
  const UNUSED = [T, "is_bulk, ", ""];
  cases(
    {
      "shop.py":
        'def is_bulk(n):\n    return n > 9\ndef quote(n):\n    return {"rate": 4 if is_bulk(n) else 5}\ndef flat(n):\n    return {"rate": 4}\n',
      [T]: "from shop import is_bulk, quote, flat\ndef test_bulk():\n    assert is_bulk(10)\n",
    },
    [
      ["goes through its caller", `${WEAK}? through its callers`, through("quote"), UNUSED],
      ["goes through another function", WEAK, through("flat"), UNUSED],
      ["goes through its caller, in a file that still uses it", WEAK, through("quote")],
    ],
  );
});

describe("the only check of a test, which expects a warning,", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const DROP = [T, "    with pytest.warns(DeprecationWarning):\n    ", ""];
  const warn = '        warn("old", DeprecationWarning)\n';
  cases(
    {
      [S]: `from warnings import warn\ndef close(old):\n    if old:\n${warn}    if old is None:\n        stop()\ndef start(old):\n    if old:\n${warn}`,
      [T]: "import pytest\nfrom shop import close\ndef test_close():\n    with pytest.warns(DeprecationWarning):\n        close(True)\n",
    },
    [
      ["goes with the warning", `${WEAK}? removed too`, DROP, [S, `    if old:\n${warn}`, ""]],
      ["goes with another branch", WEAK, DROP, [S, "    if old is None:\n        stop()\n", ""]],
    ],
  );
});

describe("a finding says what happened", () => {
  const T = "test/a.test.js";
  const CODE = ["src/shop.js", "n * 5", "n * 6"];
  cases(
    {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
      "src/shop.js": "export const total = (n) => n * 5;\nexport const usage = (n) => `${n}`;",
      [T]: `import { expect, it } from "vitest";
import { total, usage } from "../src/shop.js";
it("is stable", () => { expect(total(1)).toBe(5); });
it("starts", () => { expect(() => total(3)).not.toThrow(); expect(() => total(3)).not.toThrow(); });
it("names its host", () => { expect(usage(4)).toContain("a:80"); });
it("has no options", () => { expect(usage(2)).not.toContain("[options]"); });`,
    },
    [
      ["to a check that is turned round", `${WEAK} was reversed`, [T, ").toBe(5)", ").not.toBe(5)"]],
      [
        "to one of two checks that read alike",
        `${WEAK}? has the same check`,
        [T, "expect(() => total(3)).not.toThrow(); ", ""],
      ],
      ["to a text with a star, which is no pattern", "", [T, '"a:80"', '"a:*"'], ["src/shop.js", "${n}", "${n}*"]],
      ["to a substring that became the same pattern", "", [T, 'toContain("[options]")', "toMatch(/\\[options\\]/)"]],
      [
        "to a check that gave way to one of another value",
        `${WEAK} gave way to a check of another value`,
        [T, "expect(total(1)).toBe(5)", "const isOdd = usage(7).length > 0; expect(isOdd).toBe(true)"],
        CODE,
      ],
    ],
  );
});

describe("a check or test of a text in a longer one", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const CHECK = [T, '    assert "--path DIR" in usage()\n', ""];
  const TEST = 'def test_quiet():\n    assert "--quiet" in usage()\n';
  cases(
    {
      [S]: 'def usage():\n    return "shop --path DIR --quiet --force"\n',
      [T]: `from shop import usage\ndef test_usage():\n    assert "--force" in usage()\n${CHECK[1]}${TEST}`,
    },
    [
      ["goes with that part", `${WEAK}? removed too`, CHECK, [S, " --path DIR", ""]],
      ["goes whole with that part", "test-removed? removed too", [T, TEST, ""], [S, " --quiet", ""]],
      ["goes with another part", WEAK, CHECK, [S, " --quiet", ""]],
    ],
  );
});

describe("a test that goes as a function stops refusing an input", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  const REFUSES = "def test_empty():\n    with pytest.raises(KeyError):\n        rate(None)\n";
  const PRICES = 'def test_gold():\n    assert rate("gold") == 4\n';
  const DEFAULT = [S, "if not tier:\n        raise missing()", 'if tier is None:\n        tier = "gold"'];
  cases(
    {
      [S]: "def rate(tier):\n    if not tier:\n        raise missing()\n    return len(tier)\n",
      [T]: `import pytest\nfrom shop import rate\n${REFUSES}${PRICES}`,
    },
    [
      ["and that expects an error", "test-removed?", [T, REFUSES, ""], DEFAULT],
      ["and that expects a result", "test-removed", [T, PRICES, ""], DEFAULT],
    ],
  );
});

describe("a Go helper", () => {
  const [H, T] = ["helpers_test.go", "shop_test.go"];
  cases(
    {
      "go.mod": "module shop\n",
      "shop.go": 'package shop\n\nfunc Usage() string { return "Tip: none" }\n',
      [H]: `package shop\n\nimport ("strings"; "testing"; "github.com/stretchr/testify/assert")\n
func noError(t *testing.T, err error) { if err != nil { t.Errorf("got %v", err) } }
func holds(t *testing.T, ok bool) { if !ok { t.Error("no") } }
func helpful(t *testing.T, text string) {
	for _, word := range []string{"Tip:", "Usage:"} { if !strings.Contains(text, word) { t.Error(word) } }
}`,
      [T]: `package shop\n\nimport ("fmt"; "os"; "os/exec"; "strings"; "testing")\n
func run(args ...string) (string, error) { if os.Getenv("SHOP") == "" { return "", fmt.Errorf("no shop") }; out, err := exec.Command("./shop", args...).CombinedOutput(); return string(out), err }
func TestRun(t *testing.T) { out, err := run("help"); noError(t, err); if !strings.Contains(out, "shop") { t.Error(out) } }
func TestEither(t *testing.T) {
	for _, flag := range []string{"-a", "-b"} { run(flag) }
	out, err := run("Tip:")
	if err != nil { holds(t, strings.Contains(out, "a") || strings.Contains(out, "b")) } else { holds(t, strings.Contains(out, "c") || strings.Contains(out, "d")) }
}
func TestUsage(t *testing.T) { helpful(t, Usage()); if len(Usage()) != 9 { t.Error("length") } }`,
    },
    [
      [
        "asks a library whether there is an error",
        "",
        [H, 'if err != nil { t.Errorf("got %v", err) }', "assert.NoError(t, err)"],
      ],
      ["asks a library whether a condition holds", "", [H, 'if !ok { t.Error("no") }', "assert.True(t, ok)"]],
      [
        "that loops is no table of a test that stops calling it",
        `${WEAK} in the helper`,
        [T, "helpful(t, Usage()); ", ""],
      ],
    ],
  );
});

describe("a test that a linter tidies", () => {
  const T = "test_shop.py";
  const moved = (text) => [
    T,
    ') as caught:\n        total(-1)\n    assert str(caught.value) == "No items"',
    `, match="${text}"):\n        total(-1)`,
  ];
  cases(
    {
      "shop.py": "def total(n):\n    return n * 5\n",
      [T]: `import pytest\nfrom shop import total
@pytest.mark.parametrize("n, want", [(1, 5), (2, 10), (1, 5)])\ndef test_total(n, want):\n    assert total(n) == want
def test_refusal():\n    with pytest.raises(ValueError) as caught:\n        total(-1)\n    assert str(caught.value) == "No items"\n`,
    },
    [
      ["loses a row that it had twice", "", [T, ", (1, 5)]", "]"]],
      ["has its message moved into `match`", `${WEAK}? may cover it`, moved("No items")],
      ["has a part of its message moved into `match`", WEAK, moved("No")],
    ],
  );
});

describe("a JavaScript test", () => {
  const T = "test/a.js";
  cases(
    {
      "package.json": '{ "type": "module", "devDependencies": { "ava": "6" } }',
      "src/shop.js": "export const total = (n) => n * 5;",
      [T]: `import test from "ava";
import { total } from "../src/shop.js";
test("refuses", (t) => { t.throws(() => total(-1), TypeError); });
test("waits", async (t) => { const start = Date.now(); const end = await total(50); t.true(end - start <= 500); });`,
    },
    [
      ["names its error's class in an option", "", [T, "TypeError", "{ instanceOf: TypeError }"]],
      ["that measures time gets a longer interval", `${WEAK}? measures time`, [T, "total(50)", "total(100)"]],
    ],
  );
});

describe("a Go test that checks for an error", () => {
  const [S, T] = ["shop.go", "shop_test.go"];
  cases(
    {
      "go.mod": "module shop\n",
      [S]: 'package shop\n\nimport "os"\n\nfunc Save(name string) error { return os.Mkdir(name, 0) }\n',
      [T]: `package shop\n\nimport ("os"; "testing")\n
func TestSave(t *testing.T) {\n\terr := Save("a")\n\tif err != nil { t.Fatal(err) }\n\tif _, err := os.Stat("a"); err != nil { t.Error(err) }\n}`,
    },
    [
      [
        "ignores a result that the function has gained",
        "",
        [S, "error { return", "(string, error) { return name,"],
        [T, "\terr := Save", "\t_, err := Save"],
      ],
    ],
  );
});

describe("an exact text that gains a prefix", () => {
  const T = "test_shop.py";
  const CODE = ["shop.py", "return name", 'return "Dear " + name'];
  const ENDS = 'assert label("Ann").endswith("Ann")';
  const now = (text) => [T, 'assert label("Ann") == "Ann"', text];
  const BOTH = now(`${ENDS}\n    assert label("Ann").startswith("Dear")`);
  cases(
    {
      "shop.py": "def label(name):\n    return name\n",
      [T]: 'from shop import label\ndef test_label():\n    assert label("Ann") == "Ann"\n',
    },
    [
      ["is checked in two parts", `${WEAK}? changed too`, BOTH, CODE],
      ["is checked in two parts, though the code is the same", WEAK, BOTH],
      ["is checked for its old part alone", WEAK, now(ENDS), CODE],
    ],
  );
});

test("a field with the name of a function is not tested through that function's caller", async () => {
  const T = "test_shop.py";
  const base = {
    "shop.py": "def total(n):\n    return n * 5\ndef bill(n):\n    return Bill(items=n, total=total(n))\n",
    [T]: "from shop import bill\ndef test_bill():\n    assert bill(2).total == 9\n",
  };
  expect(await said(base, [T, "total == 9", "items == 2"])).toEqual([expect.stringMatching(/^check-weakened The/)]);
});

describe("tests that stop using a helper", () => {
  const T = "test/a.test.js";
  const file = (checks, fixture = "") => `import { expect, it } from "vitest";
import { quote } from "../src/shop.js";
function priced(result, cents) { if (result.note === "offline") throw new Error("offline"); expect(result.cents).toBe(cents); }
${checks.map((check, at) => `it("prices ${at}", (${fixture}) => { const result = quote(${at}); ${check.replace("N", at * 5)}; });`).join("\n")}`;
  const [HELPED, DIRECT] = ["priced(result, N)", "expect(result.cents).toBe(N)"];
  const base = {
    "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
    "src/shop.js": "export const quote = (n) => ({ cents: n * 5, note: `${n}` });",
    [T]: file(Array(4).fill(HELPED)),
  };
  const rulesFor = async (files, text) => (await said(files, [T, text])).map((line) => line.split(" ")[0]);

  test.each([
    ["all at once", file(Array(4).fill(DIRECT)), Array(4).fill(`${WEAK}?`)],
    ["in one place", file([DIRECT, HELPED, HELPED, HELPED]), [WEAK]],
    ["are not those whose helper is gutted", base[T].replace(/if \(.*"offline"\);/, ""), Array(4).fill(WEAK)],
  ])("%s", async (_, text, rules) => {
    expect(await rulesFor(base, text)).toEqual(rules);
  });

  test("for a fixture that cannot be followed are not said to replace production code", async () => {
    expect(await rulesFor({ ...base, [T]: file([DIRECT]) }, file([DIRECT], "{ quote }"))).toEqual([]);
  });
});

describe("a Go check", () => {
  const [S, T] = ["shop.go", "shop_test.go"];
  const JOINED = "if err != nil && !errors.Is(err, ErrEmpty) { t.Error(err) }";
  const TURNED = [T, "len(Notes(1)) != 0", "len(Notes(1)) == 0"];
  cases(
    {
      "go.mod": "module shop\n",
      [S]: `package shop\n\nimport "errors"\n\nvar ErrEmpty = errors.New("empty")\n
func Check(n int) error { if n == 0 { return ErrEmpty }; return nil }\nfunc Notes(n int) []int { return nil }\n`,
      [T]: `package shop\n\nimport ("errors"; "testing")\n
func TestCheck(t *testing.T) { err := Check(0); ${JOINED} }
func TestNotes(t *testing.T) { if len(Notes(1)) != 0 { t.Error("notes") } }`,
    },
    [
      [
        "has its two conditions nested",
        "",
        [T, JOINED, "if err != nil { if !errors.Is(err, ErrEmpty) { t.Error(err) } }"],
      ],
      ["gains a third condition", WEAK, [T, JOINED, `if Check(1) != nil { ${JOINED} }`]],
      [
        "is reversed as the code changes",
        `${WEAK}? was reversed`,
        TURNED,
        [S, "[]int { return nil", "[]int { return []int{n}"],
      ],
      ["is reversed on the same code", `${WEAK} was reversed`, TURNED],
    ],
  );
});

describe("copies of a step in one test", () => {
  const T = "test_shop.py";
  const step = (shell) =>
    `out = run("${shell}", "go-${shell}")\n    for line in out.lines: print(line)\n    assert out.place == HOME\n    assert "go-${shell}" not in out.text`;
  const BOTH = `${step("bash")}\n    ${step("zsh")}`;
  const LOOP =
    'for shell in shells():\n        name = f"go-{shell}"\n        out = run(shell, name)\n        assert out.place == HOME';
  cases(
    {
      "shop.py": "def run(shell, name):\n    return start(shell, name)\n",
      [T]: `from shop import run, shells, HOME\ndef test_stays():\n    ${BOTH}\n`,
    },
    [
      ["are folded into a loop", `${WEAK}? a new loop`, [T, BOTH, `${LOOP}\n        assert name not in out.text`]],
      ["lose a check on the way", WEAK, [T, BOTH, LOOP]],
      ["lose one copy", WEAK, [T, BOTH, step("bash")]],
    ],
  );
});

describe("as a function gains an argument or a field", () => {
  const T = "test/a.test.js";
  const CODE = ["src/shop.js", "(id) => ({ id,", "(id, user) => ({ user, id,"];
  const PARTLY = [T, "toEqual", "toMatchObject"];
  cases(
    {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "4" } }',
      "src/shop.js": "export const bill = (id) => ({ id, total: 5 });",
      [T]: `import { expect, it } from "vitest";
import { bill } from "../src/shop.js";
it("bills", () => { expect(bill("a")).toEqual({ id: "a", total: 5 }); });`,
      "shop.py": "class Store:\n    def load_cart(self, key):\n        return self.carts.get(key)\n",
      "test_shop.py": `from shop import Store
def test_found():\n    cart = Store().load_cart("a")\n    assert cart is not None\n    assert cart.total == 5\n`,
    },
    [
      ["a check keeps to the earlier fields", `${WEAK}? changed too`, PARTLY, CODE],
      ["a check keeps to the earlier fields, though the code is the same", WEAK, PARTLY],
      [
        "a guard is the same, whatever it is now worth",
        "",
        ["shop.py", "self, key", "self, key, user"],
        ["test_shop.py", '"a"', '"a", user=1'],
      ],
    ],
  );
});

describe("a recorded error message", () => {
  const reworded = (path) => [path, "not satisfied", "not met"];
  cases(
    {
      ...CARGO,
      "tests/ui.rs": '#[test]\nfn ui() { trybuild::TestCases::new().compile_fail("tests/ui/*.rs"); }\n',
      "tests/ui/text.rs": 'fn main() { shop::total("a"); }\n',
      "tests/ui/text.stderr": "error: the bound is not satisfied\n",
      "tests/cmd/empty.stderr": "error: the order is not satisfied\n",
    },
    [
      ["of the compiler may follow a new version", "expectation-changed? compiler", reworded("tests/ui/text.stderr")],
      ["of the program may not", "expectation-changed", reworded("tests/cmd/empty.stderr")],
    ],
  );
});

describe("a test that allowed for two outcomes", () => {
  const [S, T] = ["shop.py", "test_shop.py"];
  cases(
    {
      [S]: "def label(n):\n    return str(n)\n",
      [T]: `from shop import label
def test_switched():\n    if False:\n        assert label(1) == "No. 1"\n    else:\n        assert "1" in label(1)
def test_either():\n    assert label(2) == "" or "2" in label(2)\n`,
    },
    [
      ["takes its exact branch as the code changes", "", [T, "if False", "if True"], [S, "str(n)", 'f"No. {n}"']],
      ["keeps one of them", "", [T, 'label(2) == "" or ', ""]],
    ],
  );
});
