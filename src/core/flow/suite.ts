import type * as Tree from "../model/tree.js";
import type { Declaration } from "../model/workspace.js";
import type { Region } from "./regions.js";
import type { SkipUse } from "./trace.js";
import type { MarkUse, Value } from "./values.js";

/** The tests that a file declares, and the suites that they stand in. */

export interface Hook {
  body: Value;
  context?: string;
}

export interface Suite {
  parent: Suite | undefined;
  name: string | undefined;
  at: number;
  marks: MarkUse[];
  skips: SkipUse[];
  before: Hook[];
  after: Hook[];
  /** It has no function, and holds the tests that follow it. */
  open?: boolean;
  /** The `this` that its hooks and tests share. */
  context?: Value;
}

/** A test that has been found and can be run. */
export interface Declared extends Tree.Span {
  name: string;
  at: number;
  suite: Suite;
  marks: MarkUse[];
  body: Value | undefined;
  region: Region | undefined;
  context?: string;
  runner?: string;
  /** How often its declaration was reached. */
  repeats: number;
  /** It is declared inside a function, whose arguments may differ from call to call. */
  nested?: boolean;
  /** Set for a test that the front end declared. */
  declaration?: Declaration;
}

export function newSuite(parent?: Suite, name?: string, at = 0, marks: MarkUse[] = []): Suite {
  return { parent, name, at, marks, skips: [], before: [], after: [] };
}
