import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { locator } from "../core/text/lines.js";
import { type Document, malformed } from "./document.js";

/** Takes comments and trailing commas, as tsconfig.json does. */
export function readJson(file: string, text: string): Document {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const at = locator(file, text);
  const [error] = errors;
  if (error || !root) {
    const cause = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&") : "empty";
    return malformed(file, at(error?.offset ?? 0).line, `not valid JSON: ${cause.toLowerCase()}`);
  }
  const locate: Document["locate"] = (path) => {
    const node = findNodeAtLocation(root, path);
    return node ? at(node.offset) : locate(path.slice(0, -1));
  };
  return { file, data: getNodeValue(root), locate };
}
