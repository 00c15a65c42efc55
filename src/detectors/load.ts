import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { createJiti } from "jiti";
import { objectToId } from "../config/rule-ids.js";
import { UsageError } from "../core/base/errors.js";
import { isTable } from "../repo/formats/document.js";
import * as sdk from "./api.js";
import { contain, TIME_LIMIT_MS } from "./contain.js";

export interface LoadedDetector extends sdk.CustomDetector {
  /** Absolute. */
  source: string;
}

const MODULE = /\.[cm]?[jt]s$/;
const NOT_A_DETECTOR = /^[._]|\.(test|spec|d|config)\.\w+$/;
const OCCASIONS: unknown[] = ["audit", "write", "edit", "read", "prompt", "command", "output"];
const LONGEST_LIMIT_MS = 600_000;

/** Each module of the folder, and the `detector` or `index` module of each folder in it. */
function modulesIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`no such folder of detectors: ${folder}`);
  }
  return readdirSync(folder)
    .filter((name) => !NOT_A_DETECTOR.test(name) && !["node_modules", "fixtures"].includes(name))
    .sort()
    .map((name) => join(folder, name))
    .flatMap((path) => {
      if (!statSync(path).isDirectory()) return MODULE.test(path) ? [path] : [];
      const entry = readdirSync(path).find((name) => /^(detector|index)\.[cm]?[jt]s$/.test(name));
      return entry ? [join(path, entry)] : [];
    });
}

function objectTo(value: unknown): string | undefined {
  if (!isTable(value) || value.apiVersion === undefined) {
    return 'has no `export default defineDetector({ apiVersion: 1, … })`. Start the name of a helper with "_"';
  }
  const { apiVersion, id, severity, summary, detect, on = ["audit"], timeLimitMs = 1 } = value;
  if (apiVersion !== sdk.API_VERSION) {
    return `is written for version ${apiVersion} of the detector API, and this crucible has version ${sdk.API_VERSION}`;
  }
  const limit = Number.isInteger(timeLimitMs) ? (timeLimitMs as number) : 0;
  const needs: [holds: boolean, what: string][] = [
    [!objectToId(id), `an \`id\` that is ${objectToId(id)}`],
    [severity === "error" || severity === "warning", 'a `severity` of "error" or "warning"'],
    [typeof summary === "string", "a `summary`"],
    [typeof detect === "function", "a `detect` function"],
    [
      Array.isArray(on) && on.length > 0 && on.every((kind) => OCCASIONS.includes(kind)),
      `\`on\` to list some of ${OCCASIONS.join(", ")}`,
    ],
    [limit >= 1 && limit <= LONGEST_LIMIT_MS, `a \`timeLimitMs\` from 1 to ${LONGEST_LIMIT_MS}`],
  ];
  const unmet = needs.find(([holds]) => !holds);
  return unmet && `needs ${unmet[1]}`;
}

/** Runs the modules of a folder, JavaScript or TypeScript. Only `--detectors` and `verify` may lead here. */
export function loadDetectors(folder: string): LoadedDetector[] {
  // They get this crucible's API, so they load even where it is installed globally.
  const jiti = createJiti(resolve(folder, "_"), {
    virtualModules: { "crucible-audit/sdk": sdk },
    interopDefault: false,
  });
  const loaded = new Map<string, LoadedDetector>();
  for (const path of modulesIn(folder)) {
    const source = resolve(path);
    // The synchronous form, so that the time limit holds for a module's top level too.
    const exports = contain(`the detector in ${path}`, TIME_LIMIT_MS, () => jiti(source));
    for (const detector of [exports?.default ?? exports].flat()) {
      const objection = objectTo(detector);
      if (objection) throw new UsageError(`${path} ${objection}.`);
      if (loaded.has(detector.id)) throw new UsageError(`${path} uses the id "${detector.id}" a second time.`);
      loaded.set(detector.id, { ...detector, source });
    }
  }
  if (loaded.size === 0) throw new UsageError(`there is no detector in ${folder}`);
  return [...loaded.values()];
}
