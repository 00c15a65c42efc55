// Times `crucible fix` beside `crucible prove` on the same test files. docs/performance.md says how to run it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const BIN = fileURLToPath(new URL("../bin/crucible.js", import.meta.url));
const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "3" } },
  allowPositionals: true,
});
const [repository, ...paths] = positionals;
if (!repository || !(Number(values.runs) >= 1)) {
  console.error("usage: benchmark-fix REPO [PATHS…] [--runs N]");
  process.exit(2);
}

function run(command) {
  const started = performance.now();
  const args = [BIN, command, "--format", "json", "--no-cache", "--workers", "1", ...paths];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: repository,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  if (status !== 0 && status !== 1) throw new Error(`${command} failed: ${stderr}`);
  return { seconds: (performance.now() - started) / 1000, report: JSON.parse(stdout) };
}

// In turn, so that a busy machine slows both alike.
const pairs = Array.from({ length: Number(values.runs) }, () => ({ prove: run("prove"), fix: run("fix") }));
const median = (command) => pairs.map((pair) => pair[command].seconds).sort((a, b) => a - b)[pairs.length >> 1];
const [prove, fix] = [median("prove"), median("fix")];
const { examined, counts } = pairs[0].fix.report;
console.log(`${examined.tests} tests, ${examined.findings} findings, ${counts.repaired} repaired`);
console.log(`prove ${prove.toFixed(1)} s, fix ${fix.toFixed(1)} s, ratio ${(fix / prove).toFixed(2)}`);
