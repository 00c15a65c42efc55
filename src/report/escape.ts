// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const UNPRINTABLE = /[\0-\x08\n-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu;

/** One line of harmless text: what would steer a terminal, reorder the line or break XML is spelt out. */
export function visible(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * For a CI log, where `::name` at the start of a line, `##[name]` and Azure's `##vso[name]` are commands.
 * JSON keeps its value.
 */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, "$1\\u003a").replace(/##(?=(vso)?\[)/g, "#\\u0023");
}

/** For HTML and XML, in content or in a quoted attribute. */
export function markup(text: string): string {
  return visible(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** JSON that is as safe to print as it is to parse. */
export function printableJson(value: unknown, indent = 2): string {
  return `${JSON.stringify(value, null, indent)}\n`.replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, visible);
}
