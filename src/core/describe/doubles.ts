import { addTo, distinct } from "../base/order.js";
import { methodNames } from "../flow/classes.js";
import { define } from "../flow/link.js";
import type { Machine } from "../flow/machine.js";
import { rootOf } from "../flow/origin.js";
import type { DoubleUse, Trace } from "../flow/trace.js";
import { PRODUCTION, type Sourced, type Value } from "../flow/values.js";
import type { Double, Target } from "../model/facts.js";
import { isBoundary } from "./boundaries.js";
import type { FileView } from "./file-view.js";

/** Which production code a test uses, and which it replaces. */

/** The module of the repository's own that the value stands for. A library that one of them imports is not its own. */
function ownModule(m: Machine, target: Value): string | undefined {
  const { workspace } = m.project;
  if (target.kind === "structure" && target.type?.kind === "class") {
    // A hand-written double replaces the repository's own code if that has the same methods.
    const [first = [], ...others] = methodNames(target.type)
      .slice(0, 6)
      .map((name) => workspace.findMethod(name, m.file));
    const implements_ = (id: string): boolean =>
      workspace.role(id) === "production" && others.every((ids) => ids.includes(id));
    return target.origin & PRODUCTION ? first.find(implements_) : undefined;
  }
  const root = rootOf(target);
  const defined = root && define(m, root);
  if (defined?.kind === "closure" || defined?.kind === "class")
    return defined.scope.production ? defined.scope.module.id : undefined;
  return defined?.kind === "reference" && defined.path.length === 0 ? defined.modules[0] : undefined;
}

/** A patch that only hands a real object in, or injects a fault, leaves the real code to do the work. */
function isWiring(double: DoubleUse["double"]): boolean {
  const { answer, implementation } = double ?? {};
  return (answer?.kind === "result" && answer.callee.kind === "reference") || implementation?.kind === "result";
}

export function doublesOf(view: FileView, uses: DoubleUse[], fallback: number): Double[] {
  if (uses.length === 0) return [];
  const { m, locate } = view;
  const described = uses
    .filter(({ double }) => !double?.real || double.answer || double.implementation)
    .map(({ node, file, name, target, double }): Double => {
      const id = target && !isWiring(double) ? ownModule(m, target) : undefined;
      const replaces = id === undefined ? undefined : m.project.workspace.fileOf(id);
      const own =
        replaces !== undefined &&
        /\.([cm]?[jt]sx?|py|go|rs)$/.test(replaces) &&
        !isBoundary(m, id as string, target as Value);
      return { location: locate(file === m.file ? node.start : fallback), name, replaces: own ? replaces : undefined };
    });
  return distinct(described, (double) => double.name);
}

export function targetsOf({ m }: FileView, trace: Trace, subjects: Sourced[]): Target[] {
  const targets: Target[] = [];
  const filesOf = new Map<string, string[]>();
  const add = (value: Value): void => {
    const used = value.kind === "result" ? value.callee : value;
    const root = rootOf(used);
    if (!root) return;
    const file = m.project.workspace.fileOf(root.modules[0] as string);
    const name = used.kind === "read" ? used.key : (root.path.at(-1) ?? "default");
    if (filesOf.get(name)?.includes(file)) return;
    addTo(filesOf, name, file);
    targets.push({ file, name });
  };
  for (const { value } of [...trace.calls, ...trace.methods]) {
    add(value);
    if (value.kind === "result") for (const arg of value.args) if (arg.value.kind === "reference") add(arg.value);
  }
  for (const subject of subjects) if (subject.value.kind === "reference") add(subject.value);
  return targets;
}
