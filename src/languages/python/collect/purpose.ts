import { isExample } from "../../../core/base/file-kinds.js";
import type { FunctionNode, Node } from "../../../core/model/tree.js";
import { isConstant, keyword, lastName, stringsIn } from "../lower/nodes.js";

/** Tests here are written to be shown, timed or type-checked. */
const SHOWCASE = /^(docs?|docs_src)\/|(^|\/)(bench|benchmarks?|typing|typing_tests|type_?checks?|mypy|pyright)\//;

/** Markers by which pytest or a plug-in fails a test for its time, its memory or its types. */
const MEASURES = /^(timeout|benchmark|limit_memory|limit_leaks|mypy_testing)$/;

function mayFailTest(mark: Node): boolean {
  const name = lastName(mark);
  if (name === "xfail") return isConstant(keyword(mark, "strict"), true) || keyword(mark, "raises") !== undefined;
  if (name !== "filterwarnings" || mark.kind !== "call") return MEASURES.test(name);
  return stringsIn(mark.args).some((filter) => filter.startsWith("error"));
}

/** Why a test may be as it should be, even if its body checks nothing. */
export function hiddenPurpose(
  file: string,
  text: string,
  { decorators = [], body, start, end, name }: FunctionNode,
  className?: string,
): string | undefined {
  if (isExample(file) || SHOWCASE.test(file))
    return "it is in a folder of documentation, examples, benchmarks or type checks";
  const isScript = /(^|\/)(scripts?|tools?)\//.test(file) && text.includes("__main__");
  if (isScript && /^\s*return False\b/m.test(text.slice(start, end)) && text.split(name as string).length > 2)
    return "its own script calls it, and may fail by what it returns";
  const mark = decorators.find(mayFailTest);
  if (mark) return `its ${lastName(mark)} marker may be its check`;
  if (body.length > 0) return undefined;
  if (/^\s*(>>>|In \[\d+\]:) /m.test(text.slice(start, end))) return "its docstring holds a doctest";
  if (className && text.includes(`${className}()`)) return "it is empty, and its class is used as test data";
  const usesFixtures = decorators.some((each) => lastName(each) === "usefixtures");
  return usesFixtures ? "it is empty, and its fixtures may do the work" : undefined;
}
