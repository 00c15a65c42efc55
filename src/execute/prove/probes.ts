import MagicString from "magic-string";
import type { Test } from "../../core/model/facts.js";
import type { Observed, Reach, Route } from "../../core/model/prove.js";
import type { Span } from "../../core/model/tree.js";
import { editId } from "../agents/protocol.js";
import type { SourceEdit } from "./source/edits.js";
import type { ParsedFile } from "./source/parsed.js";
import { type Mark, routesOf } from "./source/routes.js";

export type PlacedEdit = SourceEdit & { id: number };

/** What goes before a stretch of code, and after it. */
export type Wrapping = [before: string, after: string];

/** Outer stretches must be wrapped first. What is added with `prependRight` and `appendLeft` stays outside. */
export function wrap(text: MagicString, { start, end }: Span, [before, after]: Wrapping): void {
  text.appendRight(start, before).prependLeft(end, after);
}

export function wrapped<Place extends Span>(
  text: string,
  places: Place[],
  wrappingOf: (place: Place) => Wrapping,
): string {
  const result = new MagicString(text);
  for (const place of places) wrap(result, place, wrappingOf(place));
  return result.toString();
}

/** The places that an engine is to put a call of the probe in, besides functions. Offsets are in text with LF line ends. */
export class Probes {
  /** By test file, outer ones first. */
  readonly marks = new Map<string, Mark[]>();
  /** The ids of those that the engine could not put in. */
  readonly lost = new Set<number>();
  private readonly routes = new Map<Test, Route[]>();
  private count: number;
  /** The ids of marks follow those of edits. */
  private readonly firstMark: number;

  /** `edits`: by production file, outer ones first. */
  constructor(readonly edits = new Map<string, PlacedEdit[]>()) {
    this.firstMark = [...edits.values()].flat().reduce((next, { id }) => Math.max(next, id + 1), 0);
    this.count = this.firstMark;
  }

  addTests(parsed: ParsedFile, tests: Test[]): void {
    const marks = new Map<string, Mark>();
    const mark = ({ start, end }: Span, form: Mark["form"]): number => {
      const key = `${start} ${form}`;
      if (!marks.has(key)) marks.set(key, { id: this.count++, start, end, form, line: parsed.locate(start).line });
      return (marks.get(key) as Mark).id;
    };
    for (const test of tests) this.routes.set(test, routesOf(parsed, test, mark));
    const outerFirst = [...marks.values()].sort((a, b) => a.start - b.start || b.end - a.end);
    if (outerFirst.length > 0) this.marks.set(parsed.file, outerFirst);
  }

  editsAmong(ids: Iterable<number>): number[] {
    return [...ids].filter((id) => id < this.firstMark);
  }

  /** The edits whose expression a case evaluated, each as a function with one mutant. */
  editsReachedBy({ marks = [] }: Observed): Reach[] {
    return this.editsAmong(marks).map((edit) => {
      const id = editId(edit);
      const mutants = [{ function: id, operator: "edit" }];
      return { function: { id, name: "", file: "", line: 0, column: 0 }, caller: "inside", mutants };
    });
  }

  routesOf(test: Test): Route[] {
    const watched = (route: Route): Route =>
      route.steps.some(({ mark }) => this.lost.has(mark)) ? { ...route, steps: [] } : route;
    return (this.routes.get(test) ?? []).map(watched);
  }
}
