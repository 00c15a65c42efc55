import type { FunctionNode, Module, Node, Span } from "../../../core/model/tree.js";
import type { Crates } from "../resolve/crates.js";
import type { Definitions } from "../resolve/definitions.js";
import type { Attribute } from "../scan/attributes.js";
import type { Source } from "../scan/mask.js";

/** A function that is a test, or looks like one. */
export interface TestItem extends Span {
  name: string;
  nameAt: Span;
  module: string;
  body: FunctionNode;
  /** Its own, after the `cfg` attributes of the modules and macros around it. */
  attributes: Attribute[];
  rows?: Node[];
  /** `unmarked`: it has no test attribute. `nested`: it stands inside a function. */
  flaw?: "unmarked" | "nested";
}

/** What lowering one file makes. */
export interface Unit {
  file: string;
  crates: Crates;
  definitions: Definitions;
  modules: Map<string, Module>;
  tests: TestItem[];
  /** Where the bodies start that were left out of the parse. */
  deferred: Set<number>;
  /** How many more characters may be written out or parsed again for its macros. */
  macroWorkLeft: number;
}

/** What a function's result means to whoever runs it. */
export type Outcome =
  | "value"
  /** An `Err` fails the test. */
  | "verdict"
  /** It is compared with the expectation of a table's row. */
  | "compared";

export interface Scope extends Source {
  unit: Unit;
  module: Module;
  /** The path that each `use` or `mod` in sight stands for. */
  paths: Map<string, string[]>;
  /** The text of each type alias in sight. */
  aliases: Map<string, string>;
  /** A glob import is in sight, so a name may come from anywhere. */
  globbed: boolean;
  /** The `cfg` attributes of what encloses it in the file, and the macros there that may make tests of its functions. */
  conditions: Attribute[];
  /** The attribute that the macro around them gives to functions. */
  implied?: string;
  selfType?: string;
  outcome: Outcome;
  /** Inside a function's body. */
  local: boolean;
  /** Set while lowering the text that a macro wrote. */
  expansion?: {
    depth: number;
    /** Where in the file the outermost macro is used. */
    at: number;
    /** What was put elsewhere than in the result, and needs its offsets mended too. */
    placed: object[];
  };
}

export function textOf(scope: Source, { start, end }: Span): string {
  return scope.code.slice(start, end);
}

/** An identifier as it is looked up. */
export function wordOf(scope: Source, span: Span): string {
  const word = textOf(scope, span);
  return word.startsWith("r#") ? word.slice(2) : word;
}

/** Each piece of work costs this much beside its length. */
const WORK_TO_START = 100;

/** Takes work on a macro out of the file's allowance, and says whether there was enough. */
export function affords({ unit }: Scope, length: number): boolean {
  unit.macroWorkLeft -= length + WORK_TO_START;
  return unit.macroWorkLeft >= 0;
}

/** Adds to a list that the caller does not hand back. */
export function place<Item extends object>(scope: Scope, list: Item[], item: Item): void {
  list.push(item);
  scope.expansion?.placed.push(item);
}
