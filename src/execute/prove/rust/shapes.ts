import type { Span } from "../../../core/model/tree.js";
import { attributesBefore, closing, inside, type Source, slice, split, trim } from "../../../languages/rust/source.js";
import { field } from "../../../languages/tree-sitter/index.js";
import type { Item } from "../../runners/rust/items.js";
import type { Edit } from "../compiled/instrumentation.js";

export const PROBE = "::crucible_probe";
/** A wrong length beside a pointer would corrupt memory, and the others cannot be borrowed or made. */
const UNTOUCHABLE =
  /\*\s*(const|mut)\b|\b(NonNull|MaybeUninit|RawFd)\b|\?\s*Sized|[:(]\s*(str|Path|OsStr|\[\w+\])\s*,?\s*[)}]/;

interface Member {
  /** Its `cfg` attributes, as written. */
  cfg: string;
  /** What follows its attributes and visibility. */
  span: Span;
}

/** The stretches between commas, passing over those in `<…>`. */
function listed(code: string, span: Span): Span[] {
  const pieces: Span[] = [];
  let open = 0;
  for (const piece of split(code, span)) {
    if (open > 0) (pieces.at(-1) as Span).end = piece.end;
    else pieces.push(piece);
    const written = slice(code, piece).replace(/->|<<|=\s*[^,]*>>.*[^>]$/g, "");
    open += written.split("<").length - written.split(">").length;
  }
  return pieces;
}

function cfgOf(source: Source, at: number): string {
  const cfgs = attributesBefore(source, at).filter(({ name, when }) => name === "cfg" && !when);
  return cfgs.map((cfg) => slice(source.text, cfg).replace(/\/\/.*/g, "")).join(" ");
}

function membersOf(source: Source, open: number): Member[] {
  const { code } = source;
  return listed(code, inside(code, open)).map((piece) => {
    let { start } = piece;
    while (code[start] === "#")
      start = trim(code, { start: closing(code, code.indexOf("[", start)) + 1, end: piece.end }).start;
    const visibility =
      /^pub\b\s*(\(\s*(crate|super|self|in\s)[^)]*\))?\s*/.exec(code.slice(start, piece.end))?.[0] ?? "";
    return { cfg: cfgOf(source, start), span: { start: start + visibility.length, end: piece.end } };
  });
}

function nameOf(code: string, span: Span): string {
  return /^[\p{ID_Continue}#]*/u.exec(slice(code, span))?.[0] ?? "";
}

/** The arms that take one struct or variant apart, and make one. `open` is where its fields start, if it has any. */
function armsOf(source: Source, path: string, cfg: string, index: number, open: number): [string, string] {
  const bracket = source.code[open];
  const fields = (bracket === "{" || bracket === "(" ? membersOf(source, open) : []).map((member, position) => ({
    cfg: member.cfg,
    key: bracket === "{" ? nameOf(source.code, member.span) : position,
    local: `part${position}__`,
  }));
  const pattern = fields.map(({ cfg, key, local }) => `${cfg} ${key}: ${local},`).join(" ");
  const visits = fields.map(({ cfg, local }) => `${cfg} varier__.part(${local});`).join(" ");
  const blanks = fields.map(({ cfg, key }) => `${cfg} ${key}: ${PROBE}::blank()?,`).join(" ");
  return [
    `${cfg} ${path} { ${pattern} .. } => { ${visits} ${index} }`,
    `${cfg} ${index} => ${PROBE}::Just(${path} { ${blanks} }),`,
  ];
}

/** The edit that shows the probe the insides of a struct or an enum, so that it can make a wrong one. */
export function shapeOf(source: Source, { node, attributes }: Item): Edit | undefined {
  const { code } = source;
  const [name, generics, body] = ["name", "type_parameters", "body"].map((part) => field(node, part));
  const packed = attributes.some((attribute) => attribute.name === "repr" && /packed/.test(slice(code, attribute)));
  if (!name || packed || UNTOUCHABLE.test(slice(code, node))) return undefined;
  const arms =
    node.type === "struct_item"
      ? [armsOf(source, "Self", "", 0, body?.start ?? node.start)]
      : membersOf(source, body?.start ?? node.start).map(({ cfg, span }, index) => {
          const variant = nameOf(code, span);
          const open = trim(code, { start: span.start + variant.length, end: span.end }).start;
          return armsOf(source, `Self::${variant}`, cfg, index, open);
        });
  if (arms.length === 0) return undefined;
  const parameters = (generics ? listed(code, { start: generics.start + 1, end: generics.end - 1 }) : []).map((span) =>
    slice(code, span).replace(/^([^=<]*(?:<.*>)?[^=<>]*)=.*/s, "$1"),
  );
  const names = parameters.map((parameter) => parameter.replace(/^const\s+|\s*:.*/gs, ""));
  const clause = node.children.find(({ type }) => type === "where_clause");
  const implementation = `${cfgOf(source, node.start)}
    impl<${parameters}> ${PROBE}::Shape for ${slice(code, name)}<${names}> ${clause ? slice(code, clause) : ""} {
      const VARIANTS: usize = ${arms.length};
      fn parts(&mut self, varier__: &mut ${PROBE}::Varier) -> usize { match self { ${arms.map(([arm]) => arm).join(" ")} } }
      fn make(variant__: usize) -> ${PROBE}::Maybe<Self> {
        match variant__ { ${arms.map(([, arm]) => arm).join(" ")} _ => ${PROBE}::Nothing }
      }
    }`;
  return {
    start: node.start,
    end: node.end,
    apply: (text) => text.appendLeft(node.end, implementation.replace(/\s*\n\s*/g, " ")),
  };
}
