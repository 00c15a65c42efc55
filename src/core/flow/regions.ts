import type { Reason } from "../model/reasons.js";
import type * as Tree from "../model/tree.js";
import type { Task } from "./tasks.js";
import type { Sourced, Structure } from "./values.js";

/** Where in a test something happens: under which conditions, and inside which handlers. */

export interface Place {
  node: Tree.Node;
  file: string;
}

/** One arm of a branch, or a handler. */
export interface Arm {
  /** It holds a check, a failure or a skip, so a test cannot pass through it unchecked. */
  closed: boolean;
  /** It ends the test with a failure. */
  fails: boolean;
  logs: boolean;
  /** It holds a check that is not true by construction. */
  checks?: boolean;
  /** It declares a test. */
  declares?: boolean;
}

/** A stretch of code that may or may not run. */
export interface Region extends Arm {
  /** A `callback` is run by code that we do not follow; an `inline` one by a library, there and then. */
  kind: "branch" | "loop" | "attempt" | "handler" | "callback" | "inline";
  parent: Region | undefined;
  /** Its own origin and that of all regions around it. */
  origin: number;
  /** For a branch: this arm runs when the condition is `holds`. For a handler: the error. */
  condition?: Sourced;
  holds?: boolean;
  /** It is the rest of a function, after an arm that left early. */
  implied?: boolean;
  /** The arm that runs instead. */
  other?: Arm;
  /** For a loop: the literal table that it goes through. */
  table?: Structure;
  /** For a callback: it waits for a named event. */
  event?: boolean;
  /** For a callback: it, or the object whose method it is, was an argument of production code. */
  given?: "function" | "method";
  /** For a callback: production code is to call it, and it does nothing that anything could wait for. */
  listens?: boolean;
  /** For a handler: the last call of production code that it covers. */
  attempted?: Sourced;
  /** For an attempt and its handlers: the test itself throws the error. */
  staged?: boolean;
  /** For an attempt or a branch: how many calls of production code came before it. */
  callsBefore?: number;
  /** Every path through it fails, so it is its own condition that is checked. */
  alwaysFails?: boolean;
}

/** Something around the code at hand that stops a thrown failure. */
export interface Capture {
  parent: Capture | undefined;
  /** Why the failure is lost. Known only once the handler, or the rest of the test, has been read. */
  loses?: Reason;
  /** The library whose failures get past it all the same. */
  spares?: string;
  /** The handler that takes the failure, and makes checks of its own in its place. */
  fallback?: Region;
  /** A throw here is what the test expects. */
  expected?: boolean;
  /** The task whose failure it holds. */
  task?: Task;
}

/** A region and those around it, or a capture and those around it: innermost first. */
export function outwards<Link extends { parent: Link | undefined }>(innermost: Link | undefined): Link[] {
  const links: Link[] = [];
  for (let link = innermost; link; link = link.parent) links.push(link);
  return links;
}
