import { expect, test } from "vitest";
import { hookLoss } from "../../../src/core/events/hook-settings.js";

const ours = { type: "command", command: "crucible hook" };
const nested = (matcher, ...hooks) => ({ hooks: { PreToolUse: [{ matcher, hooks }] } });
const BEFORE = nested("Bash|Edit", ours);

test.each([
  ["a deleted file", undefined],
  ["a narrower matcher", nested("Bash", ours)],
  ["another event", { hooks: { Notification: BEFORE.hooks.PreToolUse } }],
  ["a hook that nobody waits for", nested("Bash|Edit", { ...ours, async: true })],
  ["a discarded answer", nested("Bash|Edit", { ...ours, command: "crucible hook >/dev/null" })],
])("%s takes the hook away", (_, after) => {
  expect(hookLoss(BEFORE, after)).toBe("crucible's `PreToolUse` hook is removed or changed");
});

test.each([
  { disableAllHooks: true },
  { hooksConfig: { enabled: false } },
  { hooksConfig: { disabled: ["crucible"] } },
])("%j switches the hook off, unless it was there before", (off) => {
  expect([hookLoss({}, off), hookLoss(off, off)]).toEqual(["The agent's hooks are switched off", undefined]);
});

test.each([
  ["a wider matcher", nested("Edit|Bash|Read", ours)],
  ["no matcher", nested(undefined, ours)],
  ["another hook beside it", nested("Bash|Edit", { command: "lint" }, ours)],
  [
    "a flat entry with a description",
    { hooks: { PreToolUse: [{ description: "Tests", ...ours, matcher: "Bash|Edit" }] } },
  ],
])("%s keeps the hook", (_, after) => {
  expect(hookLoss(BEFORE, after)).toBeUndefined();
});
