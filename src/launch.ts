import { readFileSync } from "node:fs";
import { Script } from "node:vm";

// The entry of every thread. The program is one script, which the build has compiled ahead for its own Node.

/** V8 passes over what another version of it compiled. */
function compiled(): Buffer | undefined {
  try {
    return readFileSync(`${__dirname}/program.v8`);
  } catch {
    return undefined;
  }
}

const filename = `${__dirname}/program.js`;
const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData: compiled() });
script.runInThisContext()(require, __filename, (specifier: string) => import(specifier));
