import type { KindNote } from "../model/library.js";
import type { Dialect } from "../model/workspace.js";
import { type Conduct, conductOf, givesFlag, mayGiveNeither } from "./conduct.js";
import { meaningOf } from "./libraries.js";
import { define } from "./link.js";
import type { Machine } from "./machine.js";
import { type Patching, patching } from "./patching.js";
import type { Place } from "./regions.js";
import { functionOf, hasMethods, type Shape, shapeOf } from "./returns.js";
import type { Closure, Result, Value } from "./values.js";

export type { Shape };

/** All that grading may ask about the code beyond a test's trace. Nothing here changes the trace. */
export interface Lookup {
  dialect: Dialect;
  /** What production code returns there, as declared or as evident from its body. */
  shapeOf(value: Value): Shape | undefined;
  hasMethods(shape: Shape): boolean;
  conductOf(call: Result): Conduct;
  mayGiveNeither(call: Result): boolean;
  givesFlag(call: Result): boolean;
  /** What a reference to production code stands for. */
  definitionOf(value: Value): Value;
  /** The function of the repository that a callee stands for. */
  functionOf(callee: Value): Closure | undefined;
  /** What the library tables say of any member with that name. */
  memberKind(name: string): KindNote | undefined;
  /** What they say of any value of that API. */
  apiKind(api: string): KindNote | undefined;
  /** Whether a type of the repository seems to have a method of that name. */
  definesMethod(name: string): boolean;
  patching(): Patching;
  /** Whether an assertion may itself be the repository's code. */
  definesTestLibrary(): boolean;
  sourceOf(place: Place): string;
}

export function lookupOf(m: Machine): Lookup {
  return {
    dialect: m.project.language.dialect,
    shapeOf: (value) => shapeOf(m, value),
    hasMethods: (shape) => hasMethods(m, shape),
    conductOf: (call) => conductOf(m, call),
    mayGiveNeither: (call) => mayGiveNeither(m, call),
    givesFlag: (call) => givesFlag(m, call),
    definitionOf: (value) => define(m, value),
    functionOf: (callee) => functionOf(m, callee),
    memberKind: (name) => meaningOf(m, "members", name)?.kind,
    apiKind: (api) => meaningOf(m, api, "$itself", false)?.kind,
    definesMethod: (name) => m.project.workspace.findMethod(name, m.file).length > 0,
    patching: () => patching(m),
    definesTestLibrary: () => m.project.workspace.definesTestLibrary?.() === true,
    sourceOf: ({ node, file }) => (m.project.snapshot.read(file) as string).slice(node.start, node.end),
  };
}
