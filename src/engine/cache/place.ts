import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { StorePlace } from "./store.js";

/** A digest of the built program, which the build defines. */
declare const BUILD_ID: string | undefined;

export function cacheDirectory(env: NodeJS.ProcessEnv, platform: string, home: () => string): string {
  const { CRUCIBLE_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = env;
  if (CRUCIBLE_CACHE_DIR) return resolve(CRUCIBLE_CACHE_DIR);
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "crucible");
  if (platform === "win32") return join(LOCALAPPDATA || join(home(), "AppData", "Local"), "crucible", "Cache");
  return join(home(), ...(platform === "darwin" ? ["Library", "Caches"] : [".cache"]), "crucible");
}

/** Undefined for a user who has no home, and when the sources run unbuilt. */
export function cachePlace(): StorePlace | undefined {
  if (typeof BUILD_ID === "undefined") return undefined;
  try {
    const directory = cacheDirectory(process.env, process.platform, homedir);
    // Regular expressions and case mapping follow the Unicode version of the engine.
    return isAbsolute(directory) ? { directory, build: `${BUILD_ID} ${process.version}` } : undefined;
  } catch {
    return undefined;
  }
}
