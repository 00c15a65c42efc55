import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The suite's runs of the binary share a cache of their own, and leave the user's alone. */
export default function setup() {
  const directory = mkdtempSync(join(tmpdir(), "crucible-cache-"));
  process.env.CRUCIBLE_CACHE_DIR = directory;
  // An error inside the examining of a file is then raised, and not reported as an unreadable file.
  process.env.CRUCIBLE_DEBUG = "1";
  return () => rmSync(directory, { recursive: true, force: true });
}
