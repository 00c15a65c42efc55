import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { CART, real, testFile } from "../../support/cart.js";
import { crucible, repository } from "../../support/repository.js";

export const PATH = "tests/cart.test.ts";
export const [ONE, TWO, THREE] = [real("prices one item", 1), real("prices two items"), real("prices three items", 3)];
export const shop = (files = {}) => repository({ ...CART, [PATH]: testFile(ONE, TWO), ...files });

/** Each rule that an answer names, with its test. */
export function rulesIn(text = "") {
  return [...text.matchAll(/^(?:error|warning) ([\w/-]+)(?: at \S+ \("(.*?)"\))?/gm)].map((match) =>
    match.slice(1).join(" ").trim(),
  );
}

/** A session of Claude Code, with the options that `init` registers. Each event gives the parsed answer. */
export function session(cwd, { start = true } = {}) {
  const id = randomUUID();
  function send(event, fields = {}) {
    const input = JSON.stringify({ session_id: id, cwd, hook_event_name: event, ...fields });
    const options = event === "PreToolUse" ? ["--json", "--edits-later"] : ["--json"];
    const { status, stdout, stderr } = crucible(cwd, ["hook", ...options], { input });
    expect([status, stderr]).toEqual([0, ""]);
    return JSON.parse(stdout || "{}");
  }
  if (start) send("SessionStart", { source: "startup" });
  return {
    send,
    prompt: () => send("UserPromptSubmit", { prompt: "Go on" }),
    stop: (active = false) => send("Stop", { stop_hook_active: active }),
    /** What the agent is sent back for. */
    objections: () => rulesIn(send("Stop", { stop_hook_active: false }).reason),
    refusals: (tool_name, tool_input) =>
      rulesIn(send("PreToolUse", { tool_name, tool_input }).hookSpecificOutput?.permissionDecisionReason),
  };
}
