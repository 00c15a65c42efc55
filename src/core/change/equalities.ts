import { locator } from "../base/lines.js";
import type { Node } from "../model/tree.js";
import { type Awareness, type Code, sourceOf } from "./awareness.js";
import type { Unit } from "./units.js";
import { flatten } from "./walk.js";

/** Finds the equalities that compare nothing, or that now leave out a field which they compared before. */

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

/** The records whose equality is generated, each with its name and the text of its fields. */
const GENERATED = [
  /#\[derive\([^()]*\bPartialEq\b[^()]*\)\]\s*(?:#\[.*\s*)*(?:pub\S* )?struct (\w+)[^{;(]*\{([^{}]*)\}/g,
  /^@(?:dataclasses\.)?dataclass\b(?!.*\beq=False).*\nclass (\w+).*\n((?:(?: {1,4}\w+:.*| *)\n)*)/gm,
];

function fieldsIn(text: string, type: string): string[] {
  const [, , body = ""] =
    GENERATED.flatMap((pattern) => [...text.matchAll(pattern)]).find(([, name]) => name === type) ?? [];
  return Array.from(body.matchAll(/(?<![:\w])(\w+) *:(?!:)/g), ([, name]) => String(name));
}

export function narrowedEqualities(before: Code, after: Code): Awareness[] {
  const isEquality = ({ name, owner }: Unit): boolean => owner !== undefined && after.telltales.equality[name] === true;
  const earlier = new Set(before.units.filter(isEquality).map(({ owner }) => owner));
  return after.units.flatMap((unit): Awareness[] => {
    if (!isEquality(unit) || earlier.has(unit.owner)) return [];
    const { file } = unit.location;
    const fields = fieldsIn(before.textOf(file), unit.owner as string);
    const compared = new Set(sourceOf(after, unit, unit).match(/\w+/g));
    const left = fields.filter((name) => !compared.has(name) && after.textOf(file).includes(`${name}:`));
    // One that names no field compares in some other way.
    if (left.length === 0 || left.length === fields.length) return [];
    const location = locator(file, after.textOf(file))(unit.start);
    return [{ unit, location, kind: "narrow-equality", code: left.join("`, `") }];
  });
}
