import { locator } from "../base/lines.js";
import type { Awareness, Code } from "./awareness.js";
import { sourceOf } from "./awareness.js";
import type { Unit } from "./units.js";

/** Finds a type whose equality compared all its fields, and now leaves one out that it had before. */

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
    return left.length === 0 || left.length === fields.length
      ? []
      : [
          {
            unit,
            location: locator(file, after.textOf(file))(unit.start),
            kind: "narrow-equality",
            code: left.join("`, `"),
          },
        ];
  });
}
