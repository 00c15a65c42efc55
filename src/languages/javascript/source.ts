/** The entry for commands that run or rewrite source code. */

export { parseWithOxc } from "./syntax/oxc.js";
