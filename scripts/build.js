import { cpSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = new URL("..", import.meta.url);

rmSync(new URL("dist", root), { recursive: true, force: true });
await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: { main: "src/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  // Each dynamic import becomes a file of its own, so a run loads only the commands and parsers that it uses.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  logLevel: "warning",
});

// Agents run in other processes, most of them inside the user's test runner, so each is one file that imports nothing.
await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ["janitor", "jest", "mocha", "node-test", "vitest", "vitest-reporter"].map(
    (name) => `src/runners/agents/${name}.ts`,
  ),
  outdir: "dist/agents",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
});
cpSync(new URL("src/runners/agents/python", root), new URL("dist/agents/python", root), { recursive: true });
