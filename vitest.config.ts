import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/setup.ts",
    // Many tests start real git, real runners or a compiler.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    coverage: {
      // The rest is driven through the built binary, in other processes, where these counters do not reach.
      include: ["src/core/**/*.ts"],
      reporter: ["json-summary", "html"],
    },
  },
});
