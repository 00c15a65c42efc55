import type { Span } from "../../../core/model/tree.js";
import { lastSegment, type Source, slice } from "../../../languages/rust/source.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { type Item, readItems } from "../../runners/rust/items.js";
import type { Edit, FileEdits } from "../compiled/instrumentation.js";
import { type Probes, type Wrapping, wrap } from "../probes.js";
import { PROBE, shapeOf } from "./shapes.js";

/** A closure in these would change what they do, or they are not run by tests. */
const LEFT_ALONE = /^(track_caller|naked|panic_handler|no_panic|ctor|dtor|proc_macro\w*)$/;
/** What the compiler calls, and no test is about. */
const IMPLICIT = /^(Drop|Deref|DerefMut)$/;
const ITERATOR = /^impl\s+(\w+::)*Iterator\s*<.*>(\s*\+\s*('\w+|Send|Sync))*$/s;
const DATA = /^(struct|enum|union|const|static)_item$/;
const DECLARED = /\bfn\s+(?:r#)?(\w+)|\bmacro_rules!\s*(\w+)/g;

interface Owner {
  type: string;
  trait?: string;
}

/** The functions and macros that some code declares. */
export function declaredIn(code: string): string[] {
  return [...code.matchAll(DECLARED)].map(([, name, macro]) => name ?? `${macro}!`);
}

function typeName(type: string): string {
  return lastSegment(type.replace(/<.*/s, "")).replace(/.*[\s&]/s, "");
}

/** The type as it may be written in an expression: each `impl Trait` is left to inference. */
function nameable(type: string): string {
  const at = type.search(/\bimpl\b/);
  if (at < 0) return type;
  let end = at;
  for (let open = 0; end < type.length; end++) {
    const letter = type[end] as string;
    if ("<([".includes(letter)) open++;
    else if (">)]".includes(letter) && type[end - 1] !== "-") open--;
    if (open < 0 || (open === 0 && letter === ",")) break;
  }
  return `${type.slice(0, at)}_${nameable(type.slice(end))}`;
}

/** What goes before and after the body's statements. */
function wrapping(id: number, result: string, isAsync: boolean, formatter: string | undefined): [string, string] {
  const type = nameable(result);
  if (isAsync) {
    const hint =
      type === result ? `if let ${PROBE}::Just(result__) = ${PROBE}::never::<${type}>() { return result__; }` : "";
    return [`${PROBE}::wait::<${type}, _>(${id}, async move { ${hint}`, "}).await"];
  }
  if (ITERATOR.test(result)) return [`${PROBE}::call(${id}, move || ${PROBE}::Items::of(move || {`, "}))"];
  const garble = formatter
    ? `if let ${PROBE}::Just(result__) = ${PROBE}::garble(${id}, ${formatter}) { return result__; }`
    : "";
  return [`${PROBE}::call::<${type}, _>(${id}, move || { ${garble}`, "})"];
}

function functionEdit(
  { code }: Source,
  { node, attributes }: Item,
  owner: Owner | undefined,
  constants: Set<string>,
): Edit | undefined {
  const [nameNode, body, resultNode] = ["name", "body", "return_type"].map((part) => field(node, part));
  if (!nameNode || !body || attributes.some(({ name }) => LEFT_ALONE.test(lastSegment(name)))) return undefined;
  const name = slice(code, nameNode);
  const modifiers = code.slice(node.start, nameNode.start);
  const constant = modifiers.search(/\bconst\b/);
  const result = resultNode ? slice(code, resultNode).replace(/\s+/g, " ") : "()";
  if (result === "!" || (constant >= 0 && constants.has(name)) || owner?.trait === "GlobalAlloc") return undefined;
  const parameters = slice(code, field(node, "parameters") as Syntax);
  const formatter = /(^|::)Result(<\(\), ?(\w+::)*Error>)?$/.test(result)
    ? /(\w\w+|[^\W_])\s*:\s*&\s*mut\s+(\w+::)*Formatter\b/.exec(parameters)?.[1]
    : undefined;
  return {
    start: attributes[0]?.start ?? node.start,
    end: node.end,
    risky: constant >= 0,
    signature: {
      name: owner ? `${owner.type}::${name}` : name,
      at: nameNode.start,
      constructs: /^(new|default)$|^new_/.test(name),
      implicit: IMPLICIT.test(owner?.trait ?? ""),
    },
    apply(text, id) {
      if (constant >= 0) text.remove(node.start + constant, node.start + constant + "const".length);
      const innerAttributes = body.children.findLast(({ type }) => type === "inner_attribute_item");
      const [before, after] = wrapping(id, result, /\basync\b/.test(modifiers), formatter);
      text.appendLeft(innerAttributes?.end ?? body.start + 1, before).appendLeft(body.end - 1, after);
    },
  };
}

/** The edits that let the probe watch and break every function of a file. `constants` must stay `const fn`. */
export function instrument(text: string, constants: Set<string>): FileEdits {
  const { source, items } = readItems(text);
  const { code } = source;
  const edits: Edit[] = [];
  const tests: Span[] = [];
  const unbreakable: string[] = [];
  const data: string[] = [];

  function ownerOf(node: Syntax): Owner | undefined {
    const { type } = node;
    const [own, trait] = [type === "impl_item" ? "type" : "name", "trait"].map((part) => field(node, part));
    if (type === "mod_item" || !own) return undefined;
    return { type: typeName(slice(code, own)), trait: trait && typeName(slice(code, trait)) };
  }

  function visit(item: Item, owner?: Owner): void {
    const { node, attributes, forTests, members } = item;
    if (forTests) return void tests.push({ start: attributes[0]?.start ?? node.start, end: node.end });
    for (const member of members) visit(member, ownerOf(node));
    if (members.length > 0 || node.type === "function_signature_item") return;
    const name = DATA.test(node.type) && field(node, "name");
    if (name) data.push(slice(code, name));
    const isType = node.type === "struct_item" || node.type === "enum_item";
    const edit = isType
      ? shapeOf(source, item)
      : node.type === "function_item" && functionEdit(source, item, owner, constants);
    if (edit) edits.push(edit);
    else unbreakable.push(...declaredIn(slice(code, node)));
  }

  for (const item of items) visit(item);
  return { edits, tests, unbreakable, data };
}

/** The marks of a file's tests, and the edits of its conditions and operators. */
export function probesIn(file: string, { marks, edits }: Probes): Edit[] {
  const editOf = ({ id, start, end }: Span & { id: number }, wrapping: Wrapping): Edit => ({
    start,
    end,
    probe: id,
    apply: (text) => wrap(text, { start, end }, wrapping),
  });
  return [
    ...(marks.get(file) ?? []).map((mark) => {
      const call = `${PROBE}::at(${mark.id}); `;
      return editOf(mark, mark.form === "statement" ? [call, ""] : [`{ ${call}`, " }"]);
    }),
    ...(edits.get(file) ?? []).map((edit) =>
      editOf(edit, [`(if ${PROBE}::at(${edit.id}) { ${edit.after} } else { `, " })"]),
    ),
  ];
}
