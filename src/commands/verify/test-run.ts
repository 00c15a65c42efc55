import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "../../core/base/errors.js";
import { gistOf } from "../../execute/runners/process.js";
import { LOG_VARIABLE, readSightings, type Sighting } from "./sightings.js";

export interface TestFileResult {
  /** Absolute, with `/`. */
  path: string;
  passed: number;
  /** What went wrong first, if anything did. */
  failure?: string;
}

export interface TestRun {
  files: TestFileResult[];
  sightings: Sighting[];
}

interface VitestReport {
  testResults: {
    name: string;
    status: string;
    message: string;
    assertionResults: { title: string; status: string; failureMessages: string[] }[];
  }[];
}

const RUN_LIMIT_MS = 5 * 60_000;

function vitestFor(folder: string): string {
  try {
    return join(dirname(createRequire(join(folder, "_")).resolve("vitest/package.json")), "vitest.mjs");
  } catch {
    throw new UsageError(`verify runs the detectors' tests with vitest, which is not installed for ${folder}`);
  }
}

/** The project's own configuration may well leave the folder out. The tests get this crucible's kit, which reports to us. */
function configFor(scratch: string): string {
  const entry = (name: string): string => fileURLToPath(new URL(`library/${name}.js`, import.meta.url));
  const alias = { "crucible-audit/sdk": entry("sdk"), "crucible-audit/test": entry("test") };
  const test = {
    alias,
    passWithNoTests: true,
    allowOnly: false,
    testTimeout: 60_000,
    exclude: ["**/node_modules/**", "**/fixtures/**"],
  };
  return `export default { cacheDir: ${JSON.stringify(scratch)}, test: { ...${JSON.stringify(test)}, server: { deps: { external: [/dist.library/] } } } };\n`;
}

function filesOf({ testResults }: VitestReport, crash: string | undefined): TestFileResult[] {
  const blamesNoFile = testResults.every(({ status }) => status !== "failed");
  return testResults.map(({ name, status, message, assertionResults }) => {
    const failed = assertionResults.find((test) => test.status === "failed");
    const failure = failed
      ? `"${failed.title}": ${gistOf(failed.failureMessages.join("\n"))}`
      : gistOf(message) || "it fails";
    return {
      path: name,
      passed: assertionResults.filter((test) => test.status === "passed").length,
      failure: status === "failed" ? failure : blamesNoFile ? crash : undefined,
    };
  });
}

/** Runs the tests in a folder, which is a real, absolute path, with the project's own vitest. */
export function runDetectorTests(folder: string): TestRun {
  const vitest = vitestFor(folder);
  const scratch = mkdtempSync(join(tmpdir(), "crucible-verify-"));
  const [config, log, report] = [
    join(scratch, "vitest.config.mjs"),
    join(scratch, "log"),
    join(scratch, "report.json"),
  ];
  try {
    writeFileSync(config, configFor(scratch));
    writeFileSync(log, "");
    const options = [
      "--root",
      folder,
      "--config",
      config,
      "--reporter=json",
      "--reporter=dot",
      `--outputFile.json=${report}`,
    ];
    const { status, stderr, error } = spawnSync(process.execPath, [vitest, "run", ...options], {
      env: { ...process.env, [LOG_VARIABLE]: log },
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
      timeout: RUN_LIMIT_MS,
      maxBuffer: 1 << 26,
    });
    const gist = error?.message ?? gistOf(stderr);
    if (!existsSync(report)) throw new UsageError(`vitest did not finish the detectors' tests: ${gist}`);
    const files = filesOf(
      JSON.parse(readFileSync(report, "utf8")),
      status === 0 ? undefined : `vitest failed: ${gist}`,
    );
    return { files, sightings: readSightings(log) };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
