import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/setup.ts",
    // Many tests start real git, real runners or a compiler.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    coverage: { include: ["src/core/**/*.ts"], reporter: ["json-summary", "html"] },
  },
});
