import type { Judged, Policy } from "../findings/assess.js";
import type { Finding } from "../findings/report.js";

/** `Crucible-Allow: RULE reason`, in a commit message or as a label, lets that rule's findings through in plain sight. */

/** Where waivers count. With `labels`, the author of the commits cannot grant one. */
export type WaiverSource = "anywhere" | "labels";

export interface Message {
  /** The commit's short id and author, or whatever else says where it is from. */
  source: string;
  text: string;
  /** It is a label of the pull request. */
  isLabel?: boolean;
}

export interface Waiver {
  rule: string;
  /** It covers only the findings about the test of this name. */
  test?: string;
  reason: string;
  source: string;
  /** Why it does not count. */
  refused?: string;
  findings: Finding[];
}

/** Anywhere in the message, since a squash leaves trailers in the middle. An indented line continues one. */
const TRAILER = /^Crucible-Allow[ \t]*:[ \t]*([\w-]*):?(.*(?:\r?\n[ \t]+\S.*)*)/gim;
const ONE_TEST = /^test=(?:"([^"]*)"|'([^']*)'|(\S*)) ?/i;
const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export function readWaivers(messages: Message[], policy: Policy, from: WaiverSource): Waiver[] {
  return messages.flatMap(({ source, text, isLabel }) =>
    Array.from(text.matchAll(TRAILER), ([, written, rest]): Waiver => {
      const [rule, words] = [String(written), oneLine(String(rest))];
      const test = ONE_TEST.exec(words)?.slice(1).join("");
      // A label is too short for a reason. The pull request shows who set it.
      const reason = words.replace(ONE_TEST, "") || (isLabel ? "allowed by a label" : "");
      const refused =
        policy.objectTo(rule) ??
        (from === "labels" && !isLabel
          ? "This repository accepts waivers only as labels of the pull request."
          : /[\p{L}\p{N}]/u.test(reason)
            ? undefined
            : "It gives no reason.");
      return { rule, test, reason, source, refused, findings: [] };
    }),
  );
}

/** A test goes by its name alone, or with its suites or its file in front. */
function isAbout({ file, test }: Finding, wanted: string): boolean {
  const titles = test ? [test.name, [...test.suite, test.name].join(" > ")] : [];
  return titles.some((title) => [title, `${file}::${title}`].map(oneLine).includes(wanted.replaceAll("›", ">")));
}

/** What other rules call the same defect, so that one trailer is enough for it. */
const ALSO_COVERS: Record<string, string[]> = {
  "test-disabled": ["skipped-test", "uncollected-test", "never-run-test"],
  "check-weakened": [
    "no-assertion",
    "hollow-assertion",
    "unverified-output",
    "conditional-assertion",
    "mock-only-assertion",
    "inert-assertion",
    "tautology",
    "self-mock",
    "test-bent",
  ],
  "expectation-changed": ["test-bent"],
  "test-removed": ["test-bent"],
  "gate-loosened": ["coverage-omit", "ignored-test-failure", "never-run-test"],
};

function subjectOf({ file, line, test }: Finding): string {
  return `${file}:${test ? test.line : line}`;
}

function subjectsOf(findings: Finding[]): Set<string> {
  return new Set(
    findings.flatMap((each) => [subjectOf(each), ...each.evidence.map(({ file, line }) => `${file}:${line}`)]),
  );
}

/** A test that no longer runs is one finding, although three rules may see it. */
export function withoutRepeats(open: Judged[]): Judged[] {
  const disabled = subjectsOf(
    open.flatMap(({ finding }) => (finding.rule === "test-disabled" && finding.severity === "error" ? finding : [])),
  );
  const isRepeat = (finding: Finding): boolean =>
    finding.rule === "gate-loosened"
      ? finding.evidence.length > 0 && finding.evidence.every(({ file, line }) => disabled.has(`${file}:${line}`))
      : (ALSO_COVERS["test-disabled"] as string[]).includes(finding.rule) && disabled.has(subjectOf(finding));
  return open.filter(({ finding }) => !isRepeat(finding));
}

/** The findings that no waiver covers, and the waivers with those that they do. */
export function applyWaivers(open: Judged[], given: Waiver[]): { open: Judged[]; waivers: Waiver[] } {
  const waived = new Set<Finding>();
  const all = open.map(({ finding }) => finding);
  const waivers = given.map((waiver): Waiver => {
    if (waiver.refused) return waiver;
    const { rule, test } = waiver;
    const own = new Set(all.filter((each) => each.rule === rule && (test === undefined || isAbout(each, test))));
    const subjects = subjectsOf([...own]);
    const findings = all.filter(
      (each) => own.has(each) || (ALSO_COVERS[rule]?.includes(each.rule) && subjects.has(subjectOf(each))),
    );
    for (const finding of findings) waived.add(finding);
    return { ...waiver, findings };
  });
  return { open: open.filter(({ finding }) => !waived.has(finding)), waivers };
}
