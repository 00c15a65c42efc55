import { ancestorsOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";

const ISTANBUL_FILE = /^istanbul ignore file/;
const ANY_FILE = /ignore file/;
const V8_RANGE = /^[cv]8 ignore start|^node:/;
const ANY = /^/;

const JEST_CONFIGS = ["js", "ts", "mjs", "cjs", "mts", "cts", "json"].map((extension) => `jest.config.${extension}`);

/** The pragmas that the coverage tools of a file's package obey. Where no tool is named, all may count. */
export function honouredPragmas(snapshot: Snapshot, file: string): RegExp[] {
  for (const folder of ancestorsOf(file)) {
    const read = (name: string): string => snapshot.read(joinPath(folder, name)) ?? "";
    const manifest = read("package.json");
    const uses = (tool: string): boolean => new RegExp(`"${tool}"\\s*:|[" ]${tool} `).test(manifest);
    const jest = JEST_CONFIGS.map(read).join("");
    const honoured: RegExp[] = [];
    if (uses("(jest|react-scripts)") || jest !== "") {
      honoured.push(/^(?!\s*\/\/).*coverageProvider\W{1,6}v8/m.test(manifest + jest) ? V8_RANGE : ISTANBUL_FILE);
    }
    if (uses("vitest")) {
      if (vitestMajor(manifest) >= 4) honoured.push(ANY_FILE, V8_RANGE, /^istanbul/);
      else honoured.push(uses("@vitest/coverage-istanbul") ? ISTANBUL_FILE : V8_RANGE);
    }
    if (uses("(c8|borp)")) honoured.push(V8_RANGE);
    if (uses("nyc")) honoured.push(ISTANBUL_FILE);
    if (manifest.includes("--experimental-test-coverage")) honoured.push(/^node:/);
    if (honoured.length > 0) return honoured;
  }
  return [ANY];
}

function vitestMajor(manifest: string): number {
  return Number(/"vitest"\s*:\s*"[~^]?(\d+)/.exec(manifest)?.[1] ?? 4);
}
