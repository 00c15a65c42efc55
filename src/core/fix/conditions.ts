import { flatten, namesIn } from "../change/walk.js";
import type { Branch, Node } from "../model/tree.js";
import { holds, settingAt, sourceOf, statementsAt, type TestCode } from "./code.js";
import { indentAt, lineEnd, lineStart, offsetOf } from "./lines.js";
import { isCondition, type Revival, unwrap } from "./revive.js";
import { mentions, onlyLogs, type Site } from "./site.js";

/** Conditions that would stand in the way of a new assertion, or go against it. */

/** Whether it asks if an object that the test has made is there. */
function asksPresence(code: TestCode, node: Branch): boolean {
  const name = String(code.writer.presence?.exec(sourceOf(code, node.condition))?.[1]);
  return code.statements.some(
    ({ node: other }) =>
      other.kind === "assign" &&
      other.end < node.start &&
      namesIn(other.target).includes(name) &&
      other.value.kind === "call",
  );
}

/** Whether it lets a result pass by assertions, which are spelt like the test's others. */
function sparesResult(code: TestCode, node: Branch, { names, call }: Site): boolean {
  const rootOf = (statement: Node | undefined): string[] =>
    statement?.kind === "call" ? namesIn(statement.callee).slice(0, 1) : [];
  const roots = code.test.checks.flatMap(({ location }) =>
    rootOf(statementsAt(code, offsetOf(code.text, location))[0]?.node),
  );
  return (
    !code.writer.guard &&
    node.start > call.end &&
    mentions(node.condition, names) &&
    (isCondition(code, node.condition) || node.condition.kind === "call") &&
    node.consequent
      .flatMap(flatten)
      .flatMap(rootOf)
      .some((root) => roots.includes(root))
  );
}

/** Puts an assertion in the place of a condition around the unit, or around the checks of its result. */
export function requireCondition(code: TestCode, site: Site): Revival | undefined {
  const { text, writer, statements } = code;
  const statement = statements.find(
    ({ node }) =>
      node.kind === "branch" &&
      node.otherwise.length === 0 &&
      (holds(node, site.call.start) ? asksPresence(code, node) : sparesResult(code, node, site)),
  );
  if (!statement) return undefined;
  const node = statement.node as Branch;
  const opening = lineEnd(text, node.start);
  const cut = text[opening - 1] === "{" ? lineStart(text, node.end) - 1 : lineEnd(text, node.end);
  const [first, ...rest] = unwrap(code, statement, node.consequent, cut) ?? [];
  const setting = settingAt(code, node.start);
  const condition = sourceOf(code, node.condition);
  const { lines, imports } = writer.holds(condition, setting);
  const guard = (writer.guard?.(namesIn(node.condition).join(), setting) ?? lines).join(
    `\n${indentAt(text, node.start)}`,
  );
  const edits = [{ start: node.start, end: opening, text: guard }, ...rest];
  return first && { did: `asserted the condition \`${condition.replace(/\s+/g, " ")}\``, edits, imports };
}

/** In `if err := save(); err != nil { t.Log(err) }` no statement can follow the call, until it has a line of its own. */
export function openCondition(code: TestCode, unit: number): Revival | undefined {
  const { text } = code;
  const inner = statementsAt(code, unit).find(({ node }) => node.kind === "assign");
  const [outer, [call, branch]] = [inner?.parent, inner?.siblings ?? []];
  const isJoined =
    outer && call?.kind === "assign" && branch?.kind === "branch" && text.slice(outer.node.start, call.start) === "if ";
  if (!isJoined || !onlyLogs(code, branch)) return undefined;
  const known = outer.siblings.flatMap((other) =>
    other.kind === "assign" && other.end < call.start ? namesIn(other.target) : [],
  );
  const names = namesIn(call.target);
  const fresh = names.filter((name) => name !== "_" && !known.includes(name));
  const bound = code.writer.binding(names, fresh, sourceOf(code, call.value), settingAt(code, call.start));
  const edit = {
    start: outer.node.start,
    end: branch.condition.start,
    text: `${bound}\n${indentAt(text, call.start)}if `,
  };
  return { did: "moved the call out of its condition", edits: [edit] };
}
