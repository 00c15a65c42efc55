import type { FixedTest, FixOutcome, FixReport } from "../core/fix/report.js";
import { visible } from "./escape.js";
import type { View } from "./formats.js";
import { count, figure, titleOf } from "./wording.js";

/** In the order of their sections. The most urgent comes last, where it stays on the screen. */
const TITLES: Record<FixOutcome, [section: string, counted: string]> = {
  "not-run": ["Not run", "not run"],
  "needs-a-person": ["Needs a person", "for a person"],
  "tests-a-copy": ["Tests a copy", "testing a copy"],
  "safe-to-delete": ["Safe to delete", "safe to delete"],
  deleted: ["Deleted", "deleted"],
  repaired: ["Repaired", "repaired"],
  "hides-a-failure": ["Hides a failure", "hiding a failure"],
};

const REVIEW = "A pinned value is what the code does today, right or wrong. Review each one against its test's name.";

function detailsOf({ reason, revived = [], pinned = [], failure = [], notices }: FixedTest): string[] {
  const noticed = notices && `now fails if \`${notices.function || "a callback"}\` ${notices.change}`;
  return [
    reason ?? [],
    revived,
    pinned.map((line) => `+ ${line}`),
    failure.map((line) => `| ${line}`),
    noticed ?? [],
  ].flat();
}

function closing({ counts, files }: FixReport, write: boolean): string[] {
  const written = files.filter((file) => file.written).length;
  if (write) return written > 0 ? [`Wrote ${count(written, "file")}.`] : [];
  return [
    ...(files.length > 0 ? ["Nothing was changed. Add --write to apply the diff."] : []),
    ...(counts["safe-to-delete"] > 0 ? ["Add --delete to remove the tests that are safe to delete."] : []),
  ];
}

/** All but the diff. */
export function renderFix(report: FixReport, { link }: View, write: boolean): string {
  const { examined, counts, tests } = report;
  const outcomes = (Object.keys(TITLES) as FixOutcome[]).filter((outcome) => counts[outcome] > 0);
  const sections = outcomes.flatMap((outcome) => [
    "",
    `${TITLES[outcome][0]} (${figure(counts[outcome])})`,
    ...(outcome === "repaired" && tests.some(({ pinned }) => pinned) ? [`  ${REVIEW}`] : []),
    ...tests
      .filter((test) => test.outcome === outcome)
      .flatMap((test) => [
        `  ${link(test.file)}:${test.line} ${titleOf(test)}`,
        ...detailsOf(test).map((line) => `      ${line}`),
      ]),
  ]);
  const parts = outcomes.toReversed().map((outcome) => `${figure(counts[outcome])} ${TITLES[outcome][1]}`);
  const summary =
    tests.length > 0
      ? `${count(examined.findings, "finding")} in ${count(examined.tests, "test")}: ${parts.join(", ")}.`
      : `Nothing to fix in ${count(examined.tests, "test")}.`;
  return [...sections, ...(tests.length > 0 ? [""] : []), summary, ...closing(report, write), ""]
    .map(visible)
    .join("\n");
}
