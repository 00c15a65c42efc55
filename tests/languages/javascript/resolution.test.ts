import { describe, expect, it } from "vitest";
import { workspaceOf } from "./support.js";

const json = JSON.stringify;
const FILES = {
  "package.json": json({ name: "shop", main: "dist/main.js", imports: { "#db/*": "./src/db/*.js" } }),
  "tsconfig.json": json({ extends: "./config/base" }),
  "config/base.json": json({ compilerOptions: { baseUrl: "..", paths: { "@app/*": ["src/*"] } } }),
  "vitest.config.ts": "export default { resolve: { alias: { parts: __dirname + '/src/db' } } }",
  "jest.config.js": "module.exports = { moduleNameMapper: { '^mapped/(.*)$': '<rootDir>/src/$1' } }",
  "firebase.json": "{}",
  "src/main.ts": "",
  "src/cart.ts": "",
  "src/logo.svg": "",
  "src/db/index.js": "",
  "src/db/pool.ts": "",
  "packages/ui/package.json": json({
    name: "@shop/ui",
    exports: { ".": { import: "./dist/esm/index.js" }, "./*": "./dist/*.js" },
  }),
  "packages/ui/src/index.ts": "",
  "packages/ui/src/button.tsx": "",
};

describe("resolving an import", () => {
  it.each([
    ["../src/cart", "src/cart.ts"],
    ["../src/cart.js", "src/cart.ts"],
    ["../src/db", "src/db/index.js"],
    ["../src/logo.svg?raw", "src/logo.svg"],
    ["../dist/cart.js", "src/cart.ts"],
    ["..", "src/main.ts"],
    ["shop", "src/main.ts"],
    ["#db/pool", "src/db/pool.ts"],
    ["@app/cart", "src/cart.ts"],
    ["src/cart", "src/cart.ts"],
    ["parts/pool", "src/db/pool.ts"],
    ["mapped/cart", "src/cart.ts"],
    ["@/cart", "src/cart.ts"],
    ["@shop/ui", "packages/ui/src/index.ts"],
    ["@shop/ui/button", "packages/ui/src/button.tsx"],
  ])("%s is %s", async (specifier, module) => {
    expect((await workspaceOf(FILES)).resolve(specifier, "test/a.test.ts")).toEqual({ module });
  });

  it.each([
    ["node:assert/strict", "assert/strict"],
    ["@scope/thing", "@scope/thing"],
    ["firebase", "firebase"],
    ["jsr:@std/assert@1", "@std/assert"],
  ])("%s is the library %s", async (specifier, external) => {
    expect((await workspaceOf(FILES)).resolve(specifier, "test/a.test.ts")).toEqual({ external });
  });

  it.each(["../src/gone", "@/gone"])("%s points at nothing", async (specifier) => {
    expect((await workspaceOf(FILES)).resolve(specifier, "test/a.test.ts")).toBeUndefined();
  });
});

describe("the role of a module", () => {
  it.each([
    ["src/cart.ts", "import assert from 'node:assert';", "production"],
    ["src/matchers.ts", "import { expect } from 'vitest';", "support"],
    ["test/build.ts", "", "support"],
    ["src/sum.ts", "if (import.meta.vitest) {\n  it('adds', () => {});\n}", "production"],
  ])("%s with `%s` is %s", async (file, text, role) => {
    expect((await workspaceOf({ [file]: text })).role(file)).toBe(role);
  });
});

it("finds a method in the classes that a test's imports lead to, and in no others", async () => {
  const cart = "export class Cart {\n  async total(): Promise<number> {\n    return 1;\n  }\n}";
  const workspace = await workspaceOf({
    "a.test.ts": "import { Cart } from './src';",
    "src/index.ts": "export * from './cart';",
    "src/cart.ts": cart,
    "src/unused.ts": cart,
  });
  expect([workspace.findMethod("total", "a.test.ts"), workspace.findMethod("clear", "a.test.ts")]).toEqual([
    ["src/cart.ts"],
    [],
  ]);
});
