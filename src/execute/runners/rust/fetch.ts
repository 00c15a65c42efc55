import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Exit, FIRST_RUN_LIMIT, runProcess } from "../process.js";
import type { Scratch } from "../scratch.js";

/** Where the user's crates and toolchains are, whatever the home folder of the process is. */
export function rustHomes(): { CARGO_HOME: string; RUSTUP_HOME: string } {
  const { CARGO_HOME, RUSTUP_HOME } = process.env;
  return {
    CARGO_HOME: resolve(CARGO_HOME || join(homedir(), ".cargo")),
    RUSTUP_HOME: resolve(RUSTUP_HOME || join(homedir(), ".rustup")),
  };
}

/** A build runs build scripts and macros, so it has no network. This step runs neither, and downloads what it needs. */
export function fetchCrates(scratch: Scratch, cwd: string, signal?: AbortSignal): Promise<Exit> {
  const homes = rustHomes();
  try {
    mkdirSync(homes.CARGO_HOME, { recursive: true });
  } catch {
    // Cargo says so itself if it needs the folder.
  }
  const caches = Object.values(homes)
    .filter(existsSync)
    .map((folder) => realpathSync(folder));
  for (const folder of Object.values(homes)) scratch.sandbox.reveal(folder);
  const command = { program: "cargo", args: ["fetch"], cwd, env: homes, timeout: FIRST_RUN_LIMIT, signal };
  return runProcess(scratch, { ...command, purpose: "build", caches });
}
