import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The suite's runs of the binary share a cache of their own, and leave the user's alone. */
export default function setup() {
  const directory = mkdtempSync(join(tmpdir(), "crucible-cache-"));
  process.env.CRUCIBLE_CACHE_DIR = directory;
  return () => rmSync(directory, { recursive: true, force: true });
}
