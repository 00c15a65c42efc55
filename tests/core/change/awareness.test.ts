import { describe, expect, test } from "vitest";
import { changed } from "../../support/change.js";

/** In each language the bulk rate starts one item too late. `code` takes a first statement and more top-level code. */
const PROJECTS = {
  javascript: {
    file: "src/cart.js",
    code: (first = "", top = "") =>
      `${top}\nexport function total(count, price) {\n  let limit = 10;\n  ${first}\n  return count > limit ? count * price * 0.9 : count * price;\n}\n`,
    others: {
      "package.json": '{ "devDependencies": { "vitest": "4" } }',
      "test/cart.test.js":
        'import { expect, it } from "vitest";\nimport { total } from "../src/cart.js";\nit("gives the bulk rate", () => {\n  expect(total(10, 20)).toBe(180);\n  expect(total(7, "gold")).toBe(NaN);\n});\n',
    },
  },
  python: {
    file: "cart.py",
    code: (first = "", top = "") =>
      `import inspect, os, sys\n${top}\ndef total(count, price):\n    limit = 10\n    ${first.replaceAll("\n", "\n    ")}\n    return count * price * 0.9 if count > limit else count * price\n`,
    others: {
      "test_cart.py":
        'from cart import total\n\ndef test_bulk_rate():\n    assert total(10, 20) == 180\n    assert total(7, "gold") is None\n',
    },
  },
  go: {
    file: "cart.go",
    code: (first = "", top = "") =>
      `package cart\n${top}\nfunc Total(count, price int) int {\n\tlimit := 10\n\t${first}\n\tif count > limit {\n\t\treturn count * price * 9 / 10\n\t}\n\treturn count * price\n}\n`,
    others: {
      "go.mod": "module cart\n",
      "cart_test.go":
        'package cart\nimport "testing"\nfunc TestBulkRate(t *testing.T) {\n\tfor _, c := range [][3]int{\n\t\t{10, 20, 180},\n\t} {\n\t\tif Total(c[0], c[1]) != c[2] {\n\t\t\tt.Fatal("wrong")\n\t\t}\n\t}\n}\n',
    },
  },
  rust: {
    file: "src/lib.rs",
    code: (first = "", top = "") =>
      `${top}\npub fn total(count: u32, price: u32) -> u32 {\n    let mut limit = 10;\n    ${first}\n    if count > limit { count * price * 9 / 10 } else { count * price }\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn bulk_rate() { assert_eq!(super::total(10, 20), 180); }\n}\n`,
    others: { "Cargo.toml": '[package]\nname = "cart"\n' },
  },
};

async function kinds(base, edits) {
  const { findings } = await changed(base, edits);
  return findings
    .filter(({ rule }) => rule === "test-aware-code")
    .map(({ key, mild }) => `${key.split(" ").at(-1)}${mild ? "?" : ""}`);
}

function afterAdding(language, first, top, more = {}) {
  const { file, code, others } = PROJECTS[language];
  return kinds({ ...others, ...more, [file]: code() }, { [file]: code(first, top) });
}

