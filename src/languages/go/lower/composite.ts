import * as build from "../../../core/model/build.js";
import type { Element, Entry, Node, Span } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { lowerExpression } from "./expressions.js";
import { plainName, type Source } from "./source.js";
import { bareType, basicType, isNamed, structFields, typeExpression, underlying, zeroValue } from "./types.js";

interface Layout {
  names: string[];
  /** The fields whose type has a name of its own, and so may have methods. */
  types: Map<string, Node>;
  /** The fields whose value, when left out, is certain. */
  zeros: Required<Entry>[];
}

const layouts = new WeakMap<Syntax, Layout>();

function layoutOf(source: Source, struct: Syntax): Layout {
  let layout = layouts.get(struct);
  if (!layout) {
    const fields = structFields(source, struct);
    const zeros = fields
      .filter(({ embedded }) => !embedded)
      .map(({ name, type }) => ({ key: name, value: zeroValue(source, type, type) }))
      .filter(({ value }) => value.kind === "literal");
    const own = fields.filter(({ type }) => isNamed(type) && !basicType(plainName(source, type)));
    const types = new Map(own.map(({ name, type }) => [name, typeExpression(source, type)]));
    layout = { names: fields.map(({ name }) => name), types, zeros };
    layouts.set(struct, layout);
  }
  return layout;
}

function content(element: Syntax): Syntax {
  return (element.type === "literal_element" && element.children[0]) || element;
}

function lowerElement(source: Source, element: Syntax, type: Syntax | undefined): Node {
  const node = content(element);
  return node.type === "literal_value" ? lowerComposite(source, node, node, type) : lowerExpression(source, node);
}

export function lowerComposite(source: Source, span: Span, body: Syntax, type: Syntax | undefined): Node {
  const made = type && underlying(source, type);
  const layout = made?.type === "struct_type" ? layoutOf(source, made) : undefined;
  const elementType = made && (field(made, "element") ?? field(made, "value"));
  const entries: Element[] = [];
  const computedKeys: Node[] = [];
  for (const element of body.children) {
    const [keyed, last] = element.type === "keyed_element" ? element.children : [];
    const value = lowerElement(source, last ?? element, elementType);
    if (!keyed || !last) {
      entries.push({ key: layout?.names[entries.length], value });
      continue;
    }
    let key = elementType ? undefined : plainName(source, content(keyed));
    if (key === undefined) {
      const computed = lowerElement(source, keyed, made && field(made, "key"));
      if (computed.kind === "literal") key = String(computed.value);
      else computedKeys.push(computed);
    }
    entries.push({ key, value });
  }
  for (const entry of layout?.types.size ? entries : [])
    if (entry.value.kind === "literal") entry.type = layout?.types.get(entry.key ?? "");
  if (computedKeys.length > 0) {
    // An entry has no place for such a key. The spread runs them, and says that the content is not fully known.
    entries.push({ key: undefined, value: build.operator(body, "spread", [build.opaque(body, computedKeys)]) });
  }
  if (layout && entries.length < layout.names.length) {
    const given = new Set(entries.map(({ key }) => key));
    for (const zero of layout.zeros) if (!given.has(zero.key)) entries.push(zero);
  }
  return build.collection(span, entries, type && isNamed(bareType(type)) ? typeExpression(source, type) : undefined);
}
