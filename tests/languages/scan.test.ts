import { describe, expect, it } from "vitest";
import { codeOf, importsOf, withoutComments } from "../../src/languages/scan.js";

const hole = (code: string) => ["$", "{", code, "}"].join("");

describe("masking", () => {
  it.each([
    ["javascript", "a regular expression that holds /*", "keep(/\\/*hide$/); keep();"],
    ["javascript", "a regular expression after a header", "if (a) /hide'/.test(keep); keep();"],
    ["javascript", "a regular expression after a block", "{}\n/hide\\/*/.test(keep); keep();"],
    ["javascript", "divisions", "a / keep / (b) / keep / 2 // hide"],
    ["javascript", "nested templates", `\`hide ${hole(`keep(\`hide ${hole("keep")}\`)`)} // hide\`; keep();`],
    ["javascript", "JSX text", "a = <p keep='hide' /* hide */>hide's /* {keep} <b>(hide)</b><keep/></p>; keep();"],
    ["javascript", "JSX with type arguments", "export default <A<B> keep={1}>hide</A>; keep();"],
    ["javascript", "a cast that looks like JSX", "a = <any>keep; keep('hide');"],
    ["javascript", "a hashbang", "#!/hide/*\nkeep();"],
    ["python", "an escaped quote in a docstring", '"""hide \\""" hide"""\nkeep("#hide", keep) # hide'],
    ["go", "a raw string and a rune", "keep(`hide\\`, '\"', keep) /* hide */"],
    ["rust", "nested comments and lifetimes", '/* /* hide */ hide */ fn keep<\'a>(keep: &\'a u8) { br#""hide"#; }'],
  ] as const)("in %s tells code from text around %s", (language, _, text) => {
    const code = codeOf(text, language);
    expect(code).toHaveLength(text.length);
    expect(code.match(/keep|hide/g)).toEqual(text.match(/keep/g));
  });

  it("keeps strings and lines when it blanks only comments", () => {
    expect(withoutComments('a("//") /* b\nc */ d', "javascript")).toBe('a("//")     \n     d');
  });
});

describe("the scan of imports", () => {
  it.each([
    ["javascript", 'import a from "a"; // import "x"\nb = "require(\'x\')"; import(/* why */ "b");', ["a", "b"]],
    ["python", '"""\nimport x\n"""\nfrom . import (a, # x)\n b as c)\nif d: import e.f', [".a", ".b", "e.f"]],
    ["go", 'import (\n a "a/b" // "x"\n `c`\n)\nvar s = `\nimport "x"`', ["a/b", "c"]],
    ["rust", 'use a::{b, c::d as e}; // use x;\nconst S: &str = "use x;";', ["a::b", "a::c::d"]],
  ] as const)("finds those of %s, and none in a comment or string", (language, text, specifiers) => {
    expect(importsOf(text, language).map(({ specifier }) => specifier)).toEqual(specifiers);
  });

  it("marks imports of types and computed names", () => {
    const text = 'import type { A } from "a"; import type from "b"; require("./" + c); [...require("d")];';
    expect(importsOf(text, "javascript").map(({ typeOnly, inexact }) => [typeOnly, inexact])).toEqual([
      [true, false],
      [false, false],
      [false, true],
      [false, false],
    ]);
  });
});
