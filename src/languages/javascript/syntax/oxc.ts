import { type ParseResult, type ParserOptions, parseSync } from "oxc-parser";
import { isStackOverflow } from "../../../core/base/errors.js";
import type { Span } from "../../../core/model/tree.js";
import { isTypeScript, type Parsed, syntaxError } from "./parsed.js";

/** Complaints about code that Node's CommonJS wrapper, Babel or esbuild accepts, and whose tree is whole. */
const HARMLESS = /'return' statement|`await` is only allowed|`for await`|import\.meta|top level|[Dd]ecorators?\b/;

/** Raw transfer takes half the time of JSON, but costs as much to set up as it saves on this many characters. */
const RAW_TRANSFER_PAYS = 300_000;
let parsedSoFar = 0;

function run(file: string, text: string, lang: ParserOptions["lang"]): ParseResult {
  parsedSoFar += text.length;
  const rawTransfer = parsedSoFar > RAW_TRANSFER_PAYS;
  try {
    return parseSync(file, text, { lang, sourceType: "unambiguous", preserveParens: false, rawTransfer });
  } catch (error) {
    if (!rawTransfer || isStackOverflow(error)) throw error;
    // It reserves gigabytes of address space, which a `ulimit -v` refuses.
    parsedSoFar = Number.NEGATIVE_INFINITY;
    return run(file, text, lang);
  }
}

function gaveUp({ program, errors }: ParseResult): boolean {
  return errors.length > 0 && program.body.length === 0;
}

export function parseWithOxc(file: string, text: string): Parsed {
  const typed = isTypeScript(file);
  let result = run(file, text, typed ? undefined : "jsx");
  if (!typed && gaveUp(result)) {
    // Most Flow annotations are also TypeScript.
    const annotated = run(file, text.replace("@flow", "     "), "tsx");
    if (!gaveUp(annotated)) result = annotated;
  }
  const [first] = result.errors;
  if (first && gaveUp(result)) return syntaxError(text, first.labels[0]?.start ?? 0, first.message);
  const damaged = result.errors.flatMap(({ code, message, labels }): Span[] =>
    // What the TypeScript checker would say does not stop a transpiler.
    code?.scope === "TS" || HARMLESS.test(message) ? [] : labels.map(({ start, end }) => ({ start, end })),
  );
  const comments = result.comments.filter(({ start }) => text[start] !== "#").map(({ start, end }) => ({ start, end }));
  return { program: result.program, comments, damaged };
}
