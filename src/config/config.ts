import { UsageError } from "../core/base/errors.js";
import type { Level } from "../core/findings/assess.js";
import type { Guard } from "../core/guards/guard.js";
import { type KeyPath, stringsOf, valueAt } from "../repo/formats/document.js";
import { guardsShape } from "./guard-shape.js";
import { mayNameDetector, RULE_IDS } from "./rule-ids.js";
import { fields, glob, holds, listOf, Mistake, oneOf, type Shape, tableOf, text } from "./shapes.js";

export const CONFIG_FILE = "crucible.json";

export interface Config {
  rules: Record<string, Level>;
  /** A later one wins. */
  overrides: { paths: string[]; rules: Record<string, Level> }[];
  ignore: string[];
  assertionFunctions: string[];
  parser: "oxc" | "typescript-estree";
  coverageFloors: Record<string, number>;
  guards: Guard[];
}

const DEFAULTS: Config = {
  rules: {},
  overrides: [],
  ignore: [],
  assertionFunctions: [],
  parser: "oxc",
  coverageFloors: {},
  guards: [],
};

function configShape(data: unknown, detectorIds: string[] | undefined): Shape {
  const guardIds = [valueAt(data, "guards")].flat().flatMap((guard) => stringsOf(valueAt(guard, "id")));
  const ruleIds = [...RULE_IDS, ...guardIds, ...(detectorIds ?? [])];
  const level = oneOf("error", "warning", "off");
  const rules = fields("rule", new Map(ruleIds.map((id) => [id, level])), [], (id) =>
    mayNameDetector(id, detectorIds) ? level : undefined,
  );
  const override = fields("key", new Map(Object.entries({ paths: listOf(glob), rules })), ["paths", "rules"]);
  const percent = holds((value) => typeof value === "number" && value >= 0 && value <= 100, "a number from 0 to 100");
  const shapes: Record<keyof Config | "$schema", Shape> = {
    $schema: text,
    rules,
    overrides: listOf(override),
    ignore: listOf(glob),
    assertionFunctions: listOf(text),
    parser: oneOf("oxc", "typescript-estree"),
    coverageFloors: tableOf(percent),
    guards: guardsShape(detectorIds ?? []),
  };
  return fields("key", new Map(Object.entries(shapes)));
}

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
  try {
    configShape(data, detectorIds)(data, []);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    throw new UsageError(`${CONFIG_FILE}:${(await readLeniently(text)).lineOf(error.path)}: ${error.problem}`);
  }
  return { ...DEFAULTS, ...(data as Partial<Config>) };
}
