import { parse, TomlError } from "smol-toml";
import { locator, withoutCommentLines } from "../../core/base/lines.js";
import { type Document, type KeyPath, malformed, valueAt } from "./document.js";

export function readToml(file: string, text: string): Document {
  try {
    const data = parse(text, { integersAsBigInt: "asNeeded" });
    return { file, data, locate: (path) => locator(file, text)(offsetOf(text, data, path)) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return malformed(file, error.line, `not valid TOML: ${error.message.split("\n")[0]?.replace(/^.*?: /, "")}`);
  }
}

/** The parser keeps no positions, so each key is looked for after the one before it, outside comments. */
function offsetOf(text: string, data: unknown, path: KeyPath): number {
  const code = withoutCommentLines(text);
  const value = valueAt(data, ...path);
  const keys = path.filter((key) => typeof key === "string");
  let offset = 0;
  for (const key of keys) {
    const escaped = key.replace(/[^\w-]/g, "\\$&");
    const pattern = new RegExp(`(?<=(^|[[.{,])[ \\t]*["']?)${escaped}(?=["']?[ \\t]*[.=\\]])`, "gm");
    pattern.lastIndex = offset;
    offset = pattern.exec(code)?.index ?? offset;
  }
  if (typeof path.at(-1) !== "number" || typeof value !== "string") return offset;
  const quoted = [`"${value}"`, `'${value}'`].map((item) => code.indexOf(item, offset)).filter((at) => at >= 0);
  return quoted.length > 0 ? Math.min(...quoted) : offset;
}
