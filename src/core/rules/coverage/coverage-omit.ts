import { linesOf, unexplainedLinesOf } from "../../coverage/hidden-lines.js";
import { counted, evidenceOf, nameFiles } from "../../coverage/wording.js";
import type { Omit } from "../../model/coverage.js";
import type { Detection, Rule } from "../../model/detector.js";
import { SHOPS } from "./sample-projects.js";

/** A configuration that hides fewer lines than this moves the figure too little to fail a build over. */
const FEW_LINES = 50;

const WORDING: Record<Omit["kind"], { cause(omit: Omit): string; fix: string }> = {
  exclude: {
    cause: ({ pattern, tool }) => `\`${pattern}\` hides from ${tool}`,
    fix: "Remove the entry, or limit it to code that you do not release.",
  },
  include: {
    cause: ({ pattern, tool }) => `Naming only \`${pattern}\` hides from ${tool}`,
    fix: "Extend the list to all production code.",
  },
  pragma: { cause: ({ pattern }) => `\`${pattern}\` hides from coverage`, fix: "Remove the pragma." },
  tag: {
    cause: ({ pattern }) => `The build tag \`${pattern}\`, which only the coverage run sets, hides from it`,
    fix: "Measure the same build that you release.",
  },
};

const configurationOf = ({ tool, location }: Omit): string => `${tool} ${location.file}`;

export const coverageOmit: Rule = {
  id: "coverage-omit",
  severity: "error",
  summary: "Production code is excluded from coverage",
  examines: "coverage configurations and pragmas",
  detect({ coverage: { omits, configs } }) {
    const totals = new Map<string, number>();
    for (const omit of omits.filter(({ tentative }) => !tentative))
      totals.set(configurationOf(omit), (totals.get(configurationOf(omit)) ?? 0) + unexplainedLinesOf(omit));
    const detections = omits
      .filter((omit) => omit.hidden.length > 0)
      .map((omit): Detection => {
        const { cause, fix } = WORDING[omit.kind];
        const size = `${counted(linesOf(omit), "line")} of production code in ${counted(omit.hidden.length, "file")}`;
        return {
          location: omit.location,
          message: `${cause(omit)} ${size}: ${nameFiles(omit.hidden)}. That code can go untested, or break, while the coverage figure stays the same.`,
          fix: omit.reason ? fix : `${fix} If the code cannot be measured, say why in a comment beside it.`,
          mild:
            omit.reason !== undefined ||
            omit.tentative === true ||
            omit.slight === true ||
            unexplainedLinesOf(omit) === 0 ||
            (totals.get(configurationOf(omit)) as number) < FEW_LINES,
          key: omit.kind === "include" ? `${omit.tool} include` : omit.pattern,
          evidence: evidenceOf(omit.hidden, "hidden"),
        };
      });
    return { examined: new Set([...configs, ...omits.map((omit) => omit.location.file)]).size, detections };
  },
  page: {
    why: "The quickest way to raise coverage is to stop measuring the code that has no tests. The percentage then describes only the code that was already tested.",
    firesWhen:
      "Production code is hidden from coverage. The cause can be an omit or exclude entry, a short include list, a pragma for a whole file, a filter on a Go profile, or a build tag that only the coverage run sets. crucible follows each tool's own rules for which file is read and what a pattern matches.\n\nIt is a warning when a comment beside the entry gives a reason, when the hidden code is deprecated, is for a system other than Linux, is a program beside the packages, a procedural macro or a second version of its package, or when the configuration hides under 50 other lines in total or under a tenth of the code. It is also a warning when the list belongs to a command that CI does not run, or when crucible cannot tell whether CI runs it.",
    silentOn:
      "The rule does not report hidden tests, test helpers, generated or vendored code, build output, migrations, settings, examples, development scripts, or files with only types, data or re-exports. Code counts as copied when it is in a vendor folder, has a licence of its own, or starts with a comment that names its source or another copyright holder. It ignores patterns that match nothing, and configuration files that the tool does not read.",
  },
  samples: [
    {
      language: "javascript",
      shared: SHOPS.javascript,
      bad: { "vitest.config.js": `export default { test: { coverage: { exclude: ["src/refund.js"] } } };\n` },
      good: { "vitest.config.js": `export default { test: { coverage: { exclude: ["src/*.test.js"] } } };\n` },
    },
    {
      language: "python",
      shared: SHOPS.python,
      bad: { ".coveragerc": "[run]\nomit = shop/refund.py\n" },
      good: { ".coveragerc": "[run]\nomit = tests/*\n" },
    },
    {
      language: "go",
      shared: SHOPS.go,
      bad: { "codecov.yml": "ignore:\n  - refund\n" },
      good: { "codecov.yml": `ignore:\n  - "**/*.pb.go"\n` },
    },
    {
      language: "rust",
      shared: SHOPS.rust,
      bad: { "tarpaulin.toml": `[all]\nexclude-files = ["src/refund.rs"]\n` },
      good: { "tarpaulin.toml": `[all]\nexclude-files = ["tests/*"]\n` },
    },
  ],
};
