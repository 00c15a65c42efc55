import type { CiFacts } from "../../core/model/ci.js";
import type { Snapshot } from "../../core/model/snapshot.js";

export async function readCi(_snapshot: Snapshot): Promise<CiFacts> {
  return { configs: [], commands: [], unknown: [] };
}
