import { existsSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { sourceOf, type TestCode } from "../../core/fix/code.js";
import { INFLUENCES, type Surroundings } from "../../core/fix/steady.js";
import { textIn } from "../runners/compiled.js";
import type { Scratch } from "../runners/scratch.js";
import type { Entry } from "./recorder.js";

const DAY = 86_400;
/** The system's message for `EACCES`, after the path or as Rust and Python print it. */
const FORBIDDEN = /\/[^\s"]*: permission denied|EACCES|\(os error 13\)|\[Errno 13\]/;
/** A mode in which the owner may not write. */
const LOCKS = /\b(chmod\w*|from_mode|set_mode)\(.*\b0o?[0145][0-7]{2}\b|\bset_readonly\(true/i;
/** A switch such as `1` or `true` would match values that have nothing to do with it. */
const TOO_COMMON = /^(.{0,3}|true|false|none|test)$/i;

/**
 * What differs from run to run, so that a value which depends on it shows. The two zones are 26 hours apart, and so
 * never on the same date. The clock is shifted only in JavaScript and Python, by more than a year and no whole weeks.
 */
export const ELSEWHERE = {
  second: { TZ: "Etc/GMT-14", PYTHONHASHSEED: "1", GOMAXPROCS: "3", CRUCIBLE_CLOCK_SHIFT: String(408 * DAY + 19_000) },
  third: { TZ: "Etc/GMT+12", PYTHONHASHSEED: "2" },
};

export function surroundingsOf(scratch: Scratch): Surroundings {
  const { origin, root, files, sandbox } = scratch;
  const dotenv = files
    .filter((file) => /(^|\/)\.env[^/]*$/.test(file))
    .flatMap((file) => Object.values(parseEnv(textIn(scratch, file))));
  const places = [origin, dirname(root), sandbox.work, `/${basename(root)}/`, hostname()];
  const texts = [...places, ...Object.values(process.env), ...dotenv].filter(
    (text): text is string => text !== undefined && !TOO_COMMON.test(text),
  );
  return { texts, now: Date.now() };
}

/** The sandbox enforces file permissions, and a run as root does not. */
export function locksFiles(code: TestCode): boolean {
  return LOCKS.test(sourceOf(code, code.span));
}

/** Whether a result names several files of a folder that the test's file does not. One may be a coincidence. */
function lists(folder: string, result: string, { text }: TestCode): boolean {
  const names = new Set(result.match(/(?<=")[\w-]*\.[\w-][\w.-]*(?=\/?")/g));
  return [...names].filter((name) => !text.includes(name) && existsSync(join(folder, name))).length > 1;
}

/** Why what these runs saw may be different outside the sandbox, on another network or at another hour, as a clause. */
export function outsideInfluence({ sandbox, origin }: Scratch, code: TestCode, runs: Entry[][]): string | undefined {
  // In a run with its neighbours, the attempt may have been one of theirs.
  const inEach = (shows: (entry: Entry) => unknown): boolean =>
    runs.length > 0 && runs.every((times) => times.some(shows));
  if (inEach(({ remote }) => remote)) return INFLUENCES.network;
  const isOneValue = ({ values }: Entry): boolean =>
    values.every(({ is }) => ["text", "number", "boolean"].includes(is));
  if (runs.flat().some((entry) => entry.calendar && isOneValue(entry))) return INFLUENCES.clock;
  const turnsOnInstalled = ({ installed, values }: Entry): boolean =>
    installed === "needed" || (installed === "asked" && values.every(({ is }) => is === "boolean"));
  if (inEach(turnsOnInstalled)) return INFLUENCES.machine;
  const result = JSON.stringify(runs[0] ?? []);
  if (FORBIDDEN.test(result)) return "its result depends on file permissions, which do not bind root";
  if (lists(homedir(), result, code)) return "its result lists the home folder";
  if (lists(origin, result, code)) return "its result lists the project's own folder";
  const { blocked, detail } = sandbox.explain(
    "its result holds an error that the sandbox caused",
    JSON.stringify(runs[0]?.[0]),
  );
  return blocked ? detail : undefined;
}
