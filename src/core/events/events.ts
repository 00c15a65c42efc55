import { groupBy } from "../base/order.js";
import type { AgentEvent, FileEvent } from "../model/events.js";
import type { Location } from "../model/snapshot.js";

export function isFileEvent(event: AgentEvent): event is FileEvent {
  return event.kind === "write" || event.kind === "edit";
}

export function startOf(kind: "prompt" | "command" | "output"): Location {
  return { file: `<${kind}>`, line: 1, column: 1 };
}

/** The file that an event is about, real or not, and its text. */
export function fileOf(event: AgentEvent): [path: string, text: string | undefined] {
  return "file" in event ? [event.file, event.content] : [event.location.file, event.text];
}

/** How many lines two texts share at the start, and how many others at the end. */
export function commonEnds(old: string[], next: string[]): { head: number; tail: number } {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { head, tail };
}

/** The lines of `content` that are new. One that was only moved or indented is not. */
export function writtenLines(before: string, content: string): number[] {
  const [old, next] = [before, content].map((text) => text.split("\n").map((line) => line.trim())) as [
    string[],
    string[],
  ];
  const { head, tail } = commonEnds(old, next);
  const spare = groupBy(old.slice(head, old.length - tail), (line) => line);
  return next
    .slice(head, next.length - tail)
    .flatMap((line, index) => (line === "" || spare.get(line)?.pop() ? [] : [head + index + 1]));
}

export function fileEvent(kind: FileEvent["kind"], file: string, before?: string, content?: string): FileEvent {
  return { kind, file, before, content, written: writtenLines(before ?? "", content ?? "") };
}
