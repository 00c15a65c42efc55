import { realpathSync } from "node:fs";
import { isWithin } from "../../core/base/paths.js";
import type { Section } from "../../core/findings/report.js";
import type { LoadedDetector } from "../../detectors/load.js";
import { examine, openSession } from "../../engine/session.js";
import { pathInside, resolveTarget } from "../../repo/target.js";
import { printableJson } from "../../report/escape.js";
import { renderSections } from "../../report/text.js";
import { count } from "../../report/wording.js";
import { emit, viewOf } from "../shared/deliver.js";
import { type Proofs, proofsOf } from "./proofs.js";
import { runDetectorTests } from "./test-run.js";

interface VerifyFlags {
  format: "text" | "json";
  output?: string;
  root?: string;
}

interface Verdict {
  id: string;
  accepted: boolean;
  reasons: string[];
  proofs: Proofs;
}

const COLUMNS = ["detector", "tests", "fires", "stays quiet", "notices removal", "in this repository", "verdict"];

function sectionOf(verdicts: Verdict[]): Section {
  const rows = verdicts.map(({ id, accepted, proofs }) => [
    id,
    ...Object.values(proofs).map(({ holds, note }) => (holds ? note : "NO")),
    accepted ? "accepted" : "refused",
  ]);
  const accepted = verdicts.filter((verdict) => verdict.accepted).length;
  return {
    title: `Accepted ${accepted} of ${count(verdicts.length, "detector")}`,
    table: { columns: COLUMNS, rows },
    lines: verdicts.flatMap(({ id, reasons }) => reasons.map((reason) => `${id} is refused: ${reason}.`)),
  };
}

export async function runVerify(given: string, flags: VerifyFlags): Promise<void> {
  const session = await openSession([resolveTarget([], flags.root).root], { ...flags, detectors: given });
  const detectors = session.detectors as LoadedDetector[];
  const folder = realpathSync.native(given);
  const run = runDetectorTests(folder);
  const subject = await examine(session);
  // A detector that reaches only its own tests and fixtures protects nothing.
  const own = pathInside(session.root, folder);
  const paths = session.snapshot.paths.filter((path) => session.reported(path) && !(own && isWithin(path, own)));
  const verdicts = detectors.map((detector): Verdict => {
    const proofs = proofsOf(detector, detectors, run, subject, paths);
    const reasons = Object.values(proofs).flatMap(({ holds, note }) => (holds ? [] : note));
    return { id: detector.id, accepted: reasons.length === 0, reasons, proofs };
  });
  const passes = verdicts.every(({ accepted }) => accepted);
  const json = { schemaVersion: 1, verdict: passes ? "pass" : "fail", detectors: verdicts };
  emit(
    flags.format === "json" ? printableJson(json) : renderSections([sectionOf(verdicts)], viewOf(session, flags)),
    session,
    flags,
  );
  process.exitCode = passes ? 0 : 1;
}
