import type * as Es from "oxc-parser";
import { assign, branch, collection, literal, name, operator } from "../../../core/model/build.js";
import type { Entry, Node } from "../../../core/model/tree.js";
import { listOf } from "../../shared/nodes.js";
import { type Context, keyOf } from "./context.js";
import { lowerExpression } from "./expressions.js";

/** The target of an assignment. The tree's patterns have no defaults, so `defaults` takes a statement for each. */
export function lowerPattern(context: Context, node: Es.Node, defaults: Node[]): Node {
  switch (node.type) {
    case "ObjectPattern":
      return collection(
        node,
        node.properties.map((property): Entry => {
          if (property.type === "RestElement")
            return { key: undefined, value: lowerPattern(context, property, defaults) };
          const key = keyOf(property.key, property.computed) ?? "[computed]";
          return { key, value: lowerPattern(context, property.value, defaults) };
        }),
      );
    case "ArrayPattern":
      return listOf(
        node,
        node.elements.map((element) => (element ? lowerPattern(context, element, defaults) : name(node, "_"))),
      );
    case "RestElement":
      return operator(node, "spread", [lowerPattern(context, node.argument, defaults)]);
    case "AssignmentPattern": {
      const target = lowerPattern(context, node.left, defaults);
      if (target.kind !== "name") return target;
      const missing = operator(node, "==", [target, literal(node, null)]);
      defaults.push(branch(node, missing, [assign(node, target, lowerExpression(context, node.right), false)], []));
      return target;
    }
    default:
      return lowerExpression(context, node as Es.Expression);
  }
}
