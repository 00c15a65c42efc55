import { isTypeTest } from "../base/file-kinds.js";
import type { Span } from "../model/tree.js";
import { closureOf } from "./classes.js";
import { contextOf } from "./effects/declare.js";
import { closuresAmong } from "./effects/running.js";
import { handleOf, invoke } from "./invoke.js";
import { tableOfMark } from "./libraries.js";
import type { Machine } from "./machine.js";
import { elementOf } from "./members.js";
import { inPhases, noteMustFail, type Run, returnJudge } from "./phases.js";
import { noteCompiles, noteUnknown } from "./record.js";
import { outwards, type Place } from "./regions.js";
import type { Hook } from "./suite.js";
import { nameOf, OUTSIDE, type Sourced, standingAt, unknown, type Value } from "./values.js";

/** A test that was declared by a call, with the hooks of its suites. */
export function runRegistered(m: Machine, { test, marks }: Run): void {
  const suites = outwards(test.suite);
  const table = marks.findLast((mark) => mark.effect.mark === "each" && test.marks.includes(mark));
  const rows = table && tableOfMark(table)?.value;
  const run = ({ body, context }: Hook, row?: Value, main = false): void => {
    const self = contextOf(test.suite, context);
    const supply = (_: unknown, index: number): Value =>
      row ? columnOf(row, index) : context ? handleOf(context) : unknown();
    for (const closure of closuresAmong([{ value: body } as Sourced])) {
      const onReturn = main ? returnJudge(m, closure.node) : undefined;
      invoke(m, closureOf(closure.node, closure.scope, self), [], undefined, { callback: true, supply, onReturn });
    }
  };
  const runBody = (): void => {
    const { body } = test;
    if (!body) return;
    const place = {
      node: { kind: "opaque", start: test.at, end: test.end, children: [] },
      file: m.file,
    } satisfies Place;
    if (body.stated?.is === "draining") m.trace.waits++;
    // A body that a library wraps is still the body.
    const wrapped = body.kind === "result" ? closuresAmong(body.args) : closuresAmong([standingAt(place, body)]);
    for (const closure of wrapped) run({ body: closure, context: test.context }, rows && elementOf(rows), true);
    const harmless = body.kind === "result" && body.callee.kind === "library" && wrapped.length > 0;
    if (body.kind !== "closure" && !harmless)
      noteUnknown(m, place, `its body comes from ${nameOf(body) || "code that crucible cannot follow"}`);
    if (statesTypes(m, test) && wrapped.some(({ node }) => node.body.length > 0)) noteCompiles(m, place);
    noteMustFail(m, marks, place);
  };
  inPhases(
    m,
    () => {
      for (const hook of suites.toReversed().flatMap((suite) => suite.before)) run(hook);
    },
    runBody,
    () => {
      for (const hook of suites.flatMap((suite) => suite.after)) run(hook);
    },
  );
}

/** dtslint reads the type that a line must have from a comment. */
function statesTypes(m: Machine, { start, end }: Span): boolean {
  return (
    isTypeTest(m.file) ||
    (m.thorough && /\/\/ \$Expect(Type|Error)/.test(String(m.project.snapshot.read(m.file)).slice(start, end)))
  );
}

/** The argument at that index, for rows that are either lists or single values. */
function columnOf(row: Value, index: number): Value {
  const rows = row.kind === "choice" ? row.options : [row];
  const cells = rows.map((one) =>
    one.kind === "structure" && one.items.length > 0 ? (one.items[index] ?? unknown()) : index === 0 ? one : unknown(),
  );
  return { kind: "choice", origin: row.origin | OUTSIDE, options: cells };
}
