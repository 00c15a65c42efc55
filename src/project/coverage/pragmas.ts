import { locator } from "../../core/base/lines.js";
import { directoryOf, isWithin, joinPath, languageOf } from "../../core/base/paths.js";
import type { Omit } from "../../core/model/coverage.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { inComment } from "../../languages/scan.js";
import { productionPaths } from "../../repo/searches.js";
import { blankFrom, countLines, endOfItem, holdsLogic, shippedCode } from "./code-text.js";
import { productionLines } from "./production.js";
import { asReason, reasonApart, reasonBeside } from "./reasons.js";
import { honouredPragmas } from "./tools/javascript-pragmas.js";

interface Source {
  snapshot: Snapshot;
  file: string;
  text: string;
  language: LanguageId;
}

const PRAGMAS: Partial<Record<LanguageId, RegExp>> = {
  javascript: /(?:istanbul|[cv]8) ignore (?:file|start)\b|node:coverage disable/g,
  python: /pragma[:\s]?\s*no\s*cover|PRAGMA[:\s]?\s*NO\s*COVER/g,
  rust: /#!?\[(?:cfg\(not\(tarpaulin_include\)\)|(?:cfg_attr\(.{0,80}?)?coverage\(off\)\)?)\]/g,
};

/** The pragmas in one file that hide all of it, or a whole module. A plain scan of the text. */
export function pragmasIn(snapshot: Snapshot, file: string): Omit[] {
  const language = languageOf(file) as LanguageId;
  const pragma = PRAGMAS[language];
  if (!pragma) return [];
  const text = snapshot.read(file) ?? "";
  // Most files have no such words, and a search for them is faster than the pattern.
  if (language === "javascript" && !text.includes(" ignore ") && !text.includes("node:coverage")) return [];
  const matches = [...text.matchAll(pragma)];
  if (matches.length === 0) return [];
  const source = { snapshot, file, text, language };
  if (language === "javascript") return scriptPragmas(source, matches);
  if (language === "rust") return rustPragmas(source, matches, productionPaths(snapshot));
  const onDefinition = matches.filter(({ index }) => /^(async def|def|class) |^\)/.test(lineAt(text, index)));
  const [first] = onDefinition;
  const lines = first ? linesIfAllAreHidden(text, (header) => header.search(pragma) >= 0) : 0;
  return first && lines > 0 ? [ofPart(omitAt(source, first, "coverage.py"), lines)] : [];
}

function lineAt(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset) + 1, offset);
}

/** The lines of a Python module's top-level definitions with such a header, or none if it has other logic. */
export function linesIfAllAreHidden(text: string, isExcluded: (header: string) => boolean): number {
  const code = shippedCode(text, "python");
  const headers = [...code.matchAll(/^(?:async def|def|class) [\s\S]{0,2000}?:[ \t]*$/gm)];
  const excluded = headers.filter(({ 0: header, index }) => isExcluded(text.slice(index, index + header.length)));
  const next = /\n[^\s)]/g;
  const rest = blankFrom(code, excluded, (at) => {
    next.lastIndex = at;
    return next.exec(code)?.index ?? code.length;
  });
  return holdsLogic(rest, "python") ? 0 : countLines(code) - countLines(rest);
}

function ofPart(omit: Omit, lines: number): Omit {
  return { ...omit, hidden: omit.hidden.map(({ file }) => ({ file, lines })) };
}

function omitAt({ snapshot, file, text }: Source, match: RegExpExecArray, tool: string, files = [file]): Omit {
  const location = locator(file, text)(match.index);
  const after = /.*/.exec(text.slice(match.index + match[0].length))?.[0] ?? "";
  const reason =
    asReason(after.replace("@preserve", "")) ?? reasonBeside(text, location) ?? reasonApart(text, location);
  const hidden = files.map((path) => ({ file: path, lines: productionLines(snapshot, path) }));
  return {
    tool,
    kind: "pragma",
    pattern: match[0],
    location,
    ...(reason && { reason }),
    hidden: hidden.filter(({ lines }) => lines > 0),
  };
}

function scriptPragmas(source: Source, matches: RegExpExecArray[]): Omit[] {
  const { snapshot, file, text } = source;
  const honoured = honouredPragmas(snapshot, file);
  const live = matches.filter((match) => honoured.some((pragma) => pragma.test(match[0])));
  const opensComment = ({ index }: RegExpExecArray): boolean =>
    /(\/\/|\/\*+)\s*$/.test(lineAt(text, index)) && inComment(text, "javascript", index);
  const first = live.find((match) => match[0].endsWith("file") && opensComment(match)) ?? live.find(opensComment);
  if (!first) return [];
  const omit = omitAt(source, first, first[0].replace(/[ :].*/, ""));
  if (first[0].endsWith("file")) return [omit];
  const code = shippedCode(text, "javascript");
  const stop = /ignore (?:stop|end)\b|node:coverage enable/g;
  const endOf = (at: number): number => {
    stop.lastIndex = at;
    return stop.exec(text)?.index ?? text.length;
  };
  if (!holdsLogic(blankFrom(code, live, endOf), "javascript")) return [omit];
  const unclosed = live.find(({ index }) => endOf(index) === text.length);
  if (!unclosed || !opensComment(unclosed) || !holdsLogic(code.slice(unclosed.index), "javascript")) return [];
  return [ofPart(omitAt(source, unclosed, omit.tool), countLines(code.slice(unclosed.index)))];
}

function rustPragmas(source: Source, matches: RegExpExecArray[], sources: string[]): Omit[] {
  const code = shippedCode(source.text, "rust");
  const live = matches.filter(({ index }) => code[index] === "#");
  const children = /(^|\/)(lib|main|mod)\.rs$/.test(source.file) ? directoryOf(source.file) : source.file.slice(0, -3);
  const below = (module: string): string[] =>
    sources.filter((path) => path === `${module}.rs` || isWithin(path, module));
  const omit = (match: RegExpExecArray, files?: string[]): Omit =>
    omitAt(source, match, match[0].includes("tarpaulin") ? "tarpaulin" : "llvm-cov", files);
  const inner = live.find(({ 0: text, index }) => text.startsWith("#!") && lineAt(code, index) === "");
  if (inner) return [omit(inner, [...new Set([source.file, ...below(children)])])];
  const modules = live.flatMap((match) => {
    const name = /^[^{;]*\bmod\s+(\w+)\s*;/.exec(code.slice(match.index, match.index + 400))?.[1];
    return name ? [omit(match, below(joinPath(children, name)))] : [];
  });
  const rest = blankFrom(code, live, (at) => endOfItem(code, at));
  const hidesAll = live[0] && holdsLogic(code, "rust") && !holdsLogic(rest, "rust");
  return hidesAll ? [...modules, omit(live[0] as RegExpExecArray)] : modules;
}
