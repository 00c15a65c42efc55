import { describe, expect, it } from "vitest";
import { audit } from "../../support/audit.js";
import { code, hidden, sources } from "./support.js";

const omitting = (...paths) => ({ "codecov.yml": `ignore:\n${paths.map((path) => `  - ${path}\n`).join("")}` });

describe("an omit that the code explains", () => {
  it.each([
    ["shop/_windows.py", "", true],
    ["shop/darwin/files.py", "", true],
    ["shop/files_windows.go", "", true],
    ["shop/keys.py", "import winreg\n", true],
    ["shop/keys.go", "//go:build windows\n\n", true],
    ["src/keys.rs", "#![cfg(windows)]\n", true],
    ["shop/mail.py", 'warnings.warn(\n    "gone",\n    category=DeprecationWarning,\n)\n', true],
    ["checks/leaks.js", "#!/usr/bin/env node\n", true],
    ["checks/leaks.py", '\nif __name__ == "__main__":\n    run()\n', true],
    ["cmd/load/run.go", "package main\n", true],
    ["run.go", "package main\n", false],
    ["src/bin/load.rs", "", true],
    ["src/leaks.js", "#!/usr/bin/env node\n", false],
    ["shop/keys.go", "//go:build darwin || linux\n\n", false],
    ["shop/keys.go", "//go:build !windows\n\n", false],
    ["shop/studios.py", "", false],
    ["shop/keys.py", "def read():\n    import winreg\n", false],
  ])("%s that opens with %j is only a warning: %s", async (path, head, mild) => {
    const { of } = await audit({ [path]: head + code(path, 20), ...omitting(path) });
    expect(of("coverage-omit").map((finding) => finding.mild === true)).toEqual([mild]);
  });

  it.each([
    ["most modules have a namesake one level up", ["a", "b", "c", "d"], true],
    ["few have", ["a", "b", "x", "y"], false],
  ])("a folder in which %s is a second version: %j", async (_, names, mild) => {
    const old = ["a", "b", "c", "d", "e"].map((name) => [`shop/one/${name}.py`, code("a.py", 10)]);
    const current = sources(...names.map((name) => `shop/${name}.py`));
    const { of } = await audit({ ...Object.fromEntries(old), ...current, ...omitting("shop/one") });
    expect(of("coverage-omit").map((finding) => finding.mild === true)).toEqual([mild]);
  });

  it.each([
    ["[lib]\nproc-macro = true\n", true],
    ["[lib]\n", false],
  ])("a crate with %j runs in the compiler: %s", async (manifest, mild) => {
    const files = { "derive/Cargo.toml": manifest, "derive/src/lib.rs": code("a.rs", 20) };
    const { of } = await audit({ ...files, ...omitting("derive") });
    expect(of("coverage-omit").map((finding) => finding.mild === true)).toEqual([mild]);
  });

  it("does not count towards the size of the other entries", async () => {
    const files = { "shop/win32.py": code("a.py", 20), ...sources("shop/cli.py") };
    const { of } = await audit({ ...files, ...omitting(...Object.keys(files)) });
    expect(of("coverage-omit").map(({ mild }) => mild)).toEqual([true, true]);
  });
});

describe("Python files that are not shipped, or not the project's own", () => {
  it.each([
    ["a module with a licence of its own", "shop/husl.py", { "licences/HUSL_LICENSE": "" }, false],
    ["a module beside one", "shop/husl.py", { "licences/SCIPY_LICENSE": "" }, true],
    ["scripts beside a src package", "checks/leaks.py", { "src/shop/__init__.py": "" }, false],
    ["a package beside it", "checks/leaks.py", { "src/shop/__init__.py": "", "checks/__init__.py": "" }, true],
    ["scripts with no src package", "checks/leaks.py", {}, true],
  ])("%s", async (_, path, others, counts) => {
    expect(await hidden({ ...sources(path), ...others, ...omitting(path) })).toEqual(counts ? [path] : []);
  });
});

it.each([
  [200, true],
  [100, false],
])("an omit of 20 functions beside %i that are measured is only a warning: %s", async (measured, mild) => {
  const files = { "shop/cli.py": code("a.py", 20), "shop/cart.py": code("a.py", measured) };
  const { of } = await audit({ ...files, ...omitting("shop/cli.py") });
  expect(of("coverage-omit").map((finding) => finding.mild)).toEqual([mild]);
});
