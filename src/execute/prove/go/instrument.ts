import type MagicString from "magic-string";
import { codeOf } from "../../../languages/scan.js";
import { field, parserFor, type Syntax } from "../../../languages/tree-sitter/index.js";
import type { Edit, FileEdits } from "../compiled/instrumentation.js";
import { type PlacedEdit, wrap } from "../probes.js";
import { DIALECTS } from "../source/dialects.js";
import { sliceOf } from "../source/parsed.js";
import type { Mark } from "../source/routes.js";

const PROBE = "crucible__";
/** These functions may not grow the stack, or are called by the runtime. */
const LOW_LEVEL = /^\/\/go:(nosplit|systemstack|nowritebarrier|uintptr|cgo_unsafe_args)/m;

const read = parserFor("go", { comments: ["comment"], leaves: ["package_clause"] });

/** Gives every result a name, so that deferred code can change it, and returns the names. */
function nameResults(text: MagicString, result: Syntax | undefined): string[] {
  if (!result) return [];
  if (result.type !== "parameter_list") {
    text.appendLeft(result.start, "(result0__ ").prependRight(result.end, ")");
    return ["result0__"];
  }
  const names: string[] = [];
  for (const parameter of result.children) {
    const written = parameter.children.filter((child) => child.field === "name" && child.type === "identifier");
    if (written.length === 0) {
      text.appendLeft(parameter.start, `result${names.length}__ `);
      names.push(`result${names.length}__`);
    }
    for (const node of written) {
      const name = sliceOf(text.original, node);
      if (name === "_") text.update(node.start, node.end, `result${names.length}__`);
      names.push(name === "_" ? `result${names.length}__` : name);
    }
  }
  return names;
}

/** It adds no frame to the stack, so `recover` and `runtime.Caller` in the body work as before. */
function prologue(id: number, receiver: string, results: string[]): string {
  // The probe gets copies, so that the results themselves need not move to the heap.
  const copies = results.map((_, index) => `copy${index}__`);
  const leave = `call__.Leave(${copies.map((copy) => `&${copy}`).join(", ")})`;
  const exchange = results.length > 0 ? `${copies} := ${results}; if ${leave} { ${results} = ${copies} }` : leave;
  const deferred = `defer func() { if call__.Calms() { call__.Calmed(recover()) }; ${exchange} }()`;
  return `if call__ := ${PROBE}.Enter(${id}, ${receiver}); call__ != nil { if call__.Skips() { return }; ${deferred} };`;
}

function importOf(probePath: string, clauseEnd: number): FileEdits["prepare"] {
  return (edited) => edited.appendLeft(clauseEnd, `; import ${PROBE} "${probePath}"`);
}

/** Lets a test file report the marks that it passes. */
export function withMarks(text: string, probePath: string, marks: Mark[]): FileEdits {
  const clause = /\bpackage\s+[\p{L}\d_]+/u.exec(codeOf(text, "go")) as RegExpExecArray;
  const edits = marks.map(
    (mark): Edit => ({
      ...mark,
      probe: mark.id,
      apply: (edited) => wrap(edited, mark, [`${PROBE}.At(${mark.id}); `, ""]),
    }),
  );
  return { edits, marked: true, prepare: importOf(probePath, clause.index + clause[0].length) };
}

/** Go has no conditional expression. */
export function switchOf(edit: PlacedEdit): Edit {
  const { id, start, end, after, arithmetic } = edit;
  const picks = `${PROBE}.At(${id})`;
  const apply = (text: MagicString): void => {
    if (arithmetic) {
      wrap(text, edit, [`${PROBE}.Work(${id}, '${text.original[arithmetic.start]}', `, ")"]);
      text.update(arithmetic.start, arithmetic.end, ",");
    } else wrap(text, edit, [`(${picks} && (${after}) || !${picks} && (`, "))"]);
  };
  return { start, end, probe: id, apply };
}

/** The edits that let the probe, which is imported from `probePath`, watch and break every function of a file. */
export function instrument(text: string, probePath: string, switches: Edit[] = []): FileEdits {
  const { root, damaged } = read(`${text}\n`);
  const edits: Edit[] = [];
  const unbreakable: string[] = [];

  function add(node: Syntax, body: Syntax, nameNode: Syntax | undefined): void {
    const own = nameNode ? sliceOf(text, nameNode) : "";
    const receiver = field(node, "receiver")?.children[0];
    const [self, type] = ["name", "type"]
      .map((part) => receiver && field(receiver, part))
      .map((part) => part && sliceOf(text, part));
    const owner = type?.replace(/^[\s*(]+|[[)].*/gs, "");
    const changeable = self && self !== "_" && type?.startsWith("*") ? self : "nil";
    if (own === "init" && !receiver) return;
    const directives = text.slice(text.lastIndexOf("\n\n", node.start) + 1, node.start);
    const isDamaged = damaged.some(({ start, end }) => start < body.start && end >= node.start);
    if (isDamaged || (node.type !== "func_literal" && LOW_LEVEL.test(directives))) {
      unbreakable.push(own);
      return;
    }
    edits.push({
      start: node.start,
      end: node.end,
      signature: {
        name: owner ? `${owner}.${own}` : own,
        at: (nameNode ?? node).start,
        constructs: /^[nN]ew(?!\p{Ll})/u.test(own),
      },
      apply(edited, id) {
        const results = nameResults(edited, field(node, "result"));
        edited.appendLeft(body.start + 1, prologue(id, changeable, results));
      },
    });
  }

  function visit(node: Syntax, variable?: Syntax): void {
    const body = DIALECTS.go.function.test(node.type) && field(node, "body");
    if (body) add(node, body, field(node, "name") ?? variable);
    // `var Parse = func…` is a function like any other.
    const named =
      node.type === "var_spec" ? field(node, "name") : node.type === "expression_list" ? variable : undefined;
    for (const child of node.children) visit(child, named);
  }

  visit(root);
  const clause = root.children.find(({ type }) => type === "package_clause");
  if (!clause) return { edits: [] };
  return { edits: [...edits, ...switches], unbreakable, prepare: importOf(probePath, clause.end) };
}
