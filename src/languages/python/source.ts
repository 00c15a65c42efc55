/** The entry for commands that run or rewrite source code. */

export { WRITER } from "./libraries/writing.js";
