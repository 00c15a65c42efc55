import { member, name } from "../../../core/model/build.js";
import type { Node, Span, TypeNote } from "../../../core/model/tree.js";

const SHAPES: [RegExp, TypeNote["shape"]][] = [
  [/^(None|NoReturn|Never)$/, "nothing"],
  [/^(bool|TypeGuard|TypeIs)$/, "boolean"],
  [/^(int|float|complex|Decimal)$/, "number"],
  [/^(str|bytes|LiteralString|AnyStr)$/, "text"],
  [/^(list|dict|set|frozenset|tuple|deque|defaultdict)$/i, "collection"],
  [/^((Mutable)?(Sequence|Mapping|Set)|Collection|(Async)?(Iterable|Iterator|Generator))$/, "collection"],
  [/^(Any|object|Callable|type|Type|Literal|Self|T)$/, "abstract"],
];

const TRANSPARENT = /^(Annotated|Awaitable|Future|Task|ClassVar|Final|Required|NotRequired)$/;
const LONGEST_ANNOTATION = 1000;

/** Annotations are read as text, which also covers the quoted ones and spares the tree their insides. */
export function typeNote(span: Span, annotation: string): TypeNote {
  if (annotation.length > LONGEST_ANNOTATION) return { shape: "abstract" };
  const text = annotation.replace(/["'\s]/g, "");
  const choices = splitOutsideBrackets(text, "|");
  if (choices.length > 1) return unionNote(span, choices);
  const [, path, inside = ""] = /^([\p{ID_Continue}.]+)(?:\[(.*)\])?$/u.exec(text) ?? [];
  if (path === undefined) return { shape: "abstract" };
  const [first = "", ...others] = path.split(".");
  const last = others.at(-1) ?? first;
  const parts = splitOutsideBrackets(inside, ",");
  if (last === "Optional") return unionNote(span, [inside, "None"]);
  if (last === "Union") return unionNote(span, parts);
  if (inside && last === "Coroutine") return typeNote(span, parts.at(-1) ?? "");
  if (inside && TRANSPARENT.test(last)) return typeNote(span, parts[0] ?? "");
  const shape = SHAPES.find(([pattern]) => pattern.test(last))?.[1];
  if (shape) return { shape };
  return { shape: "named", name: others.reduce<Node>((object, key) => member(span, object, key), name(span, first)) };
}

function unionNote(span: Span, choices: string[]): TypeNote {
  const present = choices.filter((choice) => choice !== "None" && choice !== "");
  const note: TypeNote = present.length === 1 ? typeNote(span, present[0] as string) : { shape: "abstract" };
  return choices.includes("None") ? { ...note, optional: true } : note;
}

function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let from = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "[" || character === "(") depth++;
    else if (character === "]" || character === ")") depth--;
    else if (character === separator && depth === 0) {
      parts.push(text.slice(from, at));
      from = at + 1;
    }
  }
  return [...parts, text.slice(from)];
}
