import { lstatSync, readFileSync } from "node:fs";
import { join, win32 } from "node:path";
import { expect, it } from "vitest";
import { asPosixScript, inShell, linkTo } from "../src/execute/runners/platform.js";
import { pathInside } from "../src/repo/target.js";
import { invocationsOf } from "../src/shell/invocations.js";
import { CART, real, testFile } from "./support/cart.js";
import { reportOn } from "./support/report.js";
import { folder } from "./support/repository.js";

/** What can be shown of Windows on any system. */

it.each([
  ["C:\\shop", "C:\\shop\\tests\\a.test.ts", "tests/a.test.ts"],
  ["C:\\shop", "c:/SHOP/tests", "tests"],
  ["C:\\shop", "C:\\shop", ""],
  ["C:\\", "C:\\..dots", "..dots"],
  ["\\\\server\\share\\shop", "\\\\server\\share\\shop\\src", "src"],
  ["C:\\shop", "C:\\shop-old\\tests", undefined],
  ["C:\\shop", "D:\\shop\\tests", undefined],
  ["C:\\shop", "\\\\server\\share\\shop", undefined],
])("from %s, %s is the path %s of the repository", (root, path, inside) => {
  expect(pathInside(root, path, win32)).toBe(inside);
});

it("a file is copied on Windows, where a junction to it could not be opened, and a folder is linked", () => {
  const root = folder({ "modules/tsc.cmd": "@node tsc" });
  const link = (from, to) => {
    linkTo(join(root, from), join(root, to), join(root, from), "win32");
    return lstatSync(join(root, to)).isSymbolicLink();
  };
  expect([link("modules/tsc.cmd", "shim"), link("modules", "linked")]).toEqual([false, true]);
  expect(readFileSync(join(root, "shim"), "utf8")).toBe("@node tsc");
});

it("a package script keeps its folders and names its runner on Windows, and its escapes elsewhere", () => {
  const wordsOn = (platform, script) => invocationsOf(asPosixScript(script, platform))[0].argv;
  expect(wordsOn("win32", "node_modules\\.bin\\mocha.cmd -r .\\test\\setup.js")).toEqual([
    "node_modules/.bin/mocha",
    "-r",
    "./test/setup.js",
  ]);
  expect(wordsOn("linux", "mocha my\\ tests")).toEqual(["mocha", "my tests"]);
});

it("a build script goes to cmd.exe whole, with its own quotes", () => {
  expect(inShell('tsc -p "my app" && vite build', "win32").args).toEqual([
    "/d",
    "/s",
    "/c",
    '"tsc -p "my app" && vite build"',
  ]);
});

it("an audit follows backslashes and a .cmd shim in a Windows job to the tests that it runs", async () => {
  const { findings } = await reportOn({
    ...CART,
    "tests/a.test.ts": testFile(real("prices one item", 1)),
    "tests/b.test.ts": testFile(real("prices two items")),
    ".github/workflows/ci.yml":
      "on: push\njobs:\n  test:\n    runs-on: windows-latest\n    steps:\n      - run: .\\node_modules\\.bin\\vitest.cmd run tests\\a.test.ts\n",
  });
  expect(findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual(["never-run-test tests/b.test.ts"]);
});
