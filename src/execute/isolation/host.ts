import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** What the machine has outside the sandbox. Nothing here connects to anything. */

const LISTENING = "0A";

/** Empty if the system has no such file, or the process that it describes has ended. */
export function kernelFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

export function isSocket(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isSocket() ?? false;
  } catch {
    // What we may not reach, the tests may not either.
    return false;
  }
}

/** A socket that was handed into a container is not in the kernel's list, but a variable usually names it. */
const NAMED_SOCKETS = ["SSH_AUTH_SOCK", "DOCKER_HOST", "CONTAINER_HOST", "DBUS_SESSION_BUS_ADDRESS"];

/** The real paths of the Unix sockets that are open now. */
export function hostSockets(): string[] {
  const listed = [...kernelFile("/proc/net/unix").matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].map(([, path]) => path as string);
  const named = NAMED_SOCKETS.flatMap((name) => /\/[^/,][^,]*/.exec(process.env[name] ?? "")?.[0] ?? []);
  return [...new Set([...new Set([...listed, ...named])].filter(isSocket).map((path) => realpathSync.native(path)))];
}

export function hostListensOn(port: number): boolean {
  const rows = `${kernelFile("/proc/net/tcp")}${kernelFile("/proc/net/tcp6")}`.split("\n");
  return rows.some((row) => {
    const [, local = "", , state] = row.trim().split(/ +/);
    return state === LISTENING && Number.parseInt(local.slice(-4), 16) === port;
  });
}

export function findOnPath(program: string): string | undefined {
  if (isAbsolute(program)) return program;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, program)).find(existsSync);
}
