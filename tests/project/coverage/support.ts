import { languageOf } from "../../../src/core/base/paths.js";
import { audit } from "../../support/audit.js";

const FUNCTIONS = {
  javascript: (n) => `export function rate${n}(cents) {\n  return cents * ${n};\n}\n`,
  python: (n) => `def rate_${n}(cents):\n    cents *= ${n}\n    return cents\n`,
  go: (n) => `func Rate${n}(cents int) int {\n\treturn cents * ${n}\n}\n`,
  rust: (n) => `pub fn rate_${n}(cents: u32) -> u32 {\n    cents * ${n}\n}\n`,
};

/** Production code for that path, three lines for each function. */
export function code(path, functions = 1) {
  const body = Array.from({ length: functions }, (_, n) => FUNCTIONS[languageOf(path)](n)).join("\n");
  return path.endsWith(".go") ? `package shop\n\n${body}` : body;
}

export const sources = (...paths) => Object.fromEntries(paths.map((path) => [path, code(path)]));

export const workflow = (...commands) => ({
  ".github/workflows/ci.yml": `on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n${commands.map((command) => `      - run: ${command}\n`).join("")}`,
});

/** The files that `coverage-omit` reports as hidden. */
export async function hidden(files) {
  const { of } = await audit(files);
  return of("coverage-omit")
    .flatMap((finding) => finding.evidence.map(({ location }) => location.file))
    .sort();
}

export async function thresholds(files) {
  const { facts } = await audit(files);
  return facts.coverage.thresholds.map(
    ({ name, percent, location }) => `${location.file}:${location.line} ${name}=${percent}`,
  );
}
