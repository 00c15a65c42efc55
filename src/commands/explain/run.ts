import { nearest } from "../../config/suggest.js";
import { UsageError } from "../../core/base/errors.js";
import { print } from "../shared/print.js";
import { CATALOGUE } from "./catalogue.js";
import { pageOf, summaryOf } from "./pages.js";

const IDS = CATALOGUE.flatMap(({ rules }) => rules.map(({ id }) => id));

function listing(): string {
  const width = Math.max(...IDS.map((id) => id.length));
  const groups = CATALOGUE.map(({ title, command, rules }) =>
    [
      `${title} (crucible ${command})`,
      ...rules.map((rule) => `  ${rule.id.padEnd(width)}  ${rule.severity.padEnd(7)}  ${summaryOf(rule)}`),
    ].join("\n"),
  );
  return `${groups.join("\n\n")}\n\n\`crucible explain RULE\` gives the reasons and examples.\n`;
}

function page(given: string): string {
  for (const group of CATALOGUE) {
    const rule = group.rules.find(({ id }) => id === given.toLowerCase());
    if (rule) return pageOf(rule, group);
  }
  const meant = nearest(given, IDS);
  throw new UsageError(
    `there is no built-in rule "${given}". ${meant ? `Did you mean "${meant}"?` : "`crucible explain` lists them, and `crucible explain FILE:LINE` explains a test."}`,
  );
}

export function runExplain(rule: string | undefined): void {
  print(rule === undefined ? listing() : page(rule));
}
