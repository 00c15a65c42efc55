import { source } from "../../base/source.js";
import type { Rule } from "../../model/detector.js";
import { SHOPS } from "./sample-projects.js";

export const untestedEntryPoint: Rule = {
  id: "untested-entry-point",
  severity: "warning",
  summary: "No test imports or starts a program that users run",
  examines: "entry points",
  detect: ({ product: { entryPoints } }) => ({
    examined: entryPoints.filter(({ reach }) => reach !== "unknown").length,
    detections: entryPoints
      .filter(({ reach }) => reach === "none")
      .map(({ kind, name, location, declared }) => ({
        location,
        message: `No test imports or starts the ${kind} \`${name}\`. It can crash on start, or misread its arguments, while every test passes.`,
        fix: "Add a test that starts it and checks its output, or move its logic into a function that a test calls.",
        evidence: [{ location: declared, note: `the ${kind} is declared here` }],
      })),
  }),
  page: {
    why: "Users reach the product through its commands and servers. If the tests call only the library behind them, no test shows that the program starts.",
    firesWhen:
      "No test or test helper starts an entry point or imports it, directly or indirectly. An entry point is a `bin` or server of package.json, a Python console script or `__main__.py`, a Go main package or a Cargo binary. If it names build output, crucible finds the source file.",
    silentOn: "The rule does not report examples, development scripts, or a small wrapper that only calls tested code.",
  },
  samples: [
    {
      language: "javascript",
      shared: { ...SHOPS.javascript, "package.json": `{ "name": "shop", "type": "module", "bin": "src/cli.js" }\n` },
      bad: {
        "src/cli.js": `import { refund } from "./refund.js";\n\nconsole.log(refund(...process.argv.slice(2)));\n`,
      },
      good: {
        "src/cli.js": `import { total } from "./cart.js";\n\nconsole.log(total(process.argv.slice(2).map(Number)));\n`,
      },
    },
    {
      language: "python",
      shared: SHOPS.python,
      bad: {
        "shop/__main__.py": "import sys\nfrom shop.refund import refund\n\nprint(refund(*map(int, sys.argv[1:])))\n",
      },
      good: { "shop/__main__.py": "import sys\nfrom shop.cart import total\n\nprint(total(map(int, sys.argv[1:])))\n" },
    },
    {
      language: "go",
      shared: SHOPS.go,
      bad: {
        "main.go": `package main\n\nimport "example.com/shop/refund"\n\nfunc main() { println(refund.Amount(600, 50)) }\n`,
      },
      good: {
        "main.go": `package main\n\nimport "example.com/shop/cart"\n\nfunc main() { println(cart.Total(600, 400)) }\n`,
      },
    },
    {
      language: "rust",
      shared: { ...SHOPS.rust, "src/main.rs": `fn main() {\n    println!("{}", shop::refund::amount(600, 50));\n}\n` },
      bad: {},
      good: {
        "tests/cli.rs": source`
          #[test]
          fn prints_the_refund() {
              let output = std::process::Command::new(env!("CARGO_BIN_EXE_shop")).output().unwrap();
              assert_eq!(output.stdout, b"550\n");
          }`,
      },
    },
  ],
};
