import { appendFileSync, readFileSync } from "node:fs";

/** Names the file to which the test kit tells `crucible verify` what it saw. */
export const LOG_VARIABLE = "CRUCIBLE_VERIFY_LOG";

/** What one detector did in one call of the kit's `detect`. */
export interface Sighting {
  id: string;
  /** Of the call, which shows the test file that made it. */
  stack: string;
  examined: number;
  /** It gave a detection, which may have been an old or a suppressed one. */
  detected: boolean;
  fired: boolean;
}

export function recordSightings(sightings: Sighting[]): void {
  const log = process.env[LOG_VARIABLE];
  if (log) appendFileSync(log, sightings.map((sighting) => `${JSON.stringify(sighting)}\n`).join(""));
}

export function readSightings(log: string): Sighting[] {
  return readFileSync(log, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
