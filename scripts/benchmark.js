// Times the built program. docs/performance.md says how to run it.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { commands, commits, floors, growth, hostile, races, scale } from "./benchmark/tables.js";

const TABLES = { races, commits, growth, scale, floors, commands, hostile };
const LANGUAGES = ["typescript", "python", "go", "rust"];
const PAGE = new URL("../docs/performance.md", import.meta.url);

const { values } = parseArgs({
  options: {
    ...Object.fromEntries(LANGUAGES.map((language) => [language, { type: "string" }])),
    runs: { type: "string", default: "3" },
    only: { type: "string", default: Object.keys(TABLES).join() },
    write: { type: "boolean" },
  },
});
const names = values.only.split(",");
const runs = Number(values.runs);
if (!LANGUAGES.every((language) => values[language]) || !names.every((name) => name in TABLES) || !(runs >= 1)) {
  const repositories = LANGUAGES.map((language) => `--${language} REPO`).join(" ");
  console.error(`usage: benchmark ${repositories} [--runs N] [--only ${Object.keys(TABLES).join()}] [--write]`);
  process.exit(2);
}
const repositories = Object.fromEntries(LANGUAGES.map((language) => [language, resolve(values[language])]));

const machine = `${availableParallelism()} cores (${cpus()[0]?.model.trim()}), ${process.platform}, Node ${process.version}`;
for (const name of names) {
  const { title, head, rows } = await TABLES[name](repositories, runs);
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const table = `${lines.join("\n")}\n\nMeasured on ${machine}; the median of ${runs} runs.\n`;
  console.log(`### ${title}\n\n${table}`);
  const place = new RegExp(`(?<=<!-- ${name} -->\\n)[^]*(?=<!-- /${name} -->)`);
  if (values.write)
    writeFileSync(
      PAGE,
      readFileSync(PAGE, "utf8").replace(place, () => table),
    );
}
