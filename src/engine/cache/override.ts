import type { Workspace } from "../../core/model/workspace.js";

/** A view of the workspace with some methods replaced. Its calls to itself stay as they are. */
export function overriding(workspace: Workspace, methods: Partial<Workspace>): Workspace {
  return new Proxy({ ...methods } as Record<string | symbol, unknown>, {
    get: (view, name) => (view[name] ??= Reflect.get(workspace, name)?.bind(workspace)),
  }) as unknown as Workspace;
}
