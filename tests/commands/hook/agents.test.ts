import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hollow, testFile } from "../../support/cart.js";
import { crucible, writeFiles } from "../../support/repository.js";
import { ONE, PATH, rulesIn, shop, TWO } from "./support.js";

const [BEFORE, WEAK] = [testFile(ONE, TWO), testFile(ONE, hollow("prices two items"))];
const WEAKENING = ["check-weakened prices two items", "hollow-assertion prices two items"];
const [OLD, NEW] = ["toBe(10)", "toBeDefined()"];
const NO_TESTS = "No test files found, exiting with code 0";
const timestamp = "2026-01-01T00:00:00Z";

/** Events as each agent's reference gives them, and where it reads each kind of answer. */
const AGENTS = {
  "Claude Code": {
    envelope: (root) => ({ session_id: root, cwd: root }),
    events: ["SessionStart", "PreToolUse", "PostToolUse", "Stop"],
    shell: "PowerShell",
    printed: { tool_response: { stdout: NO_TESTS, stderr: "" } },
    edit: (file_path) => ({ tool_name: "Edit", tool_input: { file_path, old_string: OLD, new_string: NEW } }),
    refusal: ({ hookSpecificOutput: own }) => own.permissionDecision === "deny" && own.permissionDecisionReason,
    feedback: ({ decision, reason }) => decision === "block" && reason,
    objection: ({ decision, reason }) => decision === "block" && reason,
    notice: ({ systemMessage }) => systemMessage,
  },
  Codex: {
    envelope: (root) => ({ session_id: root, cwd: root, turn_id: "t" }),
    events: ["SessionStart", "PreToolUse", "PostToolUse", "Stop"],
    shell: "Bash",
    printed: { tool_response: NO_TESTS },
    edit: () => ({ tool_name: "apply_patch", tool_input: { command: PATCH } }),
    refusal: ({ hookSpecificOutput: own }) => own.permissionDecision === "deny" && own.permissionDecisionReason,
    feedback: ({ decision, reason }) => decision === "block" && reason,
    objection: ({ decision, reason }) => decision === "block" && reason,
    notice: ({ systemMessage }) => systemMessage,
  },
  "Copilot CLI": {
    envelope: (root) => ({ session_id: root, cwd: root, timestamp }),
    events: ["SessionStart", "PreToolUse", "PostToolUse", "Stop"],
    shell: "Bash",
    printed: { tool_result: { result_type: "success", text_result_for_llm: NO_TESTS } },
    edit: (path) => ({ tool_name: "Edit", tool_input: { path, old_str: OLD, new_str: NEW } }),
    refusal: (answer) => answer.permissionDecision === "deny" && answer.permissionDecisionReason,
    feedback: ({ additionalContext }) => additionalContext,
    objection: ({ decision, reason }) => decision === "block" && reason,
    notice: ({ type, message }) => type === "progress" && message,
  },
  Cursor: {
    envelope: (root) => ({ conversation_id: root, workspace_roots: [root], cursor_version: "3.0.0" }),
    events: ["sessionStart", "preToolUse", "postToolUse", "stop"],
    shell: "Shell",
    printed: { tool_output: JSON.stringify({ exitCode: 0, stdout: NO_TESTS }) },
    edit: (file_path) => ({ tool_name: "Write", tool_input: { file_path, content: WEAK } }),
    refusal: ({ permission, agent_message }) => permission === "deny" && agent_message,
    feedback: ({ additional_context }) => additional_context,
    objection: ({ followup_message }) => followup_message,
    notice: ({ user_message }) => user_message,
  },
  "Gemini CLI": {
    envelope: (root) => ({ session_id: root, cwd: root, timestamp }),
    events: ["SessionStart", "BeforeTool", "AfterTool", "AfterAgent"],
    shell: "run_shell_command",
    printed: { tool_response: { llmContent: `Output: ${NO_TESTS}\nProcess Group PGID: 7`, returnDisplay: NO_TESTS } },
    edit: (file_path) => ({
      tool_name: "replace",
      tool_input: { file_path, old_string: OLD, new_string: NEW },
      tool_response: { llmContent: "Done", returnDisplay: { originalContent: BEFORE, newContent: WEAK } },
    }),
    refusal: ({ decision, reason }) => decision === "deny" && reason,
    feedback: ({ decision, hookSpecificOutput }) => !decision && hookSpecificOutput.additionalContext,
    objection: ({ decision, reason }) => decision === "deny" && reason,
    notice: ({ systemMessage }) => systemMessage,
  },
};
const PATCH = `*** Begin Patch\n*** Update File: ${PATH}\n@@\n-  expect(total(2)).${OLD};\n+  expect(total(2)).${NEW};\n*** End Patch`;

