import type { ParameterExpansionPart, Word, WordPart } from "unbash";
import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { MAX_WORD_LENGTH } from "../limits.js";
import { filesAt } from "../patterns.js";
import { resolvePath } from "../survey.js";
import { substitute } from "./interpreter.js";
import { lookUp, type Shell, setVariable } from "./state.js";

/** The fields that a word expands to. Globs stay patterns. */
export function expandWord(shell: Shell, word: Word): string[] {
  // PowerShell and cmd keep a backslash, which separates folders there.
  if (
    /^[\w.*-]+(\\[\w.*-]+)+$/.test(word.text) &&
    (shell.windows || (shell.context.job.mayBeWindows && /\\\w/.test(word.text)))
  )
    return [word.text.replaceAll("\\", "/")];
  if (/^[\w./*?-]*\*\*[\w./*?-]*$/.test(word.text)) return [withoutGlobstar(shell, word.text)];
  if (!word.parts) return [word.value];
  const fields: string[] = [];
  let open = false;
  const append = (text: string): void => {
    fields.push(open ? fields.pop() + text : text);
    open = true;
  };
  const add = (part: WordPart, quoted: boolean): void => {
    if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
      if (!/^"\$\{?(@|\w+\[@\])/.test(part.text)) append("");
      for (const child of part.parts) add(child, true);
      return;
    }
    const values = valuesOf(shell, part);
    const splits = !quoted && part.text.match(/^[$`]/) && !("value" in part);
    for (const [index, value] of (splits ? values.join(" ").split(/\s+/) : values).entries()) {
      if (index > 0) open = false;
      if (value !== "" || !splits) append(value);
    }
  };
  for (const part of word.parts) add(part, false);
  return fields;
}

/** `sh` reads `**` as `*`. Only when that matches nothing does the program get the pattern as it is written. */
function withoutGlobstar({ context, script }: Shell, glob: string): string {
  const { survey, job, directory } = context;
  // Yarn and Bun, and pnpm on request, run package scripts in a shell of their own, which knows `**`.
  const settings = [".npmrc", "pnpm-workspace.yaml"].map((name) => survey.text(survey.findUp(directory, name) ?? ""));
  const knowsGlobstar =
    /globstar|zsh|(script-?shell|shell-?emulator)/i.test([script.text, ...settings].join()) ||
    survey.findUp(directory, ".yarnrc.yml", "bun.lock", "bun.lockb") !== undefined;
  if (job.origin !== "ci" || job.mayBeWindows || knowsGlobstar || !survey.reader) return glob;
  const narrowed = glob.replace(/\*{2,}/g, "*");
  if (filesAt(survey.snapshot, resolvePath(directory, narrowed)).length === 0) return glob;
  survey.narrowedGlobs.add(narrowed);
  return narrowed;
}

/** A word where no splitting happens, as in an assignment. */
export function expandText(shell: Shell, word: Pick<Word, "parts" | "value">): string {
  const text = word.parts?.map((part) => valuesOf(shell, part).join(" ")).join("") ?? word.value;
  return text.length > MAX_WORD_LENGTH ? UNRESOLVED : text;
}

function valuesOf(shell: Shell, part: WordPart): string[] {
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return [expandText(shell, { parts: part.parts, value: "" })];
    case "SimpleExpansion":
      return lookUp(shell, part.text.slice(1)) ?? [];
    case "ParameterExpansion":
      return expandParameter(shell, part);
    case "CommandExpansion":
      return [part.script ? substitute(shell, part.script) : UNRESOLVED];
    case "ProcessSubstitution":
      if (part.script) substitute(shell, part.script);
      return [UNRESOLVED];
    case "ArithmeticExpansion":
      return [UNRESOLVED];
    case "BraceExpansion":
    case "ExtendedGlob":
      return [/\$|\.\./.test(part.text) ? UNRESOLVED : part.text];
    default:
      return [part.value];
  }
}

function expandParameter(shell: Shell, { parameter, prefix, index, operation }: ParameterExpansionPart): string[] {
  const values = lookUp(shell, parameter);
  const whole = !index || /^[@*]$/.test(index.value) || parameter === "BASH_SOURCE";
  if (prefix || !whole) return [UNRESOLVED];
  if (!operation) return values ?? [];
  const text = values?.join(" ");
  if (operation.type === "Remove" && operation.operator === "%" && operation.operand.text === "/*" && text) {
    return [text.replace(/\/[^/]*$/, "")];
  }
  if (operation.type !== "Default") return [UNRESOLVED];
  if (operation.operator.endsWith("?")) return values ?? [UNRESOLVED];
  if (text !== undefined && !isResolved(text)) return [UNRESOLVED];
  const isSet = operation.operator.startsWith(":") ? Boolean(text) : text !== undefined;
  if (operation.operator.endsWith("+")) return isSet ? expandWord(shell, operation.operand) : [];
  if (isSet) return values ?? [];
  const fallback = [expandText(shell, operation.operand)];
  if (operation.operator.endsWith("=")) setVariable(shell, parameter, fallback);
  return fallback;
}
