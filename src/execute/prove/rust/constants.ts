import { addTo } from "../../../core/base/order.js";
import { closing, findOutside, mask } from "../../../languages/rust/source.js";

const CALL = /(\w+)\s*(?:::<[^;(]*>)?\(/g;
const CONSTANT_CONTEXT = /(?<![*'<,]\s{0,40})\b(?:const|static)\s+(?:mut\s+)?[$\w]+\s*:|\bconst\s*\{/g;
const CONSTANT_FUNCTION = /\bconst\s+(?:unsafe\s+)?(?:extern\s+"\s*"\s+)?fn\s+(\w+)/g;

/**
 * The names of the functions that are called at compile time, as far as the text shows. Any other `const fn` can
 * lose its `const`, and be instrumented.
 */
export function calledByCompiler(texts: string[]): Set<string> {
  const called = new Set<string>();
  const bodies = new Map<string, string[]>();
  const addCalls = (code: string): void => {
    for (const [, name] of code.matchAll(CALL)) called.add(name as string);
  };
  for (const { code } of texts.map(mask)) {
    for (const { 0: opening, index } of code.matchAll(CONSTANT_CONTEXT)) {
      const end = opening.endsWith("{")
        ? closing(code, index + opening.length - 1)
        : findOutside(code, { start: index, end: code.length }, /;/y);
      addCalls(code.slice(index, end));
    }
    for (const { 1: name = "", index } of code.matchAll(CONSTANT_FUNCTION)) {
      const open = code.indexOf("{", index);
      if (open >= 0) addTo(bodies, name, code.slice(open, closing(code, open)));
    }
  }
  for (const name of called) bodies.get(name)?.forEach(addCalls);
  return called;
}
