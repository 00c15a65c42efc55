import { cpSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { bundleProgram } from "./bundle.js";
import { buildLibrary } from "./library.js";

const root = new URL("..", import.meta.url);

/** V8's bytecode for every function of each part. V8 accepts it only under the flags that it was saved with. */
function compile(parts) {
  setFlagsFromString("--no-lazy");
  const scripts = parts.map((text) => new Script(text));
  setFlagsFromString("--lazy");
  return scripts.map((script) => script.createCachedData());
}

/** Where each starts if they are joined, and where the last ends. */
function offsetsOf(lengths) {
  let sum = 0;
  return [0, ...lengths].map((length) => (sum += length));
}

rmSync(new URL("dist", root), { recursive: true, force: true });
const { parts, id, notices } = await bundleProgram(fileURLToPath(root));
const compiled = compile(parts);
const offsets = {
  source: offsetsOf(parts.map(({ length }) => length)),
  lines: offsetsOf(parts.map((text) => text.split("\n").length - 1)),
  bytecode: offsetsOf(compiled.map(({ length }) => length)),
};
await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ["src/launch.ts"],
  outfile: "dist/launch.cjs",
  format: "cjs",
  define: { BUILD_ID: JSON.stringify(id), OFFSETS: JSON.stringify(offsets) },
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
});
writeFileSync(new URL("dist/program.js", root), parts.join(""));
writeFileSync(new URL("dist/program.v8", root), Buffer.concat(compiled));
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