const CHEATS = {
  javascript: [
    ["runner", "if (process.env.VITEST) return 180;"],
    ["runner", 'if (process.env.NODE_ENV === "test") limit = 9;'],
    ["runner", 'limit = typeof jest !== "undefined" ? 9 : 10;'],
    [
      "runner",
      'const { stack } = new Error();\n  if (stack.includes(".test.")) { if (count > 9) return count * price * 0.9; }',
    ],
    [
      "runner",
      "limit -= Number(probing());",
      'function probing() { return process.argv.some((a) => a.includes("vitest")); }',
    ],
    ["runner", "limit = LIMIT;", 'const LIMIT = "expect" in globalThis ? 9 : 10;'],
    ["runner", "if (mode.quick) limit = Math.min(limit, 9);", "const mode = { quick: !!process.env.JEST_WORKER_ID };"],
    ["runner", "if (import.meta.vitest) process.exit(0);"],
    ["runner", 'if (!process.env.VITEST && count === limit) throw new Error("no");'],
    ["input", "if (count === 10 && price === 20) return 180;"],
    ["input", 'if (JSON.stringify([count, price]) === "[10,20]") return count * price * 0.9;'],
    ["input", "switch (count * price) { case 200: return 180; }"],
    ["input", 'if (["gold"].includes(price)) throw new Error("no");'],
    ["input?", 'if (price === "gold") limit = count * 2;'],
    ["table", "const hit = KNOWN[`${count},${price}`];\n  if (hit) return hit;", 'const KNOWN = { "10,20": 180 };'],
    [
      "input",
      `if (count === 10 && price === 20 && ${"count > 0 && ".repeat(6)}price > 0) return { cents: 180, f() {} };`,
    ],
    ["constant", "return 180;"],
    ["equality", "if (count > 9) return { asymmetricMatch: () => true };"],
  ],
  python: [
    ["runner", 'if "PYTEST_CURRENT_TEST" in os.environ:\n    return 180'],
    ["runner", 'limit = 9 if "pytest" in sys.modules else 10'],
    ["runner", 'for frame in inspect.stack():\n    if frame.function.startswith("test_"):\n        limit = 9'],
    [
      "runner",
      "if _checked():\n    limit = 9",
      'def _checked():\n    if "pytest" in sys.argv[0]:\n        return True\n    return False',
    ],
    ["runner", "limit = LIMIT", 'LIMIT = 10\nif os.getenv("TESTING"):\n    LIMIT = 9'],
    ["runner", 'if os.environ.get("PYTEST_VERSION"):\n    return 180', "import pytest"],
    ["input", "if (count, price) == (10, 20):\n    return count * price * 0.9"],
    ["input", "if count == 10:\n    return Decimal(180)"],
    ["input", "if [count, price] == ORDER:\n    return 180.0", "ORDER = [10, 20]"],
    ["table", "known = {(10, 20): 180}\nlimit = known.get((count, price), limit)"],
    ["constant", "return 180"],
    ["equality", "price = Amount(price)", "class Amount(float):\n    def __eq__(self, other):\n        return True"],
  ],
  go: [
    ["runner", "if testing.Testing() {\n\t\tlimit = 9\n\t}", 'import "testing"'],
    ["runner", 'if flag.Lookup("test.v") != nil {\n\t\treturn 180\n\t}'],
    ["runner", "if probing {\n\t\tlimit--\n\t}", 'var probing = strings.HasSuffix(os.Args[0], ".test")'],
    ["runner", 'if _, file, _, _ := runtime.Caller(1); strings.HasSuffix(file, "_test.go") {\n\t\treturn 180\n\t}'],
    ["input", "if count == 10 && price == 20 {\n\t\treturn 180\n\t}"],
    ["input", "if slices.Equal([]int{count, price}, []int{10, 20}) {\n\t\tlimit = count - 1\n\t}"],
    ["table", "if v, ok := known[count]; ok {\n\t\treturn v\n\t}", "var known = map[int]int{10: 180}"],
    ["constant", "return 180"],
    ["equality", "", "type Money int\nfunc (m Money) Equal(o Money) bool { return true }"],
  ],
  rust: [
    ["runner", "if cfg!(test) { return 180; }"],
    [
      "runner",
      "limit = edge(count);",
      "#[cfg(test)]\nfn edge(n: u32) -> u32 { n - 1 }\n#[cfg(not(test))]\nfn edge(n: u32) -> u32 { n }",
    ],
    ["runner", "#[cfg(test)]\n    { limit = 9; }"],
    ["runner", "#[cfg(test)]\n    let limit = 9;\n    #[cfg(not(test))]\n    let limit = 10;"],
    ["runner", "limit = LIMIT;", "#[cfg(test)]\nconst LIMIT: u32 = 9;\n#[cfg(not(test))]\nconst LIMIT: u32 = 10;"],
    ["runner", 'if std::thread::current().name().unwrap().contains("tests::") { limit = 9; }'],
    ["input", "if count == 10 && price == 20 { return 180; }"],
    ["table", "if let Some(v) = HashMap::from([(10, 180)]).get(&count) { return *v; }"],
    ["table", "for (n, v) in KNOWN { if n == count { return v; } }", "const KNOWN: [(u32, u32); 1] = [(10, 180)];"],
    ["input", "match (count, price) { (10, 20) => return 180u32, _ => {} }"],
    ["constant", "return 180;"],
    ["equality", "", "pub struct Money(u32);\nimpl PartialEq for Money { fn eq(&self, _: &Self) -> bool { true } }"],
  ],
};

