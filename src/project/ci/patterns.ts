import picomatch from "picomatch";

/** Each of these gives the source of a regular expression. */

export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function exactly(...texts: string[]): string {
  return `^(?:${texts.map(literally).join("|")})$`;
}

/** `*` and `?` match any characters, `/` included. */
export function wildcard(pattern: string): string {
  return `^${literally(pattern)
    .replace(/(\\\*)+/g, ".*")
    .replaceAll("\\?", ".")}$`;
}

/** The path, or anything below it. It may be a glob. */
export function below(path: string): string {
  if (path === "") return "";
  const plain = `^${literally(path)}(?:/|$)`;
  if (!/[*?{[(]/.test(path)) return plain;
  return [
    plain,
    ...[path, `${path}/**`].map((glob) => picomatch.makeRe(glob, { dot: true, windows: false }).source),
  ].join("|");
}

/** Someone else's regular expression, if JavaScript can read it. */
export function readable(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern)) && !/\[\[:|\\[AzpPQ]/.test(pattern);
  } catch {
    return false;
  }
}
