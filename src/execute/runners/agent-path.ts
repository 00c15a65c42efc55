import { join } from "node:path";
import { fileURLToPath } from "node:url";

// Built, this lies in `dist`; under test, in `src/execute/runners`.
const AGENTS = new URL(import.meta.url.endsWith(".ts") ? "../../../dist/agents" : "agents", import.meta.url);

/** A built file of `src/execute/agents`: code that runs in another process. */
export function agentPath(name: string): string {
  return join(fileURLToPath(AGENTS), name);
}
