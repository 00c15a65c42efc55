import Go from "tree-sitter-go";
import { type Parsed, type Syntax, syntaxReader } from "../../tree-sitter/syntax.js";

const read = syntaxReader({
  language: Go,
  comments: ["comment"],
  leaves: [
    ...["identifier", "field_identifier", "type_identifier", "package_identifier", "label_name"],
    ...["interpreted_string_literal", "raw_string_literal", "rune_literal", "int_literal", "float_literal"],
    ...["nil", "true", "false", "iota", "package_clause", "type_parameter_list"],
    ...["function_type", "channel_type", "qualified_type"],
  ],
});

const ATOM = String.raw`[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*|\d+(?:\.\d+)?|"[^"\\\n]*"`;
const LONE_ATOM = new RegExp(`^(?:${ATOM})$`);
const NEXT_ATOM = new RegExp(String.raw`(\s*)(${ATOM})(?:[,:]|$)`, "y");
const LONGEST_SHORTCUT = 400;
const NO_CHILDREN: Syntax[] = [];

function atom(start: number, text: string): Syntax {
  const first = text[0] as string;
  const type = first === '"' ? "interpreted_string_literal" : first <= "9" ? "int_literal" : "path";
  return { type, field: undefined, start, end: start + text.length, children: NO_CHILDREN };
}

function splitIntoAtoms(node: Syntax, text: string, margin: number): boolean {
  const start = node.start + margin;
  const inner = text.slice(start, node.end - margin);
  const atoms: Syntax[] = [];
  for (NEXT_ATOM.lastIndex = 0; NEXT_ATOM.lastIndex < inner.length; ) {
    const found = NEXT_ATOM.exec(inner);
    if (!found) return false;
    atoms.push(atom(start + found.index + (found[1] as string).length, found[2] as string));
  }
  node.children = atoms;
  return true;
}

/**
 * Most nodes are names, numbers and strings in lists. Reading those from the text costs far less than walking them
 * with the native cursor. A name with its selectors becomes one node of the type `path`.
 */
function readFromText(node: Syntax, text: string): boolean {
  if (node.end - node.start > LONGEST_SHORTCUT) return false;
  switch (node.type) {
    case "selector_expression":
      if (!LONE_ATOM.test(text.slice(node.start, node.end))) return false;
      node.type = "path";
      return true;
    case "argument_list":
      return splitIntoAtoms(node, text, 1);
    case "expression_list":
    case "keyed_element":
    case "literal_element":
      return splitIntoAtoms(node, text, 0);
    default:
      return false;
  }
}

export function parse(text: string): Parsed {
  // The grammar wants a line end after the last declaration.
  return read(text.endsWith("\n") ? text : `${text}\n`, (node) => readFromText(node, text));
}
