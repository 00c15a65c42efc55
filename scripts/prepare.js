// Runs when the package is packed, or installed from a clone or a git URL.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, lstatSync, readdirSync, renameSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";

function installLocked(cwd, selection) {
  execSync(`npm ci ${selection} --global=false --prefix=. --ignore-scripts --no-audit --no-fund`, {
    cwd,
    stdio: [0, 2, 2],
  });
}

/**
 * To prepare a git URL, npm runs a second `npm install` in a temporary clone. That one inherits `--global`, so it sets
 * the folder being installed aside and links the clone in its place, which breaks the first. This puts the folder back
 * and returns it. With `--install-links` there is nothing to undo.
 */
function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_global_prefix, npm_package_name } = process.env;
  if (!_PACOTE_NO_PREPARE_ || npm_config_global !== "true") return undefined;
  const modules = join(npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules");
  const installed = join(modules, npm_package_name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
  const setAside = readdirSync(modules).find((name) => name.startsWith(`.${npm_package_name}-`));
  if (!setAside) return undefined;
  unlinkSync(installed);
  renameSync(join(modules, setAside), installed);
  return installed;
}

const restored = undoGlobalLink();
// A global install from a git URL, which is how pre-commit installs a hook, comes here without the build tools.
if (!existsSync("node_modules/esbuild")) installLocked(".", "--include=dev");
await import("./build.js");

// Dependencies that were being unpacked while the folder was away have lost files.
if (restored) {
  for (const name of ["package.json", "package-lock.json"]) copyFileSync(name, join(restored, name));
  installLocked(restored, "--include=optional --omit=dev --omit=peer");
  rmSync(join(restored, "package-lock.json"));
}
