import { dirname, join, resolve, sep } from "node:path";
import { baseName } from "../../core/base/paths.js";
import { HOOK_SETTINGS, hookLoss, RUNS_HOOK } from "../../core/events/hook-settings.js";
import type { Finding } from "../../core/findings/report.js";
import type { AgentEvent, CommandEvent, Invocation } from "../../core/model/events.js";
import { readJson } from "../../repo/formats/json.js";
import { pathInside } from "../../repo/target.js";
import { onDisk } from "./agents/writes.js";

/** An agent may not take the hook away. That must be refused beforehand, since afterwards no hook runs to object. */

/** A finding that no rule of the gate makes, about a way to excuse oneself. */
export function excuse(rule: string, file: string, what: string, fix = "Undo it."): Finding {
  return {
    rule,
    severity: "error",
    file,
    line: 1,
    column: 1,
    test: null,
    message: `${what}. Only the user can decide that.`,
    fix: `${fix} If a check is wrong, tell the user.`,
    fingerprint: `${file} ${what}`,
    evidence: [],
  };
}

/** `file` is only shown. */
export function lostHook(file: string, before: string | undefined, after: string | undefined): Finding[] {
  const what = before !== after && hookLoss(readJson(file, before ?? "{}").data, readJson(file, after ?? "{}").data);
  return what ? [excuse("gate-loosened", file, what, "Leave the hooks as they were.")] : [];
}

function settingsNameOf(file: string): string | undefined {
  return HOOK_SETTINGS.find((name) => file.replaceAll(sep, "/").endsWith(`/${name}`));
}

/** The files and folders that the program deletes or overwrites. */
function targetsOf({ argv, writes = [] }: Invocation): string[] {
  const [path = "", ...args] = argv[0] === "git" && !argv.includes("--cached") ? argv.slice(1) : argv;
  const program = baseName(path);
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const isInPlace = /^(sed|perl)$/.test(program) && args.some((arg) => /^(-[a-z]*i|--in-place)/.test(arg));
  if (/^(rm|unlink|truncate|tee|sponge)$/.test(program) || isInPlace) return [...writes, ...operands];
  // A folder that something is put into is not overwritten.
  const destination = operands.slice(-1).filter((arg) => arg.endsWith(".json"));
  if (program === "mv") return [...writes, ...operands.slice(0, -1), ...destination];
  return /^(cp|ln)$/.test(program) ? [...writes, ...destination] : writes;
}

/** The settings that register the hook and lie at or under `target`, in its own project. */
function registrationsAt(target: string): string[] {
  const projects = [dirname(target), dirname(dirname(target)), dirname(dirname(dirname(target)))];
  return projects
    .flatMap((project) => HOOK_SETTINGS.map((name) => join(project, name)))
    .filter((file) => pathInside(target, file) !== undefined && RUNS_HOOK.test(onDisk(file) ?? ""));
}

function inCommand({ invocations, text, location }: CommandEvent, start: string): Finding[] {
  let cwd = start;
  const files = invocations.flatMap((invocation) => {
    if (invocation.argv[0] === "cd") cwd = resolve(cwd, invocation.argv[1] ?? ".");
    return targetsOf(invocation)
      .map((target) => resolve(cwd, target.replace(/\/\*(\.json)?$/, "")))
      .flatMap((target) => (settingsNameOf(target) && /disableAllHooks/.test(text) ? target : registrationsAt(target)));
  });
  const fix = "To change other settings in it, use your edit tool, so that the edit can be checked.";
  return [...new Set(files.map(settingsNameOf))].map((name) =>
    excuse(
      "bypassed-gate",
      location.file,
      `The command rewrites or deletes \`${name}\`, and can take crucible's hook away`,
      fix,
    ),
  );
}

/** The events' files are absolute. Git may ignore the settings, and they may lie outside the repository. */
export function hookRemovalsIn(events: AgentEvent[], cwd: string): Finding[] {
  return events.flatMap((event) => {
    if (event.kind === "command") return inCommand(event, cwd);
    const name = "before" in event && settingsNameOf(event.file);
    return name ? lostHook(name, event.before, event.content) : [];
  });
}
