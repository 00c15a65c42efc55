import { shareOf } from "../../coverage/figures.js";
import { counted, evidenceOf, nameFiles } from "../../coverage/wording.js";
import type { Floor } from "../../model/coverage.js";
import type { Detection, Rule, Sample } from "../../model/detector.js";
import type { LanguageId } from "../../model/snapshot.js";
import { SHOPS } from "./sample-projects.js";

function shortfall({ pattern, percent, location, measured }: Floor): Detection[] {
  const share = shareOf(measured);
  if (share.covered * 100 >= percent * share.total - 1e-9) return [];
  const uncovered = measured
    .map(({ file, covered, total }) => ({ file, lines: total - covered }))
    .filter(({ lines }) => lines > 0);
  return [
    {
      location,
      message: `\`${pattern}\` is ${share.percent}% covered (${share.covered} of ${share.total}), under its floor of ${percent}%. No test can find a bug in the uncovered code of ${nameFiles(uncovered)}.`,
      fix: "Add tests that run the uncovered code.",
      key: pattern,
      evidence: evidenceOf(uncovered, "not covered"),
    },
  ];
}

function absence({ pattern, location, missing }: Floor): Detection[] {
  if (missing.length === 0) return [];
  return [
    {
      location,
      message: `The coverage report lacks ${counted(missing.length, "source file")} under \`${pattern}\`: ${nameFiles(missing)}. Files that are not measured do not lower the percentage, even when they have no tests.`,
      fix: "Configure the coverage tool to report every source file, including those that no test loads.",
      key: `${pattern} missing`,
      evidence: evidenceOf(missing, "not in the report"),
    },
  ];
}

function sample(language: LanguageId, file: string): Sample {
  const report = (hits: number): Record<string, string> => ({
    "lcov.info": `SF:${file}\nDA:1,${hits}\nend_of_record\n`,
  });
  const shared = { ...SHOPS[language], "crucible.json": `{ "coverageFloors": { "${file}": 100 } }\n` };
  return { language, shared, bad: report(0), good: report(1) };
}

export const coverageFloor: Rule = {
  id: "coverage-floor",
  severity: "error",
  summary: "The coverage of a path is below its configured minimum",
  examines: "coverage floors",
  detect: ({ coverage: { floors } }) => ({
    examined: floors.length,
    detections: floors.flatMap((floor) => [...shortfall(floor), ...absence(floor)]),
  }),
  page: {
    why: "With one percentage for the whole repository, a large and well-tested folder can hide a small folder that has no tests. A floor (a minimum percentage) for each path prevents this.",
    firesWhen:
      "You give a coverage report, as in `crucible audit --coverage lcov.info`. A path in `coverageFloors` is below its floor, or has production files that are missing from the report.",
    silentOn:
      "The rule does nothing without a coverage report and a floor. It does not report a missing file that has no production code.",
  },
  samples: [
    sample("javascript", "src/refund.js"),
    sample("python", "shop/refund.py"),
    sample("go", "refund/refund.go"),
    sample("rust", "src/refund.rs"),
  ],
};
