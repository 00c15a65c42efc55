// Makes the program one script, in which each module is set up only when it is first imported.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { parseSync } from "oxc-parser";

/** One brings files of its own, and the other is optional. */
const INSTALLED = ["jiti", "web-tree-sitter", "@typescript-eslint/typescript-estree"];
const OWN_REQUIRE = "createRequire(import.meta.url)";

/** Shows esbuild our own lazy `require`s, which it cannot see through `createRequire`. */
const revealRequires = {
  name: "reveal-requires",
  setup(plugin) {
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(`${OWN_REQUIRE}("`, 'require("'),
      loader: "ts",
    }));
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

/** A script has no `import()` of its own, so it is handed one. */
function withHandedImport(code) {
  const starts = parseSync("program.mjs", code).module.dynamicImports.map(({ start }) => start);
  return starts.reduceRight((text, at) => `${text.slice(0, at)}importInstalled${text.slice(at + 6)}`, code);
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

/** The text of the script, a function for `src/launch.ts` to call, and the licences of what it holds. */
export async function bundleProgram(root) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/program.ts"],
    bundle: true,
    format: "cjs",
    platform: "node",
    mainFields: ["module", "main"],
    target: "node20.19",
    external: INSTALLED,
    plugins: [revealRequires, oxcInPlace],
    define: { "import.meta.url": "launcherUrl" },
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "warning",
  });
  const code = asAscii(withHandedImport(outputFiles[0].text));
  const head = [
    '(function (require, LAUNCHER, importInstalled) { "use strict";',
    `const BUILD_ID = "${createHash("sha256").update(code).digest("hex")}";`,
    'const launcherUrl = require("node:url").pathToFileURL(LAUNCHER).href;',
  ];
  return { script: `${head.join("\n")}\n${code}})`, notices: noticesOf(root, Object.keys(metafile.inputs)) };
}
