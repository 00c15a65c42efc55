import type { Node, Span } from "../../../core/model/tree.js";
import { firstFrom } from "../../shared/spans.js";
import type { Macro } from "../resolve/definitions.js";
import { type Expansion, expand } from "../scan/macro-rules.js";
import { fileOf } from "../scan/outline.js";
import { affords, type Scope } from "./scope.js";

const MAX_DEPTH = 32;

/** The repository's own macro that a path names. */
export function macroNamed(scope: Scope, segments: string[], at: number): Macro | undefined {
  const [first = ""] = segments;
  const path = segments.length === 1 ? (scope.paths.get(first) ?? segments) : segments;
  const { crates, definitions, file } = scope.unit;
  const crate = path.length > 1 ? crates.cratesOf(file).get(path[0] as string) : undefined;
  if (crate && "external" in crate) return undefined;
  const offset = scope.expansion?.at ?? at;
  return (
    definitions.macro(path.at(-1) as string, file, offset) ?? definitions.macro(segments.at(-1) as string, file, offset)
  );
}

/** What `$crate` stands for in the file that uses the macro. */
function crateOf({ unit: { crates, file } }: Scope, macro: Macro): string {
  const root = crates.rootOf(fileOf(macro.module));
  if (root === crates.rootOf(file)) return "crate";
  return [...crates.cratesOf(file)].find(([, crate]) => "module" in crate && crate.module === root)?.[0] ?? "crate";
}

/**
 * Writes a macro out and lowers the result. What came from its arguments keeps its place in the file, and the rest
 * takes the place of the whole use. Undefined when no rule fits or the result does not parse.
 */
export function lowerExpansion(
  scope: Scope,
  macro: Macro,
  use: Span,
  args: Span,
  lower: (scope: Scope) => Node[] | undefined,
): Node[] | undefined {
  const depth = (scope.expansion?.depth ?? 0) + 1;
  if (depth > MAX_DEPTH || !affords(scope, args.end - args.start)) return undefined;
  const written = expand(macro.rules(), scope, args, crateOf(scope, macro));
  if (!written || !affords(scope, written.text.length)) return undefined;
  const expansion = { depth, at: scope.expansion?.at ?? use.start, placed: [] };
  // The conditions around the use are already in the caller's offsets, so inside they stand for the whole use.
  const conditions = scope.conditions.map((one) => ({ ...one, start: 0, end: written.text.length + 1 }));
  const nodes = lower({ ...scope, text: written.text, code: written.code, conditions, expansion });
  relocate([nodes, expansion.placed], written.copied, use, new Set());
  for (const item of expansion.placed) scope.expansion?.placed.push(item);
  return nodes;
}

function copiedAround(copied: Expansion["copied"], { start, end }: Span): Expansion["copied"][number] | undefined {
  const piece = copied[firstFrom(copied, start + 1) - 1];
  return piece && end <= piece.end ? piece : undefined;
}

function relocate(value: unknown, copied: Expansion["copied"], use: Span, seen: Set<object>): void {
  if (typeof value !== "object" || value === null || seen.has(value)) return;
  seen.add(value);
  if ("start" in value) {
    const span = value as Span;
    const piece = copiedAround(copied, span);
    span.start = piece ? span.start + piece.origin - piece.start : use.start;
    span.end = piece ? span.end + piece.origin - piece.start : use.end;
  }
  for (const part of Object.values(value)) relocate(part, copied, use, seen);
}
