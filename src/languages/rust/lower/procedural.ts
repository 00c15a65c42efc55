import { importOf, member, opaque } from "../../../core/model/build.js";
import type { Node } from "../../../core/model/tree.js";
import type { Attribute } from "../scan/attributes.js";
import { split } from "../scan/mask.js";
import { pathNode, segmentsOf } from "./paths.js";
import { type Scope, textOf } from "./scope.js";

const BUILT_IN =
  /^(test|cfg|allow|deny|warn|expect|doc|repr|inline|ignore|should_panic|track_caller|must_use|Debug|Clone|Copy|Default|Hash|(Partial)?(Eq|Ord))$/;

function ownMacro(scope: Scope, attribute: Attribute, written: string): Node[] {
  const { crates, definitions, file } = scope.unit;
  const segments = segmentsOf(written);
  const path = (segments.length === 1 && scope.paths.get(written)) || segments;
  if (path.length === 1 && BUILT_IN.test(written)) return [];
  const crate = path.length > 1 ? crates.cratesOf(file).get(path[0] as string) : undefined;
  if (crate) return "module" in crate ? [pathNode(scope, attribute, path)] : [];
  const isDerive = attribute.name === "derive";
  const word = path.at(-1) as string;
  const home = path[0] === "std" || path[0] === "core" ? undefined : definitions.proceduralMacro(word);
  if (home) return [member(attribute, importOf(attribute, `@${home}`), word)];
  // A derive that a glob brings in may be the repository's, and a macro may have written its definition.
  return isDerive && !BUILT_IN.test(word) ? [opaque(attribute)] : [];
}

/** The repository's own derive and attribute macros on an item. They are production code, and decide what it does. */
export function ownMacrosOn(scope: Scope, attributes: Attribute[]): Node[] {
  return attributes.flatMap((attribute) =>
    attribute.name === "derive"
      ? split(scope.code, attribute.args).flatMap((one) => ownMacro(scope, attribute, textOf(scope, one)))
      : ownMacro(scope, attribute, attribute.name),
  );
}
