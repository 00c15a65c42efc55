import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { isTable, valueAt } from "../../repo/formats/document.js";
import { exists, readOwnFile, type Step } from "./step.js";

export type Agent = "claude" | "codex";

/** Edits are judged once made, so that a test can still be moved or removed on purpose. Commands are judged before. */
const AGENTS: Record<Agent, { file: string; matchers: Record<string, string>; note: string }> = {
  claude: {
    file: ".claude/settings.json",
    matchers: { PreToolUse: "Bash", PostToolUse: "Write|Edit|MultiEdit|Bash", PostToolUseFailure: "Bash" },
    note: "tells Claude Code of a weak test as it writes one",
  },
  codex: {
    file: ".codex/hooks.json",
    matchers: { PreToolUse: "Bash", PostToolUse: "apply_patch|Bash" },
    note: "tells Codex of a weak test as it writes one; trust it with /hooks",
  },
};
const RUNS_US = /\bcrucible(\.js)?\W* hook\b/;

/** `--no` keeps npx from fetching the unrelated package that is named crucible. Where we can, we spare its start-up. */
function commandFor(root: string, agent: Agent): string {
  const isInstalled = agent === "claude" && exists(join(root, "node_modules", ".bin", "crucible"));
  return isInstalled ? '"$CLAUDE_PROJECT_DIR"/node_modules/.bin/crucible hook' : "npx --no -- crucible hook";
}

function settingsIn(text: string | undefined): unknown {
  try {
    return JSON.parse(text as string);
  } catch {
    return undefined;
  }
}

/** Adds to the settings that are there, and keeps their order and layout. */
export function planAgentHook(root: string, agent: Agent): Step {
  const { file, matchers, note } = AGENTS[agent];
  const path = join(root, file);
  const command = commandFor(root, agent);
  const saved = exists(path) ? readOwnFile(path) : "";
  const mark = saved?.startsWith("\uFEFF") ? "\uFEFF" : "";
  const original = saved?.trim() === "" ? "{}\n" : saved?.slice(mark.length);
  const settings = settingsIn(original);
  const groupsOf = (moment: string): unknown => valueAt(settings, "hooks", moment);
  const hooks = valueAt(settings, "hooks");
  const fits = Object.keys(matchers).every(
    (moment) => groupsOf(moment) === undefined || Array.isArray(groupsOf(moment)),
  );
  if (original === undefined || !isTable(settings) || !(hooks === undefined || isTable(hooks)) || !fits) {
    return { does: "keep", path, note: `not settings that can be extended; have its hooks run: ${command}` };
  }
  const missing = Object.entries(matchers).filter(([moment]) => !RUNS_US.test(JSON.stringify(groupsOf(moment) ?? [])));
  if (missing.length === 0) return { does: "keep", path, note: "already runs crucible" };
  const indent = /^[ \t]+/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const text = missing.reduce((current, [moment, matcher]) => {
    const group = { matcher, hooks: [{ type: "command", command }] };
    return applyEdits(current, modify(current, ["hooks", moment, -1], group, { formattingOptions }));
  }, original);
  return { does: exists(path) ? "extend" : "create", path, text: mark + text, note };
}

export function agentsWithSettings(root: string): Agent[] {
  return (Object.keys(AGENTS) as Agent[]).filter((agent) => exists(join(root, `.${agent}`)));
}
