import { matcherOf } from "../../config/policy.js";
import type { AgentEvent } from "../../core/model/events.js";
import { examine, openSession, type Session } from "../../engine/session.js";
import { tryGit } from "../../repo/git/run.js";
import { type DiskSnapshot, openSnapshot, withFiles } from "../../repo/snapshot/open.js";
import { withoutInstalled } from "../../repo/snapshot/work-tree.js";
import { pathInside } from "../../repo/target.js";
import type { Scene, Texts } from "./judge.js";
import { nearestExisting, realPathOf } from "./places.js";

function stateWith({ description }: DiskSnapshot, texts: Texts): DiskSnapshot {
  const written = [...texts].filter((entry): entry is [string, string] => entry[1] !== undefined);
  const changed = withFiles(description, written);
  const paths = changed.paths.filter((path) => !texts.has(path) || texts.get(path) !== undefined);
  return openSnapshot({ ...changed, paths });
}

/** Whether the file is one that an audit would see, now or once it is written. */
function belongs({ root, snapshot }: Session, path: string): boolean {
  if (snapshot.has(path)) return true;
  return withoutInstalled([path]).length > 0 && tryGit(root, ["check-ignore", "-q", "--", path]) === undefined;
}

/** The repository that the events happen in, and those of them that concern it, with paths relative to its root. */
export async function openScene(
  given: AgentEvent[],
  detectors: string | undefined,
): Promise<{ scene: Scene<DiskSnapshot>; events: AgentEvent[]; root: string }> {
  const [first] = given.flatMap((event) => ("file" in event ? nearestExisting(event.file) : []));
  const session = await openSession(first ? [first] : [], { detectors });
  const isIgnored = await matcherOf(session.config.ignore);
  const events = given.flatMap((event): AgentEvent[] => {
    if (!("file" in event)) return [event];
    const file = pathInside(session.root, realPathOf(event.file));
    return file && belongs(session, file) ? [{ ...event, file }] : [];
  });
  const scene: Scene<DiskSnapshot> = {
    ...session,
    reported: (path) => !isIgnored(path),
    stateWith: (texts) => stateWith(session.snapshot, texts),
    factsOf: async (snapshot, paths) =>
      (await examine({ ...session, snapshot, paths, reported: (path) => paths.includes(path) })).facts,
  };
  return { scene, events, root: session.root };
}
