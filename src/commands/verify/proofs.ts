import { basename, sep } from "node:path";
import { UsageError } from "../../core/base/errors.js";
import { sumOf } from "../../core/base/order.js";
import { contextOf, emptyContext, runsOn } from "../../core/events/context.js";
import { fileEvent } from "../../core/events/events.js";
import type { Subject } from "../../core/findings/assess.js";
import type { Context } from "../../core/model/detector.js";
import type { AgentEvent } from "../../core/model/events.js";
import type { LoadedDetector } from "../../detectors/load.js";
import { runContained } from "../../detectors/run.js";
import { count } from "../../report/wording.js";
import type { TestFileResult, TestRun } from "./test-run.js";

/** One thing that must be true of a detector. */
export interface Proof {
  holds: boolean;
  /** For the table, when it holds; otherwise the reason for refusing. */
  note: string;
}

export type Proofs = Record<"tests" | "fires" | "staysQuiet" | "noticesRemoval" | "examinesRepository", Proof>;

function proof(holds: boolean, note: string, reason: string): Proof {
  return { holds, note: holds ? note : reason };
}

function orItsFault(attempt: () => Proof): Proof {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof UsageError) return { holds: false, note: error.message };
    throw error;
  }
}

/** The files that ran it, or that are named after it. */
function testFilesOf({ id, source }: LoadedDetector, { files, sightings }: TestRun): TestFileResult[] {
  const stem = source.split(sep).join("/").replace(/\w+$/, "");
  const stacks = sightings.filter((each) => each.id === id).map(({ stack }) => stack.split(sep).join("/"));
  return files.filter(({ path }) => path.startsWith(stem) || stacks.some((stack) => stack.includes(path)));
}

function testsPass(detector: LoadedDetector, all: LoadedDetector[], run: TestRun): Proof {
  const own = testFilesOf(detector, run);
  const claimed = new Set(all.flatMap((each) => testFilesOf(each, run)));
  // A file that fails before it runs any detector may be any one's.
  const failed = [...own, ...run.files.filter((file) => !claimed.has(file))].find(({ failure }) => failure);
  if (failed) return { holds: false, note: `its tests fail: ${basename(failed.path)}, ${failed.failure}` };
  const passed = sumOf(own, (file) => file.passed);
  return proof(passed > 0, `${passed} passed`, "no test runs it through the kit's `detect`");
}

function noticesRemoval(detector: LoadedDetector): Proof {
  const { examined, detections } = runContained(detector, emptyContext());
  const fault = detections.length > 0 ? "it still fires" : `it still says that it examined ${examined}`;
  return proof(examined === 0 && detections.length === 0, "yes", `with its input removed, ${fault}`);
}

/** What the repository has to give it: an audit, or each of its files as an event. */
function* contextsFor(detector: LoadedDetector, { facts, snapshot }: Subject, paths: string[]): Generator<Context> {
  if (runsOn(detector, "audit")) return yield contextOf(facts, snapshot, paths);
  for (const file of paths) {
    const content = snapshot.read(file);
    if (content === undefined) continue;
    const events: AgentEvent[] = [
      fileEvent("write", file, undefined, content),
      fileEvent("edit", file, "", content),
      { kind: "read", file, content },
    ];
    const event = events.find(({ kind }) => runsOn(detector, kind));
    yield contextOf(facts, snapshot, [file], event);
  }
}

function examinesRepository(detector: LoadedDetector, subject: Subject, paths: string[]): Proof {
  if (!(["audit", "write", "edit", "read"] as const).some((occasion) => runsOn(detector, occasion))) {
    return { holds: true, note: "not about files" };
  }
  let examined = 0;
  for (const context of contextsFor(detector, subject, paths)) examined += runContained(detector, context).examined;
  return proof(
    examined > 0,
    `${examined} ${detector.examines ?? "examined"}`,
    "it examined nothing in this repository",
  );
}

/** `paths` are the repository's files, less the detectors' own. */
export function proofsOf(
  detector: LoadedDetector,
  all: LoadedDetector[],
  run: TestRun,
  subject: Subject,
  paths: string[],
): Proofs {
  const seen = run.sightings.filter(({ id }) => id === detector.id);
  const fired = seen.filter((each) => each.fired && each.examined > 0).length;
  const quiet = seen.filter((each) => !each.detected && each.examined > 0).length;
  const reachedNothing = seen.length > 0 && seen.every(({ examined }) => examined === 0);
  return {
    tests: testsPass(detector, all, run),
    fires: proof(
      fired > 0,
      count(fired, "time"),
      reachedNothing ? "it examined nothing in any of its tests" : "it was never seen to fire",
    ),
    staysQuiet: proof(quiet > 0, count(quiet, "time"), "it was never seen to stay quiet on input that it examined"),
    noticesRemoval: orItsFault(() => noticesRemoval(detector)),
    examinesRepository: orItsFault(() => examinesRepository(detector, subject, paths)),
  };
}
