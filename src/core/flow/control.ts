import type * as Tree from "../model/tree.js";
import { bind } from "./assign.js";
import { discard } from "./discard.js";
import { evaluate, sourced } from "./evaluate.js";
import { runManaged } from "./handlers.js";
import { childScope, type Machine, newRegion, type Scope, under } from "./machine.js";
import { elementOf } from "./members.js";
import { choice, contentsOf, originOf, unaliased } from "./origin.js";
import { noteEarlyReturn, noteLogged, noteThrow } from "./record.js";
import type { Region } from "./regions.js";
import { pause } from "./tasks.js";
import {
  constant,
  type MarkUse,
  OUTSIDE,
  read,
  type Sourced,
  type Structure,
  structure,
  type Value,
} from "./values.js";

/** Returns the value of the last statement, which is dropped like the others unless it is `used`. */
export function runStatements(m: Machine, body: Tree.Node[], scope: Scope, used: boolean): Value {
  let value: Value | undefined;
  for (let index = 0; index < body.length; index++) {
    const node = body[index] as Tree.Node;
    if (m.exit) {
      if (body[index - 1]?.kind === "exit" && m.exit === "return") runUnreachable(m, body.slice(index), scope);
      break;
    }
    value = used && index === body.length - 1 ? evaluate(m, node, scope) : runStatement(m, node, scope);
  }
  return value ?? constant(null);
}

export function runStatement(m: Machine, node: Tree.Node, scope: Scope): undefined {
  if (node.kind === "block") runBlock(m, node, scope, false);
  else if (node.kind === "branch") runBranch(m, node, scope, false);
  else if (node.kind === "loop") runLoop(m, node, scope, false);
  else if (node.kind === "call" || node.kind === "member" || node.kind === "operator")
    discard(m, sourced(m, node, scope));
  else if (evaluate(m, node, scope).kind === "reference" && node.kind === "import") m.trace.loadsForEffect = true;
}

function runUnreachable(m: Machine, body: Tree.Node[], scope: Scope): void {
  const { lost, frame } = m;
  const returned = frame.returned.length;
  m.lost = { is: "after-return" };
  m.exit = undefined;
  runStatements(m, body, scope, false);
  frame.returned.length = returned;
  m.lost = lost;
  m.exit = "return";
}

export function innerScope(m: Machine, scope: Scope): Scope {
  return m.project.language.dialect.blockScoped ? childScope(m, scope) : scope;
}

export function runBlock(m: Machine, node: Tree.Block, scope: Scope, used: boolean): Value {
  if (node.manager) return runManaged(m, node, node.manager, scope);
  return runStatements(m, node.body, innerScope(m, scope), used);
}

function armOf(m: Machine, condition: Sourced, holds: boolean): Region {
  const region = newRegion(m, "branch", originOf(condition.value, true));
  region.condition = condition;
  region.holds = holds;
  region.callsBefore = m.trace.calls.length;
  return region;
}

export function runBranch(m: Machine, node: Tree.Branch, scope: Scope, used: boolean): Value {
  if (node.condition.kind === "literal") return runConstantBranch(m, node, Boolean(node.condition.value), scope, used);
  const condition = sourced(m, node.condition, scope);
  const yes = armOf(m, condition, true);
  const no = armOf(m, condition, false);
  yes.other = no;
  no.other = yes;
  const values: Value[] = [];
  function runArm(arm: Region, body: Tree.Node[]): Machine["exit"] {
    if (body.length === 0) return undefined;
    m.exit = undefined;
    const value = under(m, arm, () => runStatements(m, body, innerScope(m, scope), used));
    if (!m.exit) values.push(value);
    arm.alwaysFails = m.exit === "throw";
    return m.exit;
  }
  const ofYes = runArm(yes, node.consequent);
  const ofNo = runArm(no, node.otherwise);
  m.exit = ofYes && ofNo && (ofYes === "throw" ? ofNo : ofYes);
  if (yes.logs && !yes.closed && !no.closed) noteLogged(m, condition);
  const stayed = ofYes && ofYes !== "throw" ? no : ofNo && ofNo !== "throw" ? yes : undefined;
  // After `if (!x) return`, all that follows depends on x.
  if (stayed && !m.exit) m.region = { ...stayed, implied: true };
  if (!used) return constant(null);
  const marked = conditionallyMarked(values, condition);
  if (marked) return marked;
  const value = choice(values, values.length > 1 ? yes.origin : 0);
  if (value.kind === "choice") value.condition = condition;
  return value;
}

