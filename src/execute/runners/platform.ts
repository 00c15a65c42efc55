import { copyFileSync, statSync, symlinkSync } from "node:fs";

/** What Windows does differently. Each function takes the platform, so that both ways can be tested on either. */

/**
 * Makes `to` a link to `target`, which stands for `original`. Without special rights Windows can link only to a folder,
 * with a junction, so a file is copied. A `.cmd` shim still works as a copy, since it finds its package from its own place.
 */
export function linkTo(target: string, to: string, original: string, platform = process.platform): void {
  if (platform === "win32" && statSync(original, { throwIfNoEntry: false })?.isFile()) copyFileSync(original, to);
  else symlinkSync(target, to, "junction");
}

/** How npm starts a package script. Only a shell can start a `.cmd` shim. */
export function inShell(command: string, platform = process.platform): { program: string; args: string[] } {
  return platform === "win32"
    ? { program: "cmd.exe", args: ["/d", "/s", "/c", `"${command}"`] }
    : { program: "/bin/sh", args: ["-c", command] };
}

/** A package script in the form that `sh` would take. For cmd.exe, a backslash separates folders and escapes nothing. */
export function asPosixScript(script: string, platform = process.platform): string {
  return platform === "win32" ? script.replace(/\\(?!")/g, "/").replace(/(?<=\w)\.(cmd|exe)(?=["\s]|$)/gi, "") : script;
}
