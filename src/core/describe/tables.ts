import { tableOf } from "../flow/control.js";
import { tableOfMark } from "../flow/libraries.js";
import type { Run } from "../flow/phases.js";
import { outwards } from "../flow/regions.js";
import type { Structure } from "../flow/values.js";
import type { Test } from "../model/facts.js";
import type { Span } from "../model/tree.js";
import type { FileView } from "./file-view.js";
import { digestOf, excerpt } from "./source-text.js";

function rowsOf(view: FileView, file: string, rows: { key?: string; value: Span }[]): string[] {
  const source = file === view.m.file ? view : { text: view.m.project.snapshot.read(file) as string, comments: [] };
  return rows.map(
    ({ key, value }) =>
      `${digestOf(source, value)} ${key ? `${JSON.stringify(key)}: ` : ""}${excerpt(source.text, value)}`,
  );
}

type Counted = Structure & Required<Pick<Structure, "written">>;

function isCounted(table: Structure | undefined): table is Counted {
  return table?.written !== undefined && !table.open && table.spreads.length === 0;
}

/** The rows that a test runs for: those of its marks, of loops around it, and of loops in it. */
export function tablesOf(view: FileView, { test, trace, marks }: Run): Pick<Test, "rows" | "uncountedRows" | "cases"> {
  const outer = [
    ...marks
      .filter((mark) => mark.effect.mark === "each")
      .map((mark) => {
        const table = tableOfMark(mark);
        return table && tableOf(table.value);
      }),
    ...outwards(test.region)
      .filter((region) => region.kind === "loop" || region.kind === "callback")
      .map((region) => region.table),
  ];
  const inner = [...new Set(trace.tables)].filter(isCounted);
  const own = test.declaration?.rows ?? [];
  const size = (table: Counted): number => table.written.node.entries.length;
  const subtests = trace.subtests * Math.max(1, ...inner.map(size));
  const counted = outer.filter(isCounted);
  return {
    rows: [...counted, ...inner]
      .flatMap(({ written: { node, file } }) => rowsOf(view, file, node.entries))
      .concat(
        rowsOf(
          view,
          view.m.file,
          own.map((value) => ({ value })),
        ),
      ),
    uncountedRows: counted.length < outer.length || trace.parametrised === true,
    cases:
      counted.reduce((product, table) => product * size(table), Math.max(1, own.length) * test.repeats) *
      (1 + subtests),
  };
}
