import { valueAt } from "../../../repo/formats/document.js";

/** How each agent names its events and tools, and how it wants to be answered. */

export type Moment = "start" | "prompt" | "before" | "after" | "failed" | "stop";
/** `shell` is PowerShell on Windows, and Bash elsewhere. */
export type Tool = "bash" | "powershell" | "shell" | "read" | "write" | "edit" | "patch";

export interface Dialect {
  moments: Record<string, Moment>;
  tools: Record<string, Tool>;
  /** It does not take status 2 as an objection and status 1 as our own fault, so it is always answered in JSON. */
  needsJson?: true;
  /** Refuses a tool call or a prompt, or objects to what a tool did. `event` is the agent's name for the moment. */
  object(text: string, moment: Moment, event: string): object;
  /** Text for the model that stops nothing. */
  advise(text: string, event: string): object;
  /** Has the agent go on working. */
  sendBack(text: string): object;
  /** Lines of output that reach the user. */
  tell(text: string): object[];
}

const CLAUDE: Dialect = {
  moments: {
    SessionStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before",
    PostToolUse: "after",
    PostToolUseFailure: "failed",
    Stop: "stop",
  },
  // Claude Code's Bash is Git Bash on Windows.
  tools: {
    Bash: "bash",
    PowerShell: "powershell",
    Read: "read",
    Write: "write",
    Edit: "edit",
    MultiEdit: "edit",
    apply_patch: "patch",
  },
  object(text, moment, hookEventName) {
    if (moment === "failed") return this.advise(text, hookEventName);
    if (moment !== "before") return this.sendBack(text);
    return { hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: text } };
  },
  advise: (additionalContext, hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext } }),
  sendBack: (reason) => ({ decision: "block", reason }),
  tell: (systemMessage) => [{ systemMessage }],
};

const CODEX: Dialect = { ...CLAUDE, tools: { ...CLAUDE.tools, Bash: "shell" } };

/** It is told from Claude Code by one field only, so its answers also hold the form that Claude Code reads. */
const COPILOT: Dialect = {
  ...CLAUDE,
  tools: { ...CODEX.tools, bash: "bash", powershell: "powershell", view: "read", create: "write", edit: "edit" },
  needsJson: true,
  object(text, moment, event) {
    if (moment !== "before") return this.advise(text, event);
    return { permissionDecision: "deny", permissionDecisionReason: text, ...CLAUDE.object(text, moment, event) };
  },
  advise: (text, event) => ({ additionalContext: text, ...CLAUDE.advise(text, event) }),
  tell: (message) => [{ type: "progress", message }, ...CLAUDE.tell(message)],
};

const GEMINI: Dialect = {
  ...CLAUDE,
  moments: { BeforeAgent: "prompt", BeforeTool: "before", AfterTool: "after", AfterAgent: "stop" },
  tools: { run_shell_command: "shell", read_file: "read", write_file: "write", replace: "edit" },
  needsJson: true,
  // After a tool, a denial would hide the tool's result from the model.
  object(text, moment, event) {
    return moment === "after" ? this.advise(text, event) : this.sendBack(text);
  },
  sendBack: (reason) => ({ decision: "deny", reason }),
};

const CURSOR: Dialect = {
  moments: {
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    preToolUse: "before",
    postToolUse: "after",
    postToolUseFailure: "failed",
    stop: "stop",
  },
  tools: { Shell: "shell", Read: "read", Write: "write" },
  needsJson: true,
  object(text, moment, event) {
    if (moment === "prompt") return { continue: false, user_message: text };
    return moment === "before"
      ? { permission: "deny", user_message: text, agent_message: text }
      : this.advise(text, event);
  },
  // A reply that does not fit the event's schema would refuse the call.
  advise: (text, event) => (event.startsWith("post") ? { additional_context: text } : {}),
  sendBack: (text) => ({ followup_message: text }),
  tell: (text) => [{ user_message: text }],
};

export function dialectOf(payload: unknown): Dialect {
  const event = String(valueAt(payload, "hook_event_name"));
  const named = [CURSOR, GEMINI].find(({ moments }) => Object.hasOwn(moments, event));
  if (named) return named;
  if (valueAt(payload, "turn_id") !== undefined) return CODEX;
  // Gemini CLI's `SessionStart` comes here too. It needs no more than this.
  if (event === "SessionStart" || valueAt(payload, "timestamp") === undefined) return CLAUDE;
  return COPILOT;
}
