/** Where and how each agent registers a hook. */

export interface Registration {
  title: string;
  file: string;
  /** Any of these paths shows that the repository uses the agent. */
  signs: string[];
  /** Each event, with the tools that it is for. "" for an event that has none. */
  matchers: Record<string, string>;
  /** The event before a tool runs. */
  before: string;
  /** What version 0.1 registered. */
  earlierMatchers?: Record<string, string>;
  /** The command stands beside its matcher, in a file that has a `version`. */
  isFlat?: true;
  /** A failed command can deny the tool call, so it must succeed even without Node. */
  failsClosed?: true;
  /** More fields for each entry. The default time limits are too short to gate a large repository from cold. */
  fields?: Record<string, unknown>;
  advice?: string;
}

const CLAUDE_TOOLS = "Write|Edit|MultiEdit|Bash|PowerShell";
/** Copilot CLI matches Claude Code's names before a tool, and its own after it. */
const COPILOT_TOOLS = "Write|Edit|Bash|create|edit|str_replace_editor|apply_patch|bash|powershell";
const GEMINI_TOOLS = "write_file|replace|run_shell_command";

export const AGENTS = {
  claude: {
    title: "Claude Code",
    file: ".claude/settings.json",
    signs: [".claude"],
    matchers: {
      SessionStart: "",
      UserPromptSubmit: "",
      PreToolUse: CLAUDE_TOOLS,
      PostToolUse: CLAUDE_TOOLS,
      PostToolUseFailure: "Bash|PowerShell",
      Stop: "",
    },
    before: "PreToolUse",
    earlierMatchers: { PreToolUse: "Bash", PostToolUse: "Write|Edit|MultiEdit|Bash", PostToolUseFailure: "Bash" },
    // Copilot CLI reads this file too.
    failsClosed: true,
  },
  codex: {
    title: "Codex",
    file: ".codex/hooks.json",
    signs: [".codex"],
    matchers: {
      SessionStart: "",
      UserPromptSubmit: "",
      PreToolUse: "apply_patch|Bash",
      PostToolUse: "apply_patch|Bash",
      Stop: "",
    },
    before: "PreToolUse",
    earlierMatchers: { PreToolUse: "Bash", PostToolUse: "apply_patch|Bash" },
    advice: "; trust it with /hooks",
  },
  copilot: {
    title: "Copilot CLI",
    file: ".github/hooks/crucible.json",
    signs: [".github/hooks", ".github/copilot", ".github/copilot-instructions.md"],
    // Only with these spellings does an event say which one it is.
    matchers: {
      SessionStart: "",
      UserPromptSubmit: "",
      PreToolUse: "Write|Edit|Bash",
      PostToolUse: COPILOT_TOOLS,
      PostToolUseFailure: "",
      Stop: "",
    },
    before: "PreToolUse",
    isFlat: true,
    failsClosed: true,
    fields: { timeoutSec: 120 },
  },
  cursor: {
    title: "Cursor",
    file: ".cursor/hooks.json",
    signs: [".cursor"],
    matchers: {
      sessionStart: "",
      beforeSubmitPrompt: "",
      preToolUse: "Write|Shell",
      postToolUse: "Write|Shell",
      postToolUseFailure: "Shell",
      stop: "",
    },
    before: "preToolUse",
    isFlat: true,
    fields: { timeout: 120 },
  },
  gemini: {
    title: "Gemini CLI",
    file: ".gemini/settings.json",
    signs: [".gemini"],
    matchers: { SessionStart: "", BeforeAgent: "", BeforeTool: GEMINI_TOOLS, AfterTool: GEMINI_TOOLS, AfterAgent: "" },
    before: "BeforeTool",
    failsClosed: true,
    fields: { name: "crucible", timeout: 120_000 },
  },
} satisfies Record<string, Registration>;

export type Agent = keyof typeof AGENTS;
