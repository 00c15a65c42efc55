import type * as Es from "oxc-parser";
import { assign, block, branch, exit, name, operator } from "../../../core/model/build.js";
import type { Node, Span, Try } from "../../../core/model/tree.js";
import { loopOf } from "../../shared/nodes.js";
import type { Context } from "./context.js";
import { lowerExpression } from "./expressions.js";
import { lowerPattern } from "./patterns.js";
import { lowerBody } from "./statements.js";

/** A longer `switch` is cut into chains of this many arms, so that its tree stays shallow. */
const ARMS_PER_CHAIN = 64;

function lowerWithin(context: Context, inSwitch: boolean, statements: Es.Statement | Es.Statement[]): Node[] {
  const outer = context.inSwitch;
  context.inSwitch = inSwitch;
  const body = lowerBody(context, statements);
  context.inSwitch = outer;
  return body;
}

export function lowerForEach(context: Context, node: Es.ForInStatement | Es.ForOfStatement): Node {
  const defaults: Node[] = [];
  const left = node.left.type === "VariableDeclaration" ? (node.left.declarations[0]?.id ?? node.left) : node.left;
  const bound = lowerPattern(context, left, defaults);
  const over = lowerExpression(context, node.right);
  const body = defaults.concat(lowerWithin(context, false, node.body));
  return loopOf(node, node.type === "ForInStatement" ? { over, index: bound, body } : { over, target: bound, body });
}

export function lowerLoop(context: Context, node: Es.ForStatement | Es.WhileStatement | Es.DoWhileStatement): Node {
  const condition = node.test ? lowerExpression(context, node.test) : undefined;
  const body = lowerWithin(context, false, node.body);
  if (node.type === "DoWhileStatement") {
    return loopOf(node, { body: [...body, branch(node.test, condition as Node, [], [exit(node.test, "break")])] });
  }
  if (node.type === "WhileStatement") return loopOf(node, { body, condition });
  if (node.update) body.push(lowerExpression(context, node.update));
  const repeated = loopOf(node, { body, condition });
  if (!node.init) return repeated;
  const { init } = node;
  const setup = init.type === "VariableDeclaration" ? lowerBody(context, init) : [lowerExpression(context, init)];
  return block(node, [...setup, repeated]);
}

function leavesArm(statements: Es.Statement[]): boolean {
  const last = statements.at(-1);
  if (last?.type === "BlockStatement") return leavesArm(last.body);
  return /^(Break|Return|Throw|Continue)Statement$/.test(last?.type ?? "");
}

export function lowerSwitch(context: Context, node: Es.SwitchStatement): Node {
  const subject = name(node.discriminant, "$switch");
  const arms: { span: Span; tests: Node[]; body: Node[] }[] = [];
  let otherwise: Node[] = [];
  let following: Node[] = [];
  for (const arm of node.cases.toReversed()) {
    const own = lowerWithin(context, true, arm.consequent);
    const sharesBody = arm.consequent.length === 0;
    if (!sharesBody) following = leavesArm(arm.consequent) ? own : own.concat(following.slice(0, ARMS_PER_CHAIN));
    if (!arm.test) {
      otherwise = following;
      continue;
    }
    const test = operator(arm.test, "==", [subject, lowerExpression(context, arm.test)]);
    const next = arms.at(-1);
    if (next?.body === following && next.tests.length < ARMS_PER_CHAIN) next.tests.push(test);
    else arms.push({ span: arm, tests: [test], body: following });
  }
  const chains: Node[][] = [];
  arms.forEach(({ span, tests, body }, index) => {
    if (index % ARMS_PER_CHAIN === 0) chains.push(index === 0 && arms.length <= ARMS_PER_CHAIN ? otherwise : []);
    const condition = tests.reduce((later, test) => operator(span, "or", [test, later]));
    chains.push([branch(span, condition, body, chains.pop() as Node[])]);
  });
  const unchained = arms.length === 0 || arms.length > ARMS_PER_CHAIN ? otherwise : [];
  const declared = assign(node.discriminant, subject, lowerExpression(context, node.discriminant), true);
  return block(node, [declared, ...chains.reverse().flat(), ...unchained]);
}

export function lowerTry(context: Context, node: Es.TryStatement): Try {
  const { start, end, handler, finalizer } = node;
  const body = lowerBody(context, node.block);
  const handlers: Try["handlers"] = [];
  if (handler) {
    const target = handler.param ? lowerPattern(context, handler.param, []) : undefined;
    handlers.push({
      start: handler.start,
      end: handler.end,
      catches: [],
      target,
      body: lowerBody(context, handler.body),
    });
  }
  return {
    kind: "try",
    start,
    end,
    body,
    handlers,
    otherwise: [],
    finalizer: finalizer ? lowerBody(context, finalizer) : [],
  };
}
