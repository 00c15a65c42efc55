import type { Span, TypeNote } from "../../../core/model/tree.js";
import { pathNode, segmentsOf } from "./paths.js";
import { type Scope, textOf } from "./scope.js";

const SHAPES: [RegExp, TypeNote["shape"]][] = [
  [/^bool$/, "boolean"],
  [/^u(\d+|size)$/, "unsigned"],
  [/^[if](\d+|size)$/, "number"],
  [/^(str|char|String|OsStr|OsString|Path|PathBuf)$/, "text"],
  [/^(Vec|VecDeque|SmallVec|BinaryHeap|LinkedList|\w*(Hash|BTree|Index)(Map|Set))$/, "collection"],
  [/^[A-Z]$/, "abstract"],
];
const WRAPPER = /^(Box|Arc|Rc|Pin|Cow|Ref|RefMut|(Local)?BoxFuture)$/;
const MAX_DEPTH = 12;

export function typeNote(scope: Scope, type: Span | undefined): TypeNote | undefined {
  return type && noteOf(scope, type, textOf(scope, type), 0);
}

/** The first type of a list, lifetimes apart. */
function firstArgument(list: string): string {
  const types = list.replace(/^(\s*'\w+\s*,?)+/, "");
  let depth = 0;
  for (const { 0: mark, index } of types.matchAll(/->|[<([>)\],]/g)) {
    if (depth === 0 && (mark === "," || mark === ">")) return types.slice(0, index);
    if ("<([".includes(mark)) depth++;
    else if (">)]".includes(mark)) depth--;
  }
  return types;
}

function noteOf(scope: Scope, span: Span, written: string, depth: number): TypeNote {
  const type = written.replace(/^(\s|&|'\w+|\*const\b|\*|mut\b)+/, "").trimEnd();
  const inner = (text: string): TypeNote => noteOf(scope, span, text, depth + 1);
  if (depth > MAX_DEPTH) return { shape: "abstract" };
  if (/^(\(\s*\)|!|)$/.test(type)) return { shape: "nothing" };
  if (/^[([]/.test(type)) return { shape: "collection" };
  if (/^(impl|dyn|fn|_)\b/.test(type)) {
    const output = /^\w+\s+[\w:]*Future\s*<\s*Output\s*=(.*)/s.exec(type);
    if (output) return inner(firstArgument(output[1] as string));
    if (/^\w+\s+[\w:]*(Iterator|Stream)\b/.test(type)) return { shape: "collection" };
    const object = /^dyn\s+([\w:]+)/.exec(type)?.[1];
    return object ? { shape: "abstract", name: pathNode(scope, span, segmentsOf(object)) } : { shape: "abstract" };
  }
  const open = type.indexOf("<");
  const segments = segmentsOf(open > 0 ? type.slice(0, open) : type);
  const last = segments.at(-1) as string;
  const argument = open > 0 ? firstArgument(type.slice(open + 1)) : "";
  if (last === "Option") {
    const note = inner(argument);
    return { ...note, shape: note.fallible ? "abstract" : note.shape, optional: true, fallible: undefined };
  }
  if (WRAPPER.test(last) && argument) return inner(argument);
  const alias = segments.length === 1 ? scope.aliases.get(last) : undefined;
  if (alias && !argument) return inner(alias);
  const isResult = last === "Result" || (argument && (/Result$/.test(last) || /^[\w:]*Result\s*</.test(alias ?? "")));
  if (isResult) return { ...inner(argument), fallible: true };
  const shape = SHAPES.find(([pattern]) => pattern.test(last))?.[1];
  return shape ? { shape } : { shape: "named", name: pathNode(scope, span, segments) };
}
