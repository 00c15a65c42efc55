import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { BIN, crucible, folder, PROJECT_ROOT } from "../../support/repository.js";
import { shop } from "../hook/support.js";

const CLAUDE = ".claude/settings.json";
const read = (root, path = CLAUDE) => readFileSync(join(root, path), "utf8");
const group = (matcher, command) => ({ matcher, hooks: [{ type: "command", command }] });
const init = (root, ...args) => crucible(root, ["init", "--ci", "none", "--hook", "none", ...args]).stdout;

/** Each event with its matchers, and the options that follow `crucible hook`. */
function registered(root, path) {
  return Object.entries(JSON.parse(read(root, path)).hooks).flatMap(([event, groups]) =>
    groups.map(({ matcher = "", hooks, command = hooks[0].command }) =>
      [event, matcher, command.replace(/^node -e ".*?" crucible hook /, "")].filter(Boolean).join(" "),
    ),
  );
}

const TOOLS = "Write|Edit|MultiEdit|Bash|PowerShell";

describe("init", () => {
  it("adds the hook to the settings that are there, once", () => {
    const theirs = JSON.stringify({ model: "m", hooks: { PostToolUse: [group("Write", "prettier -w")] } }, null, "\t");
    const root = shop({ [CLAUDE]: theirs });
    init(root);
    expect(registered(root)).toEqual([
      "PostToolUse Write prettier -w",
      `PostToolUse ${TOOLS} --json; exit 0`,
      "SessionStart --json; exit 0",
      "UserPromptSubmit --json; exit 0",
      `PreToolUse ${TOOLS} --json --edits-later; exit 0`,
      "PostToolUseFailure Bash|PowerShell --json; exit 0",
      "Stop --json; exit 0",
    ]);
    expect(read(root)).toBe(JSON.stringify({ model: "m", hooks: JSON.parse(read(root)).hooks }, null, "\t"));
    expect(init(root)).toMatch(/keep +\.claude\/settings.json +already runs crucible/);
  });

  it("upgrades the hooks of version 0.1, and keeps the user's options and matchers", () => {
    const command = '"$CLAUDE_PROJECT_DIR"/node_modules/.bin/crucible hook --detectors rules';
    const hooks = {
      PreToolUse: [group("Bash|Write", command)],
      PostToolUse: [group("Write|Edit|MultiEdit|Bash", command)],
      PostToolUseFailure: [group("Bash", "npx --no -- crucible hook")],
    };
    const root = shop({ [CLAUDE]: JSON.stringify({ hooks }, null, 2) });
    init(root);
    expect(registered(root)).toEqual([
      "PreToolUse Bash|Write --json --detectors rules; exit 0",
      "PreToolUse Edit|MultiEdit|PowerShell --json --edits-later --detectors rules; exit 0",
      `PostToolUse ${TOOLS} --json --detectors rules; exit 0`,
      "PostToolUseFailure Bash|PowerShell --json; exit 0",
      ...["SessionStart", "UserPromptSubmit", "Stop"].map((event) => `${event} --json --detectors rules; exit 0`),
    ]);
  });

  it("registers with each agent that the repository uses, and leaves broken settings alone", () => {
    const root = shop({
      [CLAUDE]: "{ broken",
      ".codex/config.toml": "",
      ".cursor/rules/a.mdc": "",
      ".github/copilot-instructions.md": "",
      ".gemini/settings.json": '{\n  // Mine.\n  "ui": {}\n}\n',
    });
    expect(init(root)).toMatch(/keep +\.claude\/settings.json +cannot be read/);
    expect(read(root)).toBe("{ broken");
    expect(registered(root, ".codex/hooks.json")).toContain("Stop --json");
    expect(read(root, ".gemini/settings.json")).toMatch(/\/\/ Mine\.[\s\S]*"AfterAgent"/);
    const command = expect.stringContaining("crucible hook");
    expect(
      [".cursor/hooks.json", ".github/hooks/crucible.json"].map((path) => JSON.parse(read(root, path))),
    ).toMatchObject([
      { version: 1, hooks: { stop: [{ command }] } },
      { version: 1, hooks: { Stop: [{ command }] } },
    ]);
    expect(init(root)).toContain("There was nothing to write.");
  });
});

const where = (tool) => execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim();
// GitHub's runners have PowerShell. Debian has no package of it, so `.ci/run` cannot demand it.
const hasPowerShell = spawnSync("pwsh", ["-Version"]).status === 0;
const SHELLS = [["sh", "-c"], ...(hasPowerShell ? [["pwsh", "-NoProfile", "-Command"]] : [])];

describe.each(SHELLS)("under %s, the registered command", (shell, ...options) => {
  /** Asks about a command that is refused, from a subfolder, with only these programs on the PATH. */
  function ask(programs, isInProject = false) {
    const root = shop();
    init(root, "--agent", "claude");
    const PATH = folder();
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(PATH, name));
    mkdirSync(join(root, "node_modules"));
    if (isInProject) symlinkSync(PROJECT_ROOT, join(root, "node_modules/crucible-audit"));
    const { command } = JSON.parse(read(root)).hooks.PreToolUse[0].hooks[0];
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: "git commit -n" },
    });
    const env = { ...process.env, PATH, NODE_PATH: "" };
    return spawnSync(where(shell), [...options, command], { cwd: join(root, "src"), input, env, encoding: "utf8" });
  }
  const REFUSED = { status: 0, stdout: expect.stringContaining('"permissionDecision":"deny"'), stderr: "" };

  it("runs the project's crucible", () => {
    expect(ask({ node: process.execPath }, true)).toMatchObject(REFUSED);
  });

  it("runs a global crucible", () => {
    expect(ask({ node: process.execPath, crucible: BIN })).toMatchObject(REFUSED);
  });

  it("does nothing for a teammate who lacks crucible, or Node", () => {
    expect(ask({ node: process.execPath })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(ask({})).toMatchObject({ status: 0, stdout: "" });
  });
});
