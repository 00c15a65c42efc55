import type { Assign, ClassNode, FunctionNode, Node } from "../../../core/model/tree.js";
import { classOf } from "../../shared/nodes.js";

/** The class and members in `Class.prototype.key = value` or `Class.prototype = { … }`. */
function prototypeMembers(node: Node): [string, ClassNode["members"]] | undefined {
  if (node.kind !== "assign" || node.target.kind !== "member") return undefined;
  const { target, value } = node;
  const holder = target.key === "prototype" ? target : target.object;
  if (holder.kind !== "member" || holder.key !== "prototype" || holder.object.kind !== "name") return undefined;
  const entries = holder !== target ? [{ key: target.key, value }] : value.kind === "collection" ? value.entries : [];
  const members = entries.flatMap(({ key, value }) =>
    typeof key === "string" && key !== "constructor" ? [{ key, value }] : [],
  );
  return members.length > 0 ? [holder.object.name, members] : undefined;
}

function setsField(node: Node): boolean {
  const owner = node.kind === "assign" && node.target.kind === "member" ? node.target.object : undefined;
  return owner?.kind === "name" && owner.name === "this";
}

function asClass(definition: Assign, title: string): ClassNode {
  if (definition.value.kind !== "class") {
    const members = [{ key: "constructor", value: definition.value }];
    definition.value = classOf(definition.value, title, { members, fields: [] });
  }
  return definition.value;
}

function mayConstruct({ receiver, body }: FunctionNode): boolean {
  return receiver !== undefined && !body.some((node) => node.kind === "exit" && node.value);
}

/** Makes a class of each top-level constructor function and what is put on its prototype. */
export function withPrototypesAsClasses(body: Node[]): Node[] {
  const constructors = new Map<string, Assign>();
  return body.filter((node) => {
    if (node.kind === "assign" && node.target.kind === "name" && node.value.kind === "function") {
      if (!/^[A-Z]/.test(node.target.name) || !mayConstruct(node.value)) return true;
      constructors.set(node.target.name, node);
      if (node.value.body.some(setsField)) asClass(node, node.target.name);
    }
    const [title = "", members = []] = prototypeMembers(node) ?? [];
    const definition = constructors.get(title);
    if (definition) asClass(definition, title).members.push(...members);
    return !definition;
  });
}
