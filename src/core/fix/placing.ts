import { namesIn } from "../change/walk.js";
import type { Node } from "../model/tree.js";
import { holds, settingAt, sourceOf, type TestCode } from "./code.js";
import { type Edit, indentAt, insertion, lineEnd, lineStart, linesBelow, withoutLines } from "./lines.js";
import { remarksAt } from "./remarks.js";
import { BLANK, mentions, type Site } from "./site.js";

/** The edits that give a test's results names, and put statements after them. */

export interface Placement {
  site: Site;
  /** For each of its results. */
  names: string[];
  /** The statements that `lines` make needless. */
  needless: Node[];
  lines: string[];
}

/** A name that the test does not use yet. */
export function freshName(code: TestCode, wanted: string, taken: string[]): string {
  const isTaken = (name: string): boolean => taken.includes(name) || mentions(code.body, [name]);
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}${number}`;
  return name;
}

/** Whether its call's own statement gives way to one that names the result. */
function isReplaced({ site, needless }: Placement): boolean {
  return needless.includes(site.statement.node);
}

function naming(code: TestCode, placement: Placement, earlier: Placement[]): Edit[] {
  const { site, names } = placement;
  const { text, writer } = code;
  const { statement, value } = site;
  const { node, siblings } = statement;
  const given = names.filter((name, index) => name !== site.names[index]);
  if (given.length === 0) return [];
  const known = [
    ...siblings.flatMap((other) => (other.kind === "assign" && other.end <= node.start ? namesIn(other.target) : [])),
    ...earlier.flatMap((other) => (other.site.statement.siblings === siblings ? other.names : [])),
  ];
  const isNew = (name: string): boolean => given.includes(name) || (node.kind === "assign" && node.declares === true);
  const fresh = names.filter((name) => name !== BLANK && isNew(name) && !known.includes(name));
  const bound = writer.binding(names, fresh, sourceOf(code, value), settingAt(code, node.start));
  const indent = indentAt(text, node.start);
  const start = lineStart(text, node.start) + indent.length;
  if (node === value || node.kind === "assign" || isReplaced(placement))
    return [{ start, end: node.end + Number(text[node.end] === ";"), text: bound }];
  return [insertion(start, `${bound}\n${indent}`), { start: value.start, end: value.end, text: names.join() }];
}

/** `placements` are in the order of the code. */
export function editsOf(code: TestCode, placements: Placement[]): Edit[] {
  const { text } = code;
  const holdsSite = (node: Node): boolean => placements.some(({ site }) => holds(node, site.call.start));
  const needless = new Set(placements.flatMap((placement) => placement.needless).filter((node) => !holdsSite(node)));
  const anchors = new Set(placements.map(({ site }) => site.anchor));
  const isFiller = (node: Node): boolean =>
    placements.some(({ site }) => site.fillers.some((filler) => filler.node === node));
  // A block and its last statement end on the same line, and what follows the inner one comes first.
  const added = [...new Set([...anchors, ...needless])]
    .sort((a, b) => b.start - a.start)
    .map((node): Edit => {
      const lines = placements.flatMap(({ site, lines: own }) => (site.anchor === node ? own : []));
      const newline = `\n${indentAt(text, node.start)}`;
      const replaced = placements.find((each) => isReplaced(each) && each.site.anchor === node);
      const isInline = replaced?.names.every((name) => name === BLANK);
      if (replaced ? !isInline : !isFiller(node)) return linesBelow(text, node, lines);
      if (!isInline && !needless.has(node)) return insertion(node.start, lines.join(newline) + newline);
      if (lines.length === 0) return withoutLines(text, node);
      // A comment at the end of its line says why there was no check, and goes with it.
      const start = lineStart(text, node.start) + indentAt(text, node.start).length;
      return { start, end: lineEnd(text, node.end), text: lines.join(newline) };
    });
  // The comments of a placeholder speak of the check that was not there. One line above a condition says what is expected.
  const remarks = [...needless].flatMap((node) => {
    const { above, below } = remarksAt(code, node);
    return node.kind === "branch" && above.length === 1 ? below : [...above, ...below];
  });
  const dropped = [...new Set(remarks)].map(({ start, end }) => withoutLines(text, { start, end: end - 1 }));
  const named = placements.flatMap((placement, index) => naming(code, placement, placements.slice(0, index)));
  return [...named, ...added, ...dropped];
}

/**
 * Records the results where the assertions would go. `record` gives the statement that does so, and `opening` one
 * that goes before the call, if there is any.
 */
export function probing(
  code: TestCode,
  sites: Map<number, Site>,
  record: (id: number, values: string[]) => string,
  opening: (id: number) => string | undefined,
): Edit[] {
  const placements = [...sites].map(([id, site]): Placement => {
    const names = site.names.map((name, index) => (name === BLANK ? freshName(code, `seen${id}x${index}`, []) : name));
    return { site, names, needless: [], lines: [record(id, names)] };
  });
  const openings = [...sites].flatMap(([id, { statement }]) => {
    const [line, { start }] = [opening(id), statement.node];
    return line ? insertion(lineStart(code.text, start), `${indentAt(code.text, start)}${line}\n`) : [];
  });
  return [...openings, ...editsOf(code, placements)];
}
