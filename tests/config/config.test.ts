import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import { jsonSchemaOf } from "../../scripts/schema.js";
import { formatBaseline, parseBaseline } from "../../src/config/baseline-file.js";
import { parseConfig } from "../../src/config/config.js";
import { matcherOf } from "../../src/config/policy.js";
import { RULE_IDS } from "../../src/config/rule-ids.js";
import { configSchema } from "../../src/config/schema.js";

const schema = JSON.parse(readFileSync(new URL("../../crucible.schema.json", import.meta.url), "utf8"));
const fitsSchema = new Ajv().compile(schema);
const GUARD = { id: "team/a", files: ["src"], forbid: ["a"], message: "No.", mustFire: "a", mustStaySilent: ["b"] };

describe("crucible.json", () => {
  it("takes every setting, as its schema does", async () => {
    const config = {
      $schema: "./crucible.schema.json",
      rules: { "test-removed": "off" },
      overrides: [{ paths: ["legacy"], rules: { tautology: "warning" } }],
      ignore: ["examples/**"],
      assertionFunctions: ["acme.verify"],
      parser: "typescript-estree",
      coverageFloors: { "src/**": 90 },
      guards: [GUARD, { ...GUARD, id: "b", layers: ["a", ["b", "c"]], mustFire: { file: "a", text: "a" } }],
    };
    expect(await parseConfig(JSON.stringify(config))).toMatchObject(config);
    expect(fitsSchema(config)).toBe(true);
    expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(Object.keys(config)));
  });

  it("has a published schema that is up to date: `npm run docs` writes it", () => {
    expect(schema).toEqual(jsonSchemaOf(configSchema()));
    expect(schema.properties.rules.propertyNames.anyOf[0].enum).toEqual(RULE_IDS.toSorted());
  });

  it.each([
    [{ ignores: [] }, '2: unknown key "ignores". Did you mean "ignore"?'],
    [{ colour: true }, '2: unknown key "colour". The keys are $schema, rules,'],
    [{ constructor: 1 }, '2: unknown key "constructor"'],
    [{ rules: { "no-assertions": "off" } }, '3: unknown rule "no-assertions". Did you mean "no-assertion"?'],
    [{ rules: { hollow: "off" } }, 'Did you mean "hollow-assertion"?'],
    [{ rules: { tautology: "warn" } }, '3: rules.tautology must be one of "error", "warning", "off"'],
    [{ overrides: [{ paths: ["a"] }] }, '3: overrides.0 needs "rules"'],
    [{ ignore: "a" }, "2: ignore must be a list"],
    [{ ignore: ["!a"] }, 'no leading "!"'],
    [{ coverageFloors: { src: 101 } }, "must be a number from 0 to 100"],
    [{ rules: { constructor: "off" } }, '3: unknown rule "constructor"'],
    [{ rules: [] }, "2: rules must be an object"],
    [{ ignore: null }, "2: ignore must be a list"],
    [{ guards: [{ ...GUARD, forbid: undefined }] }, '3: guards.0 needs "forbid" or "forbidImports" or "layers"'],
    [{ guards: [{ ...GUARD, mustFire: [{ file: "a" }] }] }, 'guards.0.mustFire.0 needs "text"'],
    [{ guards: [{ ...GUARD, mustFire: 1 }] }, "guards.0.mustFire must be a string"],
    [{ guards: [{ ...GUARD, layers: ["a", []] }] }, "guards.0.layers.1 must be at least one folder"],
    [{ guards: [{ ...GUARD, layer: ["a"] }] }, 'Did you mean "layers"?'],
    [[], "1: the configuration must be an object"],
  ])("refuses %j, as its schema does", async (config, message) => {
    await expect(parseConfig(JSON.stringify(config, null, 2))).rejects.toThrow(message);
    expect(fitsSchema(config)).toBe(false);
  });

  it("takes comments, and names the line of a syntax error", async () => {
    expect((await parseConfig('{\n// generated\n"ignore": ["gen",],\n}')).ignore).toEqual(["gen"]);
    await expect(parseConfig('{\n"ignore": [\n}')).rejects.toThrow("crucible.json:3: not valid JSON");
  });

  it("matches a glob against a file or any folder above it", async () => {
    const matches = await matcherOf(["./legacy/", "**/*.gen.ts", "app/(shop)"]);
    const paths = ["legacy/.a/b.ts", "legacy2/a.ts", "x/y.gen.ts", "app/(shop)/a.ts", "src/legacy/a.ts"];
    expect(paths.filter((path) => matches(path))).toEqual(["legacy/.a/b.ts", "x/y.gen.ts", "app/(shop)/a.ts"]);
  });
});

describe("crucible-baseline.json", () => {
  it("reads back what was written", () => {
    const entries = [{ file: "__proto__", rule: "tautology", suite: "a", test: "b\u202e", body: "c", mild: true }];
    expect(parseBaseline(formatBaseline(entries))).toEqual(entries);
  });

  it.each([
    ["{", "not valid JSON"],
    ["[]", 'it has no "version"'],
    ['{"version":2}', "it has version 2"],
    ['{"version":1,"files":{"a":[{"test":"b"}]}}', 'an entry under "a" is malformed'],
    ["{\n<<<<<<< HEAD\n", "merge conflict"],
  ])("refuses %j", (text, message) => {
    expect(() => parseBaseline(text)).toThrow(message);
  });
});
