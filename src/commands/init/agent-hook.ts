import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { RUNS_HOOK } from "../../core/events/hook-settings.js";
import { isTable, type KeyPath, valueAt } from "../../repo/formats/document.js";
import { readJson } from "../../repo/formats/json.js";
import { AGENTS, type Agent, type Registration } from "./agents.js";
import { exists, readOwnFile, type Step } from "./step.js";

/**
 * Starts the project's crucible, else the one on the PATH, else nothing. It has no `$`, backtick or inner double quote,
 * so sh, PowerShell and cmd read it alike. npx would ask the registry about an unrelated package, and is slow to start.
 */
const LAUNCHER = `node -e "try{require('crucible-audit/bin')}catch{child_process.spawnSync(process.argv.slice(1).join(' '),{shell:true,stdio:[0,1]})}"`;
/** The commands that version 0.1 registered, with the options that the user added. */
const EARLIER = /^(?:npx --no -- |"\$CLAUDE_PROJECT_DIR"\/node_modules\/\.bin\/)crucible hook( [^;&|<>]*)?$/;
const DETECTORS = / --detectors[ =]("[^"]*"|'[^']*'|[^\s;]+)/;

function commandFor({ failsClosed }: Registration, options: string): string {
  return `${LAUNCHER} crucible hook --json${options}${failsClosed ? "; exit 0" : ""}`;
}

interface Entry {
  event: string;
  group: KeyPath;
  path: KeyPath;
  matcher: string;
  command: string;
  /** No other hook shares its matcher. */
  isAlone: boolean;
}

function ourEntries(settings: unknown): Entry[] {
  return Object.entries(valueAt(settings, "hooks") ?? {}).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((members, index) => {
      const group = ["hooks", event, index];
      const nested = valueAt(members, "hooks");
      const paths = Array.isArray(nested) ? nested.map((_, at) => [...group, "hooks", at]) : [group];
      const shared = { event, group, matcher: String(valueAt(members, "matcher") || "*"), isAlone: paths.length === 1 };
      return paths
        .map((path) => ({ ...shared, path, command: String(valueAt(settings, ...path, "command")) }))
        .filter(({ command }) => RUNS_HOOK.test(command));
    }),
  );
}

/** The values to set, so that each event and tool reaches us once, through today's command. */
function changesTo(settings: unknown, agent: Registration): [KeyPath, unknown][] {
  const entries = ourEntries(settings);
  const detectors = entries.map(({ command }) => DETECTORS.exec(command)?.[0]).find(Boolean) ?? "";
  const changes: [KeyPath, unknown][] = [];
  const optionsFor = (event: string): string => (event === agent.before ? " --edits-later" : "");
  for (const entry of entries) {
    const [isEarlier, options = ""] = EARLIER.exec(entry.command) ?? [];
    if (!isEarlier) continue;
    // A matcher of the user's own may be there to refuse edits, and is left to do so.
    const isDefault = entry.isAlone && entry.matcher === agent.earlierMatchers?.[entry.event];
    if (isDefault) {
      entry.matcher = agent.matchers[entry.event] as string;
      changes.push([[...entry.group, "matcher"], entry.matcher]);
    }
    changes.push([[...entry.path, "command"], commandFor(agent, (isDefault ? optionsFor(entry.event) : "") + options)]);
  }
  for (const [event, wanted] of Object.entries(agent.matchers)) {
    const covered = entries.filter((entry) => entry.event === event).flatMap(({ matcher }) => matcher.split("|"));
    const missing = wanted.split("|").filter((tool) => (tool === "" ? covered.length === 0 : !covered.includes(tool)));
    if (missing.length === 0 || covered.includes("*") || covered.includes(".*")) continue;
    const matcher = missing.join("|") || undefined;
    const hook = { type: "command", command: commandFor(agent, optionsFor(event) + detectors), ...agent.fields };
    changes.push([["hooks", event, -1], agent.isFlat ? { matcher, ...hook } : { matcher, hooks: [hook] }]);
  }
  return changes;
}

/** Adds to the settings that are there, and keeps their order, layout and comments. */
export function planAgentHook(root: string, name: Agent): Step {
  const agent: Registration = AGENTS[name];
  const path = join(root, agent.file);
  const saved = exists(path) ? readOwnFile(path) : "";
  const mark = saved?.startsWith("\uFEFF") ? "\uFEFF" : "";
  const original = saved?.trim() === "" ? "{}\n" : (saved ?? "").slice(mark.length);
  const { data: settings, problem } = readJson(agent.file, original);
  const hooks = valueAt(settings, "hooks") ?? {};
  const fits = Object.keys(agent.matchers).every((event) => Array.isArray(valueAt(hooks, event) ?? []));
  if (problem || !isTable(settings) || !isTable(hooks) || !fits || settings.hooks === null)
    return { does: "keep", path, note: "cannot be read as settings; fix it, and run `crucible init` again" };
  const changes = changesTo(settings, agent);
  if (changes.length === 0) return { does: "keep", path, note: "already runs crucible" };
  if (agent.isFlat && settings.version === undefined) changes.unshift([["version"], 1]);
  const indent = /^[ \t]+/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const text = changes.reduce(
    (current, [at, value]) => applyEdits(current, modify(current, at, value, { formattingOptions })),
    original,
  );
  const note = `checks the edits of ${agent.title}, and its whole change when it stops${agent.advice ?? ""}`;
  return { does: exists(path) ? "extend" : "create", path, text: mark + text, note };
}

export function agentsWithSettings(root: string): Agent[] {
  return (Object.keys(AGENTS) as Agent[]).filter((name) => AGENTS[name].signs.some((sign) => exists(join(root, sign))));
}
