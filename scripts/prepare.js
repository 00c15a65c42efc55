// Runs when the package is packed, or installed from a clone or a git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// A global install from a git URL, which is how pre-commit installs a hook, comes here without the build tools.
if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --include=dev --global=false --prefix=. --ignore-scripts --no-audit --no-fund", {
    stdio: [0, 2, 2],
  });
}
await import("./build.js");
