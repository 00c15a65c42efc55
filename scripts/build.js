import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundleProgram } from "./bundle.js";
import { buildLibrary } from "./library.js";

const root = new URL("..", import.meta.url);

rmSync(new URL("dist", root), { recursive: true, force: true });
await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ["src/launch.ts"],
  outfile: "dist/launch.cjs",
  format: "cjs",
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
});
const { script, notices } = await bundleProgram(fileURLToPath(root));
writeFileSync(new URL("dist/program.js", root), script);
execFileSync(process.execPath, [fileURLToPath(new URL("scripts/precompile.js", root))], {
  stdio: ["ignore", "ignore", 2],
});
writeFileSync(new URL("dist/NOTICES.md", root), notices);
await buildLibrary(fileURLToPath(root));

// Agents run in other processes, most of them inside the user's test runner, so each is one file that imports nothing.
await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ["child", "janitor", "jest", "mocha", "node-test", "vitest", "vitest-reporter"].map(
    (name) => `src/execute/agents/${name}.ts`,
  ),
  outdir: "dist/agents",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
});
for (const language of ["python", "go", "rust"]) {
  cpSync(new URL(`src/execute/agents/${language}`, root), new URL(`dist/agents/${language}`, root), {
    recursive: true,
  });
}
cpSync(new URL("src/execute/fix/probes", root), new URL("dist/agents/fix", root), { recursive: true });
