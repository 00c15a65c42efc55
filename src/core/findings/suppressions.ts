import { linesBetween } from "../base/order.js";
import { languageOf } from "../base/paths.js";
import type { Detection } from "../model/detector.js";
import type { TestFile } from "../model/facts.js";
import type { Location } from "../model/snapshot.js";

/** A `crucible-ignore RULE: reason` comment. */
export interface Suppression {
  location: Location;
  rules: string[];
  reason: string;
  /** The lines that it reaches. */
  reach: number[];
}

const MARKER = "crucible-ignore";
/** It opens a comment, so that prose about suppressions is not one. `"//"` is package.json's way to comment. */
const IN_CODE = /(?:^\s*[*;]|#|\/\/|\/\*|<!--|"\/\/"\s*:\s*")[\s*/!]*crucible-ignore(?![\w-])/;
const IN_MARKDOWN = /<!--\s*crucible-ignore(?![\w-])/;
const IN_BLOCK = /^\s*crucible-ignore(?![\w-])/;
const SLASH_COMMENT = /^\s*(\{?\/\*|\/\/|\*|#!\/|$)/;
const OTHER_COMMENT = /^\s*([#;]|\/\/|\/\*|<!--|"\/\/"|$)/;

function readSuppression(file: string, line: number, text: string, reach: number[]): Suppression {
  const at = text.indexOf(MARKER);
  const rest = text.slice(at + MARKER.length).replace(/(\*\/|-->|",?\s*$).*/, "");
  const [rules = "", ...reason] = rest.split(":");
  return {
    location: { file, line, column: at + 1 },
    rules: rules.split(/[\s,]+/).filter(Boolean),
    reason: reason.join(":").trim(),
    reach,
  };
}

/** `comments` are those that a parser found. Without them, a line is taken for a comment by its look. */
export function findSuppressions(
  file: string,
  text: string | undefined,
  comments?: TestFile["directives"],
): Suppression[] {
  if (!text?.includes(MARKER)) return [];
  const lines = text.split("\n");
  const language = languageOf(file);
  const isComment = language && language !== "python" ? SLASH_COMMENT : OTHER_COMMENT;
  const opening = /\.(md|markdown)$/i.test(file) ? IN_MARKDOWN : IN_CODE;
  // For each line, the first line of code after it.
  const nextCode: number[] = [];
  for (let line = lines.length, next = line + 1; line >= 0; line--) {
    nextCode[line] = next;
    if (!isComment.test(lines[line - 1] ?? "")) next = line;
  }
  const spans = comments ?? lines.map((_, index) => ({ line: index + 1, endLine: index + 1 }));
  return spans.flatMap(({ line, endLine }) =>
    lines.slice(line - 1, endLine).flatMap((content, index) => {
      if (!opening.test(content) && !(index > 0 && IN_BLOCK.test(content))) return [];
      if (!isComment.test(lines[line - 1] as string)) return [readSuppression(file, line + index, content, [line])];
      // Pragmas and commented-out tests are comments too, and a finding about a whole file stands on its first line.
      const reach = linesBetween(line < (nextCode[0] as number) ? 1 : line, nextCode[endLine] as number);
      return [readSuppression(file, line + index, content, reach)];
    }),
  );
}

/** The lines at which a suppression reaches the detection: its own, and its test's heading. */
export function suppressibleLines({ location, test }: Detection): number[] {
  if (test?.location.file !== location.file) return [location.line];
  return [location.line, ...linesBetween(test.startLine, test.location.line)];
}
