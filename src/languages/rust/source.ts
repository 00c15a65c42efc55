/** The entry for commands that run or rewrite source code. */

export { WRITER } from "./libraries/writing.js";
export { type Crates, type Link, readCrates, stepsOf } from "./resolve/crates.js";
export { type Attribute, attributesBefore, isTestAttribute, lastSegment, MENTIONS_TEST } from "./scan/attributes.js";
export { closing, findOutside, inside, mask, type Source, slice, split, trim } from "./scan/mask.js";
export { chainOf } from "./scan/outline.js";
export { parse } from "./syntax/parse.js";
