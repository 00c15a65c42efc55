import { UsageError } from "../../core/base/errors.js";
import type { Finding } from "../../core/findings/report.js";
import type { Check, Strength, Test } from "../../core/model/facts.js";
import { sentenceFor } from "../../core/verdict/grounds-wording.js";
import { judge } from "../../core/verdict/judge.js";
import { wordsFor } from "../../core/verdict/wording.js";
import { assessAll } from "../../detectors/assess.js";
import { examine, openSession, type SessionFlags } from "../../engine/session.js";
import { visible } from "../../report/escape.js";
import { titleOf } from "../../report/wording.js";
import { print } from "../shared/print.js";

/** Why one test got its verdict. */

const GRADES: Record<Strength, string> = {
  real: "real",
  ran: "weak",
  called: "weak",
  hollow: "hollow",
  tautology: "always true",
  mocked: "decided by a mock",
  inert: "cannot fail",
};

function checkLine({
  location,
  strength,
  subject,
  reason,
  claim,
  negated,
  expected,
  helper,
  conditional,
}: Check): string {
  const claimed = [negated && "not", claim, expected && `\`${expected}\``].filter(Boolean).join(" ");
  const said = reason ? `${strength === "inert" ? ":" : ""} ${wordsFor(reason)}` : ` (${claimed})`;
  const notes = [helper && `in ${helper}`, conditional && "runs on one path only"].filter(Boolean);
  return `line ${location.line}, ${GRADES[strength]}: \`${subject}\`${said}${notes.map((note) => `; ${note}`).join("")}`;
}

function reasoningOf(test: Test): string {
  const { verdict, check, mild } = judge(test);
  const { grounds, skip, uncollected, unknown, delegates } = test;
  if (uncollected) return `The runner does not find the test: ${uncollected.why}.`;
  if (skip)
    return `The test is disabled on line ${skip.location.line}${skip.reason ? `, with a reason: ${skip.reason}` : ""}.`;
  if (verdict === "unknown")
    return `On line ${unknown[0]?.line} ${unknown[0]?.reason}. crucible reports no finding for a test that it cannot analyse.`;
  if (verdict === "real")
    return delegates && !check
      ? "The test starts other tests, which are judged on their own."
      : `A test is judged by its strongest check. The one on line ${check?.location.line} fails on a wrong value.`;
  if (mild === undefined || !grounds) return "The test has checks that can fail, but a wrong result can get past them.";
  if (mild && grounds.evidence) return "Another check of the test can fail, so this is only a warning.";
  return `${sentenceFor(grounds)} ${mild ? "The test is weak but can still fail, so this is only a warning unless `strict` is set." : "That is evidence for an error."}`;
}

function section(title: string, lines: string[], otherwise?: string): string[] {
  const body = lines.length > 0 ? lines : otherwise ? [otherwise] : [];
  return body.length > 0 ? ["", title, ...body.map((line) => `  ${line}`)] : [];
}

function render(test: Test, findings: Finding[], suppressed: Finding[]): string[] {
  const { location, targets, doubles, checks, grounds } = test;
  const told = (finding: Finding, note = ""): string[] => [
    `${finding.severity} ${finding.rule}${note}, line ${finding.line}: ${finding.message}`,
    `Fix: ${finding.fix}`,
  ];
  return [
    `${location.file}:${location.line}  ${titleOf(test)}`,
    ...section(`Verdict: ${judge(test).verdict}`, [reasoningOf(test)]),
    ...section(
      "Production code that it uses",
      [
        ...targets.map(({ name, file }) => `${name} (${file})`),
        ...(grounds?.unit ? [`The call under test is \`${grounds.unit}\`.`] : []),
      ],
      "none that crucible can name",
    ),
    ...section(
      "Mocks",
      doubles.map(({ name, replaces }) => (replaces ? `${name} (replaces code in ${replaces})` : name)),
    ),
    ...section("Checks", checks.map(checkLine), "none"),
    ...section(
      "Findings",
      [...findings.flatMap((one) => told(one)), ...suppressed.flatMap((one) => told(one, " (suppressed)"))],
      "none",
    ),
  ];
}

export async function explainTest(path: string, line: number, flags: SessionFlags): Promise<void> {
  const session = await openSession([path], flags);
  const { facts, open, suppressed } = await assessAll(session, await examine(session));
  const [file] = session.paths;
  const unreadable = facts.files.find((examined) => examined.path === file)?.unreadable;
  if (unreadable) throw new UsageError(`cannot read ${path}: ${unreadable}`);
  const inFile = facts.tests.filter(({ location }) => location.file === file);
  // A finding may stand outside its test, as the skip of a suite does.
  const pointedAt = open.filter(({ finding }) => finding.line === line).map(({ finding }) => finding.test?.line);
  const tests = inFile.filter(
    (test) => (test.startLine <= line && line <= test.endLine) || pointedAt.includes(test.location.line),
  );
  if (tests.length === 0) {
    const hint =
      inFile.length > 0
        ? `\`crucible list ${path}\` shows the lines of its tests.`
        : "crucible finds no test in that file.";
    throw new UsageError(`there is no test at line ${line} of ${path}. ${hint}`);
  }
  const about = (test: Test, judged: { finding: Finding }[]): Finding[] =>
    judged
      .map(({ finding }) => finding)
      .filter((finding) => finding.test?.line === test.location.line && finding.test.name === test.name);
  const pages = tests.map((test) => render(test, about(test, open), about(test, suppressed)).map(visible).join("\n"));
  print(`${pages.join("\n\n")}\n`);
}
