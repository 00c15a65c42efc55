/** The program with a command that judges, its pre-commit hook, or its GitHub action. */
const INVOCATION =
  /(?<![\w.-])crucible(-audit)?(\.js|@\S+)?["']?[ \t]+(--[ \t]+)?(audit|gate)(?![\w-])|\bid:[ \t]*["']?crucible(-all)?["']?$|\buses:[ \t]*\S+\/crucible@/;
/** A comment, a step's title, or a message up to the end of its command. */
const ONLY_WORDS = /(^|\s)#.*|^[\s-]*name:.*|\b(echo|printf)\b("[^"]*"|'[^']*'|[^;&|])*/g;

/** Whether a git hook, a hook manager's settings or a workflow starts crucible, and does not merely name it. */
export function runsCrucible(text: string): boolean {
  return text.split(/\r?\n/).some((line) => INVOCATION.test(line.replace(ONLY_WORDS, "").trimEnd()));
}
