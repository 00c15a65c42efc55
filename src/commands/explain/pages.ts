import type { Sample, SampleFiles } from "../../core/model/detector.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { CATALOGUE, type Described, type RuleGroup } from "./catalogue.js";

/** The rules' pages as Markdown, for `crucible explain` and docs/ alike. */

const LANGUAGES: Record<LanguageId, string> = {
  javascript: "TypeScript and JavaScript",
  python: "Python",
  go: "Go",
  rust: "Rust",
};

export function summaryOf({ summary }: Described): string {
  return summary.charAt(0).toUpperCase() + summary.slice(1);
}

function fenced(text: string, kind: string): string {
  return `\`\`\`${kind}\n${text.trimEnd()}\n\`\`\``;
}

function shown(label: string, files: SampleFiles): string[] {
  const blocks = Object.entries(files).flatMap(([path, text]) => [
    `\`${path}\``,
    fenced(text, /\.(\w+)$/.exec(path)?.[1] ?? ""),
  ]);
  const [first = "without that", ...rest] = blocks;
  return [`${label}: ${first}`, ...rest];
}

function sampleSection({ language, shared, bad, good }: Sample, isChange: boolean): string[] {
  // A change is understood only beside what it replaces.
  const base = Object.entries(shared).filter(([path]) => isChange && (path in bad || path in good));
  return [
    `## ${LANGUAGES[language]}`,
    ...(base.length > 0 ? shown("Before the change", Object.fromEntries(base)) : []),
    ...shown("Reported", bad),
    ...shown("Not reported", good),
  ];
}

export function pageOf(rule: Described, { command }: RuleGroup): string {
  const { id, severity, page, samples = [], examples } = rule;
  const blocks = [
    `# ${id}`,
    `${summaryOf(rule)}. By default ${severity === "error" ? "an error" : "a warning"} of \`crucible ${command}\`.`,
    page.why,
    "## Fires when",
    page.firesWhen,
    "## Stays silent on",
    page.silentOn,
    ...samples.flatMap((sample) => sampleSection(sample, command === "gate")),
    ...(examples
      ? ["## Example", "Reported:", fenced(examples.bad, ""), "Not reported:", fenced(examples.good, "")]
      : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function index(): string {
  const tables = CATALOGUE.flatMap(({ title, command, rules }) => [
    `## ${title} (\`crucible ${command}\`)`,
    [
      "| rule | default | finds |\n|---|---|---|",
      ...rules.map((rule) => `| [\`${rule.id}\`](rules/${rule.id}.md) | ${rule.severity} | ${summaryOf(rule)} |`),
    ].join("\n"),
  ]);
  const opening = [
    "# Rules",
    "`crucible explain RULE` prints a rule's page. An error fails the run and a warning does not. A rule whose default is `error` still gives only [a warning for a weak test that can still fail](severity.md). You can change the severities in [crucible.json](configuration.md). The pages are generated from the rules by `npm run docs`, and their samples run as tests.",
  ];
  return `${[...opening, ...tables].join("\n\n")}\n`;
}

/** Path within docs/ to text. */
export function ruleDocs(): Map<string, string> {
  const pages = CATALOGUE.flatMap((group) =>
    group.rules.map((rule) => [`rules/${rule.id}.md`, pageOf(rule, group)] as const),
  );
  return new Map([["rules.md", index()], ...pages]);
}