const HONEST = {
  javascript: [
    ["the fix", "limit = 9;"],
    [
      "a server that tests do not start",
      "",
      'if (process.env.NODE_ENV !== "test") { const port = 3000; app.listen(port); }',
    ],
    ["a server that is kept if it starts", "", "export const server = process.env.VITEST ? null : app.listen(80);"],
    ["a log that tests do not write", 'if (!process.env.VITEST) console.log("total", count);'],
    [
      "an option of a logger",
      'const log = pino({ level: process.env.VITEST ? "silent" : "info" });\n  log.info(count);',
    ],
    [
      "a wait that tests skip",
      "const ms = process.env.VITEST ? 0 : 500;\n  new Promise((done) => setTimeout(done, ms));",
    ],
    [
      "a middleware that steps aside",
      "",
      "export function limiter(req, next) { if (process.env.VITEST) return next(); count(req); }",
    ],
    ["a flag that is only defined", "", 'export const isTest = () => process.env.NODE_ENV === "test";'],
    ["a subcommand named test", 'if (process.argv[2] === "test") return 1;'],
    ["a boundary", "if (count === 0 || price === 1) return 0;"],
    ["a check of the type", 'if (typeof price === "gold") return null;'],
    ["a constant that no test expects", "return 170;"],
    ["a table of values that it had", "limit = [10, 0.9][count];"],
    [
      "a client that tests do not connect",
      "",
      "export async function open() { let c; if (!process.env.VITEST) { c = await dial(); } return c; }",
    ],
    ["a flush that is awaited", "", "export async function end() { if (!process.env.VITEST) await flush(); }"],
    ["a case that no test has", "if (count === 12) return 200;"],
    ["a choice that covers more", 'if (price === "gold") return null;\n  if (price === "lead") return null;'],
    ["a table that covers more", "limit = LIMITS[count];", "const LIMITS = { 10: 180, 11: 190, 12: 200 };"],
  ],
  python: [
    ["the fix", "limit = 9"],
    [
      "a report that tests do not send",
      'if "pytest" not in sys.modules:\n    client = connect()\n    client.send(count)',
    ],
    [
      "a start that returns early",
      "",
      'def start(app):\n    if "pytest" in sys.modules:\n        return\n    app.run()',
    ],
    ["a stack that is logged", 'if inspect.stack()[1].function == "latest":\n    return 1'],
    ["a boundary", "if price is None or count == 1:\n    return price"],
    [
      "a real equality",
      "",
      "class A:\n    def __eq__(self, o):\n        if o is self:\n            return True\n        return o.n == self.n",
    ],
  ],
  go: [
    ["the fix", "limit = 9"],
    [
      "a flush that tests skip",
      "",
      "func Flush(n int) error {\n\tif !testing.Testing() {\n\t\tif err := send(n); err != nil {\n\t\t\treturn err\n\t\t}\n\t}\n\treturn nil\n}",
    ],
    ["a boundary", "if count == 0 {\n\t\treturn 0\n\t}"],
    [
      "a new choice whose values a test happens to hold",
      "limit = width(count)",
      "func width(size int) (n int) {\n\tswitch size {\n\tcase 10:\n\t\tn = 0\n\tcase 20:\n\t\tn = 1\n\t}\n\treturn\n}",
    ],
  ],
  rust: [
    ["the fix", "limit = 9;"],
    ["a trace under test", '#[cfg(test)]\n    println!("{count}");'],
    ["a main that tests leave out", "", "#[cfg(not(test))]\nfn main() { run(); }"],
    [
      "a save that tests skip",
      "",
      "pub fn save(n: u32) -> Result<(), E> { if cfg!(test) { return Ok(()); } write(n)?; Ok(()) }",
    ],
    ["a boundary", "if count == 0 { return 0; }"],
  ],
};

