import { defineConfig } from "vitest/config";

/** These install packages, start real test runners, a browser or the binary many times, or try thousands of inputs. */
const SLOW = [
  "tests/{execute,package,robustness}/**/*.test.ts",
  "tests/commands/{audit,hook,init,shared}/**/*.test.ts",
  "tests/commands/gate/{cheats,command,push,red,red-sandbox,vendor-folder}.test.ts",
  "tests/detectors/{custom,worked-example}.test.ts",
  "tests/engine/cache/{every-file,file-facts,runs}.test.ts",
  "tests/languages/{go/go-test,javascript/runners,rust/cargo}.test.ts",
  "tests/project/ci/robustness.test.ts",
  "tests/report/html.test.ts",
];

const shared = {
  // Loading the sources again for each file would take longer than most files' tests.
  isolate: false,
  // Many tests start real git, real runners or a compiler.
  testTimeout: 180_000,
  hookTimeout: 180_000,
};

export default defineConfig({
  test: {
    globalSetup: "tests/support/setup.ts",
    // By default one core is left free, which on two cores is half of them.
    maxWorkers: "100%",
    projects: [
      { test: { ...shared, name: "quick", include: ["tests/**/*.test.ts"], exclude: SLOW } },
      { test: { ...shared, name: "slow", include: SLOW } },
    ],
    coverage: {
      // The rest is driven through the built binary, in other processes, where these counters do not reach.
      include: ["src/core/**/*.ts"],
      reporter: ["json-summary", "html"],
    },
  },
});
