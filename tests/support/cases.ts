import { readdirSync, readFileSync } from "node:fs";

/** Each case is a small repository: header lines say what must hold, and `-- path --` opens a file. */
const CASES = new URL("../../fixtures/cases/", import.meta.url);

export const CASE_NAMES = readdirSync(CASES);

export function readCase(name) {
  const text = readFileSync(new URL(name, CASES), "utf8");
  const [header, ...parts] = text.split(/^-- (.+) --\n/m);
  const files = {};
  for (let index = 0; index < parts.length; index += 2) files[parts[index]] = parts[index + 1];
  return { expectations: header.match(/^(?!why:)\w+: .+$/gm), files };
}
