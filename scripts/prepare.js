// Runs when the package is packed, or installed from a clone or a git URL.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, renameSync, unlinkSync } from "node:fs";
import { join } from "node:path";

/**
 * To prepare a git URL, npm runs a second `npm install` in a temporary clone. That one inherits `--global`, so it sets
 * the folder being installed aside and links the clone in its place, which breaks the first. Put the folder back.
 */
function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_global_prefix, npm_package_name } = process.env;
  if (!_PACOTE_NO_PREPARE_ || npm_config_global !== "true") return;
  const modules = join(npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules");
  const installed = join(modules, npm_package_name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const setAside = readdirSync(modules).find((name) => name.startsWith(`.${npm_package_name}-`));
  if (!setAside) return;
  unlinkSync(installed);
  renameSync(join(modules, setAside), installed);
}

undoGlobalLink();
// A global install from a git URL, which is how pre-commit installs a hook, comes here without the build tools.
if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit --no-fund", {
    stdio: [0, 2, 2],
  });
}
await import("./build.js");