function sender(root, { envelope }, options = ["--json", "--edits-later"]) {
  return (event, fields) => {
    const input = JSON.stringify({ ...envelope(root), hook_event_name: event, ...fields });
    const { status, stdout } = crucible(root, ["hook", ...options], { input });
    expect(status).toBe(0);
    return stdout ? JSON.parse(stdout.split("\n")[0]) : undefined;
  };
}

it.each(Object.entries(AGENTS))("%s is answered in its own form, from its start to its stop", (_, agent) => {
  const root = shop();
  const [start, before, after, stop] = agent.events;
  const send = sender(root, agent);
  const run = (command) => ({ tool_name: agent.shell, tool_input: { command } });
  expect([send(start), send(before, run("git commit -m x"))]).toEqual([undefined, undefined]);
  expect(rulesIn(agent.refusal(send(before, run("git commit -n"))))).toEqual(["bypassed-gate"]);
  expect(rulesIn(agent.feedback(send(after, { ...run("npm test"), ...agent.printed })))).toEqual(["no-tests-ran"]);
  writeFiles(root, { [PATH]: WEAK });
  expect(rulesIn(agent.feedback(send(after, agent.edit(join(root, PATH)))))).toEqual(WEAKENING);
  expect(rulesIn(agent.objection(send(stop)))).toEqual(WEAKENING);
  expect(rulesIn(agent.notice(send(stop)))).toEqual(WEAKENING);
});

describe("Copilot CLI, through the command of an earlier `init`,", () => {
  const copilot = AGENTS["Copilot CLI"];

  it.each([
    ["Write", { path: PATH, file_text: WEAK }],
    ["Edit", PATCH],
    ["Edit", { command: "create", path: PATH, file_text: WEAK }],
  ])("has %s of %j judged", (tool_name, tool_input) => {
    const answer = sender(shop(), copilot, [])("PreToolUse", { tool_name, tool_input });
    expect(rulesIn(copilot.refusal(answer))).toEqual(WEAKENING);
  });

  it("keeps its tools when crucible's configuration is broken", () => {
    const send = sender(shop({ "crucible.json": "{" }), copilot, []);
    const answer = send("PreToolUse", { tool_name: "Write", tool_input: { path: PATH, file_text: WEAK } });
    expect(copilot.notice(answer)).toContain("crucible.json");
  });
});

describe("Cursor", () => {
  it("is not blamed for the user's edits of a file, although its event lacks the earlier text", () => {
    const root = shop();
    const send = sender(root, AGENTS.Cursor);
    writeFiles(root, { [PATH]: WEAK });
    send("sessionStart");
    const call = { tool_name: "Write", tool_input: { file_path: join(root, PATH), content: `${WEAK}// The end.\n` } };
    send("preToolUse", call);
    writeFiles(root, { [PATH]: call.tool_input.content });
    expect(send("postToolUse", call)).toBeUndefined();
  });

  it("is not started again when the user has stopped it", () => {
    const root = shop();
    const send = sender(root, AGENTS.Cursor);
    send("sessionStart");
    writeFiles(root, { [PATH]: WEAK });
    expect(send("stop", { status: "aborted" })).toBeUndefined();
  });
});
