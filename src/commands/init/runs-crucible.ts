/** The program, up to its command. */
const PROGRAM = /(?<![\w.-])crucible(?:-audit)?(?:\.js|@\S+)?["']?[ \t]+(?:--[ \t]+)?(audit|gate)(?![\w-])/g;
const PRE_COMMIT_HOOK = /\bid:[ \t]*["']?crucible(-all)?["']?$/;
const ACTION = /\buses:[ \t]*\S+\/crucible@/;
/** A comment, a step's title, or a message up to the end of its command. */
const ONLY_WORDS = /(^|\s)#.*|^[\s-]*name:.*|\b(echo|printf)\b("[^"]*"|'[^']*'|[^;&|])*/g;

function commandsIn(line: string): string[] {
  if (ACTION.test(line)) return ["audit", "gate"];
  return PRE_COMMIT_HOOK.test(line) ? ["audit"] : Array.from(line.matchAll(PROGRAM), ([, command]) => String(command));
}

/** Whether a git hook, a hook manager's settings or a workflow starts crucible, and does not merely name it. */
export function runsCrucible(text: string, command?: "audit" | "gate"): boolean {
  const commands = text.split(/\r?\n/).flatMap((line) => commandsIn(line.replace(ONLY_WORDS, "").trimEnd()));
  return command ? commands.includes(command) : commands.length > 0;
}
