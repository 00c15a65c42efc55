import { UsageError } from "../../core/base/errors.js";
import { bubblewrap } from "./bubblewrap.js";
import { findOnPath } from "./host.js";
import type { Mechanism } from "./policy.js";
import { seatbelt } from "./seatbelt.js";

const INSTALL = `bubblewrap is not installed. Install it with one of:
  sudo apt-get install bubblewrap
  sudo dnf install bubblewrap
  sudo apk add bubblewrap`;

export function noSandbox(why: string): UsageError {
  return new UsageError(
    `cannot run the tests in a sandbox: ${why}\nOn a machine that you can throw away, such as a CI runner, --no-isolation runs them without one. Changed code can then delete your files.`,
  );
}

export function mechanismFor(platform: NodeJS.Platform): Mechanism {
  if (platform === "darwin") return seatbelt;
  if (platform !== "linux") throw noSandbox("crucible has one only for Linux and macOS. On Windows, use WSL 2.");
  const bwrap = findOnPath("bwrap");
  if (!bwrap) throw noSandbox(INSTALL);
  return bubblewrap(bwrap);
}
