import { addTo } from "../../core/base/order.js";
import type { Scanned } from "../../core/base/scans.js";

/** How many modules `findMethod` names. */
export const MAX_METHOD_HOLDERS = 4;

/** From the names that a scan found in each file to the files that have each name. */
export function filesByName(scanned: Scanned<string>): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const [file, names] of scanned) for (const name of names) addTo(files, name, file);
  return files;
}
