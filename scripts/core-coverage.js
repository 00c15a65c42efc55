// Fails unless the tests in tests/core cover every file of src/core whole. A file that the report lacks fails too.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

const [core = "src/core", report = "coverage/coverage-summary.json"] = process.argv.slice(2);
const summary = new Map(
  Object.entries(JSON.parse(readFileSync(report, "utf8"))).map(([file, figures]) => [relative(".", file), figures]),
);
const files = readdirSync(core, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => relative(".", join(core, name)));

function shortfalls(file) {
  const figures = summary.get(file);
  if (!figures) return [`${file}: absent from the report`];
  return ["lines", "statements", "functions", "branches"]
    .filter((kind) => figures[kind].covered < figures[kind].total)
    .map((kind) => `${file}: ${figures[kind].covered} of ${figures[kind].total} ${kind}`);
}

const problems = files.length === 0 ? [`${core} holds no source file`] : files.flatMap(shortfalls);
for (const problem of problems) console.error(problem);
if (problems.length === 0) console.log(`${files.length} files of ${core} are covered whole`);
process.exitCode = problems.length === 0 ? 0 : 1;
