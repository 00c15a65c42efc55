import type { Location } from "../../core/model/snapshot.js";

/** Words that only restate what an omit does. */
const FILLER =
  /^(a|all|also|an|analy[sz]e|analysis|and|are|be|code|collect|config|configuration|cover|coverage|do|don't|entries|etc|exclude[ds]?|excluding|exclusions?|files?|folders?|director(y|ies)|following|for|from|ignored?|in|included?|is|it|list|not?|of|omit(ted)?|only|options|paths?|patterns?|reports?|set|settings|should|skip(ped)?|sources?|the|these|this|to|todo|we)$/i;

/** The text, if it explains something, and is not a heading, a disabled entry or a directive. */
export function asReason(comment: string): string | undefined {
  const text = comment.replace(/^[\s:#/*;—–-]+|[\s*/]+$/g, "");
  if (/^(["'`@]|[\w.-]+\s*=|eslint|biome-|prettier-|noqa|type:|pylint|copyright|SPDX)/i.test(text)) return undefined;
  const words = text.split(/\s+/).map((word) => word.replace(/[.,:;()]/g, ""));
  const isUnspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{4}/u.test(text);
  const says = words.some((word) => /^\p{L}/u.test(word) && !FILLER.test(word));
  return isUnspacedScript || (words.length > 1 && says) ? text : undefined;
}

/** The reason in a comment after the entry, or on the lines just above it. */
export function reasonBeside(text: string, { line, column }: Location): string | undefined {
  const lines = text.split("\n", line);
  const trailing = /\s(?:#|\/\/|\/\*)\s(.*)/.exec(lines[line - 1]?.slice(column - 1) ?? "")?.[1];
  // The first entry of a list may be explained above the key.
  const opensList = /([=:[]|[=:]\s*\\)\s*$/.test(lines[line - 2] ?? "") && !/^\s*(#|\/\/)/.test(lines[line - 2] ?? "");
  const above: string[] = [];
  for (let at = line - (opensList ? 3 : 2); /^\s*(#(?![![])|\/\/|;|\/\*.*\*\/\s*$)/.test(lines[at] ?? ""); at--) {
    above.unshift((lines[at] as string).replace(/^[\s#/*;]+/, ""));
  }
  return (
    asReason(trailing ?? "") ?? asReason(above.filter((comment) => !/^(["'-]|\S*[*/]\S*$)/.test(comment)).join(" "))
  );
}

/** A comment across a blank line may be a licence or a title, so it counts only if it speaks of coverage or tests. */
export function reasonApart(text: string, location: Location): string | undefined {
  const isApart = text.split("\n", location.line)[location.line - 2]?.trim() === "";
  const reason = isApart ? reasonBeside(text, { ...location, line: location.line - 1 }) : undefined;
  return /cover|test/i.test(reason ?? "") ? reason : undefined;
}
