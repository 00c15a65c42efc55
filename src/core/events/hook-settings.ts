/** The agents' settings, as far as they decide whether `crucible hook` runs. */

/** Relative to a project or to the home folder. */
export const HOOK_SETTINGS = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".cursor/hooks.json",
  ".gemini/settings.json",
  ".github/hooks/crucible.json",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
];

export const RUNS_HOOK = /\bcrucible(\.js)?\W* hook\b/;

type Table = Record<string, unknown>;

function tableOf(value: unknown): Table {
  return typeof value === "object" && value !== null ? (value as Table) : {};
}

/** The same entry with its keys in one order, less those that do not change when or how it runs. */
function essenceOf({ name, description, statusMessage, ...entry }: Table): string {
  return JSON.stringify(Object.entries(entry).sort());
}

/** Each way in which our hook is started: the event, one tool of the matcher, and the entry. */
function registrationsIn(settings: Table): { event: string; tool: string; entry: string }[] {
  return Object.entries(tableOf(settings.hooks)).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => {
      const { matcher, hooks, ...flat } = tableOf(group);
      const entries = [hooks ?? flat].flat().map((each) => essenceOf(tableOf(each)));
      const tools = String(matcher || "*").split("|");
      return entries
        .filter((entry) => RUNS_HOOK.test(entry))
        .flatMap((entry) => tools.map((tool) => ({ event, tool, entry })));
    }),
  );
}

/** The switches that turn all hooks off or, in Gemini CLI, ours. */
function isSwitchedOff({ disableAllHooks, hooksConfig, hooks }: Table): boolean {
  const lists = [hooksConfig, hooks].map(tableOf);
  return (
    disableAllHooks === true ||
    lists.some(({ enabled, disabled }) => enabled === false || /crucible/.test(String(disabled)))
  );
}

/** The ways in which these settings start our hook. */
export function activeRegistrations(data: unknown): ReturnType<typeof registrationsIn> {
  return isSwitchedOff(tableOf(data)) ? [] : registrationsIn(tableOf(data));
}

/** How an edit of such settings takes our hook away, if it does. A sentence without its full stop. */
export function hookLoss(before: unknown, after: unknown): string | undefined {
  const [old, next] = [tableOf(before), tableOf(after)];
  if (isSwitchedOff(next) && !isSwitchedOff(old)) return "The agent's hooks are switched off";
  const kept = registrationsIn(next);
  const lost = registrationsIn(old).find(
    ({ event, tool, entry }) =>
      !kept.some((each) => each.event === event && each.entry === entry && [tool, "*"].includes(each.tool)),
  );
  return lost && `crucible's \`${lost.event}\` hook is removed or changed`;
}
