import type { TestExpression, Word } from "unbash";
import { all, any, not } from "../../core/ci/truth.js";
import { isResolved } from "../../core/ci/words.js";
import type { Truth } from "../../core/model/ci.js";
import { wildcard } from "../../repo/globs.js";
import type { Shell } from "./state.js";
import { expandText } from "./words.js";

/** What `test` answers for those arguments. Questions about files are not known. */
export function testArguments(args: string[]): Truth {
  if (args[0] === "!" && args.length > 1) return not(testArguments(args.slice(1)));
  if (!args.every(isResolved) || args.length > 3) return undefined;
  const [left = "", operator, right] = args;
  if (operator === undefined) return left !== "";
  if (right === undefined) return left === "-z" ? operator === "" : left === "-n" ? operator !== "" : undefined;
  const difference = Number.parseInt(left, 10) - Number.parseInt(right, 10);
  if (operator === "=" || operator === "==") return left === right;
  if (operator === "!=") return left !== right;
  if (Number.isNaN(difference)) return undefined;
  const holding = difference < 0 ? "-lt -le -ne" : difference > 0 ? "-gt -ge -ne" : "-eq -le -ge";
  return /^-(eq|ne|[lg][te])$/.test(operator) ? holding.includes(operator) : undefined;
}

export function matchesPattern(shell: Shell, text: string, pattern: Word): Truth {
  const glob = expandText(shell, pattern);
  if (glob === "*") return true;
  return isResolved(text + glob) && !/[[(]/.test(glob) ? new RegExp(wildcard(glob)).test(text) : undefined;
}

/** What `[[ … ]]` answers. */
export function testExpression(shell: Shell, expression: TestExpression): Truth {
  switch (expression.type) {
    case "TestUnary":
      return testArguments([expression.operator, expandText(shell, expression.operand)]);
    case "TestBinary": {
      const { operator, right } = expression;
      const left = expandText(shell, expression.left);
      if (!/^[=!]?=$/.test(operator)) return testArguments([left, operator, expandText(shell, right)]);
      const matches = matchesPattern(shell, left, right);
      return operator === "!=" ? not(matches) : matches;
    }
    case "TestLogical":
      return (expression.operator === "&&" ? all : any)(expression.operands, (item) => testExpression(shell, item));
    case "TestNot": {
      const truth = testExpression(shell, expression.operand);
      return expression.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case "TestGroup":
      return testExpression(shell, expression.expression);
  }
}
