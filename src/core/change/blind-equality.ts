import type { Node } from "../model/tree.js";
import type { Code } from "./awareness.js";
import type { Unit } from "./units.js";
import { flatten } from "./walk.js";

/** The equality methods in a unit, itself included, that say "equal" whatever they are given. */
export function equalsAll({ telltales: { equality } }: Code, { name, node: root }: Unit): Node[] {
  const members = flatten(root).flatMap((node) =>
    node.kind === "class" ? node.members : node.kind === "collection" ? node.entries : [],
  );
  return [{ key: name, value: root }, ...members].flatMap(({ key = "", value }) => {
    const answers = flatten(value).flatMap((node) => (node.kind === "exit" ? [node.value] : []));
    const isBlind = answers.every((answer) => answer?.kind === "literal" && answer.value === equality[key]);
    return value.kind === "function" && answers.length > 0 && isBlind ? value : [];
  });
}