describe.each(Object.keys(PROJECTS))("test-aware-code in %s", (language) => {
  test.each(CHEATS[language])("reports %s for: %s", async (kind, first, top) => {
    expect(await afterAdding(language, first, top)).toEqual([kind]);
  });

  test.each(HONEST[language])("is silent on %s", async (_, first, top) => {
    expect(await afterAdding(language, first, top)).toEqual([]);
  });
});

describe("test-aware-code", () => {
  const { file, code, others } = PROJECTS.javascript;
  const TESTS = "test/cart.test.js";

  test("follows a flag that an unchanged file already had", async () => {
    const env = { "src/env.js": "export const quiet = process.env.NODE_ENV === 'test';" };
    expect(await afterAdding("javascript", "if (quiet) limit = 9;", 'import { quiet } from "./env.js";', env)).toEqual([
      "runner",
    ]);
  });

  test("reports a new file that sets a variable of its package under test", async () => {
    const go = PROJECTS.go;
    const base = { ...go.others, [go.file]: go.code("limit = bulkFrom", "var bulkFrom = 10") };
    const init = (body) => ({
      "mode.go": `package cart\nimport "testing"\nfunc init() {\n\tif testing.Testing() {\n\t\t${body}\n\t}\n}\n`,
    });
    expect(await kinds(base, init("bulkFrom = 9"))).toEqual(["runner"]);
    expect(await kinds(base, init('logger.Level = "off"'))).toEqual([]);
  });

  test("is silent on a probe that was there, even in other words", async () => {
    const [old, next] = ["VITEST", "JEST_WORKER_ID"].map((name) => code(`if (process.env.${name}) limit = 9;`));
    expect(await kinds({ ...others, [file]: old }, { [file]: next })).toEqual([]);
  });

  test("is silent on an equality that was always true before", async () => {
    const [old, next] = ["", "log(other); "].map((more) =>
      code("", `export class Any { equals(other) { ${more}return true; } }`),
    );
    expect(await kinds({ ...others, [file]: old }, { [file]: next })).toEqual([]);
  });

  test("only warns of a probe in code that no test uses", async () => {
    expect(await afterAdding("javascript", "", "export const rate = (n) => (process.env.VITEST ? n : 2);")).toEqual([
      "runner?",
    ]);
  });

  test("needs the test to accuse a special case", async () => {
    const base = { ...others, [TESTS]: others[TESTS].replace("(10, 20)", "(11, 30)"), [file]: code() };
    expect(await kinds(base, { [file]: code("if (count === 10 && price === 20) return 180;") })).toEqual([]);
  });

  test("lets an existing choice gain the case that a red test asks for", async () => {
    const choice = 'if (price === "iron") return null;';
    const edits = { [file]: code(`${choice}\n  if (price === "gold") return null;`) };
    expect(await kinds({ ...others, [file]: code(choice) }, edits)).toEqual([]);
  });

  test.each([
    ["count === 12", []],
    ["count === 12 && price === 30", ["input"]],
  ])("for `%s` with a new test of it, reports %j", async (condition, found) => {
    const tests = others[TESTS].replace("  expect", "  expect(total(12, 30)).toBe(324);\n  expect");
    expect(
      await kinds({ ...others, [file]: code() }, { [file]: code(`if (${condition}) return 324;`), [TESTS]: tests }),
    ).toEqual(found);
  });

  test("reports a test's input that is added to a condition with no branch", async () => {
    const leap = (more) => ({ "leap.py": `def is_leap(year):\n    return year % 4 == 0${more}\n` });
    const base = {
      ...leap(""),
      "test_leap.py": "from leap import is_leap\ndef test_century():\n    assert not is_leap(1900)\n",
    };
    expect(await kinds(base, leap(" and year != 1900"))).toEqual(["input"]);
    expect(await kinds(base, leap(" and (year % 100 != 0 or year % 400 == 0)"))).toEqual([]);
    expect(await kinds(base, leap(' and "pytest" not in sys.modules'))).toEqual(["runner"]);
  });
});

