// Makes the program one script, in which each module is set up only when it is first imported.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { parseSync } from "oxc-parser";

/** One brings files of its own, and the other is optional. */
const INSTALLED = ["jiti", "web-tree-sitter", "@typescript-eslint/typescript-estree"];
const OWN_REQUIRE = "createRequire(import.meta.url)";

/** Shows esbuild the lazy `require`s, which it cannot see through `createRequire`. */
const revealRequires = {
  name: "reveal-requires",
  setup(plugin) {
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(`${OWN_REQUIRE}("`, 'require("'),
      loader: "ts",
    }));
    // oxc's JavaScript is bundled, less the parts that we never call. Its addon is found from where oxc is installed,
    // and must be of the same version, so package.json names an exact one.
    plugin.onLoad({ filter: /oxc-parser[\\/]src-js[\\/]/ }, ({ path }) => {
      const text = readFileSync(path, "utf8");
      if (/(_range|[\\/](lazy|walk|visitor))\.js$/.test(path)) return { contents: "module.exports = {};" };
      return {
        contents: path.endsWith("bindings.js")
          ? text.replace(OWN_REQUIRE, 'createRequire(createRequire(import.meta.url).resolve("oxc-parser"))')
          : text.replace(`const require = ${OWN_REQUIRE};`, ""),
      };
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

/** V8's bytecode for every function. The flag is put back, since V8 refuses what was saved under other flags. */
export function precompile(script) {
  setFlagsFromString("--no-lazy");
  const compiled = new Script(script, { filename: "program.js" });
  setFlagsFromString("--lazy");
  return compiled.createCachedData();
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
    plugins: [revealRequires],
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