/** `ready ? it : it.skip` is `it` with a mark that holds under a condition. */
function conditionallyMarked(values: Value[], sourced: Sourced): Value | undefined {
  const marksOf = (value: Value): MarkUse[] => (value.kind === "library" ? (value.chain.marks ?? []) : []);
  const index = values.findIndex((value) => marksOf(value).length > 0);
  const chosen = values[index];
  if (chosen?.kind !== "library" || values.length < 2) return undefined;
  const marks = marksOf(chosen).map((mark) => ({ ...mark, condition: { sourced, holds: index === 0 } }));
  return { ...chosen, chain: { ...chosen.chain, marks } };
}

function runConstantBranch(m: Machine, node: Tree.Branch, holds: boolean, scope: Scope, used: boolean): Value {
  const { lost } = m;
  m.lost = { is: "dead-branch" };
  runStatements(m, holds ? node.otherwise : node.consequent, childScope(m, scope), used);
  m.lost = lost;
  m.exit = undefined;
  return runStatements(m, holds ? node.consequent : node.otherwise, innerScope(m, scope), used);
}

/** The literal table that a value is, or that it only goes through: `Object.entries(table)`, `table.iter()`. */
export function tableOf(value: Value): Structure | undefined {
  const inner = unaliased(value);
  if (inner.kind === "structure") return inner.written ? inner : undefined;
  const [only, ...others] = inner.kind === "operation" && inner.op === "compute" ? inner.operands : [];
  return only && others.length === 0 ? tableOf(only.value) : undefined;
}

export function loopRegion(m: Machine, kind: "loop" | "inline", over: Value): Region {
  const region = newRegion(m, kind, over.origin);
  region.table = tableOf(over);
  if (region.table && contentsOf(region.table).length > 0 && m.phase === "body") m.trace.tables.push(region.table);
  return region;
}

export function runLoop(m: Machine, node: Tree.Loop, scope: Scope, used: boolean): Value {
  const over = node.over ? evaluate(m, node.over, scope) : constant(null, OUTSIDE);
  const region = loopRegion(m, "loop", over);
  const returns = m.frame.returned.length;
  let rest: Region | undefined;
  pause(m);
  const value = under(m, region, () => {
    let inner = innerScope(m, scope);
    if (node.index) bind(m, node.index, read(over, "", originOf(over)), inner, true);
    if (node.target) bind(m, node.target, elementOf(over), inner, true);
    if (scope.module.sharesLoopVariables && region.table?.items.length !== 1) {
      inner.sharedIn = m.frame;
      inner = childScope(m, inner);
    }
    if (node.condition) region.origin |= originOf(evaluate(m, node.condition, inner));
    const last = runStatements(m, node.body, inner, used);
    rest = m.region;
    return last;
  });
  // After a loop that returns once something holds, what follows runs because it never did.
  if (rest?.implied && m.frame.returned.length > returns) m.region = rest;
  // The body may not run at all, so what follows is reached however it ends.
  m.exit = undefined;
  const collected = structure([value]);
  collected.open = true;
  if (node.lazy) collected.stated = { is: "generator" };
  collected.pending = value.pending;
  collected.filtered = node.body.some(({ kind }) => kind === "branch");
  collected.origin = region.origin | originOf(over);
  return collected;
}

export function runExit(m: Machine, node: Tree.Exit, scope: Scope): Value {
  const given = node.value && sourced(m, node.value, scope);
  if (node.how === "throw") noteThrow(m, { node, file: scope.module.file }, given);
  if (node.how === "return") {
    const value = given?.value ?? constant(null);
    const chosen = m.region && m.region !== m.frame.region && value.kind === "constant";
    m.frame.returned.push(chosen ? choice([value], (m.region as Region).origin) : value);
    if (m.frame.parent?.parent === undefined) noteEarlyReturn(m, { node, file: scope.module.file });
    if (given && m.frame.onReturn) m.frame.onReturn(given);
  }
  m.exit = node.how;
  return constant(null);
}