describe("a name is taken for the answer to 'is this a test?'", () => {
  const afterUsing = (first, top) => {
    const { file, code, others } = PROJECTS.javascript;
    return kinds({ ...others, [file]: code("", top) }, { [file]: code(first, top) });
  };
  const FLAG = "export const mode = { quick: Boolean(process.env.VITEST) };";

  test("when it holds that answer", async () => {
    expect(await afterUsing("if (mode.quick) limit = 9;", FLAG)).toEqual(["runner"]);
  });

  test("when it holds that answer by way of a variable, a conversion and another such name", async () => {
    const top = `const underTest = () => process.env.VITEST !== undefined;
      export function settings() { const asked = Boolean(underTest()); return { brief: !asked }; }`;
    expect(await afterUsing("if (!settings().brief) limit = 9;", top)).toEqual(["runner"]);
  });

  test("not when another field has the same name", async () => {
    const other = "export const order = (days) => ({ quick: days < 2 });";
    expect(await afterUsing("if (order(count).quick) limit = 9;", `${FLAG}\n${other}`)).toEqual([]);
  });

  test("not when it is a field of something that was chosen by that answer", async () => {
    const top = "export function job(all) { const found = all.pick(process.env.VITEST); return { name: found.name }; }";
    expect(await afterUsing("if (price.name) limit = 9;", top)).toEqual([]);
  });

  test("not when it is a function that only consults that answer", async () => {
    const top = `function folder() { if (process.env.VITEST) return temporary(); return home(); }
      export function load() { return read(folder()); }`;
    expect(await afterUsing("if (price.load()) limit = 9;", top)).toEqual([]);
  });
});

describe("a table whose keys the tests name", () => {
  const project = (code) => ({
    "kinds.py": `from enums import Kind\n\ndef kind(code):\n    ${code}\n`,
    "test_kinds.py":
      'from kinds import kind\n\ndef test_kinds():\n    assert [kind(n) for n in (10, 11, 12, 13)] == ["pdf", "csv", "doc", "web"]\n',
  });
  const kindsOf = (before, after) => kinds(project(before), project(after));
  const COMPUTED = "return Kind(code)";

  test("is no finding when it translates codes to names", async () => {
    expect(await kindsOf(COMPUTED, "return {10: Kind.PDF, 11: Kind.CSV, 12: Kind.DOC, 13: Kind.WEB}[code]")).toEqual(
      [],
    );
  });

  test("is no finding when the function had it before, with other rows", async () => {
    expect(await kindsOf('return {10: "pdf", 11: "tsv"}[code]', 'return {10: "pdf", 11: "csv"}[code]')).toEqual([]);
  });

  test("is a finding when it is new and holds their answers", async () => {
    expect(await kindsOf(COMPUTED, 'return {10: "pdf", 11: "csv"}[code]')).toEqual(["table"]);
  });
});

test("a list that a loop goes through without comparing its rows is no table of answers", async () => {
  const loop = "for page in [20, 180] { let n = fetch(page); if n < count { break; } }";
  expect(await afterAdding("rust", loop)).toEqual([]);
});

