import picocolors from "picocolors";
import { groupBy } from "../core/base/order.js";
import type { ListedTest } from "../core/findings/listing.js";
import type { Report } from "../core/findings/report.js";
import { visible } from "./escape.js";
import type { View } from "./formats.js";
import { renderSections } from "./text.js";
import { count, figure, passedOverSection, titleOf } from "./wording.js";

function groundsOf({ check, reason }: ListedTest): string {
  if (reason || !check) return reason ?? "";
  const claim = [check.negated && "not", check.claim, check.expected].filter(Boolean).join(" ");
  return `line ${check.location.line}: ${check.subject} ${check.why ?? claim}${check.helper ? `, in ${check.helper}` : ""}`;
}

interface Listing extends Pick<Report, "passedOver"> {
  tests: ListedTest[];
  unreadable: { file: string; reason: string }[];
}

export function renderList({ tests, unreadable, passedOver }: Listing, view: View): string {
  const colors = picocolors.createColors(view.color);
  const byVerdict = [...groupBy(tests, ({ verdict }) => verdict)].sort(([, a], [, b]) => b.length - a.length);
  const width = Math.max(...byVerdict.map(([verdict]) => verdict.length));
  const tints: Record<string, (text: string) => string> = { real: colors.green, unknown: colors.yellow };
  const files = [...groupBy(tests, ({ file }) => file)].flatMap(([file, members]) => [
    colors.bold(colors.underline(visible(view.link(file)))),
    ...members.map((test) => {
      const verdict = (tints[test.verdict] ?? colors.red)(test.verdict.padEnd(width));
      const grounds = groundsOf(test) && `  ${colors.dim(`(${visible(groundsOf(test))})`)}`;
      return `${colors.dim(String(test.line).padStart(6))}  ${verdict}  ${visible(titleOf(test))}${grounds}`;
    }),
    "",
  ]);
  const lost = unreadable.map(({ file, reason }) => colors.red(visible(`${view.link(file)} is unreadable: ${reason}`)));
  const tally = byVerdict.map(([verdict, members]) => `, ${figure(members.length)} ${verdict}`).join("");
  const aside = passedOverSection({ passedOver }).map((section) => renderSections([section], view));
  return `${[...files, ...aside, ...lost, colors.bold(count(tests.length, "test") + tally.replace(",", ":"))].join("\n")}\n`;
}
