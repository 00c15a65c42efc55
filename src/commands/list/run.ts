import { listTests } from "../../core/findings/listing.js";
import type { SessionFlags } from "../../engine/session.js";
import { examine, openSession, remember } from "../../engine/session.js";
import { printableJson } from "../../report/escape.js";
import { renderList } from "../../report/list.js";
import { emit, nothingExamined, viewOf } from "../shared/deliver.js";

interface ListFlags extends SessionFlags {
  format: "text" | "json";
}

export async function runList(paths: string[], flags: ListFlags): Promise<void> {
  const session = await openSession(paths, flags);
  const { tests, unreadable, passedOver } = await remember(session, ["list"], async (listed) => {
    const { facts } = await examine(listed);
    return {
      tests: listTests(facts.tests),
      passedOver: facts.passedOver?.length ? facts.passedOver : undefined,
      unreadable: facts.files.flatMap(({ path, unreadable }) =>
        unreadable ? [{ file: path, reason: unreadable }] : [],
      ),
    };
  });
  if (flags.format === "json") emit(printableJson({ schemaVersion: 1, tests, unreadable, passedOver }), session, flags);
  else if (tests.length + unreadable.length > 0)
    emit(renderList({ tests, unreadable, passedOver }, viewOf(session, flags)), session, flags);
  if (tests.length === 0) throw nothingExamined(session, { passedOver });
}