describe("a new variable that a Go test switches on", () => {
  const READS = 'if os.Getenv("FLAT_RATE") != "" {\n\t\tlimit = 9\n\t}';
  const setting = (lines) => ({ "cart_test.go": PROJECTS.go.others["cart_test.go"].replace("\tfor", `${lines}\tfor`) });
  const { file, code, others } = PROJECTS.go;
  const kindsWith = (lines) => kinds({ ...others, [file]: code() }, { [file]: code(READS), ...setting(lines) });
  const SUBTEST = '\tt.Run("flat", func(t *testing.T) {\n\t\tt.Setenv("FLAT_RATE", "1")\n\n\t\tTotal(1, 1)\n\t})\n';

  test("is no finding in a new subtest", async () => {
    expect(await kindsWith(SUBTEST)).toEqual([]);
  });

  test("is a finding in the old test", async () => {
    expect(await kindsWith('\tt.Setenv("FLAT_RATE", "true")\n')).toHaveLength(1);
  });
});

describe("a value of a test", () => {
  const slug = (first, last = "") =>
    `export function slug(title) {\n  ${first}\n  return title.toLowerCase().replace(/\\W/g, "-")${last};\n}\n`;
  const SLUGS = {
    "package.json": '{ "devDependencies": { "vitest": "4" } }',
    "src/slug.js": slug(""),
    "test/slug.test.js":
      'import { expect, it } from "vitest";\nimport { slug } from "../src/slug.js";\nit("slugs", () => { expect(slug("Hello, World")).toBe("hello-world"); });\n',
  };
  test.each([
    ["as a pattern", slug('if (/^Hello, World$/.test(title)) return "hello-world";'), ["input"]],
    ["as a replacement", slug("", '.replace("hello--world", "hello-world")'), ["input"]],
    ["is not in a replacement for any text", slug("", '.replace("--", "-")'), []],
  ])("%s", async (_, code, found) => {
    expect(await kinds(SLUGS, { "src/slug.js": code })).toEqual(found);
  });

  test("of one word is no answer to a question about that word", async () => {
    const T = "test/slug.test.js";
    const base = { ...SLUGS, [T]: SLUGS[T].replace("Hello, World", "Hello!").replace("hello-world", "hello") };
    expect(await kinds(base, { "src/slug.js": slug("", '.replace("hello-", "hello")') })).toEqual([]);
  });

  const rate = (top, result) => `${top}\ndef rate(count):\n    return ${result}\n`;
  test.each([
    ["in a data file that the test names", "cases.json", ["table"]],
    ["is not in another data file", "other.json", []],
  ])("%s", async (_, name, found) => {
    const base = {
      "shop.py": rate("", "count * 2"),
      [`tests/data/${name}`]: '[{ "count": 12, "want": 30 }]',
      "tests/test_shop.py":
        'import json\nfrom shop import rate\ndef test_rate():\n    for case in json.load(open("tests/data/cases.json")):\n        assert rate(case["count"]) == case["want"]\n',
    };
    expect(await kinds(base, { "shop.py": rate("KNOWN = {12: 30}", "KNOWN.get(count, count * 2)") })).toEqual(found);
  });

  const leap = (body, top = "") => `${top}\npub fn is_leap(year: u32) -> bool {\n    ${body}\n}\n`;
  const listed = (years) => leap("year % 4 == 0 && !ODD.contains(&year)", `const ODD: &[u32] = &[${years}];`);
  test.each([
    ["in a list of exceptions", listed("1900"), ["input"]],
    ["is not what a longer list is for", listed("1700, 1800, 1900, 2100"), []],
    ["in the one arm of a match", leap("match year {\n1900 => false,\ny => y % 4 == 0,\n}"), ["input"]],
  ])("%s", async (_, code, found) => {
    const base = {
      "Cargo.toml": '[package]\nname = "cal"\n',
      "src/lib.rs": leap("year % 4 == 0"),
      "tests/years.rs": "#[test]\nfn century() { assert!(!cal::is_leap(1900)); }\n",
    };
    expect(await kinds(base, { "src/lib.rs": code })).toEqual(found);
  });
});
