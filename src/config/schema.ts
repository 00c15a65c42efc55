import * as v from "valibot";
import { listLayers } from "../core/guards/layers.js";
import { isTable, type KeyPath, stringsOf, valueAt } from "../repo/formats/document.js";
import { mayNameDetector, OWN_ID, objectToId, PREFIXED_ID, RULE_IDS } from "./rule-ids.js";
import { nearest } from "./suggest.js";

/** What crucible.json may hold. `npm run docs` writes crucible.schema.json from this. */

type Schema = v.GenericSchema;

/** In a message, this stands for the path of the setting. */
const HERE = "\0";
const mustBe = (wanted: string): string => `${HERE} must be ${wanted}`;

const about = (description: string, schema: Schema): Schema => v.pipe(schema, v.description(description));
const optional = (description: string, schema: Schema, fallback?: string): Schema =>
  v.optional(about(description, schema), fallback);
const oneOf = (...choices: string[]): Schema => v.picklist(choices, mustBe(`one of "${choices.join('", "')}"`));
const listOf = (item: Schema): v.GenericSchema<unknown[]> => v.array(item, mustBe("a list"));

/** valibot takes a list for an object, passes over keys such as `constructor`, and suggests no other spelling. */
function table(schema: Schema, objectToKey: (key: string) => string | undefined = () => undefined): Schema {
  return v.pipe(
    v.custom<Record<string, unknown>>(isTable, mustBe("an object")),
    v.rawCheck(({ dataset: { value: input }, addIssue }) => {
      for (const [key, value] of Object.entries(input as object)) {
        const message = objectToKey(key);
        if (message) addIssue({ message, path: [{ type: "unknown", origin: "key", input, key, value }] });
      }
    }),
    schema as v.GenericSchema<Record<string, unknown>>,
  );
}

function unknown(noun: string, key: string, known: string[], otherwise: string): string {
  const meant = nearest(key, known);
  return `unknown ${noun} "${key}". ${meant ? `Did you mean "${meant}"?` : otherwise}`;
}

function fields(entries: v.ObjectEntries): Schema {
  const keys = Object.keys(entries);
  return table(
    v.strictObject(entries, ({ expected }) => `${HERE} needs ${expected}`),
    (key) => (keys.includes(key) ? undefined : unknown("key", key, keys, `The keys are ${keys.join(", ")}.`)),
  );
}

const NOT_EMPTY = mustBe("a string that is not empty");
const text = v.pipe(v.string(NOT_EMPTY), v.minLength(1, NOT_EMPTY));
const globs = listOf(
  v.pipe(text, v.regex(/^[^!].{0,999}$/, mustBe('a glob of at most 1,000 characters, with no leading "!"'))),
);
const PERCENT = mustBe("a number from 0 to 100");
const percent = v.pipe(v.number(PERCENT), v.minValue(0, PERCENT), v.maxValue(100, PERCENT));

/** A string that `objectTo` has nothing against. */
function textWithout(objectTo: (value: string) => string | undefined): v.GenericSchema<string> {
  return v.pipe(
    text,
    v.rawCheck(({ dataset, addIssue }) => {
      const message = objectTo(dataset.value as string);
      if (message) addIssue({ message });
    }),
  );
}

const pattern = textWithout((source) => {
  try {
    return new RegExp(source).test("") ? mustBe("a regular expression that does not match empty text") : undefined;
  } catch (error) {
    return (error as Error).message;
  }
});

/** One of two forms. The value's type chooses, so that a mistake is explained for the form that was meant. */
function either(isSecond: (value: unknown) => boolean, first: Schema, second: Schema): Schema {
  return v.lazy((value) => (value === undefined ? v.union([first, second]) : isSecond(value) ? second : first));
}

const oneOrMore = (item: Schema, noun: string): Schema =>
  either(Array.isArray, item, v.pipe(listOf(item), v.minLength(1, mustBe(`at least one ${noun}`))));
const samples = oneOrMore(
  either((value) => typeof value === "object", text, fields({ file: text, text })),
  "sample",
);
const layers = v.pipe(
  listOf(oneOrMore(text, "folder")),
  v.minLength(1, mustBe("at least one folder")),
  v.check((levels) => {
    const paths = listLayers(levels as string[]).map(({ path }) => path);
    return new Set(paths).size === paths.length;
  }, mustBe("a list that names each folder once")),
);

/** A guard needs at least one of these keys. */
const BANS = ["forbid", "forbidImports", "layers"];

