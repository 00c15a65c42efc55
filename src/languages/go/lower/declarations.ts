import * as build from "../../../core/model/build.js";
import type { ClassNode, FunctionNode, Node, Parameter } from "../../../core/model/tree.js";
import { classOf, functionOf, type Signature } from "../../shared/nodes.js";
import { field, type Syntax } from "../../tree-sitter/syntax.js";
import { lowerBinding } from "./assignments.js";
import { lowerAll, lowerExpression } from "./expressions.js";
import { fieldsOf, type Source, textOf } from "./source.js";
import { lowerBody } from "./statements.js";
import { bareType, isNamed, resultNote, structFields, typeExpression, typeNote, zeroValue } from "./types.js";

function lowerParameters(source: Source, list: Syntax | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((declaration) => {
    const names = lowerAll(source, fieldsOf(declaration, "name"));
    const targets = names.length > 0 ? names : [build.name(declaration, "_")];
    const type = typeNote(source, field(declaration, "type") ?? declaration);
    const variadic = declaration.type === "variadic_parameter_declaration";
    return targets.map((target): Parameter => (variadic ? { target, rest: "positional" } : { target, type }));
  });
}

export function lowerFunctionBody(source: Source, node: Syntax, block: Syntax | undefined): Node[] {
  // An interface's method, or a function written in assembly.
  if (!block) return [build.exit(node, "return", build.opaque(node))];
  const results: string[] = [];
  const setup: Node[] = [];
  const result = field(node, "result");
  for (const declaration of result?.type === "parameter_list" ? result.children : []) {
    for (const name of fieldsOf(declaration, "name")) {
      results.push(textOf(source, name));
      const zero = zeroValue(source, field(declaration, "type") ?? declaration, name);
      setup.push(build.assign(name, lowerExpression(source, name), zero, true));
    }
  }
  return setup.concat(lowerBody({ ...source, results, inSwitch: false }, block));
}

export function signatureOf(source: Source, node: Syntax): Signature {
  const name = field(node, "name");
  const receiver = field(node, "receiver")?.children[0];
  const receiverName = receiver && field(receiver, "name");
  return {
    name: name && textOf(source, name),
    params: lowerParameters(source, field(node, "parameters")),
    receiver: receiverName ? textOf(source, receiverName) : receiver && "_",
    returns: resultNote(source, field(node, "result")),
  };
}

export function lowerFunction(source: Source, node: Syntax): FunctionNode {
  return functionOf(node, signatureOf(source, node), lowerFunctionBody(source, node, field(node, "body")));
}

/** `name`, or `Type.method`. */
export function qualifiedName(source: Source, node: Syntax): string {
  const name = textOf(source, field(node, "name") ?? node);
  const receiver = field(node, "receiver")?.children[0];
  const owner = receiver && field(receiver, "type");
  return owner ? `${textOf(source, bareType(owner))}.${name}` : name;
}

/** One assignment for each name where that is possible, so that each can be evaluated alone. */
function lowerSpec(source: Source, spec: Syntax, values: Syntax[], type: Syntax | undefined): Node[] {
  const names = lowerAll(source, fieldsOf(spec, "name"));
  const note = type && typeNote(source, type);
  if (names.length !== values.length) return [lowerBinding(source, spec, names, values, true, note)];
  return names.map((name, index) => {
    const value = values.slice(index, index + 1);
    const claimsType = type && name.kind === "name" && name.name === "_";
    if (claimsType) return build.operator(spec, "type-check", lowerAll(source, value));
    return lowerBinding(source, spec, [name], value, true, note);
  });
}

export function lowerVariables(source: Source, node: Syntax, level: "local" | "package"): Node[] {
  const specs = node.children[0]?.type === "var_spec_list" ? node.children[0].children : node.children;
  return specs.flatMap((spec) => {
    const [values, type] = [field(spec, "value"), field(spec, "type")];
    if (values || !type) return lowerSpec(source, spec, values?.children ?? [], type);
    return lowerAll(source, fieldsOf(spec, "name")).map((name) => {
      // `init` or `TestMain` fills a package's variable before any test runs.
      const value = level === "package" ? build.opaque(name) : zeroValue(source, type, name);
      return build.assign(spec, name, value, true, typeNote(source, type));
    });
  });
}

export function lowerConstants(source: Source, node: Syntax): Node[] {
  let repeated = node;
  return node.children.flatMap((spec, iota) => {
    if (field(spec, "value")) repeated = spec;
    return lowerSpec({ ...source, iota }, spec, field(repeated, "value")?.children ?? [], field(repeated, "type"));
  });
}

export function noteTypes(source: Source, node: Syntax): void {
  for (const spec of node.children) {
    const [name, type] = [field(spec, "name"), field(spec, "type")];
    if (name && type) source.types.set(textOf(source, name), type);
  }
}

function lowerClass(source: Source, spec: Syntax, name: string, type: Syntax): ClassNode {
  const result = classOf(spec, name);
  if (type.type === "struct_type") {
    const fields = structFields(source, type);
    result.bases = fields.filter(({ embedded }) => embedded).map((base) => typeExpression(source, base.type));
    result.fields = fields.map((each) => ({ name: each.name, type: typeNote(source, each.type) }));
  } else if (type.type === "interface_type") {
    for (const element of type.children) {
      if (element.type === "method_elem") {
        result.members.push({ key: qualifiedName(source, element), value: lowerFunction(source, element) });
      } else if (isNamed(bareType(element))) result.bases.push(typeExpression(source, element));
    }
  }
  return result;
}

export function lowerTypes(source: Source, node: Syntax): Node[] {
  noteTypes(source, node);
  return node.children.flatMap((spec) => {
    const [name, type] = [field(spec, "name"), field(spec, "type")];
    if (!name || !type) return [];
    const aliases = spec.type === "type_alias" && isNamed(bareType(type));
    const value = aliases ? typeExpression(source, type) : lowerClass(source, spec, textOf(source, name), type);
    return [build.assign(spec, build.name(name, textOf(source, name)), value, true)];
  });
}
