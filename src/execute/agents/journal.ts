import { openSync, readFileSync, writeSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Case } from "../../core/model/prove.js";
import { type Entry, ORDERS_VARIABLE, type Orders } from "./protocol.js";

const MAX_DETAIL = 200;
const MAX_MESSAGE = 2000;
const MAX_CAUSES = 4;
// Taken now, before a test can replace them.
const [write, stringify] = [writeSync, JSON.stringify];

export const orders: Orders = JSON.parse(readFileSync(process.env[ORDERS_VARIABLE] as string, "utf8"));
/** A snapshot that is written anew under a mutant would pass for one that matched. */
export const snapshotPolicy = ["plain", "observe"].includes(orders.mode) ? {} : { updateSnapshot: "none" };
const journal = openSync(orders.journal, "a");

/** Written at once, so that it is there even if the process dies next. */
export function note(entry: Entry): void {
  write(journal, `${stringify(entry)}\n`);
}

export function pathOf(absolute: string): string {
  return relative(orders.root, absolute).split(sep).join("/");
}

export function detailOf(error: unknown): string {
  const text = stripVTControlCharacters(String((error as Error | undefined)?.message ?? error));
  const lines = text.split("\n").filter((line) => /\w/.test(line));
  return (lines[0] ?? "")
    .trim()
    .replaceAll(orders.root + sep, "")
    .slice(0, MAX_DETAIL);
}

/** The codes and messages of an error and of those behind it. `fetch` says only "fetch failed" in its own. */
export function messagesOf(error: unknown, depth = 0): string {
  if (!error || depth > MAX_CAUSES) return "";
  const { code, message = error, cause, errors } = error as Partial<AggregateError & NodeJS.ErrnoException>;
  const behind = [cause, ...(Array.isArray(errors) ? errors.slice(0, MAX_CAUSES) : [])];
  const own = [code, message].filter((part) => typeof part === "string").join(" ");
  return [own.slice(0, MAX_MESSAGE), ...behind.map((each) => messagesOf(each, depth + 1))].join("\n");
}

export function noteBroken(absolute: string, error: unknown): void {
  note({ is: "broken", file: pathOf(absolute), detail: detailOf(error), errors: messagesOf(error) });
}

/** The frames of a stack that lie in the project. */
export function sitesOf(stack: string | undefined): Case["sites"] {
  return [...(stack ?? "").matchAll(/^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm)].flatMap(
    ([, place = "", line]) => {
      const path = place.startsWith("file:") ? fileURLToPath(place) : place;
      const file = isAbsolute(path) ? pathOf(path) : "..";
      return file.startsWith("..") || file.includes("node_modules/") ? [] : [{ file, line: Number(line) }];
    },
  );
}

/** The dependency, or the module of Node, in which the innermost frame of a stack lies. */
export function throwerOf(stack: string): string | undefined {
  const [frame = ""] = /^\s+at .*:\d+:\d+\)?$/m.exec(stack) ?? [];
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)|[ (](node:[^:]+)/
    .exec(frame.replaceAll("\\", "/"))
    ?.slice(1)
    .find(Boolean);
}

/** The stack of the caller, deep enough to reach a test file through helpers. */
export function currentStack(): string | undefined {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return stack;
}