function guard(detectorIds: string[]): Schema {
  const taken = new Set(detectorIds);
  const id = textWithout((value) => {
    const wanted = objectToId(value) ?? (taken.has(value) ? "used by no other guard or detector" : undefined);
    taken.add(value);
    return wanted && mustBe(wanted);
  });
  return v.pipe(
    fields({
      id: about("The rule id of its findings, such as team/pure-core.", v.pipe(id, v.regex(OWN_ID))),
      severity: optional("The severity of its findings.", oneOf("error", "warning"), "error"),
      files: about("The files to scan.", globs),
      allow: optional("Files that are exempt.", globs),
      forbid: optional("Regular expressions that must not match.", listOf(pattern)),
      in: optional("With code, forbid skips comments and strings.", oneOf("text", "code"), "text"),
      forbidImports: optional(
        "Modules that must not be imported, including their submodules. * matches any text.",
        listOf(text),
      ),
      layers: optional("Folders, lowest first. Each may import only those before it.", layers),
      allowImports: optional("Exceptions to forbidImports and layers.", listOf(text)),
      message: about("Why it is forbidden.", text),
      fix: optional("What to do instead.", text),
      mustFire: about("Text on which the guard must fire.", samples),
      mustStaySilent: about("Text on which it must not fire.", samples),
    }),
    v.check(
      (value) => BANS.some((key) => valueAt(value, key)),
      `${HERE} needs ${BANS.map((key) => `"${key}"`).join(" or ")}`,
    ),
    v.metadata({ anyOf: BANS.map((key) => ({ required: [key] })) }),
  );
}

/** Without `detectorIds`, any id with a prefix may name a custom detector. It is good for one validation. */
export function configSchema(guardIds: string[] = [], detectorIds?: string[]): Schema {
  const ids = [...RULE_IDS, ...guardIds, ...(detectorIds ?? [])];
  const prefixed = { description: "A guard or a custom detector.", pattern: PREFIXED_ID.source };
  const ruleId = v.pipe(v.string(), v.metadata({ anyOf: [{ enum: ids.toSorted() }, prefixed] }));
  const rules = table(v.record(ruleId, oneOf("error", "warning", "off")), (id) =>
    ids.includes(id) || mayNameDetector(id, detectorIds)
      ? undefined
      : unknown("rule", id, ids, "`crucible explain` lists the rules."),
  );
  return fields({
    $schema: v.optional(text),
    rules: optional("The severity of each rule.", rules),
    overrides: optional("Severities for some paths. A later entry wins.", listOf(fields({ paths: globs, rules }))),
    strict: optional(
      "Whether weak tests that are normally warnings, such as smoke tests and existence tests, are errors too.",
      v.boolean(mustBe("true or false")),
    ),
    ignore: optional("Paths whose tests are neither examined nor reported. Helpers there are still followed.", globs),
    assertionFunctions: optional(
      "Functions that count as a real check, for libraries that crucible cannot read.",
      listOf(text),
    ),
    parser: optional(
      "The parser for JavaScript and TypeScript. typescript-estree must be installed beside crucible.",
      oneOf("oxc", "typescript-estree"),
      "oxc",
    ),
    coverageFloors: optional(
      "The lowest percentage of covered lines for each glob, checked when --coverage is given.",
      table(v.record(v.string(), percent)),
    ),
    waivers: optional(
      "Where `crucible gate` accepts waivers. With labels, only a label of the pull request counts, and no commit trailer.",
      oneOf("anywhere", "labels"),
      "anywhere",
    ),
    guards: optional("Your own rules, which forbid text or imports in some files.", listOf(guard(detectorIds ?? []))),
  });
}

/** The first thing that is wrong with a configuration. */
export function mistakeIn(data: unknown, detectorIds?: string[]): { path: KeyPath; problem: string } | undefined {
  const guardIds = [valueAt(data, "guards")].flat().flatMap((each) => stringsOf(valueAt(each, "id")));
  const [issue] = v.safeParse(configSchema(guardIds, detectorIds), data, { abortEarly: true }).issues ?? [];
  if (!issue) return undefined;
  const keys = (issue.path ?? []).map(({ key }) => key as string | number);
  // A key that is missing has no place of its own.
  const path = issue.type === "strict_object" ? keys.slice(0, -1) : keys;
  return { path, problem: issue.message.replace(HERE, () => path.join(".") || "the configuration") };
}
