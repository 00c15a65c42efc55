// Writes crucible.schema.json from the schema that validates crucible.json.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { toJsonSchema } from "@valibot/to-json-schema";
import { createJiti } from "jiti";

export function jsonSchemaOf(schema) {
  // What only code can check, such as whether a regular expression is valid, is left to crucible itself.
  const { $schema, ...rest } = toJsonSchema(schema, { typeMode: "output", ignoreActions: ["check", "raw_check"] });
  return { $schema, title: "crucible.json", ...rest };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { configSchema } = await createJiti(import.meta.url, { fsCache: false }).import("../src/config/schema.ts");
  writeFileSync(
    new URL("../crucible.schema.json", import.meta.url),
    JSON.stringify(jsonSchemaOf(configSchema()), null, 2),
  );
}
