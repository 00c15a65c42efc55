import { describe, expect, it } from "vitest";
import { readScriptConfig, settingAt, UNKNOWN } from "../../../src/languages/javascript/config/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";

const read = (text, others = {}) => readScriptConfig(memorySnapshot({ "app/c.ts": text, ...others }), "app/c.ts");

describe("reading a configuration without running it", () => {
  it.each([
    ["constants and spreads", "const A = ['a'], B = 'b'; export default { x: [...A, `${B}/c`] }", ["a", "b/c"]],
    ["CommonJS", "const c = { x: ['a'] }; c.x.push('b'); module.exports = c", ["a", "b"]],
    [
      "a function",
      "import { defineConfig } from 'vite'; export default defineConfig(async ({ mode }) => ({ x: [1] }))",
      [1],
    ],
    [
      "mergeConfig",
      "import { mergeConfig } from 'vitest/config'; export default mergeConfig({ x: [1] }, { x: [2] })",
      [1, 2],
    ],
    ["next/jest", "module.exports = require('next/jest')({ dir: '.' })({ x: [1] })", [1]],
    ["map and filter", "export default { x: ['a', '', 'b'].filter(Boolean).map((n) => n + '/**') }", ["a/**", "b/**"]],
    [
      "__dirname",
      "import path from 'node:path'; export default { x: path.resolve(__dirname, '../src') }",
      "/<root>/src",
    ],
    [
      "import.meta.url",
      "import { fileURLToPath } from 'url'; export default { x: fileURLToPath(new URL('./src', import.meta.url)) }",
      "/<root>/app/src",
    ],
    ["the environment", "export default { x: ['a', ...(process.env.CI ? ['b'] : [])] }", ["a", UNKNOWN]],
    [
      "a push that may not happen",
      "const x = ['a']; if (process.env.CI) x.push('b'); export default { x }",
      ["a", UNKNOWN],
    ],
    ["a write that may not happen", "const c = { x: 1 }; if (process.env.CI) c.x = 2; export default c", UNKNOWN],
    ["an unknown spread", "import base from 'preset'; export default { ...base }", UNKNOWN],
    ["a key that is not set", "export default { y: 1 }", undefined],
    ["endless recursion", "const f = () => f(); export default { x: f() }", UNKNOWN],
  ])("%s", (_, text, value) => {
    expect(settingAt(read(text).data, "x")).toEqual(value);
  });

  it("locates an item where it is written, through a spread and an import", () => {
    const document = read("import { shared } from '../shared.js';\nexport default { x: [...shared,\n  'b'] }", {
      "shared.ts": "\n\nexport const shared = ['a'];",
    });
    expect([document.locate(["x", 0]), document.locate(["x", 1]), document.locate(["x", 9])]).toEqual([
      { file: "shared.ts", line: 3, column: 24 },
      { file: "app/c.ts", line: 3, column: 3 },
      { file: "app/c.ts", line: 2, column: 21 },
    ]);
  });

  it.each(["export default require('wrapper')({})", "export default {", "import c from './c'; export default c"])(
    "says that %s cannot be worked out",
    (text) => {
      expect(read(text).problem.reason).toBe("the configuration cannot be worked out without running it");
    },
  );

  it("keeps a key named __proto__ as a key", () => {
    const { data } = read("const c = {}; c.__proto__ = { x: 1 }; c.constructor.prototype.y = 1; export default c");
    expect([Object.keys(data), data.x, {}.y]).toEqual([["__proto__"], undefined, undefined]);
  });

  it.each([
    ["tables", "let a = { k: 1 }, b = { k: 2 };", "a = { l: a, r: a }; b = { l: b, r: b };", "mergeConfig(a, b)"],
    ["a choice", "let a = { k: 1 }, b = { k: 2 };", "a = { l: a, r: a }; b = { l: b, r: b };", "process.env.A ? a : b"],
    ["text", "let a = 'a';", "a = [a, a].join('');", "{ r: { r: a } }"],
  ])("gives up on %s doubled again and again", (_, start, step, result) => {
    const text = `import { mergeConfig } from 'vite'; ${start} ${step.repeat(60)} export default { x: ${result} }`;
    expect(settingAt(read(text).data, "x", "r", "r")).toBe(UNKNOWN);
  });
});
