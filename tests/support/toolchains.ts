import { spawnSync } from "node:child_process";

/**
 * Whether a real tool answers, for `describe.runIf`. On a developer's machine a missing one skips its tests; in CI it
 * is a failure, so that they cannot go quiet there.
 */
export function hasTool(command, ...args) {
  const found = spawnSync(command, args, { stdio: "ignore" }).status === 0;
  if (!found && process.env.CI) throw new Error(`CI needs \`${[command, ...args].join(" ")}\` to work`);
  return found;
}
