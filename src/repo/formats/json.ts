import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { locator } from "../../core/base/lines.js";
import { lazy } from "../../core/base/memo.js";
import { type Document, malformed } from "./document.js";

/** Takes comments and trailing commas, as tsconfig.json does. */
export function readJson(file: string, text: string): Document {
  const errors: ParseError[] = [];
  const tree = lazy(() => parseTree(text, errors, { allowTrailingComma: true }) as Node);
  const at = lazy(() => locator(file, text));
  const locate: Document["locate"] = (path) => {
    const node = findNodeAtLocation(tree(), path);
    return node ? at()(node.offset) : locate(path.slice(0, -1));
  };
  try {
    // Most files are strict JSON whose positions nobody asks for, and this is many times faster from cold.
    return { file, data: JSON.parse(text), locate };
  } catch {
    const root = tree();
    const [error] = errors;
    if (!error) return { file, data: getNodeValue(root), locate };
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    return malformed(file, at()(error.offset).line, `not valid JSON: ${cause.toLowerCase()}`);
  }
}
