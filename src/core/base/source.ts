/** A template tag for source text: keeps backslashes as typed, and strips the indentation that all lines share. */
export function source(strings: TemplateStringsArray, ...values: unknown[]): string {
  const raw = strings.raw.map((part) => part.replace(/\\(`|\$(?=\{))/g, "$1"));
  const lines = String.raw({ raw }, ...values)
    .replace(/^[ \t]*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = Math.min(...lines.filter((line) => line.trim() !== "").map((line) => line.search(/[^ ]/)));
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}
