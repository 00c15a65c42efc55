/** The entry for commands that run or rewrite source code. */

export { WRITER } from "./libraries/writing.js";
export { isTestFile, Packages } from "./resolve/packages.js";
export { roleOfFile } from "./resolve/role.js";
export { outlineOf } from "./scan/outline.js";
