import { copyFileSync, existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pathInside } from "../../repo/target.js";

/** Where tools look for toolchains, installed packages and their own settings, from the home folder. */
const TOOLS = [
  ...[".asdf", ".tool-versions", ".proto", ".nix-profile", ".sdkman", ".gitconfig", ".config/git"],
  ...[".config/mise", ".local/share/mise", ".local/state/mise", ".local/bin"],
  ...[".nvm", ".volta", ".nodenv", ".fnm", ".bun", ".node_modules", ".local/share/fnm", ".local/share/pnpm"],
  ...[".pyenv", ".rye", ".conda", ".virtualenvs", ".local/lib", ".local/share/uv", "Library/Python", "Library/pnpm"],
  ...[".cargo", ".rustup", "go", "sdk", ".goenv", ".config/go", "Library/Application Support/go"],
  ...["node/corepack", "ms-playwright", "puppeteer", "Cypress"].flatMap((name) => [
    `.cache/${name}`,
    `Library/Caches/${name}`,
  ]),
];

const XDG_FOLDERS = {
  XDG_CACHE_HOME: ".cache",
  XDG_CONFIG_HOME: ".config",
  XDG_DATA_HOME: ".local/share",
  XDG_STATE_HOME: ".local/state",
};

function realPlaceOf(path: string): string {
  const [name, folder] = Object.entries(XDG_FOLDERS).find(([, each]) => path.startsWith(`${each}/`)) ?? [];
  const moved = name && process.env[name];
  return moved ? join(moved, path.slice(folder?.length)) : join(homedir(), path);
}

export function homeVariables(home: string): Record<string, string | undefined> {
  const unset = Object.keys(XDG_FOLDERS).map((name) => [name, undefined]);
  return { ...Object.fromEntries(unset), HOME: home, XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR && home };
}

/** Makes a home folder that has only the user's tools and the `writable` paths. Returns what it links to. */
export function furnishHome(home: string, writable: string[]): string[] {
  mkdirSync(home, { recursive: true });
  const allowed = writable.flatMap((path) => pathInside(homedir(), path) || []).sort();
  const linked: string[] = [];
  for (const path of [...allowed, ...TOOLS].sort((a, b) => a.length - b.length)) {
    const isAllowed = allowed.includes(path);
    const [from, to] = [isAllowed ? join(homedir(), path) : realPlaceOf(path), join(home, path)];
    // Nothing may be made below a link, which leads into the real home.
    if (!existsSync(from) || linked.some((other) => pathInside(other, to) !== undefined) || existsSync(to)) continue;
    mkdirSync(dirname(to), { recursive: true });
    // A test may change its copy of a settings file, as `git config --global` does.
    if (!isAllowed && statSync(from).isFile()) copyFileSync(from, to);
    else {
      symlinkSync(from, to);
      linked.push(to);
    }
  }
  return linked;
}
