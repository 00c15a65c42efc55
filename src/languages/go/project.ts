/** The entry for readers of a project's configuration. */

export { type GoModule, type GoModules, readGoModules } from "./config/modules.js";
export { readBuildConstraint } from "./scan/constraints.js";
