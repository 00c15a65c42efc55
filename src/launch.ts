import { openSync, readSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

// The entry of every thread. The program is a row of parts, which the build has compiled ahead for its own Node.
// Loading them all would take longer than a warm audit does.

/** A digest of the program. */
declare const BUILD_ID: string;
/** Where each part starts in `program.js` and in `program.v8`, and where the last ends. */
declare const OFFSETS: Record<"source" | "lines" | "bytecode", number[]>;

const offsets = OFFSETS;
const filename = `${__dirname}/program.js`;

/** The file stays open, so a run is not disturbed if crucible is replaced under it. */
function partsOf(path: string, starts: number[]): (at: number) => Buffer {
  const file = openSync(path, "r");
  return (at) => {
    const start = starts[at] as number;
    const bytes = Buffer.allocUnsafeSlow((starts[at + 1] as number) - start);
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  };
}

const sourceOf = partsOf(filename, offsets.source);
const bytecodeOf = partsOf(`${__dirname}/program.v8`, offsets.bytecode);
const given = [require, (specifier: string) => import(specifier), __filename, pathToFileURL(__filename).href, BUILD_ID];
const exported: object[] = [];

/** V8 passes over bytecode that was saved by another version of it, or under other flags. */
function compile(at: number): Script {
  const lineOffset = offsets.lines[at];
  return new Script(sourceOf(at).toString("latin1"), { filename, lineOffset, cachedData: bytecodeOf(at) });
}

function part(at: number): object {
  exported[at] ??= compile(at).runInThisContext()(part, ...given) as object;
  return exported[at];
}

part(0);
