import { sumOf } from "../base/order.js";
import type { Section } from "../findings/report.js";
import type { Facts } from "../model/detector.js";
import { verdictOf } from "../verdict/judge.js";
import type { Retrial, Trial } from "./model.js";
import type { Rewrite } from "./outcomes.js";
import type { Waiver } from "./waivers.js";
import { contrasted } from "./wording.js";

/** What the gate adds to a report. */

export interface Figures {
  tests: number;
  realTests: number;
  hiddenLines: number;
}

export interface Summary {
  /** False when only the test files that the change can affect are counted. */
  whole: boolean;
  before: Figures;
  after: Figures;
}

export function figuresOf({ tests, coverage }: Facts): Figures {
  const hidden = new Map(coverage.omits.flatMap((omit) => omit.hidden.map(({ file, lines }) => [file, lines])));
  return {
    tests: tests.length,
    realTests: tests.filter((test) => verdictOf(test) === "real").length,
    hiddenLines: sumOf([...hidden.values()], Number),
  };
}

const FIGURES: [keyof Figures, string][] = [
  ["tests", "tests"],
  ["realTests", "tests with a real check"],
  ["hiddenLines", "lines hidden from coverage"],
];

export function summarySection({ whole, before, after }: Summary): Section {
  const rows = FIGURES.map(([key, label]) => {
    const difference = after[key] - before[key];
    return [label, String(before[key]), String(after[key]), `${difference > 0 ? "+" : ""}${difference}`];
  });
  const title = whole ? "Before and after" : "Before and after, in the files that the change can affect";
  return { title, table: { columns: ["", "before", "after", "change"], rows } };
}

export function waiverSections(waivers: Waiver[]): Section[] {
  const lines = waivers.flatMap(({ rule, test: only, reason, source, refused, findings }) => {
    if (refused) return [`Not honoured: ${rule} (${source}). ${refused}`];
    const covered = findings.map(
      ({ file, line, test, message }) => `  ${file}:${line}${test ? ` ${test.name}:` : ""} ${message}`,
    );
    const scope = only === undefined ? "" : ` for the test "${only}"`;
    return [`${rule}${scope}: ${reason} (${source})`, ...(covered.length > 0 ? covered : ["  It covers no finding."])];
  });
  return lines.length > 0 ? [{ title: "Waivers", lines, prominent: true }] : [];
}

const OUTCOMES: Record<Trial["outcome"], string> = {
  red: "red: fails on the old code",
  absent: "red: cannot load on the old code",
  green: "passes on the old code",
  failing: "fails on the new code",
  inconclusive: "inconclusive",
};

export function trialSection(trials: Trial[]): Section {
  const lines = trials.map(
    ({ test: { location, name }, outcome, detail }) =>
      `${location.file}:${location.line} ${name}: ${OUTCOMES[outcome]}${detail ? ` (${detail})` : ""}`,
  );
  const none = "Nothing was run: that takes both a change to production code and an added or changed test.";
  return { title: "Red first", lines: lines.length > 0 ? lines : [none] };
}

const BESIDE: Record<string, string> = {
  code: "the code changed too",
  setup: "the setup changed too",
  name: "a name in the input changed too",
  input: "the input changed too",
  compiler: "the compiler may have changed",
};

export function expectationSections(rewritten: Rewrite[]): Section[] {
  const rows = rewritten.map(({ location: { file, line }, test, subject, was, now, beside }) => [
    `${file}:${line}`,
    test?.name ?? subject,
    ...contrasted(was, now),
    BESIDE[String(beside)] ?? "nothing that it reaches changed",
  ]);
  const table = { columns: ["place", "test", "old", "new", "note"], rows };
  return rows.length > 0 ? [{ title: "Rewritten expectations", table }] : [];
}

export function retrialSections(retrials: Retrial[] = []): Section[] {
  const green = retrials.filter(({ outcome }) => outcome === "green").length;
  const lines = retrials.flatMap(({ test: { location, name }, outcome, affected, failedBefore, detail }) => {
    const failed = `the old version fails${affected && !failedBefore ? ", and code that it reaches changed" : ""}`;
    return outcome === "green"
      ? []
      : [`${location.file}:${location.line} ${name}: ${outcome === "red" ? failed : `inconclusive (${detail})`}`];
  });
  const passed = `${green} of ${retrials.length} still pass.`;
  return retrials.length > 0
    ? [{ title: "Old versions of the edited tests, on the new code", lines: [...lines, passed] }]
    : [];
}
