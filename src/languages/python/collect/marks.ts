import { call, importOf, literal, member, operator } from "../../../core/model/build.js";
import type { ClassNode, Module, Node } from "../../../core/model/tree.js";
import { isCallOf, itemsOf, keyword, lastName, stringsIn } from "../lower/nodes.js";
import { memberOf, namesOf } from "../resolve/symbols.js";

/** `pytestmark`, and a skip of the whole module written as the mark that it amounts to. */
export function moduleMarks(module: Module): Node[] {
  return marksIn(module.body);
}

function marksIn(body: Node[], condition?: Node): Node[] {
  return body.flatMap((node) => {
    if (node.kind === "branch") {
      const within = (test: Node): Node => (condition ? operator(node, "and", [condition, test]) : test);
      return [
        ...marksIn(node.consequent, within(node.condition)),
        ...marksIn(node.otherwise, within(operator(node, "not", [node.condition]))),
      ];
    }
    if (node.kind === "assign" && lastName(node.target) === "pytestmark") {
      const marks = itemsOf(node.value);
      return condition
        ? marks.filter((mark) => lastName(mark) === "skip").map((mark) => skipIf(mark, condition))
        : marks;
    }
    const skipsModule =
      node.kind === "exit" ? node.value && lastName(node.value) === "SkipTest" : keyword(node, "allow_module_level");
    return skipsModule ? [skipIf(node, condition ?? literal(node, true))] : [];
  });
}

function skipIf(node: Node, condition: Node): Node {
  const skip = (node.kind === "exit" && node.value) || node;
  const reason = keyword(skip, "reason") ?? (skip.kind === "call" && !skip.names?.[0] ? skip.args[0] : undefined);
  const mark = member(node, member(node, importOf(node, "pytest"), "mark"), "skipif");
  return reason ? call(node, mark, [condition, reason], [undefined, "reason"]) : call(node, mark, [condition]);
}

export function classMarks(node: ClassNode): Node[] {
  return [...(node.decorators ?? []), ...itemsOf(memberOf(node, "pytestmark"))];
}

/** Names of the markers, seen through aliases such as `slow = pytest.mark.slow`. */
export function markerNames(module: Module, marks: Node[]): string[] {
  return marks.map(
    (mark) => lastName((mark.kind === "name" && namesOf(module).get(mark.name)) || mark) || lastName(mark),
  );
}

export function usedFixtures(marks: Node[]): string[] {
  return marks.flatMap((mark) => (isCallOf(mark, /^usefixtures$/) ? stringsIn(mark.args) : []));
}

/** Spells out the `strict=True` that the configuration gives to an `xfail` that does not say otherwise. */
export function strictly(mark: Node): Node {
  if (lastName(mark) !== "xfail" || keyword(mark, "strict")) return mark;
  const { callee, args, names } = mark.kind === "call" ? mark : call(mark, mark, []);
  return call(mark, callee, [...args, literal(mark, true)], [...args.map((_, index) => names?.[index]), "strict"]);
}
