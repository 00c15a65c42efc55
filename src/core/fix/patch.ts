import type { Line } from "./lines.js";

/** From edited lines to the bytes of the file, and to a diff. `raw` is the file with its own line ends and byte order mark. */

const CONTEXT = 3;
const BOM = "\uFEFF";

interface Row {
  sign: " " | "-" | "+";
  /** With its line end. */
  text: string;
}

function rowsOf(raw: string, lines: Line[]): Row[] {
  const old = raw.split(/(?<=\n|\r(?!\n))/);
  const endOf = (text: string): string => (/\r?\n$|\r$|$/.exec(text) as string[])[0] as string;
  const isEnded = endOf(raw) !== "";
  const rows: Row[] = [];
  let passed = 0;
  let added: string[] = [];
  function catchUp(next: number): void {
    const end = endOf(old[Math.min(passed, old.length - 1)] as string) || endOf(old[0] as string) || "\n";
    const [gone, fresh] = [old.slice(passed, next - 1), added.map((text) => text + end)];
    const row =
      (sign: Row["sign"]) =>
      (text: string): Row => ({ sign, text });
    // An edit may give back some lines as they were. Those at the ends of the file have rules of their own.
    const isOuter = (passed === 0 && raw.startsWith(BOM)) || (next > old.length && !isEnded);
    const isSame = (at: number): boolean => !isOuter && gone.length > 0 && gone.at(at) === fresh.at(at);
    const below: string[] = [];
    while (isSame(0) && gone.shift()) rows.push(row(" ")(fresh.shift() as string));
    while (isSame(-1) && gone.pop()) below.unshift(fresh.pop() as string);
    for (const each of [...gone.map(row("-")), ...fresh.map(row("+")), ...below.map(row(" "))]) rows.push(each);
    [passed, added] = [next, []];
  }
  for (const { text, from } of isEnded ? lines.slice(0, -1) : lines) {
    // The byte order mark stays first, and a line that had no end gets one if it is no longer the last.
    const isDisplaced = from === 1 ? raw.startsWith(BOM) && added.length > 0 : false;
    if (from === undefined || isDisplaced || (!isEnded && from === old.length && lines.at(-1)?.from !== from))
      added.push(text);
    else {
      catchUp(from);
      rows.push({ sign: " ", text: old[from - 1] as string });
    }
  }
  catchUp(old.length + 1);
  const kept = rows.filter(({ sign }) => sign !== "-");
  const [first, last] = [kept[0] as Row, kept.at(-1) as Row];
  if (raw.startsWith(BOM) && first.sign === "+") first.text = BOM + first.text;
  if (!isEnded && last.sign === "+") last.text = last.text.slice(0, -endOf(last.text).length);
  return rows;
}

/** Every line that was not edited keeps its bytes. A new one ends like its neighbour. */
export function patched(raw: string, lines: Line[]): string {
  return rowsOf(raw, lines)
    .flatMap(({ sign, text }) => (sign === "-" ? [] : text))
    .join("");
}

/** As `git apply` and `patch -p1` read it. */
export function unifiedDiff(file: string, raw: string, lines: Line[]): string {
  const rows = rowsOf(raw, lines);
  const hunks: [first: number, last: number][] = [];
  for (const [index, { sign }] of rows.entries()) {
    if (sign === " ") continue;
    const open = hunks.at(-1);
    if (open && index - CONTEXT <= open[1] + 1) open[1] = index + CONTEXT;
    else hunks.push([Math.max(0, index - CONTEXT), index + CONTEXT]);
  }
  const count = (some: Row[], without: string): number => some.filter(({ sign }) => sign !== without).length;
  const body = hunks.map(([first, last]) => {
    const [above, own] = [rows.slice(0, first), rows.slice(first, last + 1)];
    const range = (without: string): string => `${count(above, without) + 1},${count(own, without)}`;
    const shown = own.map(
      ({ sign, text }) => sign + text + (/[\r\n]$/.test(text) ? "" : "\n\\ No newline at end of file\n"),
    );
    return `@@ -${range("+")} +${range("-")} @@\n${shown.join("")}`;
  });
  // A tab ends a name that has a space in it.
  const name = file.includes(" ") ? `${file}\t` : file;
  return `--- a/${name}\n+++ b/${name}\n${body.join("")}`;
}
