import MagicString from "magic-string";
import { addTo } from "../../core/base/order.js";
import type { Test } from "../../core/model/facts.js";
import type { Route } from "../../core/model/prove.js";
import type { Span } from "../../core/model/tree.js";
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
  /** By production file, outer ones first. */
  readonly edits = new Map<string, PlacedEdit[]>();
  /** The ids of those that the engine could not put in. */
  readonly lost = new Set<number>();
  private readonly routes = new Map<Test, Route[]>();
  private count = 0;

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

  addEdit(file: string, edit: SourceEdit): number {
    addTo(this.edits, file, { ...edit, id: this.count });
    return this.count++;
  }

  routesOf(test: Test): Route[] {
    const watched = (route: Route): Route =>
      route.steps.some(({ mark }) => this.lost.has(mark)) ? { ...route, steps: [] } : route;
    return (this.routes.get(test) ?? []).map(watched);
  }
}
