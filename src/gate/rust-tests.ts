import type { Span } from "../core/model/tree.js";
import { codeOf, endOfItem } from "../project/coverage/code-text.js";

/** An item that only a test build has, from its first attribute on. */
const TEST_ITEM = /(?:#\[[^\]]*\]\s*)*?#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?(?:test|rstest|test_case)\b)/g;

/** Those at the top level of the file. */
function testItemsOf(text: string): Span[] {
  const code = codeOf(text, "rust");
  const items: Span[] = [];
  let [depth, at] = [0, 0];
  for (const { index } of code.matchAll(TEST_ITEM)) {
    if (index < at) continue;
    for (; at < index; at++) depth += Number(code[at] === "{") - Number(code[at] === "}");
    if (depth > 0) continue;
    const end = endOfItem(code, index);
    // `use a::{b, c};` goes on after its brace.
    at = code[end] === ";" ? end + 1 : end;
    items.push({ start: index, end: at });
  }
  return items;
}

/** Rust's inline tests share a file with the code: this is the code of `old` with the tests of `next`. */
export function withTestsOf(old: string, next: string): string {
  const code = testItemsOf(old).reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), old);
  return [code, ...testItemsOf(next).map(({ start, end }) => next.slice(start, end)), ""].join("\n");
}
