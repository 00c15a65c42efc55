// Makes the program a row of parts, which `src/launch.ts` reads and compiles only when one is first imported.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { parseSync } from "oxc-parser";

/** One brings files of its own, and the other is optional. */
const INSTALLED = ["jiti", "web-tree-sitter", "@typescript-eslint/typescript-estree"];
const OWN_REQUIRE = "createRequire(import.meta.url)";

/** Shows esbuild our own lazy `require`s, which it cannot see through `createRequire`. */
const ownSources = {
  name: "own-sources",
  setup(plugin) {
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const text = readFileSync(path, "utf8");
      if (/^export let /m.test(text)) throw new Error("Another part would not see a change to an exported `let`.");
      return { contents: text.replaceAll(`${OWN_REQUIRE}("`, 'require("'), loader: "ts" };
    });
  },
};

/**
 * oxc is an ES module, which a script cannot `require` before Node 22.12, so it is bundled. It finds its addon and its
 * lazy parts from `import.meta.url`, so it is bundled apart, with that defined as the place where oxc is installed.
 * Those parts must be of the same version, so package.json names an exact one.
 */
const oxcInPlace = {
  name: "oxc-in-place",
  setup(plugin) {
    plugin.onLoad({ filter: /oxc-parser[\\/]src-js[\\/]index\.js$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        stdin: { contents: `export { parseSync } from ${JSON.stringify(path)};`, resolveDir: dirname(path) },
        bundle: true,
        format: "esm",
        platform: "node",
        define: { "import.meta.url": "oxcEntry" },
        banner: { js: 'const oxcEntry = require("node:module").createRequire(import.meta.url).resolve("oxc-parser");' },
        write: false,
      });
      return { contents: outputFiles[0].text };
    });
  },
};

/** A module of esbuild's as a function for `src/launch.ts` to call. `names` has those of all the parts, in order. */
function asFunction(code, names) {
  const { program, module } = parseSync("part.mjs", code);
  const placeOf = (specifier) => (specifier.startsWith("./") ? names.indexOf(specifier.slice(2)) : undefined);
  const nameOf = (node) => JSON.stringify(node.name ?? node.value);
  const edits = module.dynamicImports.map(({ start, end, moduleRequest }) => {
    const request = code.slice(moduleRequest.start, moduleRequest.end);
    const place = placeOf(request.slice(1, -1));
    return [start, end, place === undefined ? `importInstalled(${request})` : `Promise.resolve(${place}).then($part)`];
  });
  const exported = [];
  for (const { type, start, end, source, specifiers, declaration } of program.body) {
    if (type === "ImportDeclaration") {
      const place = placeOf(source.value);
      const loaded = place === undefined ? `require(${source.raw})` : `$part(${place})`;
      const named = specifiers.flatMap(({ imported, local }) => (imported ? `${nameOf(imported)}: ${local.name}` : []));
      const whole = specifiers.filter(({ imported }) => !imported).map(({ local }) => `${local.name} = ${loaded}, `);
      edits.push([start, end, `const ${whole.join("")}{ ${named.join(", ")} } = ${loaded};`]);
    } else if (type === "ExportNamedDeclaration") {
      exported.push(...specifiers.map(({ exported, local }) => `${nameOf(exported)}: ${local.name}`));
      edits.push([start, end, ""]);
    } else if (type === "ExportDefaultDeclaration") {
      exported.push("default: defaultExport");
      edits.push([start, declaration.start, "const defaultExport = "]);
    }
  }
  const body = edits
    .sort(([a], [b]) => b - a)
    .reduce((text, [start, end, written]) => text.slice(0, start) + written + text.slice(end), code);
  const head = '(function ($part, require, importInstalled, LAUNCHER, launcherUrl, BUILD_ID) { "use strict";';
  return asAscii(`${head}\n${body}return { ${exported.join(", ")} };\n});\n`);
}

/** esbuild leaves other characters in regular expressions, and a single one doubles the script's size in memory. */
function asAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function noticesOf(root, inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(root, folder, file), "utf8").trim());
    return [`## ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `# Packages bundled in program.js\n\n${notices.join("\n\n")}\n`;
}

/** The texts of the parts, with the entry first; a digest of them all; and the licences of what they hold. */
export async function bundleProgram(root) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/program.ts"],
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    target: "node20.19",
    external: INSTALLED,
    plugins: [ownSources, oxcInPlace],
    define: { "import.meta.url": "launcherUrl" },
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "warning",
  });
  const isEntry = ({ path }) => basename(path) === "program.js";
  const files = outputFiles.toSorted((a, b) => isEntry(b) - isEntry(a));
  const names = files.map(({ path }) => basename(path));
  const parts = files.map(({ text }) => asFunction(text, names));
  const id = createHash("sha256").update(parts.join("")).digest("hex");
  return { parts, id, notices: noticesOf(root, Object.keys(metafile.inputs)) };
}
