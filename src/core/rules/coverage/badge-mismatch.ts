import { sumOf } from "../../base/order.js";
import { counted } from "../../coverage/wording.js";
import type { Detection, Facts, Rule } from "../../model/detector.js";
import type { Badge } from "../../model/product.js";
import { suiteOf } from "../../verdict/summary.js";
import { LANGUAGES, SHOPS } from "./sample-projects.js";

/** How many results a table that we could not count, or a test file that we could not read, is allowed to explain. */
const UNCOUNTED_ALLOWANCE = 500;
/** A badge may be rounded up, or a little stale. */
const COUNT_MARGIN = 1.1;
const PERCENT_MARGIN = 1;

function overstatedCount({ text, figure, location }: Badge, facts: Facts): Detection[] {
  const files = suiteOf(facts);
  const results = facts.product.doctests + sumOf(files, (file) => file.results);
  const uncounted = facts.product.foreignTestFiles + sumOf(files, (file) => file.uncounted);
  const declared = sumOf(files, (file) => file.tests);
  if (figure <= (results + uncounted * UNCOUNTED_ALLOWANCE) * COUNT_MARGIN) return [];
  return [
    {
      location,
      message: `The badge says \`${text}\`, but the repository declares ${counted(declared, "test")}, or ${results} with every table row and doctest counted. This misleads readers.`,
      fix: "Use a badge that CI updates, or correct the number.",
      key: "tests",
    },
  ];
}

function overstatedCoverage({ text, figure, location }: Badge, measured: number): Detection[] {
  if (figure <= measured + PERCENT_MARGIN) return [];
  return [
    {
      location,
      message: `The badge says \`${text}\`, but the coverage report says ${measured}%. This misleads readers.`,
      fix: "Use a badge that your coverage service updates, or correct the number.",
      key: "coverage",
    },
  ];
}

const readme = (count: number): Record<string, string> => ({
  "README.md": `![tests](https://img.shields.io/badge/tests-${count}%20passing-green)\n`,
});

export const badgeMismatch: Rule = {
  id: "badge-mismatch",
  severity: "warning",
  summary: "A hand-typed README badge shows more tests or coverage than there is",
  examines: "hand-typed badges",
  detect(facts) {
    const { figures } = facts.coverage;
    const judged = facts.product.badges.flatMap((badge) => {
      if (!facts.whole) return [];
      if (badge.claims === "tests") return [overstatedCount(badge, facts)];
      return figures ? [overstatedCoverage(badge, figures.claimed.percent)] : [];
    });
    return { examined: judged.length, detections: judged.flat() };
  },
  page: {
    why: "A badge with a number in its URL looks like a measurement, but somebody typed that number by hand.",
    firesWhen:
      "A static shields.io or badgen badge in a README shows over 10% more tests than the repository can run. With `--coverage`, the rule also fires when a badge shows over one percentage point more coverage than the report.",
    silentOn:
      "The rule does not report badges that a service updates, or counts that parametrised tests, subtests, doctests or tests in other languages can explain. It does not check a coverage badge without a coverage report. It checks no badge when the run covers only a part of the repository.",
  },
  samples: LANGUAGES.map((language) => ({ language, shared: SHOPS[language], bad: readme(248), good: readme(1) })),
};
