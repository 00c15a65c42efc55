import type { Judged, Policy } from "../findings/assess.js";
import type { Finding } from "../findings/report.js";

/** `Crucible-Allow: RULE reason` in a commit message lets that rule's findings through, in plain sight. */

export interface Message {
  /** The commit's short id and author, or whatever else says where it is from. */
  source: string;
  text: string;
}

export interface Waiver {
  rule: string;
  reason: string;
  source: string;
  /** Why it does not count. */
  refused?: string;
  findings: Finding[];
}

/** Anywhere in the message, since a squash leaves trailers in the middle. An indented line continues one. */
const TRAILER = /^Crucible-Allow[ \t]*:[ \t]*([\w-]*):?(.*(?:\n[ \t]+\S.*)*)/gim;

export function readWaivers(messages: Message[], policy: Policy): Waiver[] {
  return messages.flatMap(({ source, text }) =>
    Array.from(text.matchAll(TRAILER), ([, rule, rest]): Waiver => {
      const reason = String(rest).replace(/\s+/g, " ").trim();
      const refused =
        policy.objectTo(String(rule)) ?? (/[\p{L}\p{N}]/u.test(reason) ? undefined : "It gives no reason.");
      return { rule: String(rule), reason, source, refused, findings: [] };
    }),
  );
}

/** What the audit calls the same defect, so that one trailer is enough for it. */
const ALSO_COVERS: Record<string, string[]> = {
  "test-disabled": ["skipped-test", "uncollected-test", "never-run-test"],
  "check-weakened": [
    "no-assertion",
    "hollow-assertion",
    "unverified-output",
    "conditional-assertion",
    "mock-only-assertion",
  ],
  "gate-loosened": ["coverage-omit", "ignored-test-failure"],
};

function subjectOf({ file, line, test }: Finding): string {
  return `${file}:${test ? test.line : line}`;
}

/** The findings that no waiver covers, and the waivers with those that they do. */
export function applyWaivers(open: Judged[], given: Waiver[]): { open: Judged[]; waivers: Waiver[] } {
  const waived = new Set<Finding>();
  const all = open.map(({ finding }) => finding);
  const waivers = given.map((waiver): Waiver => {
    if (waiver.refused) return waiver;
    const subjects = new Set(all.filter(({ rule }) => rule === waiver.rule).map(subjectOf));
    const rules = [waiver.rule, ...(ALSO_COVERS[waiver.rule] ?? [])];
    const findings = all.filter((finding) => rules.includes(finding.rule) && subjects.has(subjectOf(finding)));
    for (const finding of findings) waived.add(finding);
    return { ...waiver, findings };
  });
  return { open: open.filter(({ finding }) => !waived.has(finding)), waivers };
}
