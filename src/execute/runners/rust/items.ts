import {
  type Attribute,
  attributesBefore,
  isTestAttribute,
  MENTIONS_TEST,
  mask,
  parse,
  type Source,
  slice,
} from "../../../languages/rust/source.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";

/** Something that a file, a module, a trait or an `impl` declares. */
export interface Item {
  node: Syntax;
  attributes: Attribute[];
  /** It is a test, or is compiled only for tests. */
  forTests: boolean;
  /** What it declares in turn. Empty if it is for tests. */
  members: Item[];
}

function itemsIn(source: Source, list: Syntax | undefined): Item[] {
  return (list?.children ?? [])
    .filter(({ type }) => !type.endsWith("attribute_item"))
    .map((node) => {
      const attributes = attributesBefore(source, node.start);
      const body = field(node, "body");
      const code = slice(source.code, node);
      const forTests =
        attributes.some((attribute) => attribute.testOnly || isTestAttribute(attribute)) ||
        (node.type === "mod_item" &&
          /^[^{]*(\btests?\s*\{|\{\s*#!\[cfg\(test\)\])/.test(code) &&
          MENTIONS_TEST.test(code));
      const members = !forTests && body?.type === "declaration_list" ? itemsIn(source, body) : [];
      return { node, attributes, forTests, members };
    });
}

export function readItems(text: string): { source: Source; items: Item[] } {
  const source = mask(text);
  return { source, items: itemsIn(source, parse(source.code).root) };
}
