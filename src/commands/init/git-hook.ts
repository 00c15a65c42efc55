import { realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { isMap, parseDocument } from "yaml";
import { tryGit } from "../../repo/git/run.js";
import { runsCrucible } from "./runs-crucible.js";
import { exists, insertInYaml, insertLines, readOwnFile, type Step } from "./step.js";

export type HookManager = "plain" | "husky" | "lefthook" | "pre-commit";

/** `--no` keeps npx from fetching the unrelated package that is named crucible. */
const COMMAND = "npx --no -- crucible audit --staged";
const PURPOSE = "refuses a commit that brings a new error";
const LEFTHOOK_FILES = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) =>
  ["yml", "yaml", "toml", "json"].map((extension) => `${name}.${extension}`),
);
const PRE_COMMIT_FILE = ".pre-commit-config.yaml";

/** Leaves the file alone if it runs us already, or if `extend` finds no safe place. */
function extendOrKeep(path: string, note: string, extend: (text: string) => string | undefined): Step {
  const text = readOwnFile(path);
  if (text && runsCrucible(text)) return { does: "keep", path, note: "already runs crucible" };
  const extended = text === undefined ? undefined : extend(text);
  if (extended !== undefined) return { does: "extend", path, text: extended, note };
  return { does: "keep", path, note: `yours; have it run: ${COMMAND}` };
}

function plainHook(root: string, bin: string): Step {
  const [hooks = "", gitFolder = ""] = ["--git-path hooks", "--git-common-dir"].map((query) =>
    resolve(root, tryGit(root, ["rev-parse", ...query.split(" ")]) ?? ""),
  );
  const path = join(hooks, "pre-commit");
  const isPrivate = path.startsWith(gitFolder + sep);
  if (!isPrivate && !path.startsWith(root + sep)) {
    return { does: "skip", note: `git hook: ${hooks} serves other repositories too; have it run: ${COMMAND}` };
  }
  if (exists(path)) return extendOrKeep(path, PURPOSE, () => undefined);
  // A hook that stays on this machine may name the copy that set it up, which need be on no PATH.
  const ownCopy = [
    `installed='${realpathSync(bin).split(sep).join("/").replaceAll("'", "'\\''")}'`,
    'if [ ! -e node_modules/.bin/crucible ] && [ -f "$installed" ]; then',
    '  exec node "$installed" audit --staged',
    "fi",
  ];
  const lines = ["#!/bin/sh", "# Written by `crucible init`.", ...(isPrivate ? ownCopy : []), `exec ${COMMAND}`];
  return { does: "create", path, text: `${lines.join("\n")}\n`, note: PURPOSE, executable: true };
}

function huskyHook(root: string): Step {
  const path = join(root, ".husky", "pre-commit");
  if (!exists(path)) return { does: "create", path, text: `${COMMAND}\n`, note: PURPOSE, executable: true };
  // After `exec` or `exit`, a line would never run.
  return extendOrKeep(path, PURPOSE, (text) =>
    /^(exec|exit)\b/m.test(text) ? undefined : insertLines(text, text.length, [COMMAND]),
  );
}

function lefthookHook(root: string): Step {
  const path = join(root, LEFTHOOK_FILES.find((name) => exists(join(root, name))) ?? "lefthook.yml");
  const note = `${PURPOSE}; run \`lefthook install\``;
  const command = ["crucible:", `  run: ${COMMAND}`];
  const hook = ["pre-commit:", "  commands:", ...command.map((line) => `    ${line}`)];
  if (!exists(path)) return { does: "create", path, text: insertLines("", 0, hook), note };
  return extendOrKeep(path, note, (text) => {
    const document = parseDocument(text);
    const isBlockMap = isMap(document.contents) && !document.contents.flow;
    const isBlank = text.split("\n").every((line) => /^\s*(#|$)/.test(line));
    if (!/\.ya?ml$/.test(path) || document.errors.length > 0 || !(isBlockMap || isBlank)) return undefined;
    if (!document.has("pre-commit")) return insertLines(text, text.length, hook);
    return (
      insertInYaml(text, ["pre-commit", "commands"], command) ??
      insertInYaml(text, ["pre-commit", "jobs"], ["- name: crucible", `  run: ${COMMAND}`])
    );
  });
}

function preCommitHook(root: string): Step {
  const path = join(root, PRE_COMMIT_FILE);
  const note = `${PURPOSE}; run \`pre-commit install\``;
  const fields = [
    "name: crucible",
    `entry: ${COMMAND}`,
    "language: system",
    "pass_filenames: false",
    "always_run: true",
  ];
  const entry = ["- repo: local", "  hooks:", "    - id: crucible", ...fields.map((field) => `      ${field}`)];
  if (!exists(path)) return { does: "create", path, text: insertLines("repos:", 6, entry), note };
  return extendOrKeep(path, note, (text) => insertInYaml(text, ["repos"], entry));
}

export function detectHookManager(root: string): HookManager {
  if (exists(join(root, ".husky"))) return "husky";
  if (LEFTHOOK_FILES.some((name) => exists(join(root, name)))) return "lefthook";
  return exists(join(root, PRE_COMMIT_FILE)) ? "pre-commit" : "plain";
}

/** `root` is the top of a git work tree, and `bin` the running program. */
export function planGitHook(root: string, manager: HookManager, bin: string): Step {
  if (manager === "plain") return plainHook(root, bin);
  return { husky: huskyHook, lefthook: lefthookHook, "pre-commit": preCommitHook }[manager](root);
}
