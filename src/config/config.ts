import { UsageError } from "../core/base/errors.js";
import type { WaiverSource } from "../core/change/waivers.js";
import type { Level } from "../core/findings/assess.js";
import type { Guard } from "../core/model/guard.js";
import type { KeyPath } from "../repo/formats/document.js";

export const CONFIG_FILE = "crucible.json";

export interface Config {
  rules: Record<string, Level>;
  /** A later one wins. */
  overrides: { paths: string[]; rules: Record<string, Level> }[];
  strict: boolean;
  ignore: string[];
  assertionFunctions: string[];
  parser: "oxc" | "typescript-estree";
  coverageFloors: Record<string, number>;
  guards: Guard[];
  waivers: WaiverSource;
}

const DEFAULTS: Config = {
  rules: {},
  overrides: [],
  strict: false,
  ignore: [],
  assertionFunctions: [],
  parser: "oxc",
  coverageFloors: {},
  guards: [],
  waivers: "anywhere",
};

/** The slower reader, for comments and for positions. */
async function readLeniently(text: string): Promise<{ data: unknown; lineOf(path: KeyPath): number }> {
  const { data, problem, locate } = (await import("../repo/formats/json.js")).readJson(CONFIG_FILE, text);
  if (problem) throw new UsageError(`${CONFIG_FILE}:${problem.line}: ${problem.reason}`);
  return { data, lineOf: (path) => locate(path).line };
}

/** The defaults when there is no text. A mistake is a `UsageError` with its line. */
export async function parseConfig(text: string | undefined, detectorIds?: string[]): Promise<Config> {
  if (text === undefined) return DEFAULTS;
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    ({ data } = await readLeniently(text));
  }
  const mistake = (await import("./schema.js")).mistakeIn(data, detectorIds);
  if (mistake) {
    throw new UsageError(`${CONFIG_FILE}:${(await readLeniently(text)).lineOf(mistake.path)}: ${mistake.problem}`);
  }
  return { ...DEFAULTS, ...(data as Partial<Config>) };
}
