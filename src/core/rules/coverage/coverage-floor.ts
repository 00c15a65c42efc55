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
      message: `\`${pattern}\` is ${share.percent}% covered (${share.covered} of ${share.total}), under its floor of ${percent}%. A bug in what no test runs gets through, in ${nameFiles(uncovered)}.`,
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
      message: `The coverage report lacks ${counted(missing.length, "source file")} under \`${pattern}\`: ${nameFiles(missing)}. What is not measured cannot fall under the floor, however little is tested.`,
      fix: "Have the coverage tool report every source file, including those that no test loads.",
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
  summary: "A path is covered less than its floor demands",
  examines: "coverage floors",
  detect: ({ coverage: { floors } }) => ({
    examined: floors.length,
    detections: floors.flatMap((floor) => [...shortfall(floor), ...absence(floor)]),
  }),
  page: {
    why: "One figure for a whole repository lets a large, well-tested core hide an adapter that no test runs. A floor for each path does not.",
    firesWhen:
      "A report is given with `--coverage`, as in `crucible audit --coverage lcov.info`, and a path in `coverageFloors` is under its floor, or holds production files that the report lacks.",
    silentOn: "Runs with no report or no floor. Files that the report lacks and that hold no production code.",
  },
  samples: [
    sample("javascript", "src/refund.js"),
    sample("python", "shop/refund.py"),
    sample("go", "refund/refund.go"),
    sample("rust", "src/refund.rs"),
  ],
};
