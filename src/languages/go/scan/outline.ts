import type { Span } from "../../../core/model/tree.js";
import { search } from "../../shared/prose.js";
import { PROSE } from "./mask.js";

export interface OutlinedFunction extends Span {
  name: string;
  /** Where the name stands. */
  at: number;
  /** The type of a method's receiver. */
  owner?: string;
  /** The text between the name and the body. */
  signature: string;
  /** The opening brace of the body. */
  opens: number;
}

/** What a file declares at its top level, found without parsing. */
export interface Outline {
  packageName: string;
  /** A method is `Type.method`. */
  names: Set<string>;
  functions: OutlinedFunction[];
  comments: Span[];
  /** Every bracket is closed, so the spans can be trusted. */
  balanced: boolean;
}

export const WORD = "[\\p{L}_][\\p{L}\\p{N}_]*";
const IN_BRACES = new RegExp(`[{}]|${PROSE.source}`, "g");
const AT_TOP = new RegExp(`[{()\\n;]|\\b(?:package|func|var|const|type)\\b|${PROSE.source}`, "g");
const NAMES = new RegExp(`[ \\t]*(${WORD}(?:[ \\t]*,\\s*${WORD})*)`, "uy");
const FUNCTION = new RegExp(`\\s*(?:\\(\\s*(?:${WORD}[\\s*]+)?\\*?(${WORD})[^()]*\\)\\s*)?(${WORD})(?=\\s*[([])`, "uy");

const GROUP = /\s*\(/y;
const MAX_SLIPS = 8;

export function outlineOf(text: string): Outline {
  const outline: Outline = { packageName: "", names: new Set(), functions: [], comments: [], balanced: true };
  let parentheses = 0;
  let inGroup = false;
  let lineStart = 0;
  let slips = 0;
  let open: Omit<OutlinedFunction, "signature" | "opens" | "end"> | undefined;

  function addNames(at: number): void {
    for (const name of search(NAMES, text, at)?.[1]?.split(",") ?? []) outline.names.add(name.trim());
  }

  function continuesLine(at: number): boolean {
    return outline.comments.at(-1)?.end !== at && /[,+|&=.]/.test(text.charAt(at - 1));
  }

  function skipBraces(from: number): number {
    let depth = 1;
    for (let found = search(IN_BRACES, text, from); found; found = IN_BRACES.exec(text)) {
      const first = text[found.index];
      if (first === "{") depth++;
      else if (first === "/") outline.comments.push({ start: found.index, end: IN_BRACES.lastIndex });
      else if (first === "}" && --depth === 0) return IN_BRACES.lastIndex;
    }
    outline.balanced = false;
    // Go on from the next function, so that one slip does not hide the rest of the file.
    const next = text.indexOf("\nfunc ", from);
    return next < 0 || ++slips > MAX_SLIPS ? text.length : next;
  }

  let end = 0;
  for (let found = search(AT_TOP, text, 0); found; found = search(AT_TOP, text, end)) {
    const { 0: token, index: start } = found;
    end = start + token.length;
    if (token === "\n" || token === ";") {
      lineStart = end;
      if (parentheses === 0) open = undefined;
      else if (inGroup && parentheses === 1 && !continuesLine(start)) addNames(end);
    } else if (token === "(") {
      if (++parentheses === 1 && inGroup) addNames(end);
    } else if (token === ")") {
      if (--parentheses === 0) inGroup = false;
    } else if (token === "{") {
      end = skipBraces(end);
      if (open && parentheses === 0 && !/\b(struct|interface)\s*$/.test(text.slice(start - 12, start))) {
        const signature = text.slice(open.at + open.name.length, start).trim();
        outline.functions.push(Object.assign(open, { signature, opens: start, end }));
        open = undefined;
      }
    } else if (token[0] === "/") {
      outline.comments.push({ start, end });
      if (text.slice(lineStart, start).trim() === "") lineStart = end;
    } else if (parentheses === 0 && /^\w/.test(token) && text.slice(lineStart, start).trim() === "") {
      if (token === "package") outline.packageName = search(NAMES, text, end)?.[1] ?? "";
      else if (token === "func") {
        const [, owner, name] = search(FUNCTION, text, end) ?? [];
        if (!name) continue;
        outline.names.add(owner ? `${owner}.${name}` : name);
        open = { name, owner, start, at: FUNCTION.lastIndex - name.length };
      } else if (search(GROUP, text, end)) inGroup = true;
      else addNames(end);
    }
  }
  if (parentheses !== 0) outline.balanced = false;
  return outline;
}
