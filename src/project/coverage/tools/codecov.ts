import { tableOf, valueAt } from "../../../repo/formats/document.js";
import { wildcard } from "../../../repo/globs.js";
import { regexMatcher, withoutDot } from "../patterns.js";
import type { Matcher, Survey } from "../survey.js";

const TOOL = "Codecov";
const FILES = ["", ".github/", "dev/"].flatMap((folder) =>
  ["codecov.yml", ".codecov.yml", "codecov.yaml", ".codecov.yaml"].map((name) => folder + name),
);

export function readCodecov(survey: Survey): void {
  const file = FILES.find((path) => survey.snapshot.has(path));
  if (!file) return;
  const document = survey.open(file);
  const entries = survey.entries(document, ["ignore"]) ?? survey.entries(document, ["coverage", "ignore"]);
  survey.measurements.push({ tool: TOOL, directory: "", filters: survey.excludes(entries, matcherOf) });
  for (const status of ["project", "patch"]) {
    const checks = valueAt(document.data, "coverage", "status", status);
    for (const name of Object.keys(tableOf(checks))) {
      const path = ["coverage", "status", status, name];
      const [setting, at] = [`${status}.${name}.target`, (key: string) => document.locate([...path, key])];
      if (valueAt(document.data, ...path, "informational") === true)
        survey.thresholds.push({
          tool: TOOL,
          name: setting,
          percent: 0,
          location: at("informational"),
          informational: true,
        });
      else survey.threshold(TOOL, setting, valueAt(document.data, ...path, "target"), at("target"));
    }
  }
}

/** Codecov guesses whether an entry is a prefix, a glob or a regular expression. All are anchored at the root. */
function matcherOf(written: string): Matcher {
  const pattern = withoutDot(written);
  const isGlob = /\*\*|\/\*/.test(pattern) || (pattern.includes("*") && !/[.\]]\*/.test(pattern));
  if (!isGlob) return regexMatcher(`^(?:${pattern})`);
  const glob = /[$*]$/.test(pattern) ? pattern : `${pattern}**`;
  return regexMatcher(wildcard(glob, "codecov"));
}
