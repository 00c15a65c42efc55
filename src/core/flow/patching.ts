import type { Call } from "../model/tree.js";
import { evaluate } from "./evaluate.js";
import { moduleScope } from "./link.js";
import { apart, type Machine } from "./machine.js";
import { newTrace } from "./trace.js";
import { OUTSIDE } from "./values.js";

/** Whether code that ran before a file's tests has replaced parts of the platform, as a polyfill does. */
export type Patching = "likely" | "possible" | undefined;

export function patching(m: Machine): Patching {
  const { language, workspace, snapshot } = m.project;
  const { setupOption, declaresByCall } = language.dialect;
  const { body } = workspace.load(m.file);
  const calls = declaresByCall ? [] : body.filter((node) => node.kind === "call");
  const isOfLibrary = ({ callee }: Call): boolean => {
    const { origin, foreign } = apart(m, newTrace(), "inspect", () => evaluate(m, callee, moduleScope(m, m.file)));
    return origin === OUTSIDE && foreign === undefined;
  };
  if (m.fileTrace.calls.length > 0 || body.some(({ kind }) => kind === "import") || !calls.every(isOfLibrary))
    return "likely";
  if (!setupOption) return calls.length > 0 ? "possible" : undefined;
  const { placements, configs } = workspace.collection(m.file);
  // A runner that we do not know may load anything.
  if (placements.length === 0) return "likely";
  // Where built-in types are open to change, any module may add to them as it loads.
  const loadsCode = [...m.imports.values()].some((found) => "module" in found);
  return loadsCode || configs.some((config) => setupOption.test(String(snapshot.read(config))))
    ? "possible"
    : undefined;
}
