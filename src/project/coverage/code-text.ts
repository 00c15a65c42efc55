import type { LanguageId } from "../../core/model/snapshot.js";
import { blank, codeOf } from "../../languages/scan.js";

/** Rough readings of source text that need no parser, because they run over whole repositories. */

/** A row of a table of numbers is no statement. */
const ROW_OF_NUMBERS = /^[[({]*-?\d[\da-fA-Fx\s.,+\-[\](){}]*$/;

export function countLines(code: string): number {
  return code.match(/\S.*/g)?.filter((line) => !ROW_OF_NUMBERS.test(line)).length ?? 0;
}

export function countBranches(code: string): number {
  return code.match(/\b(if|elif|for|while|switch|match|select|loop)\b(?!\s*\(?["'/])/g)?.length ?? 0;
}

/** The end of the item that starts at `from`: its closing brace or its semicolon. */
export function endOfItem(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    const character = code[at] as string;
    if ("{[(".includes(character)) depth++;
    else if ("}])".includes(character)) depth--;
    if (depth <= 0 && (character === "}" || character === ";")) return at + 1;
  }
  return code.length;
}

/** Blanks the stretches that `endOf` gives for each of the starts, which are in order. */
export function blankFrom(code: string, starts: Iterable<{ index: number }>, endOf: (at: number) => number): string {
  let kept = "";
  for (const { index } of starts) {
    if (index >= kept.length) kept += code.slice(kept.length, index) + blank(code.slice(index, endOf(index)));
  }
  return kept + code.slice(kept.length);
}

const NEVER_RUNS: Partial<Record<LanguageId, RegExp>> = {
  javascript: /^(export )?interface .*\{$/gm,
  go: /^type .*(struct|interface) \{$/gm,
  rust: /#\[(cfg\((all\()?|\w+::)?test\b|^(pub(\(\w+\))? )?(struct|enum) /gm,
};

/** The code that can run in the product: declarations of types, and Rust's inline tests, are blanked too. */
export function shippedCode(text: string, language: LanguageId): string {
  const code = codeOf(text, language);
  const starts = NEVER_RUNS[language];
  return starts ? blankFrom(code, code.matchAll(starts), (at) => endOfItem(code, at)) : code;
}

const TYPE_DECLARATION = /^\s*(export\s+)?(default\s+)?(declare\s|interface\s|type\s+[\w{*]|import\b)/;
const STATEMENT_START = /^(?=[\w@(]|[ \t]+(?:export|const|let|function|class|interface)\s|[ \t]+type\s+\w)/m;
const SCRIPT_LOGIC = /=>|\bfunction\b|\b(if|for|while|switch)\s*\(|\)\s*(:[^{;=\n]{1,200})?\{/;
const CALL_STATEMENT = /^[ \t]*(await )?[\w$.]+\(.*\);?[ \t]*$/gm;
const INDENTED_CALL = /^[ \t]+([\w.]+ = )?[\w.]+\(/m;
const PYTHON_LOGIC =
  /^[ \t]*(return\b|yield\b|await |(async )?(for|with|while) .*:\s*$|raise (?!NotImplemented)|(el)?if (?!.*(TYPE_CHECKING|__name__|version_info)).*:\s*$|self\.\w+.*=)|^[ \t]*(async )?def .*: *return\b/m;

/** Whether anything is left once types, imports, re-exports and plain data are set aside. */
export function holdsLogic(code: string, language: LanguageId): boolean {
  if (language === "go") return /^func\b/m.test(code);
  if (language === "rust") return /\bfn\b[^;{]{1,2000}\{/.test(code);
  if (language === "python") return PYTHON_LOGIC.test(code) || (/\bdef /.test(code) && INDENTED_CALL.test(code));
  const values = code
    .split(STATEMENT_START)
    .filter((statement) => !TYPE_DECLARATION.test(statement))
    .join("");
  // One call alone is a launcher, such as `main()`.
  return SCRIPT_LOGIC.test(values) || (values.match(CALL_STATEMENT)?.length ?? 0) > 1;
}
