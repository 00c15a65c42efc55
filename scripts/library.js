// Builds what other projects import: crucible-audit/sdk and crucible-audit/test, with their type declarations.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import ts from "typescript";

const ENTRIES = { sdk: "sdk/index", test: "sdk/test" };

/** Declares the entries, and only the modules that their declarations go on to name. */
function declare(root) {
  const modules = new Set(Object.values(ENTRIES).map((entry) => join(entry)));
  for (const module of modules) {
    const fileName = join(root, "src", `${module}.ts`);
    const { outputText } = ts.transpileDeclaration(readFileSync(fileName, "utf8"), { fileName });
    const target = join(root, "dist", "types", `${module}.d.ts`);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, outputText);
    for (const { fileName: specifier } of ts.preProcessFile(outputText).importedFiles) {
      if (specifier.startsWith(".")) modules.add(join(dirname(module), specifier.replace(/\.js$/, "")));
    }
  }
}

export async function buildLibrary(root) {
  await build({
    absWorkingDir: root,
    entryPoints: Object.entries(ENTRIES).map(([out, module]) => ({ out, in: `src/${module}.ts` })),
    outdir: "dist/library",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    packages: "external",
    logLevel: "warning",
  });
  declare(root);
}
