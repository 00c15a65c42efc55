import { call, exit, importOf, member, name, operator } from "../../../core/model/build.js";
import type { Call, Node } from "../../../core/model/tree.js";
import { functionOf } from "../../shared/nodes.js";
import { isConstant, keyOf, keyword, lastName, stringOf } from "./nodes.js";

/** Some calls amount to syntax, and are lowered as the syntax that they stand for. */
export function asSyntax(node: Call): Node {
  const { callee, args } = node;
  const [first, second] = args;
  if (!first) return node;
  const owner = callee.kind === "member" ? lastName(callee.object) : undefined;
  switch (lastName(callee)) {
    case "getattr":
      return !owner && second && args.length === 2 ? member(node, first, keyOf(second) ?? second) : node;
    case "staticmethod":
      return first;
    case "partial":
      return !owner || owner === "functools" ? partial(node, first) : node;
    case "importorskip":
    case "import_module": {
      const specifier = stringOf(first);
      return specifier && !specifier.startsWith(".") ? importOf(node, specifier) : node;
    }
    // A checked process fails the test unless it succeeds.
    case "check_call":
    case "check_output":
      return owner === "subprocess" ? operator(node, "unwrap", [node]) : node;
    case "run":
      return owner === "subprocess" && isConstant(keyword(node, "check"), true)
        ? operator(node, "unwrap", [node])
        : node;
    default:
      return node;
  }
}

function partial(node: Call, target: Node): Node {
  const rest = name(node, "$rest");
  const forwarded = call(node, target, [...node.args.slice(1), operator(node, "spread", [rest])], node.names?.slice(1));
  return functionOf(node, { params: [{ target: rest, rest: "positional" }] }, [exit(node, "return", forwarded)]);
}
