import { type Assignment, type Command, parse } from "unbash";
import { baseName } from "../core/base/paths.js";
import type { Invocation } from "../core/model/events.js";
import { SHELL, SYSTEM_WRAPPERS, unwrap } from "./wrappers.js";

type Environment = Invocation["env"];

const VARIABLE = /^(\w+)=(.*)$/s;
const MAX_SHELL_DEPTH = 8;

function assignedBy({ value }: Assignment): string {
  return value.type === "ArrayValue" ? "" : value.value;
}

export function unwrapped(argv: string[], env: Environment, depth: number, writes: string[]): Invocation[] {
  const inner = unwrap(argv, SYSTEM_WRAPPERS);
  if (inner) return unwrapped(inner.argv, { ...env, ...inner.variables }, depth, writes);
  const [program, ...args] = argv;
  if (program === undefined) return [];
  const flag = SHELL.test(baseName(program)) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) : -1;
  const script = program === "eval" ? args.join(" ") : flag >= 0 && args[flag + 1];
  if (script && depth < MAX_SHELL_DEPTH) return invocationsOf(script, env, depth + 1);
  return [writes.length > 0 ? { argv, env, writes } : { argv, env }];
}

/** `env` is the shell's own, which `export` and `unset` change for the commands that follow. */
function start({ name, prefix, args, redirects }: Command, env: Environment, depth: number): Invocation[] {
  const own = prefix.flatMap((part) => (part.type === "Assignment" ? [[part.name, assignedBy(part)]] : []));
  const words = args.map((arg) => (arg.type === "Assignment" ? `${arg.name}=${assignedBy(arg)}` : arg.value));
  if (!name) return [];
  for (const word of words) {
    const [, variable, value = ""] = VARIABLE.exec(word) ?? [];
    if (name.value === "export" && variable) env[variable] = value;
    if (name.value === "unset") delete env[word];
  }
  const writes = redirects.flatMap((each) =>
    each.type === "Redirect" && /^&?>[>|]?$/.test(each.operator) && each.target ? [each.target.value] : [],
  );
  return unwrapped([name.value, ...words], { ...env, ...Object.fromEntries(own) }, depth, writes);
}

/**
 * Every program that a command line may start, in order, for a caller that has no repository to follow it into.
 * Nothing is expanded. Quoted text and here-documents are only arguments.
 */
export function invocationsOf(script: string, outer: Environment = {}, depth = 0): Invocation[] {
  const found: Invocation[] = [];
  function visit(node: unknown, env: Environment): void {
    if (typeof node !== "object" || node === null) return;
    const { type, parts, script } = node as { type?: string; parts?: unknown; script?: unknown };
    const scope = type === "Subshell" || type === "CommandExpansion" ? { ...env } : env;
    // Some children are computed on demand, and are not among a node's own values.
    const children = type === "Command" ? [(node as Command).prefix, (node as Command).suffix] : Object.values(node);
    for (const child of new Set([parts, script, ...children])) visit(child, scope);
    if (type === "Command") found.push(...start(node as Command, env, depth));
  }
  visit(parse(script), { ...outer });
  return found;
}
