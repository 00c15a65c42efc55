import { UsageError } from "../core/errors.js";
import type { Level } from "../core/findings/assess.js";
import { isTable, type KeyPath } from "../formats/document.js";
import { RULE_IDS } from "./rule-ids.js";
import { nearest } from "./suggest.js";

export const CONFIG_FILE = "crucible.json";

export interface Config {
  rules: Record<string, Level>;
  /** A later one wins. */
  overrides: { paths: string[]; rules: Record<string, Level> }[];
  ignore: string[];
  assertionFunctions: string[];
  parser: "oxc" | "typescript-estree";
  coverageFloors: Record<string, number>;
}

const DEFAULTS: Config = {
  rules: {},
  overrides: [],
  ignore: [],
  assertionFunctions: [],
  parser: "oxc",
  coverageFloors: {},
};

class Mistake {
  constructor(
    readonly path: KeyPath,
    readonly problem: string,
  ) {}
}

/** Throws a `Mistake`. A schema library would cost more to load than a one-file audit takes. */
type Shape = (value: unknown, path: KeyPath) => void;

function holds(test: (value: unknown) => boolean, wanted: string): Shape {
  return (value, path) => {
    if (!test(value)) throw new Mistake(path, `${path.join(".") || "the configuration"} must be ${wanted}`);
  };
}

function oneOf(...choices: string[]): Shape {
  return holds((value) => choices.includes(value as string), `one of "${choices.join('", "')}"`);
}

function listOf(item: Shape): Shape {
  return (value, path) => {
    holds(Array.isArray, "a list")(value, path);
    for (const [index, member] of (value as unknown[]).entries()) item(member, [...path, index]);
  };
}

function tableOf(item: Shape): Shape {
  return (value, path) => {
    holds(isTable, "an object")(value, path);
    for (const [key, member] of Object.entries(value as object)) item(member, [...path, key]);
  };
}

function fields(noun: "key" | "rule", shapes: Map<string, Shape>, required: string[] = []): Shape {
  const known = [...shapes.keys()];
  const members = tableOf((value, path) => {
    const key = String(path.at(-1));
    const shape = shapes.get(key);
    if (shape) return shape(value, path);
    const meant = nearest(key, known);
    const listing = noun === "key" ? `The keys are ${known.join(", ")}.` : "`crucible explain` lists the rules.";
    throw new Mistake(path, `unknown ${noun} "${key}". ${meant ? `Did you mean "${meant}"?` : listing}`);
  });
  return (value, path) => {
    members(value, path);
    const missing = required.find((key) => !Object.hasOwn(value as object, key));
    if (missing) throw new Mistake(path, `${path.join(".")} needs "${missing}"`);
  };
}

function configShape(ruleIds: readonly string[]): Shape {
  const text = holds((value) => typeof value === "string" && value !== "", "a string that is not empty");
  const glob: Shape = (value, path) => {
    text(value, path);
    holds(
      (pattern) => /^[^!].{0,999}$/.test(String(pattern)),
      'a glob of at most 1,000 characters, with no leading "!"',
    )(value, path);
  };
  const level = oneOf("error", "warning", "off");
  const rules = fields("rule", new Map(ruleIds.map((id) => [id, level])));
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
  };
  return fields("key", new Map(Object.entries(shapes)));
}

/** The slower reader, for comments and for positions. */
async function readLeniently(text: string): Promise<{ data: unknown; lineOf(path: KeyPath): number }> {
  const { data, problem, locate } = (await import("../formats/json.js")).readJson(CONFIG_FILE, text);
  if (problem) throw new UsageError(`${CONFIG_FILE}:${problem.line}: ${problem.reason}`);
  return { data, lineOf: (path) => locate(path).line };
}

/** The defaults when there is no text. A mistake is a `UsageError` with its line. */
export async function parseConfig(text: string | undefined, ruleIds: readonly string[] = RULE_IDS): Promise<Config> {
  if (text === undefined) return DEFAULTS;
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    ({ data } = await readLeniently(text));
  }
  try {
    configShape(ruleIds)(data, []);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    throw new UsageError(`${CONFIG_FILE}:${(await readLeniently(text)).lineOf(error.path)}: ${error.problem}`);
  }
  return { ...DEFAULTS, ...(data as Partial<Config>) };
}
