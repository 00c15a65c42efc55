import { directoryOf, isWithin, joinPath } from "../../../core/base/paths.js";
import type { Document } from "../../../repo/formats/document.js";
import { wildcard } from "../../../repo/globs.js";
import { regexMatcher, withoutDot } from "../patterns.js";
import type { Entry, Matcher, Survey } from "../survey.js";

export async function readSonar(survey: Survey): Promise<void> {
  const files = survey.named(/^sonar-project\.properties$/);
  const scans = survey.invocations(/^sonar-scanner$/);
  const documents = new Map<string, Document>();
  if (files.length > 0) {
    const { Properties } = await import("properties-file/parser");
    const read = (file: string, text: string): Document => {
      const properties = new Properties(text);
      const lineOf = (key: unknown): number =>
        properties.getProperties().findLast((node) => node.key === key)?.startingLineNumber ?? 1;
      return { file, data: properties.toObject(), locate: ([key]) => ({ file, line: lineOf(key), column: 1 }) };
    };
    for (const file of files) documents.set(directoryOf(file), survey.open(file, read));
  }
  for (const directory of new Set([...documents.keys(), ...scans.map((scan) => scan.directory)])) {
    const document = documents.get(directory);
    const setting = (key: string): Entry[] | undefined => {
      const flag = new RegExp(`^-Dsonar\\.${key}$`);
      const given = scans.flatMap((scan) => (scan.directory === directory ? survey.options(scan, flag, /,/) : []));
      return given.length > 0 ? given : document && survey.entries(document, [`sonar.${key}`], /,/);
    };
    const filters = [
      ...["exclusions", "coverage.exclusions"].flatMap((key) => survey.excludes(setting(key), matcherOf)),
      ...survey.includes(setting("sources"), (folder) => (path) => isWithin(path, joinPath(folder))),
      ...survey.includes(setting("inclusions"), matcherOf),
    ];
    const base = joinPath(directory, setting("projectBaseDir")?.[0]?.pattern ?? "");
    survey.measurements.push({ tool: "Sonar", directory: base, filters });
  }
}

function matcherOf(pattern: string): Matcher {
  const glob = withoutDot(pattern).replace(/^\//, "");
  return regexMatcher(wildcard(glob, "sonar"));
}
