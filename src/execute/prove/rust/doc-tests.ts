const DOC_LINE = /^[ \t]*\/\/[/!](.*)$/gm;
const DOC_BLOCK = /\/\*[*!][\s\S]*?\*\//g;
const EXAMPLE = /(```|~~~)[\s\S]*?\1/;

/** Whether the comments of a source file hold an example, which `cargo test` would run, or include a file that may. */
export function hasDocTests(text: string): boolean {
  const comments = [...(text.match(DOC_LINE) ?? []), ...(text.match(DOC_BLOCK) ?? [])].join("\n");
  return EXAMPLE.test(comments) || /\bdoc\s*=\s*include_str!/.test(text);
}
