// Audits each checkout in a folder with two builds, and prints the findings that differ, grouped by reason.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { differences, render } from "./ecosystem/compare.js";
import { reportOf } from "./ecosystem/reports.js";

const USAGE = `Usage: npm run ecosystem -- [--base BUILD] [--head BUILD] [--only REGEX] [--errors] [--show N] FOLDER...

  FOLDER    holds one git checkout in each subfolder
  --base    a built clone of crucible to compare with; without it, every finding is listed as new
  --head    the build under test (default: this one)
  --only    audit only the checkouts whose name matches
  --errors  leave out findings that are not an error in either build
  --show    how many findings to print for each reason (default: 5)
`;

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    base: { type: "string" },
    head: { type: "string", default: fileURLToPath(new URL("..", import.meta.url)) },
    only: { type: "string", default: "" },
    errors: { type: "boolean", default: false },
    show: { type: "string", default: "5" },
  },
});

const checkouts = folders
  .flatMap((folder) => readdirSync(folder).map((name) => ({ name, path: resolve(folder, name) })))
  .filter(({ name, path }) => new RegExp(values.only, "i").test(name) && existsSync(join(path, ".git")));

if (checkouts.length === 0) {
  process.stderr.write(`No checkout was found.\n\n${USAGE}`);
  process.exitCode = 2;
} else {
  const results = checkouts.map(({ name, path }) => ({
    name,
    base: values.base === undefined ? undefined : reportOf(resolve(values.base), path),
    head: reportOf(resolve(values.head), path),
  }));
  const changed = results.flatMap(differences).filter(({ isError }) => isError || !values.errors);
  process.stdout.write(render(results, changed, Number(values.show)));
  if (results.some(({ base, head }) => base?.failure || head.failure)) process.exitCode = 2;
  else if (changed.length > 0) process.exitCode = 1;
}
