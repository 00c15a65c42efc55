import type { FunctionNode, Node } from "../../../core/model/tree.js";
import type { Sources } from "../resolve/sources.js";
import { inherited, lineageOf, trace } from "../resolve/symbols.js";
import type { Suite } from "./suites.js";

/** Members through which a class can change how its tests are called. */
const TAKES_OVER = ["run", "__call__", "_callTestMethod", "constructor", "__init_subclass__", "__getattribute__"];
const KEEPS_COROUTINE = /^(pytest\.mark|unittest\.(skip|mock\.patch)|mock\.patch)/;

/** A plain `unittest.TestCase` calls an `async def` test, drops the coroutine, and reports a pass. */
export function isNeverAwaited(sources: Sources, body: FunctionNode, runners: Suite[]): boolean {
  const areHarmless = (module: string, decorators: Node[] = []): boolean =>
    decorators.every((node) => {
      const found = trace(sources, module, node.kind === "call" ? node.callee : node);
      return found !== undefined && "external" in found && KEEPS_COROUTINE.test(found.external);
    });
  const isPlain = (suite: Suite): boolean => {
    const lineage = lineageOf(sources, suite);
    return (
      lineage.isTestCase &&
      !lineage.isOpen &&
      lineage.externals.every((base) => /^unittest\.(case\.)?TestCase$/.test(base)) &&
      !TAKES_OVER.some((member) => inherited(lineage, member)) &&
      areHarmless(suite.module, body.decorators) &&
      lineage.classes.every(({ module, node }) => areHarmless(module, node.decorators))
    );
  };
  return body.async === true && runners.length > 0 && runners.every(isPlain);
}
