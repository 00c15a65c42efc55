import { lookUp, moduleScope } from "../flow/link.js";
import type { Test } from "../model/facts.js";
import type { Span } from "../model/tree.js";
import type { FileView } from "./file-view.js";
import { commentText } from "./source-text.js";

/** Tests that have been commented out. Documentation is passed over, since it may show a test as an example. */

function runsOfComments({ text, comments }: FileView): Span[][] {
  const runs: Span[][] = [];
  let previous: Span | undefined;
  for (const comment of comments) {
    if (/^(\/\/[/!]|\/\*[*!]|[a-z]?["'])/i.test(text.slice(comment.start, comment.start + 3))) continue;
    if (previous && comment.start - previous.end < 200 && text.slice(previous.end, comment.start).trim() === "")
      runs.at(-1)?.push(comment);
    else runs.push([comment]);
    previous = comment;
  }
  return runs;
}

const CALLED = /(?<![.\w:"'])([A-Za-z_]\w*)(?:\(|::|\.\w+\()/g;

/** Whether the commented code calls a name that neither it nor the live code knows. */
function callsMissingName({ m, text, comments }: FileView, code: string): boolean {
  const scope = moduleScope(m, m.project.workspace.load(m.file).id);
  const isLive = ({ index }: RegExpExecArray): boolean =>
    !comments.some(({ start, end }) => start <= index && index < end);
  const isMissing = (name: string): boolean =>
    !new RegExp(`\\b${name}\\s*(:?=|[,)]|:[^:]| in )|\\b(def|fn|func|function|class) ${name}\\b`).test(code) &&
    ![...text.matchAll(new RegExp(`\\b${name}\\b`, "g"))].some(isLive) &&
    lookUp(m, scope, name).kind === "unknown";
  return [...new Set(Array.from(code.matchAll(CALLED), (call) => call[1] as string))].some(isMissing);
}

export function commentedOutTests(view: FileView, live: Test[]): Test[] {
  const { m, locate } = view;
  const { dialect, id } = m.project.language;
  const names = new Set(live.map((test) => test.name));
  return runsOfComments(view).flatMap((run) => {
    const [first] = run as [Span];
    if (run.length === 1 && !view.text.startsWith("/*", first.start)) return [];
    const lines = run.map((comment) => commentText(view, comment));
    const text = lines.join("\n");
    const matches = [...text.matchAll(dialect.commentedTest)];
    const lead = text.slice(0, matches[0]?.index).trim();
    const leftover = matches.length > 0 && callsMissingName(view, text);
    return matches.flatMap((match): Test[] => {
      // After a test, one that is only called `test` is a function inside it.
      if (match !== matches[0] && match.groups?.name === "test") return [];
      const name = match.groups?.name as string;
      const offset = match.index + match[0].search(/\S/);
      let [index, before] = [0, 0];
      for (; before + (lines[index] as string).length < offset; index++) before += (lines[index] as string).length + 1;
      const start = locate((run[index] as Span).start);
      const location = { ...start, line: start.line + text.slice(before, offset).split("\n").length - 1 };
      // An old version kept beside the live one, a sketch inside a test, or a usage example, is not a lost test.
      const inside = live.some((test) => test.startLine <= location.line && location.line <= test.endLine);
      if (names.has(name) || inside || /\b(example|usage|e\.g|like this|such as)\b/i.test(lead)) return [];
      // Prose above the first line of commented-out code, or at its end, gives the reason.
      const [opening = ""] = lead.split("\n");
      const beside = /^.*?\s(?:\/\/|#)\s(\p{L}+ \p{L}.*)/u.exec(text.slice(offset))?.[1];
      const isProse = /\p{L}+ \p{L}+/u.test(opening) && !/[;{}(:]\s*$|[=:"'].*,\s*$|^\s*[@#]/.test(opening);
      const note = /^.*\n\W*((?:TODO|FIXME)\b.*)/.exec(text.slice(offset))?.[1];
      const reason = isProse ? opening : (/^\W*(TODO|FIXME)\b.*/im.exec(lead)?.[0].trim() ?? beside ?? note);
      const skip = { form: "commented-out", location, reason, leftover } as const;
      const lists = { suite: [], labels: [], checks: [], doubles: [], targets: [], unknown: [], gates: [], rows: [] };
      const flags = {
        empty: /^(#\[.*\n\s*)*.*\{\n\s*\}/.test(text.slice(offset)),
        delegates: false,
        uncountedRows: false,
      };
      const extent = { location, startLine: location.line, endLine: location.line };
      const filed = { language: id, runner: view.collection.runner, tier: view.tier([]) };
      return [{ name, ...extent, ...filed, ...lists, ...flags, skip, bodyDigest: "", setupDigest: "", cases: 0 }];
    });
  });
}
