import { PastLimit } from "../base/errors.js";
import { MAX_STEPS_PER_FILE, MAX_STEPS_PER_TEST } from "../base/limits.js";
import type * as Tree from "../model/tree.js";
import { assign, ofDeclaredType } from "./assign.js";
import { evaluateCall } from "./calls.js";
import { defineClass, defineFunction, noteInstance } from "./classes.js";
import { runBlock, runBranch, runExit, runLoop } from "./control.js";
import { runTry } from "./handlers.js";
import { importModule, lookUp } from "./link.js";
import type { Machine, Scope } from "./machine.js";
import { evaluateMember } from "./members.js";
import { applyOperator } from "./operators.js";
import { originOf, originOfAll, unaliased } from "./origin.js";
import { noteRead, noteUnknown } from "./record.js";
import { pause, pendingAmong } from "./tasks.js";
import { constant, OUTSIDE, type Sourced, setMember, structure, unknown, type Value } from "./values.js";

export function evaluate(m: Machine, node: Tree.Node, scope: Scope): Value {
  if (++m.steps > MAX_STEPS_PER_FILE || (++m.trace.steps > MAX_STEPS_PER_TEST && m.trace !== m.fileTrace)) {
    throw new PastLimit("it takes too many steps to follow");
  }
  switch (node.kind) {
    case "literal":
      // Two different texts may have been decoded to the same one.
      if (typeof node.value === "string" && node.value.includes("\ufffd"))
        noteUnknown(m, { node, file: scope.module.file }, "it holds text that is not valid UTF-8");
      return constant(node.value);
    case "name":
      return noteRead(m, node, scope, lookUp(m, scope, node.name));
    case "member":
      return evaluateMember(m, node, scope);
    case "call":
      return evaluateCall(m, node, scope);
    case "operator":
      return applyOperator(m, node, scope);
    case "collection":
      return evaluateCollection(m, node, scope);
    case "function":
      return defineFunction(m, node, scope);
    case "class":
      return defineClass(m, node, scope);
    case "import":
      return evaluateImport(m, node, scope);
    case "assign":
      return assign(m, node, scope);
    case "block":
      return runBlock(m, node, scope, true);
    case "branch":
      return runBranch(m, node, scope, true);
    case "loop":
      return runLoop(m, node, scope, true);
    case "try":
      return runTry(m, node, scope);
    case "exit":
      return runExit(m, node, scope);
    case "opaque":
      pause(m);
      if (node.reason) noteUnknown(m, { node, file: scope.module.file }, node.reason);
      return unknown(OUTSIDE | originOfAll(sourcedAll(m, node.children, scope)));
  }
}

export function sourced(m: Machine, node: Tree.Node, scope: Scope, name?: string): Sourced {
  return { value: evaluate(m, node, scope), node, file: scope.module.file, name };
}

export function sourcedAll(m: Machine, nodes: Tree.Node[], scope: Scope, names?: Tree.Call["names"]): Sourced[] {
  const values: Sourced[] = [];
  for (let index = 0; index < nodes.length; index++) {
    values.push(sourced(m, nodes[index] as Tree.Node, scope, names?.[index]));
  }
  return values;
}

function evaluateImport(m: Machine, node: Tree.Import, scope: Scope): Value {
  const value = importModule(m, node.specifier, scope);
  // Loading a module runs it.
  if (value.kind === "reference" && m.phase === "body") m.trace.exposed = true;
  if (m.phase === "body") m.trace.fates?.read.add(value);
  return value;
}

function evaluateCollection(m: Machine, node: Tree.Collection, scope: Scope): Value {
  const built = structure([], node.type && evaluate(m, node.type, scope));
  built.written = { node, file: scope.module.file };
  for (let index = 0; index < node.entries.length; index++) {
    const entry = node.entries[index] as Tree.Element;
    const value = evaluate(m, entry.value, scope);
    if (entry.type) ofDeclaredType(value, evaluate(m, entry.type, scope));
    built.held |= value.kind === "structure" ? value.origin | value.held | (value.type?.origin ?? 0) : originOf(value);
    if (entry.key !== undefined) setMember(built, entry.key, value);
    else if (value.kind === "operation" && value.op === "spread") built.spreads.push(unaliased(value));
    else built.items.push(value);
  }
  if (m.trace.tasks.length > 0) built.pending = pendingAmong(m, built.items);
  if (built.type?.kind === "class") noteInstance(m, built, { node, file: scope.module.file });
  return built;
}
