import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Redirect } from "./policy.js";

/**
 * An installed package is loaded from the user's tree, so a workspace package that it imports would be the user's too,
 * with no mutant in it. This makes a stand-in for that tree, in which all but the `kept` folders lead to the copy.
 */
export function redirectToCopy(origin: string, root: string, kept: string[], standIn: string): Redirect {
  function mirror(path: string): void {
    mkdirSync(join(standIn, path), { recursive: true });
    if (kept.includes(path)) return;
    for (const name of readdirSync(join(root, path))) {
      const child = path === "" ? name : `${path}/${name}`;
      if (kept.some((folder) => `${folder}/`.startsWith(`${child}/`))) mirror(child);
      else symlinkSync(join(root, child), join(standIn, child));
    }
  }
  mirror("");
  for (const path of kept) mkdirSync(join(standIn, path), { recursive: true });
  return { origin, standIn, kept: kept.map((path) => join(origin, path)) };
}
